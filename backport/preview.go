package backport

import (
	"context"
	"fmt"
)

// awaitMerge keeps a request on an open pull request, and tells how its backport would go today.
func (r *run) awaitMerge(ctx context.Context, j *job) error {
	if err := r.keepAsLabel(ctx, j, "after the merge"); err != nil {
		return err
	}
	pick, changesTarget, err := r.preview(ctx, j)
	outlook := "It would apply cleanly today."
	switch {
	case err != nil:
		j.warn("no preview could be made", err)
		outlook = "It could not be tried yet."
	case len(pick.Conflicts) > 0:
		j.result.Conflict = &Conflict{Files: pick.Conflicts}
		outlook = "It would conflict today."
	case !changesTarget:
		outlook = "It would change nothing today."
	case len(pick.Settled) > 0:
		outlook = "It would apply today, with conflicts that `conflict_rules` settle."
	}
	j.finish(StatusWaiting, causeUnmerged, "The backport follows the merge. "+outlook)
	return nil
}

// preview picks the pull request as one change, since how it will be merged is not known yet.
func (r *run) preview(ctx context.Context, j *job) (pick Pick, changesTarget bool, err error) {
	r.say(j, "trying the open pull request")
	forkPoint, err := r.forkPoint()
	if err != nil {
		return Pick{}, false, fmt.Errorf("cannot find where it left its base: %w", err)
	}
	if err := r.Git.Fetch(ctx, r.pull.Repo, 1, append(r.tips(r.pull.Repo), forkPoint, r.pull.Head.Tip)...); err != nil {
		return Pick{}, false, err
	}
	onto, err := r.targetTree(ctx, j)
	if err != nil {
		return Pick{}, false, err
	}
	before, _ := r.Git.Commit(forkPoint)
	after, _ := r.Git.Commit(r.pull.Head.Tip)
	pick, err = r.Git.Pick(ctx, Change{r.pull.Repo, before.Tree, after.Tree}, onto, r.Settings.Rules)
	return pick, pick.Tree != onto, err
}
