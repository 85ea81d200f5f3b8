package gitexec

import (
	"bufio"
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"regexp"
	"slices"
	"strings"

	"github.com/org/backport-action/internal/fault"
	"github.com/org/backport-action/internal/git"
	"github.com/org/backport-action/internal/markdown"
	"github.com/org/backport-action/internal/retry"
)

// Push implements [backport.Git]. Repeating it is safe: a branch that is already where it should be counts as pushed.
func (r *Repository) Push(ctx context.Context, repo git.Repo, updates []git.Update) []error {
	refs := make([]refUpdate, len(updates))
	for i, u := range updates {
		refs[i] = refUpdate{ref: "refs/heads/" + u.Branch, from: u.From, to: u.To}
	}
	return r.pushRefs(ctx, repo, refs)
}

// A refUpdate is a [git.Update] of any ref. A forced one does not care where the ref is.
type refUpdate struct {
	ref      string
	from, to git.Hash
	forced   bool
}

func (u refUpdate) args() []string {
	if u.forced {
		return []string{fmt.Sprintf("+%s:%s", u.to, u.ref)}
	}
	return []string{fmt.Sprintf("--force-with-lease=%s:%s", u.ref, u.from), fmt.Sprintf("%s:%s", u.to, u.ref)}
}

func (r *Repository) pushRefs(ctx context.Context, repo git.Repo, updates []refUpdate) []error {
	if err := r.joinHistory(); err != nil {
		return slices.Repeat([]error{err}, len(updates))
	}
	var rejections []error
	attempts, how := 0, plainPush
	err := retry.Do(ctx, r.options.Sleep, func() (err error) {
		attempts++
		rejections, err = r.push(ctx, repo, updates, how)
		for lacksObjects(err) && how < fullPush {
			if negotiationFailed(err) && attempts <= negotiationRetries {
				return retry.After(0, err)
			}
			how++
			rejections, err = r.push(ctx, repo, updates, how)
		}
		if err == nil && len(updates) == 1 && fault.CauseOf(rejections[0]) == fault.Unavailable {
			return retry.After(0, explainWorkflowTimeout(rejections[0]))
		}
		return classify(err, attempts)
	})
	outcomes := make([]error, len(updates))
	for i, update := range updates {
		switch {
		case err != nil:
			outcomes[i] = err
		case len(updates) > 1 && rejections[i] != nil && fault.CauseOf(rejections[i]) != fault.Stale:
			// A hook refuses the whole push over one branch.
			outcomes[i] = r.pushRefs(ctx, repo, []refUpdate{update})[0]
		default:
			outcomes[i] = rejections[i]
		}
	}
	return outcomes
}

// An effort is how far a push goes to get its objects together. Git leaves out what the remote's
// branches hold, provided that it knows their tips. If the target has moved since the fetch, it
// would download and send every file, so that comes last.
type effort int

const (
	plainPush      effort = iota // fails if it needs a file that is not here
	negotiatedPush               // asks the remote which of our commits it has
	fullPush                     // downloads whatever the remote may lack
)

// negotiationRetries leaves attempts for a full push, since some servers never negotiate.
const negotiationRetries = 2

var missingObject = regexp.MustCompile(`(?i)fatal: (unable to read|could not fetch|bad object|unable to get|` +
	`missing blob|failed to read object)|pack-objects died`)

func lacksObjects(err error) bool {
	exit, ok := errors.AsType[*exitError](err)
	return ok && missingObject.MatchString(exit.stderr)
}

func negotiationFailed(err error) bool {
	exit, ok := errors.AsType[*exitError](err)
	return ok && strings.Contains(exit.stderr, "push negotiation failed")
}

// push returns why each update was rejected, or an error if the push as a whole failed.
func (r *Repository) push(ctx context.Context, repo git.Repo, updates []refUpdate, how effort) ([]error, error) {
	c := call{args: []string{"push", "--porcelain", "--no-thin", "--no-verify", r.url(repo)}}
	if how >= negotiatedPush {
		c.config = []setting{{"push.negotiate", "true"}}
	}
	if how == fullPush {
		c.promisors = r.remotes
	}
	for _, u := range updates {
		c.args = append(c.args, u.args()...)
	}
	var report []byte
	err := r.attempt(ctx, c, func(out *bufio.Reader) (err error) {
		report, err = io.ReadAll(out)
		return err
	})
	rejections := make([]error, len(updates))
	exit, exited := errors.AsType[*exitError](err)
	if !exited || lacksObjects(err) {
		return rejections, err
	}
	rejected := false
	for i, u := range updates {
		flag, summary := reportOn(u.ref, string(report))
		if flag == "" {
			return nil, err
		}
		if flag == "!" {
			rejections[i], rejected = rejection(r.redact(summary), exit.stderr), true
		}
	}
	if !rejected { // git failed, so its report is not to be believed
		return nil, err
	}
	return rejections, nil
}

// reportOn finds a ref's line in the output of git push --porcelain.
func reportOn(ref, report string) (flag, summary string) {
	for line := range strings.Lines(report) {
		fields := strings.SplitN(line, "\t", 3)
		if len(fields) == 3 && strings.HasSuffix(fields[1], ":"+ref) {
			return fields[0], fields[2]
		}
	}
	return "", ""
}

const workflowTimeout = "unable to determine if workflow"

var (
	remoteLine = regexp.MustCompile(`(?m)^remote: (.*)$`)
	// The first match counts.
	rejectionCauses = []struct {
		pattern *regexp.Regexp
		cause   fault.Cause
	}{
		{regexp.MustCompile(`(?i)^\[remote failure\]|` + workflowTimeout + `|internal server error|` +
			`fatal error in commit_refs|unpack(er)? error`), fault.Unavailable},
		{regexp.MustCompile("(?i)without `?workflows?`? (permission|scope)"), fault.WorkflowFiles},
		{regexp.MustCompile(`(?i)GH006|GH013|rule violation|protected branch|` +
			`creations being restricted`), fault.BranchRule},
		{regexp.MustCompile(`(?i)exists; cannot create|refname conflict`), fault.Refused},
		{regexp.MustCompile(`(?i)^\[rejected\]|cannot lock ref|failed to update ref|` +
			`reference already exists|incorrect old value`), fault.Stale},
	}
)

func rejection(summary, stderr string) *fault.Fault {
	words := []string{summary}
	if !strings.HasPrefix(summary, "[rejected]") { // that is git's own word, and the remote's are about other branches
		for _, m := range remoteLine.FindAllStringSubmatch(stderr, -1) {
			words = append(words, m[1])
		}
	}
	failure := &fault.Fault{Detail: oneLine(strings.Join(words, " "))}
	for _, known := range rejectionCauses {
		if known.pattern.MatchString(failure.Detail) {
			failure.Cause = known.cause
			break
		}
	}
	failure.Cause = cmp.Or(failure.Cause, fault.Refused)
	return failure
}

// explainWorkflowTimeout names the fix for a check that never ends in a repository with thousands of branches.
func explainWorkflowTimeout(err error) error {
	failure, ok := errors.AsType[*fault.Fault](err)
	if !ok || !strings.Contains(strings.ToLower(failure.Detail), workflowTimeout) {
		return err
	}
	return fault.New(fault.Unavailable, fmt.Sprintf("GitHub kept running out of time to check the push for "+
		"workflow files (%s). Pass an app's or a personal token that has the `workflows` permission as "+
		"`github_token`, or ask again later",
		markdown.Code(markdown.Shorten(failure.Detail, 500))))
}
