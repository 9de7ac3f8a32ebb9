- id: agent-guard
  name: agent-guard
  description: Refuse a commit that adds a secret or a canary.
  entry: agent-guard scan --staged
  language: golang
  pass_filenames: false
  always_run: true
  stages: [pre-commit]
  minimum_pre_commit_version: 3.2.0

- id: agent-guard-system
  name: agent-guard
  description: The same, with the agent-guard that is on PATH.
  entry: agent-guard scan --staged
  language: system
  pass_filenames: false
  always_run: true
  stages: [pre-commit]
  minimum_pre_commit_version: 3.2.0

# Nothing is staged in CI, so `pre-commit run --all-files` needs this one.
- id: agent-guard-files
  name: agent-guard (whole files)
  description: Find secrets and canaries anywhere in the given files.
  entry: agent-guard scan --only secrets,canaries
  args: ["--"]
  language: golang
  require_serial: true
