vars:
  - ../params.yaml
stages:
  track-inputs: # Cheap. It works out which tracks an edit concerns.
    cmd: evalcite stage --needs-evalcite 0.2.0 inputs --live
    wdir: ..
    deps:
      - prompts
    params:
      - params.yaml:
    outs:
      - results/_inputs/live/plan.json: {persist: true}
      - results/_inputs/live/probe/plan.json # set by evalcite
      - results/_inputs/live/runtime/plan.json # set by evalcite
  plan: # Cheap. While its output stays the same, no model is called.
    foreach: ${live}
    do:
      wdir: ..
      cmd: evalcite stage plan ${key}
      deps:
        - results/_suite/manifest.json
        - ${item.code}
        - results/_inputs/live/${key}/plan.json # set by evalcite
        - results/_inputs/live/plan.json # set by evalcite
      outs:
        - results/${key}/plan.json
  run:
    foreach: ${live}
    do:
      wdir: ..
      cmd: evalcite stage run ${key}
      deps:
        - results/${key}/plan.json
      outs:
        - results/${key}/responses.jsonl
  score:
    foreach: ${live}
    do:
      wdir: ..
      cmd: evalcite stage score ${key}
      deps:
        - results/${key}/responses.jsonl
        - results/_suite/manifest.json
        - results/_inputs/live/${key}/plan.json # set by evalcite
        - results/_inputs/live/plan.json # set by evalcite
      outs:
        - results/${key}/run.json: {cache: false, persist: true}
        - results/${key}/scores.csv: {cache: false, persist: true}
      metrics:
        - results/${key}/metrics.json: {cache: false, persist: true}
      plots:
        - results/${key}/strata.csv:
            {cache: false, persist: true, template: bar_horizontal, x: value, y: stratum}
