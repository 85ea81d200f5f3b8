name: Backport
on:
  workflow_dispatch:
    inputs:
      pr: { description: Pull request, required: true }
      target: { description: "Branches (default: its labels, else the newest release)" }
      cherry_pick: { description: Cherry-pick the commits, type: boolean, default: true }
  issue_comment: { types: [created] }
  push: { branches: [main, "release/**"] } # serves every merge
  pull_request: { types: [opened, reopened, synchronize, ready_for_review, closed, labeled, unlabeled] }
  schedule: [{ cron: "17 * * * *" }]
permissions: { contents: write, pull-requests: write, issues: write }
jobs:
  backport:
    if: >-
      (!github.event.comment || github.event.issue.pull_request && contains(github.event.comment.body, '/backport')) &&
      !(github.event.action == 'closed' && github.event.pull_request.merged) &&
      (!github.event.pull_request || contains(github.event.label.name ||
      format('{0} {1}', github.head_ref, join(github.event.pull_request.labels.*.name)), 'backport'))
    concurrency:
      group: backport-${{ inputs.pr || github.event.issue.number || github.event.number || github.sha }}
      queue: max # else a new command cancels the one that waits
    runs-on: ubuntu-latest
    steps:
      - uses: org/backport-action@v1
        with:
          pr: ${{ inputs.pr }}
          target: ${{ inputs.target }}
          cherry_pick: ${{ inputs.cherry_pick }}
          default_target: release/*
