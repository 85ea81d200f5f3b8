# Maintainers comment "/backport widget-lts master" or "/backport release/1.0", before or after the merge.
# A fix soaks on the main line for three days first, and is dropped if it is reverted meanwhile.
name: Backport
on:
  issue_comment:
    types: [created]
  push: # a merge starts the requests that were left on the open pull request, or ends a backport
    branches: [main, "release/**"]
  pull_request: # a backport is resolved, or closed
    branches: ["release/**"]
    types: [synchronize, ready_for_review, closed]
  schedule: # ends the soak, retries conflicts, and follows the backports in the other repository
    - cron: "17 * * * *"
permissions:
  contents: write
  pull-requests: write
  issues: write
jobs:
  backport:
    if: >-
      (!github.event.comment || github.event.issue.pull_request && contains(github.event.comment.body, '/backport')) &&
      (!github.event.pull_request || !github.event.pull_request.merged && startsWith(github.head_ref, 'backport-'))
    concurrency:
      group: backport-${{ github.event.issue.number || github.event.number || github.sha }}
      queue: max # else a new command cancels the one that waits
    runs-on: ubuntu-latest
    steps:
      - uses: org/backport-action@v1
        with:
          # The workflow's own token cannot write to another repository.
          github_token: ${{ secrets.BACKPORT_TOKEN || github.token }}
          target_repos: acme/widget-lts
          soak: 3d
