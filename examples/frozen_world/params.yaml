model: rate-lookup-1
prompt: none
seed: none
params:
  source: http://127.0.0.1:8642 # source.py, which stands in for a third party.
tracks:
  offline:
    target: python:app.frozen:answer
    code: app
    runner: {concurrency: 1, max_errors: 0} # VCR.py patches the whole process, so calls take turns.
live: {}
