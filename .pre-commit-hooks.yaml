- id: countersign-secrets
  name: Countersign secrets
  description: Stops a commit that adds a credential, a forbidden file or an oversized file.
  language: script
  entry: scripts/pre-commit secrets --staged
  pass_filenames: false
  always_run: true
  stages: [pre-commit, pre-merge-commit, manual]
  minimum_pre_commit_version: 3.2.0

- id: countersign-policy
  name: Countersign policy
  description: Finds the faults in countersign.toml when it changes.
  language: script
  entry: scripts/pre-commit policy lint
  files: ^countersign\.toml$
