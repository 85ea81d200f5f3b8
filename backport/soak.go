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
	if err := r.checkBaseRevert(j); err != nil || j.result.Status != "" {
		return err
	}
	until := r.pull.MergedAt.Add(r.Settings.Soak)
	if j.Ask.Now || j.Ask.Empty || r.Settings.Soak == 0 || !r.Now().Before(until) {
		return nil
	}
	if err := r.keepAsLabel(ctx, j, "after the soak, or with `--now`"); err != nil {
		return err
	}
	j.finish(StatusWaiting, causeSoak, fmt.Sprintf("It soaks on %s until %s. To skip the wait, comment %s.", markdown.Code(r.pull.Base.Name),
		until.UTC().Format(time.DateOnly+" 15:04 UTC"), markdown.Code("/backport --now "+j.Target.String())))
	return nil
}

// checkBaseRevert lets --now overrule a revert that stood when it was said. The sweep may retry the
// request weeks later, and then it heeds a newer one.
func (r *run) checkBaseRevert(j *job) error {
	if j.Ask.Now && r.via.personal() {
		if revert, _ := r.baseRevert(); revert != nil { // at worst, the sweep asks for another --now
			j.result.Ask.BaseRevert = revert.Hash
		}
	}
	if j.Ask.Empty || r.via != ViaSweep && (r.Settings.Soak == 0 || j.Ask.Now) {
		return nil
	}
	revert, err := r.baseRevert()
	if err != nil {
		return fmt.Errorf("cannot check for a revert on %s: %w", markdown.Code(r.pull.Base.Name), err)
	}
	if revert != nil && revert.Hash != j.Ask.BaseRevert {
		j.finish(StatusSkipped, "", fmt.Sprintf("It was reverted on %s by %s. To take it anyway, comment %s.", markdown.Code(r.pull.Base.Name),
			describe(*revert, r.pull.Repo, r.pull.Repo), markdown.Code("/backport --now "+j.Target.String())))
	}
	return nil
}

// findBaseRevert returns nil if the change still stands on its base.
func (r *run) findBaseRevert(ctx context.Context) (*Commit, error) {
	base, err := r.Finder.catalog.matching(ctx, r.pull.Repo, r.pull.Base.Name)
	if err != nil || len(base) == 0 || base[0].Tip == r.pull.MergeCommit {
		return nil, err
	}
	gain, err := r.GitHub.SinceMerge(ctx, r.pull.Repo, base[0].Tip, r.pull)
	if err != nil {
		return nil, err
	}
	t := r.newTrace(r.pull.Repo)
	t.inherited = true
	return t.follow(gain.Commits, nil).revert(), nil
}

// keepAsLabel makes a target that was named by hand one of the pull request's own.
func (r *run) keepAsLabel(ctx context.Context, j *job, otherwise string) error {
	if j.Source == sourceMilestone {
		return nil
	}
	j.result.Source = sourceLabel // as later runs will find it, so that they have nothing to rewrite
	if slices.ContainsFunc(r.pull.Labels, func(l string) bool { return r.Settings.labelCovers(l, j.Target) }) {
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
