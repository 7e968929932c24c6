# `script`, because `python` would have the gate read versions from pre-commit's virtualenv and not the project's.
- id: apiproof-gate
  name: apiproof gate
  description: Fails a commit, or with --from-ref a range, that adds an unproven import or a wrong call
  entry: bin/apiproof gate --pre-commit
  language: script
  pass_filenames: false
  always_run: true
  stages: [pre-commit]
  minimum_pre_commit_version: 3.2.0
- id: apiproof-gate-all
  name: apiproof gate, whole project
  description: Fails on any unproven import or wrong call in the project, however old. For --all-files
  entry: bin/apiproof gate
  language: script
  pass_filenames: false
  always_run: true
  stages: [pre-commit, manual]
  minimum_pre_commit_version: 3.2.0
