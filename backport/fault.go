package backport

import (
	"context"
	"errors"
	"fmt"
	"strings"

	"github.com/org/backport-action/internal/markdown"
)

// A Cause is why a request failed, waits or was skipped. Code branches on causes, never on wording.
// The values are stored in status comments.
type Cause string

// What GitHub, git and the triggers report.
const (
	CauseBadToken       Cause = "bad-token"
	CausePermission     Cause = "permission"
	CausePullsForbidden Cause = "pulls-forbidden"
	CauseWorkflowFiles  Cause = "workflow-files"
	CauseBranchRule     Cause = "branch-rule"
	CauseMoved          Cause = "moved"
	CauseRateLimit      Cause = "rate-limit"
	CauseUnavailable    Cause = "unavailable"
	CauseNoGit          Cause = "no-git"
	CauseNotFound       Cause = "not-found"
	CauseRefused        Cause = "refused" // GitHub understood, and will say no again
	CauseNoDrafts       Cause = "no-drafts"
	CausePullExists     Cause = "pull-exists"
	CauseStale          Cause = "stale" // someone else changed it first
)

// What the pipeline decides.
const (
	causeNoBranch    Cause = "no-branch"
	causeNoRepo      Cause = "no-repo"
	causeBranchTaken Cause = "branch-taken"
	causeUnmerged    Cause = "unmerged"
	causeSoak        Cause = "soak"
	causeDisabled    Cause = "disabled"
	causeMistake     Cause = "mistake"
	causeInterrupted Cause = "interrupted"
	causeOther       Cause = "other"
)

// A Fault is an error with a known cause. Its text names the fix.
type Fault struct {
	Cause  Cause
	Detail string // in the words of GitHub or git
}

// advice has a place for the detail of each fault from outside.
var advice = map[Cause]string{
	CauseBadToken: "GitHub does not accept the token (%s). Pass one that is valid and has not expired: " +
		"`github_token` in a workflow, `GH_TOKEN` in a terminal",
	CausePermission: "the token lacks a permission (%s). Give the job `contents: write`, `pull-requests: write` " +
		"and `issues: write`; another repository needs a `github_token` that can write to both",
	CausePullsForbidden: "this repository forbids Actions to open pull requests (%s). Under Settings, Actions, General, " +
		"turn on \"Allow GitHub Actions to create and approve pull requests\", or pass an app's token as `github_token`",
	CauseWorkflowFiles: "the token may not push workflow files (%s). Pass an app's or a personal token that has " +
		"the `workflows` permission as `github_token`, or backport this one by hand",
	CauseBranchRule: "a branch rule refused the push (%s). Exempt the backport branches from that rule, " +
		"let the token bypass it, or choose another `branch_name`",
	CauseMoved:       "the repository has moved or was renamed (%s). Use its new name in `target_repos` or `--repo`",
	CauseRateLimit:   "GitHub's rate limit is used up (%s). Ask again later, or pass an app's token, which has a higher limit",
	CauseUnavailable: "GitHub did not answer, even after several tries (%s). Ask again later",
	CauseNoGit:       "git 2.39 or newer is needed (%s). Install it and put it on PATH",
	CauseNotFound:    "GitHub does not know it (%s). Check the name, and that the token can read that repository",
	CauseStale:       "someone else changed it at the same time (%s). Ask again",
}

func (f *Fault) Error() string {
	text, ok := advice[f.Cause]
	if !ok {
		text = "GitHub refused (%s)"
	}
	return fmt.Sprintf(text, markdown.Code(markdown.Shorten(f.Detail, 500)))
}

// refusal is an error that the pipeline words itself.
type refusal struct {
	cause Cause
	text  string
}

func (r *refusal) Error() string { return r.text }

func refuse(cause Cause, text string) error { return &refusal{cause, text} }

// Mistake returns an error in what a person typed. It is answered, and not remembered.
func Mistake(text string) error { return refuse(causeMistake, text) }

// CauseOf returns the cause of err, or "" for nil.
func CauseOf(err error) Cause {
	if fault, ok := errors.AsType[*Fault](err); ok {
		return fault.Cause
	}
	if r, ok := errors.AsType[*refusal](err); ok {
		return r.cause
	}
	switch {
	case err == nil:
		return ""
	case errors.Is(err, context.Canceled):
		return causeInterrupted
	}
	return causeOther
}

// Explain words err as sentences for a person.
func Explain(err error) string {
	text := err.Error()
	switch CauseOf(err) {
	case causeInterrupted:
		text = "the run was stopped. Ask again to finish it"
	case causeOther:
		text += ". Ask again; if it keeps failing, backport by hand"
	default: // the error names its own fix
	}
	if text != "" && text[0] >= 'a' && text[0] <= 'z' {
		text = strings.ToUpper(text[:1]) + text[1:]
	}
	if !strings.HasSuffix(text, "?") {
		text = strings.TrimSuffix(text, ".") + "."
	}
	return text
}
