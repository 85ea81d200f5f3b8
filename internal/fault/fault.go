// Package fault gives errors a cause that code can branch on, and words that tell a person what to do.
package fault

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
	BadToken       Cause = "bad-token"
	Permission     Cause = "permission"
	PullsForbidden Cause = "pulls-forbidden"
	WorkflowFiles  Cause = "workflow-files"
	BranchRule     Cause = "branch-rule"
	Moved          Cause = "moved"
	RateLimit      Cause = "rate-limit"
	Unavailable    Cause = "unavailable"
	Lagging        Cause = "lagging"     // GitHub has yet to catch up with a write
	Undecodable    Cause = "undecodable" // a whole answer, but not what the API describes
	NoGit          Cause = "no-git"
	NotFound       Cause = "not-found"
	Refused        Cause = "refused" // GitHub understood, and will say no again
	NoDrafts       Cause = "no-drafts"
	PullExists     Cause = "pull-exists"
	Locked         Cause = "locked" // the pull request's conversation
	Stale          Cause = "stale"  // someone else changed it first
)

// What the action itself finds or decides.
const (
	NoBranch    Cause = "no-branch"
	NoRepo      Cause = "no-repo"
	BranchTaken Cause = "branch-taken"
	Unmerged    Cause = "unmerged"
	Soak        Cause = "soak"
	Merged      Cause = "merged"    // the backport
	Closed      Cause = "closed"    // the backport, without bringing the change
	Copied      Cause = "copied"    // by a commit on the target
	Reverted    Cause = "reverted"  // on its base
	Order       Cause = "order"     // an earlier change has yet to reach the target
	Overtaken   Cause = "overtaken" // by a later change that undoes it
	ByHand      Cause = "by-hand"   // a person made or changed the open backport
	Disabled    Cause = "disabled"

	Unmaintained Cause = "unmaintained"

	Mistyped    Cause = "mistake"
	Interrupted Cause = "interrupted"
	Other       Cause = "other"
)

// A Fault is an error with a known cause. Its text names the fix.
type Fault struct {
	Cause  Cause
	Detail string // in the words of GitHub or git
}

// advice has a place for the detail of each fault from outside.
var advice = map[Cause]string{
	BadToken: "GitHub does not accept the token (%s). Pass one that is valid and has not expired: " +
		"`github_token` in a workflow, `GH_TOKEN` in a terminal",
	Permission: "the token lacks a permission (%s). Give the job `contents: write`, `pull-requests: write` " +
		"and `issues: write`; another repository needs a `github_token` that can write to both",
	PullsForbidden: "this repository forbids Actions to open pull requests (%s). Under Settings, Actions, General, " +
		"turn on \"Allow GitHub Actions to create and approve pull requests\", " +
		"or pass an app's token as `github_token`",
	WorkflowFiles: "the token may not push workflow files (%s). Pass an app's or a personal token that has " +
		"the `workflows` permission as `github_token`, or backport this one by hand",
	BranchRule: "a branch rule refused the push (%s). Exempt the backport branches from that rule, " +
		"let the token bypass it, or choose another `branch_name`",
	Moved: "the repository has moved or was renamed (%s). Use its new name in `target_repos` or `--repo`",
	RateLimit: "GitHub's rate limit is used up (%s). Ask again later, " +
		"or pass an app's token, which has a higher limit",
	Unavailable: "GitHub did not answer, even after several tries (%s). Ask again later",
	Lagging:     "GitHub is not ready for it yet (%s). The next sweep tries again, or ask again in a minute",
	Undecodable: "GitHub's answer is not in the form that the action knows (%s). Check that the API's URL is right and " +
		"that no proxy answers in its place; else update the action, or report this",
	NoGit:    "git 2.39 or newer is needed (%s). Install it and put it on PATH",
	NotFound: "GitHub does not know it (%s). Check the name, and that the token can read that repository",
	Locked:   "the conversation is locked, so the action cannot write in it (%s). Unlock it to get reports there",
	Stale:    "someone else changed it at the same time (%s). Ask again",
}

func (f *Fault) Error() string {
	text, ok := advice[f.Cause]
	if !ok {
		text = "GitHub refused (%s)"
	}
	return fmt.Sprintf(text, markdown.Code(markdown.Shorten(f.Detail, 500)))
}

// worded is an error in our own words.
type worded struct {
	cause Cause
	text  string
}

func (w *worded) Error() string { return w.text }

// New returns an error with a cause and our own words, which should name the fix.
func New(cause Cause, text string) error { return &worded{cause, text} }

// Mistake returns an error in what a person typed. It is answered, and not remembered.
func Mistake(text string) error { return New(Mistyped, text) }

// CauseOf returns the cause of err, or "" for nil.
func CauseOf(err error) Cause {
	if fault, ok := errors.AsType[*Fault](err); ok {
		return fault.Cause
	}
	if w, ok := errors.AsType[*worded](err); ok {
		return w.cause
	}
	switch {
	case err == nil:
		return ""
	case errors.Is(err, context.Canceled):
		return Interrupted
	}
	return Other
}

// Explain words err as sentences for a person.
func Explain(err error) string {
	text := err.Error()
	switch CauseOf(err) {
	case Interrupted:
		text = "the run was stopped. Ask again to finish it"
	case Other:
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

// Warning words an error that stops nothing, after what could not be done because of it.
func Warning(what string, err error) string { return Explain(fmt.Errorf("%s: %w", what, err)) }
