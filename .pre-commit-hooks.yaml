# `verbose` shows what a hook that passes has to say, such as that it had no model.
- &hook
  id: review-deep
  name: Review Deep
  description: Reviews the staged change, and stops the commit on a Block. pre-commit builds it once.
  entry: review-deep hook run pre-commit
  language: node
  stages: [commit]
  pass_filenames: false
  always_run: true
  verbose: true
- <<: *hook
  id: review-deep-push
  description: Reviews the commits that are being pushed, and stops the push on a Block.
  entry: review-deep hook run pre-push
  stages: [push]
- <<: *hook
  id: review-deep-system
  description: As review-deep, with the command that you have installed.
  language: system
