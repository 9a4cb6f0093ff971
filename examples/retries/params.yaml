model: guesser-1
prompt: none
seed: 42
repeats: 5
retries: 0
timeout: 60
params: {guesses: 12}
tracks:
  offline: {target: "python:app.solver:answer", code: app}
