# Backports start from the "Run workflow" form, or with: gh workflow run backport.yml -f pr=123
# Each is titled like "[release/v0.4] Fix the thing", with the original's description and reviewers.
name: Backport
on:
  workflow_dispatch:
    inputs:
      pr:
        description: Pull request
        required: true
      target:
        description: "Branches (default: the branch that this runs on, else the newest release)"
      cherry_pick:
        description: Cherry-pick the commits (else open an empty draft, to fill by hand)
        type: boolean
        default: true
  schedule: # follows each backport to its end, and goes on with what waited for it
    - cron: "17 5 * * *"
permissions:
  contents: write
  pull-requests: write
  issues: write
jobs:
  backport:
    runs-on: ubuntu-latest
    steps:
      - uses: org/backport-action@v1
        with:
          pr: ${{ inputs.pr }}
          target: ${{ inputs.target }}
          cherry_pick: ${{ inputs.cherry_pick }}
          default_target: release/v*
