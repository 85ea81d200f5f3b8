name: Exact Backport
description: Backports merged pull requests to release branches, exactly and without a checkout, and says why a pick conflicts.
branding:
  icon: git-pull-request
  color: blue

inputs:
  # What to backport
  pr:
    description: "Up to 100 pull requests: `123`, `#123` or URLs. Without it, the event says which."
  commit:
    description: "Like `pr`, for commits of the default branch: their hashes or URLs."
  target:
    description: "With `pr` or `commit`: up to 50 branches, globs such as `release/*`, or `repo:branch`."
  together:
    description: "Put all of `pr` and `commit` into one backport for each target."
    default: "false"
  cherry_pick:
    description: "`false` opens a draft with one empty commit, to be filled by hand."
    default: "true"
  dry_run:
    description: "Report what would happen, and write nothing to GitHub."
    default: "false"
  force:
    description: "With `pr` or `commit`: pick even if the target's messages say that it has the change, or it is not `maintained`."
    default: "false"
  # Finding targets
  default_target:
    description: "The target when a person asks and nothing names one. Of a glob, the highest plain version."
  maintained:
    description: "The branches that still get fixes, as names or globs. Another is skipped."
  branch_aliases:
    description: "Lines of `name: branches`, such as `{major}.{minor}: release/{major}.{minor}.x`."
  title_pattern:
    description: "A regular expression. A merged pull request with such a title goes to every `maintained` branch."
  command:
    description: "The names of the command, such as `/backport, @bot backport`. Help and advice use the first."
    default: "/backport"
  label_pattern:
    description: "Labels that ask for a backport, in any letter case. The one capture group is the target."
    default: "^backport ([^ ]+)$"
  milestone_branch:
    description: "Turns a milestone into a branch, such as `{milestone}` or `release/{major}.{minor}`."
  milestone_cascade:
    description: "Every open milestone with a higher version gets the change too."
    default: "true"
  target_repos:
    description: "Other repositories that may be targets, as `owner/name`. Whoever can write here can ask for them."
  soak:
    description: "How long a change must have been merged first: `90m`, `72h`, `3 days`, `1w`."
    default: "0"
  # Conflicts
  on_conflict:
    description: "`comment`, or `draft` to open a draft with the conflict markers."
    default: "comment"
  prerequisites:
    description: "Earlier pull requests that a pick needs: `report`, `include` or `off`."
    default: "report"
  auto_resolve:
    description: "Conflicts in which the changes only touch: `report`, `apply` or `off`."
    default: "report"
  conflict_rules:
    description: "Lines of `path-glob: union`, `target` or `source`."
  # The pull request
  branch_name:
    description: "Template of its branch. It must hold `{number}`, and for several targets `{target}`."
    default: "backport-{number}-to-{target}"
  pull_title:
    description: "Template of its title."
    default: "[{target}] {title}"
  pull_body:
    description: "Template of its description."
    default: "Backport of #{number} to `{target}`.\n\n---\n\n{body}"
  draft:
    description: "Open every backport as a draft."
    default: "false"
  labels:
    description: "Its labels."
    default: "backport"
  copy_labels:
    description: "A regular expression for the original's labels to copy. Request and state labels never are."
  copy_reviewers:
    description: "Ask those who reviewed the original, and those who were still asked. `approved` asks only those who approved."
    default: "true"
  reviewers:
    description: "More reviewers: logins, `{author}`, `{merger}` or `org/team`."
  assignees:
    description: "People to assign: logins, `{author}` or `{merger}`."
    default: "{author}"
  auto_merge:
    description: "Turn on auto-merge for clean picks: `squash`, `merge` or `rebase`."
  done_label:
    description: "A label for the original once a target has its change, such as `backported {target}`."
  # The commits
  committer:
    description: "Who commits, as `Name <address>`."
    default: "github-actions[bot] <41898282+github-actions[bot]@users.noreply.github.com>"
  sign_off:
    description: "Add the committer's `Signed-off-by`."
    default: "false"
  sign:
    description: "Verified commits: `true`, `false`, or `auto` for when a rule asks for them or there is a `signing_key`."
    default: "auto"
  signing_key:
    description: "An SSH private key of the `committer`'s account. Without it GitHub signs, and the bot is the author."
  version_file:
    description: "A file in the merged commit whose first `X.Y` is the base's version, for `Backported-from`."
  # The release report
  mode:
    description: "`backport`, or `status` to report what `target` or the `maintained` branches lack."
    default: "backport"
  check:
    description: "Fail while anything in the report is missing, open or reverted."
    default: "false"
  candidates:
    description: "A regular expression for the titles of changes that the report should suggest, such as `^fix`."
  # Access
  github_token:
    description: "The token for the API and for git."
    default: "${{ github.token }}"
  push_repo:
    description: "A fork that takes the backports' branches, as `owner/name`. The token must be able to write to both."

outputs:
  results:
    description: A JSON array of {pr or commit, target, status, number, url, branch, conflicts, resolvable, resolved, prerequisites, prerequisite_commits, same, reason}.
  report:
    description: With mode status, a JSON array of {pr, target, state, title, number, url, reason}.
  created:
    description: The numbers of the new pull requests, separated by spaces.
  ok:
    description: Whether the step succeeded, true or false.

runs:
  using: docker
  image: Dockerfile
