package inputs

// A Kind says how an input is written on the command line.
type Kind int

// The kinds of input.
const (
	Text    Kind = iota
	Boolean      // the flag alone means true
	List         // the flag may be repeated
)

// A Definition describes one input. A test holds action.yml and the manual to these.
type Definition struct {
	Name    string
	Kind    Kind
	Default string
	Help    string
}

// TokenName is the one input that is not a flag, since argument lists are public.
const TokenName = "github_token"

// Definitions lists the inputs in the order of the manual.
var Definitions = []Definition{
	{TokenName, Text, "", "token for the API and for git"},
	{"pr", List, "", "pull requests: 123, #123 or URLs"},
	{"target", List, "", "branches, globs such as release/*, or repo:branch"},
	{"default_target", Text, "", "branch to use when nothing names one; of a glob, the highest version"},
	{"maintained", List, "", "branches or globs that still get fixes"},
	{"cherry_pick", Boolean, "true", "false opens a draft with one empty commit, to be filled by hand"},
	{"dry_run", Boolean, "false", "report what would happen, and write nothing"},
	{"force", Boolean, "false", "with pr: pick even if the target's messages say that it has the change"},
	{"label_pattern", Text, `^backport ([^ ]+)$`, "labels that ask for a backport; the one capture group is the target"},
	{"milestone_branch", Text, "", "turns a milestone into a branch, from {milestone}, {major} and {minor}"},
	{"milestone_cascade", Boolean, "true", "every open milestone with a higher version gets the change too"},
	{"target_repos", List, "", "other repositories that may be targets, as owner/name"},
	{"soak", Text, "0", "how long a change must have been merged first: 90m, 72h, 3d"},
	{"on_conflict", Text, "comment", "comment, or draft to open a draft with the conflict markers"},
	{"conflict_rules", List, "", `lines of "path-glob: union", target or source`},
	{"prerequisites", Text, "report", "earlier pull requests that a pick needs: report, include or off"},
	{"auto_resolve", Text, "report", "conflicts in which the changes only touch: report, apply or off"},
	{"branch_name", Text, "backport-{number}-to-{target}", "template of the backport's branch"},
	{"pull_title", Text, "[{target}] {title}", "template of the backport's title"},
	{"pull_body", Text, "Backport of #{number} to `{target}`.\n\n---\n\n{body}", "template of the backport's description"},
	{"draft", Boolean, "false", "open every backport as a draft"},
	{"labels", List, "backport", "labels for the backport"},
	{"copy_labels", Text, "", "regular expression for the original's labels to copy"},
	{"copy_reviewers", Boolean, "true", "ask the original's reviewers"},
	{"reviewers", List, "", "more reviewers: people, or org/team"},
	{"assignees", List, "{author}", "people to assign"},
	{"auto_merge", Text, "", "turn on auto-merge for clean picks: squash, merge or rebase"},
	{"done_label", Text, "", "template of a label for the original, once a backport has arrived; may hold {target}"},
	{"version_file", Text, "", "file whose first X.Y is the base's version, for Backported-from"},
	{"sign_off", Boolean, "false", "add the committer's Signed-off-by"},
	{"committer", Text, "github-actions[bot] <41898282+github-actions[bot]@users.noreply.github.com>", "who commits, as Name <address>"},
}
