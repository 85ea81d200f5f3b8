package backport

import (
	"context"
	"slices"
	"time"
)

// findHandMade returns the commit by which the target already has the change, or nil.
func (r *run) findHandMade(ctx context.Context, j *job, l landing, onto Tree, deadline time.Time) *Commit {
	ctx, cancel := context.WithDeadline(ctx, deadline)
	defer cancel()
	holder, err := r.handMadeAmong(ctx, j, l, onto, j.gain.Commits)
	if holder == nil && err == nil && !j.gain.Complete {
		var d divergence
		if d, err = r.diverge(ctx, l, j.repo, j.Tip); err == nil {
			holder, err = r.handMadeAmong(ctx, j, l, onto, commitsOf(d.own))
		}
	}
	if err != nil {
		j.warn("the target's history could not be searched for a hand-made backport", err)
	}
	return holder
}

// handMadeAmong allows for the ways in which people pick: they leave out what would be empty, and they
// may take the pull request's own commits rather than those that landed. Some of the commits is not enough.
func (r *run) handMadeAmong(ctx context.Context, j *job, l landing, onto Tree, commits []Commit) (*Commit, error) {
	if t := r.traceTarget(j, commits); t.holder() != nil || t.revert() != nil {
		return t.holder(), nil
	}
	versions := []landing{l}
	if own := r.line(r.pull.Head.Tip, r.pull.Commits); len(own) > 1 && len(own) == r.pull.Commits {
		versions = append(versions, r.landingOf(r.pull, own))
	}
	for _, version := range versions {
		t := newTrace(r.pull, commitsOf(version.steps), j.repo).follow(j.withoutUnfilled(commits), nil)
		if t.holder() != nil {
			return t.holder(), nil
		}
		if len(t.picked) == 0 {
			continue
		}
		version.steps = slices.DeleteFunc(slices.Clone(version.steps), func(s step) bool { return t.picked[s.commit.Hash] })
		rest, err := r.apply(ctx, series{tree: onto}, version, stopAtConflict)
		if err != nil {
			return nil, err
		}
		if len(rest.dropped) == len(version.steps) {
			return &t.copies[len(t.copies)-1], nil
		}
	}
	return nil, nil
}
