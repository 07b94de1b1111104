- id: dd-hooks-check
  name: dd-hooks check
  description: Refuse a commit that introduces a violation of a memory's check.
  entry: dd-hooks check --staged
  language: python
  pass_filenames: false
  always_run: true
  stages: [pre-commit]
