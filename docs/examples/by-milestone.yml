# A pull request's milestone names the oldest release to get it, and each newer release gets it too.
# Branches are named as the milestones are, such as 24.03. Each backport merges once its checks pass.
name: Backport
on:
  push:
    branches: [main, "[0-9]+.[0-9]+"]
  pull_request: # a milestone that is set after the merge; a backport that is resolved, or closed
    types: [milestoned, synchronize, ready_for_review, closed]
  issue_comment: # "/backport" tries again, and "/backport disable 24.03" leaves a release out
    types: [created]
  schedule: # retries conflicts, and serves late milestones on pull requests from forks
    - cron: "17 * * * *"
permissions:
  contents: write
  pull-requests: write
  issues: write
jobs:
  backport:
    if: >-
      (!github.event.comment || github.event.issue.pull_request && contains(github.event.comment.body, '/backport')) &&
      (!github.event.pull_request || github.event.action == 'milestoned' && github.event.pull_request.merged ||
      github.event.action != 'milestoned' && !github.event.pull_request.merged && startsWith(github.head_ref, 'backport-'))
    concurrency:
      group: backport-${{ github.event.issue.number || github.event.number || github.sha }}
      queue: max # else a new command cancels the one that waits
    runs-on: ubuntu-latest
    steps:
      - uses: org/backport-action@v1
        with:
          # With the workflow's own token, a backport's checks wait for approval. Runs from forks get no secrets.
          github_token: ${{ secrets.BACKPORT_TOKEN || github.token }}
          milestone_branch: "{milestone}"
          pull_title: "{subject} (#{backport_number})"
          pull_body: "This is an automatic backport of #{number} to the {target} release."
          auto_merge: squash
          version_file: VERSION
