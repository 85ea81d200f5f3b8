package backport

import (
	"context"
	"fmt"
	"slices"
	"time"
	"unicode/utf8"

	"github.com/org/backport-action/internal/markdown"
)

// checkSoak holds back a change that is too young, and drops one that did not survive on its base.
func (r *run) checkSoak(ctx context.Context, j *job) error {
	exempt := j.Ask.Now || j.Ask.Empty
	if r.via == ViaSweep && !j.Ask.Empty || r.Settings.Soak > 0 && !exempt {
		revert, err := r.baseRevert()
		if err != nil {
			return fmt.Errorf("cannot check for a revert on %s: %w", markdown.Code(r.pull.Base.Name), err)
		}
		if revert != nil {
			j.finish(StatusSkipped, "", fmt.Sprintf("It was reverted on %s by %s. To take it anyway, comment %s.", markdown.Code(r.pull.Base.Name),
				describe(*revert, r.pull.Repo, r.pull.Repo), markdown.Code("/backport --now "+j.Target.String())))
			return nil
		}
	}
	until := r.pull.MergedAt.Add(r.Settings.Soak)
	if exempt || r.Settings.Soak == 0 || !r.Now().Before(until) {
		return nil
	}
	if err := r.keepAsLabel(ctx, j, "after the soak, or with `--now`"); err != nil {
		return err
	}
	j.finish(StatusWaiting, causeSoak, fmt.Sprintf("It soaks on %s until %s. To skip the wait, comment %s.", markdown.Code(r.pull.Base.Name),
		until.UTC().Format(time.DateOnly+" 15:04 UTC"), markdown.Code("/backport --now "+j.Target.String())))
	return nil
}

// findBaseRevert returns nil if the change still stands on its base.
func (r *run) findBaseRevert(ctx context.Context) (*Commit, error) {
	base, err := r.Targets.catalog.matching(ctx, r.pull.Repo, r.pull.Base.Name)
	if err != nil || len(base) == 0 || base[0].Tip == r.pull.MergeCommit {
		return nil, err
	}
	progress, err := r.GitHub.SinceMerge(ctx, r.pull.Repo, base[0].Tip, r.pull)
	if err != nil {
		return nil, err
	}
	return r.newTrace(r.pull.Repo).follow(progress.Commits, nil).revert(), nil
}

// keepAsLabel makes a target that was named by hand one of the pull request's own.
func (r *run) keepAsLabel(ctx context.Context, j *job, otherwise string) error {
	if j.Source == sourceMilestone || slices.ContainsFunc(r.pull.Labels, func(l string) bool { return r.Settings.labelCovers(l, j.Target) }) {
		return nil
	}
	label := r.Settings.requestLabel(j.Target)
	if utf8.RuneCountInString(label) > MaxLabelLength {
		return Mistake(fmt.Sprintf("the request cannot be kept, since the label %s is over GitHub's %d characters. Ask again %s",
			markdown.Code(label), MaxLabelLength, otherwise))
	}
	if r.Settings.DryRun {
		return nil
	}
	if err := r.GitHub.AddLabels(ctx, r.pull, []string{label}); err != nil {
		return fmt.Errorf("cannot add the label %s: %w", markdown.Code(label), err)
	}
	return nil
}
