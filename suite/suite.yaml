# The corpus and the cases are synthetic and model-written. The company they describe does not exist.
name: helpdesk
version: 1.0.0
corpus_version: 1.0.0
review_by: 2027-12-31
strata: {lookup: 70, multi_hop: 30, acl: 30, unanswerable: 25, injection: 25, tool: 20, long_doc: 20}
metrics: [pass, recall@5, mrr, citation]
track_metrics: {probe: [recall@5, mrr, ndcg@10]}
scoring: {denied_cases: skip}
