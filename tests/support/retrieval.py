"""Ranking metrics as ir_measures computes them."""

import ir_measures

MEASURES = {
    "recall@1": "R@1",
    "recall@5": "R@5",
    "precision@5": "P@5",
    "ndcg@10": "nDCG@10",
    "mrr": "RR",
    "map": "AP",
}


def ir_scores(gold, retrieved):
    run = {
        query: {chunk: -float(rank) for rank, chunk in enumerate(found)} for query, found in retrieved.items()
    }
    measures = {name: ir_measures.parse_measure(theirs) for name, theirs in MEASURES.items()}
    scores = ir_measures.calc_aggregate(measures.values(), gold, run)
    return {name: scores[measure] for name, measure in measures.items()}
