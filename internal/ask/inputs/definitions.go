package inputs

import (
	"time"

	"github.com/org/backport-action/backport"
	"github.com/org/backport-action/internal/forge"
	"github.com/org/backport-action/internal/git"
	"github.com/org/backport-action/internal/publish/sign"
)

// The inputs that are secrets.
const (
	TokenName = "github_token"
	KeyName   = "signing_key"
)

// Groups define every input, by its job. The flags come from here, and so do the inputs in action.yml and
// the manual: "go test . -update" writes those.
var Groups = []Group{
	{"What to backport", []Definition{
		define("pr", List, "",
			"Up to 100 pull requests: `123`, `#123` or URLs. Without it, the event says which.",
			func(p *parsed, v pullList) { p.pulls = v }).see("triggers.md"),
		define("commit", List, "",
			"Like `pr`, for commits of the default branch: their hashes or URLs.",
			func(p *parsed, v commitList) { p.Commits = v }).see("triggers.md#commits"),
		define("target", List, "",
			"With `pr` or `commit`: up to 50 branches, globs such as `release/*`, or `repo:branch`.",
			func(p *parsed, v branchList) { p.Targets = v }),
		define("together", Boolean, "false",
			"Put all of `pr` and `commit` into one backport for each target.",
			func(p *parsed, v boolean) { p.Together = bool(v) }).see("triggers.md#together"),
		define("cherry_pick", Boolean, "true",
			"`false` opens a draft with one empty commit, to be filled by hand.",
			func(p *parsed, v boolean) { p.Settings.EmptyCommit = !bool(v) }),
		define("dry_run", Boolean, "false",
			"Report what would happen, and write nothing to GitHub.",
			func(p *parsed, v boolean) { p.Settings.DryRun = bool(v) }),
		define("force", Boolean, "false",
			"With `pr` or `commit`: pick even if the target's messages say that it has the change.",
			func(p *parsed, v boolean) { p.Force = bool(v) }).see("presence.md#when-a-message-is-wrong"),
	}},
	{"Finding targets", []Definition{
		define("default_target", Text, "",
			"The target when a person asks and nothing names one. Of a glob, the highest version.",
			func(p *parsed, v oneBranch) { p.Settings.DefaultTarget = string(v) }),
		define("maintained", List, "",
			"The branches that still get fixes, as names or globs.",
			func(p *parsed, v maintainedList) { p.Settings.Maintained = v }),
		define("label_pattern", Text, `^backport ([^ ]+)$`,
			"Labels that ask for a backport, in any letter case. The one capture group is the target.",
			func(p *parsed, v labelPattern) { p.Settings.LabelPattern = v.compiled }),
		define("milestone_branch", Text, "",
			"Turns a milestone into a branch, such as `{milestone}` or `release/{major}.{minor}`.",
			func(p *parsed, v milestoneTemplate) { p.Settings.MilestoneBranch = backport.Template(v) }),
		define("milestone_cascade", Boolean, "true",
			"Every open milestone with a higher version gets the change too.",
			func(p *parsed, v boolean) { p.Settings.MilestoneCascade = bool(v) }),
		define("target_repos", List, "",
			"Other repositories that may be targets, as `owner/name`. Whoever can write here can ask for them.",
			func(p *parsed, v repoList) { p.Settings.TargetRepos = v }),
		define("soak", Text, "0",
			"How long a change must have been merged first: `90m`, `72h`, `3d`.",
			func(p *parsed, v duration) { p.Settings.Soak = time.Duration(v) }),
	}},
	{"Conflicts", []Definition{
		define("on_conflict", Text, "comment",
			"`comment`, or `draft` to open a draft with the conflict markers.",
			func(p *parsed, v onConflict) { p.Settings.DraftConflicts = v == "draft" }).see("conflicts.md"),
		define("prerequisites", Text, "report",
			"Earlier pull requests that a pick needs: `report`, `include` or `off`.",
			func(p *parsed, v prerequisites) {
				p.Settings.FindPrerequisites, p.Settings.IncludePrerequisites = v != "", v == "include"
			}).see("conflicts.md#prerequisites"),
		define("auto_resolve", Text, "report",
			"Conflicts in which the changes only touch: `report`, `apply` or `off`.",
			func(p *parsed, v autoResolve) { p.Settings.AutoResolve = backport.AutoResolve(v) }).see("conflicts.md#settling"),
		define("conflict_rules", List, "",
			"Lines of `path-glob: union`, `target` or `source`.",
			func(p *parsed, v rules) { p.Settings.Rules = git.Rules(v) }).see("conflicts.md#rules"),
	}},
	{"The pull request", []Definition{
		define("branch_name", Text, "backport-{number}-to-{target}",
			"Template of its branch. It must hold `{number}` and `{target}`.",
			func(p *parsed, v branchTemplate) { p.Settings.BranchName = backport.Template(v) }),
		define("pull_title", Text, "[{target}] {title}",
			"Template of its title.",
			func(p *parsed, v textTemplate) { p.Settings.PullTitle = backport.Template(v) }),
		define("pull_body", Text, "Backport of #{number} to `{target}`.\n\n---\n\n{body}",
			"Template of its description.",
			func(p *parsed, v textTemplate) { p.Settings.PullBody = backport.Template(v) }),
		define("draft", Boolean, "false",
			"Open every backport as a draft.",
			func(p *parsed, v boolean) { p.Settings.Draft = bool(v) }),
		define("labels", List, "backport",
			"Its labels.",
			func(p *parsed, v labelList) { p.Settings.Labels = v }),
		define("copy_labels", Text, "",
			"A regular expression for the original's labels to copy. Request and state labels never are.",
			func(p *parsed, v pattern) { p.Settings.CopyLabels = v.compiled }),
		define("copy_reviewers", Boolean, "true",
			"Ask those who reviewed the original, and those who were still asked.",
			func(p *parsed, v boolean) { p.Settings.CopyReviewers = bool(v) }),
		define("reviewers", List, "",
			"More reviewers: logins, or `org/team`.",
			func(p *parsed, v reviewerList) { p.Settings.Reviewers = v }),
		define("assignees", List, "{author}",
			"People to assign.",
			func(p *parsed, v assigneeList) { p.Settings.Assignees = v }),
		define("auto_merge", Text, "",
			"Turn on auto-merge for clean picks: `squash`, `merge` or `rebase`.",
			func(p *parsed, v mergeMethod) { p.Settings.AutoMerge = forge.MergeMethod(v) }).see("backports.md#auto-merge"),
		define("done_label", Text, "",
			"A label for the original once a target has its change, such as `backported {target}`.",
			func(p *parsed, v labelTemplate) { p.Settings.DoneLabel = backport.Template(v) }),
	}},
	{"The commits", []Definition{
		define("committer", Text, "github-actions[bot] <41898282+github-actions[bot]@users.noreply.github.com>",
			"Who commits, as `Name <address>`.",
			func(p *parsed, v identity) { p.Settings.Committer = string(v) }),
		define("sign_off", Boolean, "false",
			"Add the committer's `Signed-off-by`.",
			func(p *parsed, v boolean) { p.Settings.SignOff = bool(v) }),
		define("sign", Text, "auto",
			"Verified commits: `true`, `false`, or `auto` for when a rule asks for them or there is a `signing_key`.",
			func(p *parsed, v signMode) { p.Settings.Signing.Mode = sign.Mode(v) }).see("signing.md"),
		define(KeyName, Text, "",
			"An SSH private key of the `committer`'s account. Without it GitHub signs, and the bot is the author.",
			func(p *parsed, v signingKey) { p.Settings.Signing.Key = v.key }).see("signing.md#with-a-key"),
		define("version_file", Text, "",
			"A file in the merged commit whose first `X.Y` is the base's version, for `Backported-from`.",
			func(p *parsed, v filePath) { p.Settings.VersionFile = string(v) }),
	}},
	{"The release report", []Definition{
		define("mode", Text, "backport",
			"`backport`, or `status` to report what `target` or the `maintained` branches lack.",
			func(p *parsed, v mode) { p.Status = v == "status" }).see("release-report.md"),
		define("check", Boolean, "false",
			"Fail while anything in the report is missing, open or reverted.",
			func(p *parsed, v boolean) { p.Check = bool(v) }),
		define("candidates", Text, "",
			"A regular expression for the titles of changes that the report should suggest, such as `^fix`.",
			func(p *parsed, v pattern) { p.Candidates = v.compiled }),
	}},
	{"Access", []Definition{
		define(TokenName, Text, "",
			"The token for the API and for git.",
			func(p *parsed, v string) { p.Token = v }).see("tokens.md"),
		define("push_repo", Text, "",
			"A fork that takes the backports' branches, as `owner/name`. The token must be able to write to both.",
			func(p *parsed, v oneRepo) { p.Settings.PushRepo = git.Repo(v) }).see("tokens.md#branches-in-a-fork"),
	}},
}
