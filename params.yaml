model: helpdesk-extractive-1
prompt: prompts/phrases-v1.txt
seed: 42
sampling: {temperature: 0}
repeats: 1
retries: 0
timeout: 60
params: {top_k: 10, min_coverage: 0.33}
tracks:
  offline:
    target: python:examples.helpdesk.rag:answer
    code: examples/helpdesk
    aliases: [离线]
live: {}
gates:
  offline:
    - {metric: pass, margin: 0.02}
    - {metric: recall@5, margin: 0.02}
    - {metric: pass, stratum: acl, no_new_failures: true}
runner: {concurrency: 8, max_errors: 0.05}
