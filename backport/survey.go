package backport

import (
	"cmp"
	"context"
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"golang.org/x/sync/errgroup"
)

const concurrentLookups = 8

// survey asks GitHub about each target while git fetches, since neither needs the other.
func (r *run) survey(ctx context.Context) {
	r.each(ctx, func(ctx context.Context, j *job) (err error) {
		j.result.Branch, err = r.branchName(ctx, j.Target)
		return err
	})
	jobs := r.active()
	var group errgroup.Group
	group.SetLimit(concurrentLookups)
	if slices.ContainsFunc(jobs, func(j *job) bool { return j.recorded.Number == 0 }) {
		r.Progress(fmt.Sprintf("#%d: fetching its commits", r.pull.Number))
		group.Go(r.fetch)
	}
	for _, j := range jobs {
		group.Go(func() error {
			j.failOn(r.lookAt(ctx, j))
			return nil
		})
	}
	_ = group.Wait() // the fetch repeats its error to whoever needs it
}

func (r *run) lookAt(ctx context.Context, j *job) (err error) {
	if j.backports, err = r.findBackports(ctx, j.Target, j.result.Branch); err != nil {
		return err
	}
	if _, open := newest(j.backports, isOpen); !open {
		if j.gain, err = r.GitHub.SinceMerge(ctx, j.repo, j.Tip, r.pull); err != nil {
			return fmt.Errorf("cannot read the target's commits: %w", err)
		}
	}
	j.surveyed = true
	return nil
}

// findBackports lists the original's backports to a target, newest first. It also looks under the
// recorded branch, in case branch_name or the title that it uses has changed.
func (r *run) findBackports(ctx context.Context, target Target, branch string) ([]Pull, error) {
	recorded := r.record.Find(target)
	var found []Pull
	for _, name := range slices.Compact([]string{branch, cmp.Or(recorded.Branch, branch)}) {
		pulls, err := r.GitHub.PullsFrom(ctx, target.In(r.pull.Repo), name)
		if err != nil {
			return nil, fmt.Errorf("cannot look for an earlier backport: %w", err)
		}
		for _, pull := range pulls {
			if pull.Fork || pull.Head.Name != name || pull.Base.Name != target.Branch {
				continue
			}
			ours := pull.Number == recorded.Number
			if !ours {
				if ours, err = r.namesOriginal(ctx, pull); err != nil {
					return nil, fmt.Errorf("cannot read the commits of %s: %w", pull.Repo.Reference(pull.Number, r.pull.Repo), err)
				}
			}
			if ours {
				found = append(found, pull)
			}
		}
	}
	slices.SortFunc(found, func(a, b Pull) int { return b.Number - a.Number })
	return found, nil
}

// namesOriginal guards against a clash of branch names, as when two repositories each have a #1.
// Commits outrank the text, which may quote any number.
func (r *run) namesOriginal(ctx context.Context, pull Pull) (bool, error) {
	commits, err := r.GitHub.PullCommits(ctx, pull)
	if err != nil {
		return false, err
	}
	if slices.ContainsFunc(commits, newTrace(r.pull, []Commit{{Hash: r.pull.Head.Tip}}, pull.Repo).copiesWhole) {
		return true, nil
	}
	if len(commits) > 0 && originalTrailer.MatchString(commits[len(commits)-1].Message) {
		return false, nil
	}
	return r.refersFirstToOriginal(pull.Title, pull.Repo) || r.refersFirstToOriginal(pull.Body, pull.Repo), nil
}

var referenceOrURL = regexp.MustCompile(`([\w.-]+/[\w.-]+)?(?:#|/pull/)(\d+)`)

// refersFirstToOriginal passes over later references: "Backport of #7, which needs #1" is not one of #1.
func (r *run) refersFirstToOriginal(text string, in Repo) bool {
	m := referenceOrURL.FindStringSubmatch(text)
	return m != nil && m[2] == strconv.Itoa(r.pull.Number) && strings.EqualFold(cmp.Or(m[1], in.String()), r.pull.Repo.String())
}
