package backport

import (
	"cmp"
	"context"
	"fmt"
	"regexp"
	"slices"

	"golang.org/x/sync/errgroup"

	"github.com/org/backport-action/internal/markdown"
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
	link := regexp.MustCompile(fmt.Sprintf(`(?i)((^|[^\w/-])(%s|%s)|%s)\b`, regexp.QuoteMeta(r.pull.Repo.Reference(r.pull.Number, pull.Repo)),
		regexp.QuoteMeta(r.pull.Repo.Reference(r.pull.Number, Repo{})), regexp.QuoteMeta(r.pull.URL)))
	return link.MatchString(pull.Title + "\n" + pull.Body), nil
}

// checkExisting ends the jobs whose backport was made before, whatever became of it.
func (r *run) checkExisting(ctx context.Context, j *job) error {
	if open, ok := newest(j.backports, isOpen); ok {
		r.adopt(ctx, j, open)
		return nil
	}
	if l, err := r.landing(); err == nil && len(l.steps) == 0 && !j.Ask.Empty {
		j.finish(StatusPresent, "", "The pick is empty: the merge dropped every commit, so the pull request changed nothing.")
		return nil
	}
	merged, wasMerged := newest(j.backports, Pull.Merged)
	closed, wasClosed := newest(j.backports, func(p Pull) bool { return !p.Merged() })
	t := r.traceTarget(j, j.gain.Commits)
	again := markdown.Code("/backport " + j.Target.String())
	revert, ask := t.revert(), &j.result.Ask
	if r.via.personal() {
		if ask.ClosedBackport = closed.Number; revert != nil {
			ask.TargetRevert = revert.Hash
		}
	}
	refused := wasClosed && closed.Number != ask.ClosedBackport
	switch {
	case revert != nil && revert.Hash != ask.TargetRevert:
		j.finish(StatusSkipped, "", fmt.Sprintf("It was reverted on the target by %s. To backport it anew, comment %s.", describe(*revert, j.repo, r.pull.Repo), again))
	case revert == nil && wasMerged:
		j.link(merged)
		j.finish(StatusPresent, "", fmt.Sprintf("The backport %s was merged.", j.repo.Reference(merged.Number, r.pull.Repo)))
	case revert == nil && j.gain.HasMerge:
		j.finish(StatusPresent, "", "The target was branched after the merge, or has merged it since.")
	case refused && t.holder() != nil:
		r.heldBy(j, *t.holder())
	case refused:
		j.link(closed)
		j.finish(StatusSkipped, "", fmt.Sprintf("The backport %s was closed unmerged. To make it anew, comment %s.", j.repo.Reference(closed.Number, r.pull.Repo), again))
	}
	return nil
}

// traceTarget follows the change through a target's commits. A merged backport counts as a copy
// even if its squash lost the trailers.
func (r *run) traceTarget(j *job, commits []Commit) *trace {
	t := r.newTrace(j.repo)
	merged := slices.DeleteFunc(slices.Clone(j.backports), func(p Pull) bool { return !p.Merged() })
	for _, backport := range merged {
		t.alias(backport)
	}
	return t.follow(commits, func(commit Commit) bool {
		return slices.ContainsFunc(merged, func(p Pull) bool { return p.MergeCommit == commit.Hash })
	})
}

// newTrace goes on without the landing if need be: whatever would pick it will report the error.
func (r *run) newTrace(repo Repo) *trace {
	l, _ := r.landing()
	return newTrace(r.pull, commitsOf(l.steps), repo)
}

func (r *run) heldBy(j *job, commit Commit) {
	j.finish(StatusPresent, "", fmt.Sprintf("The target holds a hand-made backport: %s.", describe(commit, j.repo, r.pull.Repo)))
}

func isOpen(p Pull) bool { return p.Open }

func newest(pulls []Pull, matches func(Pull) bool) (Pull, bool) {
	if i := slices.IndexFunc(pulls, matches); i >= 0 {
		return pulls[i], true
	}
	return Pull{}, false
}
