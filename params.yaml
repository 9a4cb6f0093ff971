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
live:
  probe: # make probe
    target: python:examples.helpdesk.dense:probe
    code: examples/helpdesk
    aliases: [探针]
    model: sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2
    prompt: none
    seed: none
    sampling: {}
    timeout: 600 # The first call loads the model and builds the index.
    params: {top_k: 10} # Add milvus_uri to use a server.
    runner: {concurrency: 1}
  runtime: # make runtime
    target: python:examples.helpdesk.runtime:answer
    code: examples/helpdesk
    aliases: [end-to-end, 端到端]
    model: HuggingFaceTB/SmolLM2-135M-Instruct
    prompt: prompts/answer-v1.txt
    sampling: {temperature: 0, max_tokens: 48}
    timeout: 600
    params:
      base_url: http://127.0.0.1:8765/v1 # Any OpenAI-compatible endpoint.
      embedder: sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2
      top_k: 10
    runner: {concurrency: 1}
gates:
  offline:
    - {metric: pass, margin: 0.02}
    - {metric: recall@5, margin: 0.02}
    - {metric: pass, stratum: acl, no_new_failures: true}
runner: {concurrency: 8, max_errors: 0.05}
