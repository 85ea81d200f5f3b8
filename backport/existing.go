package backport

import (
	"context"
	"fmt"
	"slices"
	"time"

	"github.com/org/backport-action/internal/markdown"
)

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
	r.discountUnfilled(ctx, j)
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
		j.finish(StatusSkipped, "", fmt.Sprintf("The backport %s was closed without bringing the change. To make it anew, comment %s.", j.repo.Reference(closed.Number, r.pull.Repo), again))
	}
	return nil
}

// discountUnfilled makes a backport count as closed if it was merged with only its empty commit.
func (r *run) discountUnfilled(ctx context.Context, j *job) {
	for i, backport := range j.backports {
		if !backport.Merged() {
			continue
		}
		// Without its head, a merged backport is taken at its word.
		if m, _ := r.makeupOf(ctx, backport); m == makeupEmpty {
			j.backports[i].MergedAt = time.Time{}
			j.unfilled = append(j.unfilled, backport.MergeCommit, backport.Head.Tip)
		}
	}
}

// traceTarget follows the change through a target's commits. A merged backport counts as a copy
// even if its squash lost the trailers.
func (r *run) traceTarget(j *job, commits []Commit) *trace {
	t := r.newTrace(j.repo)
	t.inherited = j.gain.HasMerge
	merged := slices.DeleteFunc(slices.Clone(j.backports), func(p Pull) bool { return !p.Merged() })
	for _, backport := range merged {
		t.alias(backport)
	}
	return t.follow(j.withoutUnfilled(commits), func(commit Commit) bool {
		return slices.ContainsFunc(merged, func(p Pull) bool { return p.MergeCommit == commit.Hash })
	})
}

func (j *job) withoutUnfilled(commits []Commit) []Commit {
	return slices.DeleteFunc(slices.Clone(commits), func(c Commit) bool { return slices.Contains(j.unfilled, c.Hash) })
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
