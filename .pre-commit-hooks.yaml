- id: evalcite-freeze
  name: evalcite freeze
  description: Validate the suite, and keep its manifest in step with it.
  entry: evalcite freeze
  language: python
  files: (^|/)suite/
  pass_filenames: false
  stages: [pre-commit, pre-merge-commit, manual]
  minimum_pre_commit_version: 3.2.0

- id: evalcite-status
  name: evalcite status
  description: Stop a commit whose results are stale or altered.
  entry: evalcite status
  language: python
  always_run: true
  pass_filenames: false
  stages: [pre-commit, pre-merge-commit, pre-push, manual]
  minimum_pre_commit_version: 3.2.0

- id: evalcite-audit
  name: evalcite audit
  description: Check the figures in Markdown documents against the runs that they cite.
  entry: evalcite audit
  language: python
  types: [markdown]
  exclude: (^|/)suite/corpus/
  require_serial: true
  stages: [pre-commit, pre-merge-commit, pre-push, manual]
  minimum_pre_commit_version: 3.2.0

- id: evalcite-trace
  name: evalcite trace
  description: Stop a commit that leaves a document's numbers at odds with the result files.
  entry: evalcite trace
  language: python
  always_run: true
  pass_filenames: false
  stages: [pre-commit, pre-merge-commit, pre-push, manual]
  minimum_pre_commit_version: 3.2.0
