# `script`, because `python` would have the gate read versions from pre-commit's virtualenv and not the project's.
- id: apiproof-gate
  name: apiproof gate
  description: Refuses a commit that adds an import with no current proof
  entry: bin/apiproof gate --staged
  language: script
  pass_filenames: false
  always_run: true
  stages: [pre-commit]
  minimum_pre_commit_version: 3.2.0
