package backport

import (
	"context"
	"fmt"
	"strings"
	"time"
)

// work is a backport that is ready to push.
type work struct {
	series   series
	makeup   makeup
	included []Prerequisite
	reused   *Pull
	commits  []Commit
}

// prepare downloads the files for all targets in one batch.
func (r *run) prepare(ctx context.Context) {
	var trees []Tree
	r.each(ctx, func(ctx context.Context, j *job) error {
		if err := r.fetch(); err != nil {
			return fmt.Errorf("cannot fetch the commits: %w", err)
		}
		tree, err := r.targetTree(ctx, j)
		if err == nil && !j.Ask.Empty {
			trees = append(trees, tree)
		}
		return err
	})
	if len(trees) == 0 {
		return
	}
	l, err := r.landing()
	if err == nil {
		if err = r.Git.Prefetch(ctx, changesOf(l.steps), trees...); err != nil {
			err = fmt.Errorf("cannot fetch the changed files: %w", err)
		}
	}
	r.each(ctx, func(context.Context, *job) error { return err })
}

func (r *run) targetTree(ctx context.Context, j *job) (Tree, error) {
	if err := r.Git.Fetch(ctx, j.repo, 1, r.tips(j.repo)...); err != nil {
		return Tree{}, fmt.Errorf("cannot fetch the target: %w", err)
	}
	tip, _ := r.Git.Commit(j.Tip)
	return Tree{j.repo, tip.Tree}, nil
}

// build makes the job's commits, or ends the job if there are none to push.
func (r *run) build(ctx context.Context, j *job) error {
	onto, err := r.targetTree(ctx, j)
	if err != nil {
		return err
	}
	if j.Ask.Empty {
		j.work = work{series: series{tree: onto}, makeup: makeupEmpty}
		return r.writeCommits(ctx, j)
	}
	l, err := r.landing()
	if err != nil {
		return err
	}
	r.say(j, "picking")
	s, err := r.apply(ctx, series{tree: onto}, l, stopAtConflict)
	if err != nil {
		return err
	}
	j.work = work{series: s, makeup: makeupClean}

	deadline := time.Now().Add(searchTime) // for all that is sought in the target's history
	// Even a conflict that a rule settles may only mean that the change is there in another form.
	if len(s.conflicts) > 0 || len(s.settled) > 0 {
		if holder := r.findHandMade(ctx, j, l, onto, deadline); holder != nil {
			r.heldBy(j, *holder)
			return nil
		}
	}
	switch {
	case len(s.conflicts) > 0:
		if err := r.handleConflict(ctx, j, l, onto, deadline); err != nil || j.result.Status != "" {
			return err
		}
	case s.tree == onto && s.lossy():
		j.finish(StatusSkipped, "", "Nothing is left of the change once `conflict_rules` have settled "+
			strings.Join(describeSettled(s.settled[:min(len(s.settled), 5)]), ", ")+".")
		return nil
	case s.tree == onto:
		j.finish(StatusPresent, "", "The pick is empty: the target has these changes already.")
		return nil
	case s.lossy():
		j.work.makeup = makeupAdapted
	case len(s.settled) > 0:
		j.work.makeup = makeupUnited
	}
	return r.writeCommits(ctx, j)
}
