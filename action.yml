name: Exact Backport
description: Backports merged pull requests to release branches, exactly and without a checkout, and says why a pick conflicts.
branding:
  icon: git-pull-request
  color: blue

inputs:
  github_token:
    description: Token for the API and for git.
    default: ${{ github.token }}
  pr:
    description: "Pull requests to backport: 123, #123 or URLs. Without it, the event says which."
  target:
    description: With pr, the branches to backport to. Also globs such as release/*, and repo:branch.
  default_target:
    description: The target when a person asks and nothing names one. Of a glob, the highest version is taken.
  maintained:
    description: The branches that still get fixes, as names or globs.
  cherry_pick:
    description: If false, open a draft with one empty commit, to be filled by hand.
    default: "true"
  dry_run:
    description: Report what would happen, and write nothing to GitHub.
    default: "false"
  force:
    description: With pr, pick even if the target's commits or pull requests say that it has the change.
    default: "false"
  label_pattern:
    description: Regular expression for labels that ask for a backport. Its one capture group is the target.
    default: ^backport ([^ ]+)$
  milestone_branch:
    description: Template that turns a milestone into a branch, from {milestone}, {major} and {minor}. Off if empty.
  milestone_cascade:
    description: Also backport to every open milestone with a higher version.
    default: "true"
  target_repos:
    description: Other repositories that may be targets, as owner/name. Whoever can write here can then ask for them.
  soak:
    description: How long a change must have been merged before it is backported, such as 90m, 72h or 3d.
    default: "0"
  on_conflict:
    description: What a conflict leads to, comment or draft.
    default: comment
  conflict_rules:
    description: 'Lines of "path-glob: union", target or source, which settle conflicts in those paths.'
  prerequisites:
    description: What to do about earlier pull requests that a conflicting pick needs, report, include or off.
    default: report
  auto_resolve:
    description: What to do about a conflict in which the changes only touch, report, apply or off.
    default: report
  branch_name:
    description: Template of the backport's branch. It must hold {number} and {target}.
    default: backport-{number}-to-{target}
  pull_title:
    description: Template of the backport's title.
    default: "[{target}] {title}"
  pull_body:
    description: Template of the backport's description.
    default: "Backport of #{number} to `{target}`.\n\n---\n\n{body}"
  draft:
    description: Open every backport as a draft.
    default: "false"
  labels:
    description: Labels for the backport, or none.
    default: backport
  copy_labels:
    description: Regular expression for the original's labels to copy.
  copy_reviewers:
    description: Ask those who reviewed the original, and those who were still asked.
    default: "true"
  reviewers:
    description: More reviewers, as logins or org/team.
  assignees:
    description: People to assign, or none.
    default: "{author}"
  auto_merge:
    description: Turn on auto-merge for clean picks, with squash, merge or rebase. Off if empty.
  done_label:
    description: Template of a label for the original, set once its backport has arrived. It may hold {target}. Off if empty.
  version_file:
    description: A file in the merged commit whose first X.Y is the base's version, for the Backported-from trailer.
  sign_off:
    description: Add the committer's Signed-off-by trailer.
    default: "false"
  committer:
    description: Who commits, as Name <address>.
    default: github-actions[bot] <41898282+github-actions[bot]@users.noreply.github.com>

outputs:
  results:
    description: A JSON array of {pr, target, status, number, url, branch, conflicts, resolvable, resolved, prerequisites, same, reason}.
  created:
    description: The numbers of the new pull requests, separated by spaces.
  ok:
    description: Whether the step succeeded, true or false.

runs:
  using: docker
  image: Dockerfile
