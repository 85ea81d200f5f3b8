package gitexec

import (
	"bufio"
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"regexp"
	"strings"

	"github.com/org/backport-action/backport"
	"github.com/org/backport-action/internal/retry"
)

// Push implements [backport.Git]. Repeating it is safe: a branch that is already where it should be counts as pushed.
func (r *Repository) Push(ctx context.Context, repo backport.Repo, updates []backport.Update) []error {
	var rejections []error
	attempts, thorough := 0, false
	err := retry.Do(ctx, r.options.Sleep, func() (err error) {
		attempts++
		rejections, err = r.push(ctx, repo, updates, thorough)
		if exit, ok := errors.AsType[*exitError](err); ok && !thorough && missingObject.MatchString(exit.stderr) {
			thorough = true
			rejections, err = r.push(ctx, repo, updates, thorough)
		}
		return classify(err, attempts)
	})
	outcomes := make([]error, len(updates))
	for i, update := range updates {
		switch {
		case err != nil:
			outcomes[i] = err
		case len(updates) > 1 && rejections[i] != nil && backport.CauseOf(rejections[i]) != backport.CauseStale:
			// A hook refuses the whole push over one branch.
			outcomes[i] = r.Push(ctx, repo, []backport.Update{update})[0]
		default:
			outcomes[i] = rejections[i]
		}
	}
	return outcomes
}

var missingObject = regexp.MustCompile(`(?i)fatal: (unable to read|could not fetch|bad object|unable to get|missing blob|failed to read object)|pack-objects died`)

// push returns why each update was rejected, or an error if the push as a whole failed.
//
// Git leaves out what the remote's branches hold, provided that it knows their tips. If the target has
// moved since the fetch, it would download and send every file. So a first push may download nothing,
// and a thorough one asks the remote what it has.
func (r *Repository) push(ctx context.Context, repo backport.Repo, updates []backport.Update, thorough bool) ([]error, error) {
	c := call{args: []string{"push", "--porcelain", "--no-thin", "--no-verify", r.url(repo)}}
	if thorough {
		c.config, c.promisors = []setting{{"push.negotiate", "true"}}, r.remotes
	}
	for _, u := range updates {
		c.args = append(c.args, fmt.Sprintf("--force-with-lease=refs/heads/%s:%s", u.Branch, u.From), fmt.Sprintf("%s:refs/heads/%s", u.To, u.Branch))
	}
	var report []byte
	err := r.attempt(ctx, c, func(out *bufio.Reader) (err error) {
		report, err = io.ReadAll(out)
		return err
	})
	exit, exited := errors.AsType[*exitError](err)
	if !exited || missingObject.MatchString(exit.stderr) {
		return make([]error, len(updates)), err
	}
	rejections := make([]error, len(updates))
	for i, u := range updates {
		line := regexp.MustCompile(`(?m)^(.)\t[^\t]*:refs/heads/` + regexp.QuoteMeta(u.Branch) + `\t(.*)$`).FindSubmatch(report)
		if line == nil {
			return nil, err
		}
		if string(line[1]) != "!" {
			continue
		}
		fault := rejection(r.redact(string(line[2])), exit.stderr)
		if fault.Cause == backport.CauseUnavailable {
			return nil, retry.After(0, fault)
		}
		rejections[i] = fault
	}
	return rejections, nil
}

var (
	remoteLine = regexp.MustCompile(`(?m)^remote: (.*)$`)
	// The first match counts.
	rejectionCauses = []struct {
		pattern *regexp.Regexp
		cause   backport.Cause
	}{
		{regexp.MustCompile(`(?i)^\[remote failure\]|unable to determine if workflow|internal server error|fatal error in commit_refs|unpack(er)? error`), backport.CauseUnavailable},
		{regexp.MustCompile("(?i)without `?workflows?`? (permission|scope)"), backport.CauseWorkflowFiles},
		{regexp.MustCompile(`(?i)GH006|GH013|rule violation|protected branch|creations being restricted`), backport.CauseBranchRule},
		{regexp.MustCompile(`(?i)exists; cannot create|refname conflict`), backport.CauseRefused},
		{regexp.MustCompile(`(?i)^\[rejected\]|cannot lock ref|failed to update ref|reference already exists|incorrect old value`), backport.CauseStale},
	}
)

func rejection(summary, stderr string) *backport.Fault {
	words := []string{summary}
	if !strings.HasPrefix(summary, "[rejected]") { // that is git's own word, and the remote's are about other branches
		for _, m := range remoteLine.FindAllStringSubmatch(stderr, -1) {
			words = append(words, m[1])
		}
	}
	fault := &backport.Fault{Detail: oneLine(strings.Join(words, " "))}
	for _, known := range rejectionCauses {
		if known.pattern.MatchString(fault.Detail) {
			fault.Cause = known.cause
			break
		}
	}
	fault.Cause = cmp.Or(fault.Cause, backport.CauseRefused)
	return fault
}
