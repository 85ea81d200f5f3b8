# Maintainers comment "/backport widget-lts master" or "/backport release/1.0", before or after the merge.
# A fix soaks on the main line for three days first, and is dropped if it is reverted meanwhile.
name: Backport
on:
  issue_comment:
    types: [created]
  push: # a merge starts the requests that were left on the open pull request
    branches: [main]
  schedule: # ends the soak, and retries conflicts
    - cron: "17 * * * *"
permissions:
  contents: write
  pull-requests: write
  issues: write
jobs:
  backport:
    if: ${{ !github.event.comment || github.event.issue.pull_request && contains(github.event.comment.body, '/backport') }}
    concurrency:
      group: backport-${{ github.event.issue.number || github.sha }}
      queue: max # else a new command cancels the one that waits
    runs-on: ubuntu-latest
    steps:
      - uses: org/backport-action@v1
        with:
          # The workflow's own token cannot write to another repository.
          github_token: ${{ secrets.BACKPORT_TOKEN }}
          target_repos: acme/widget-lts
          soak: 3d
