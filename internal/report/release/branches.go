package release

import (
	"context"
	"fmt"
	"slices"

	"github.com/org/backport-action/backport"
	"github.com/org/backport-action/internal/ask/target"
	"github.com/org/backport-action/internal/change/source"
	"github.com/org/backport-action/internal/fault"
	"github.com/org/backport-action/internal/forge"
	"github.com/org/backport-action/internal/markdown"
)

// findBranches resolves the targets, and the maintained branches that are older than one of them.
func (r *reading) findBranches(ctx context.Context, names []string) error {
	if len(names) == 0 {
		names = r.Settings.Maintained
	}
	if len(names) == 0 {
		return fault.Mistake("the report needs branches. Name them in `target` or `maintained`, " +
			"as in `backport-action status --target release/1.0`")
	}
	name, err := r.Finder.DefaultBranch(ctx)
	if err != nil {
		return err
	}
	r.home, r.base = r.Settings.Repo, forge.Target{Branch: name}
	for _, found := range r.Finder.Named(ctx, names) {
		if found.Err != nil {
			return found.Err
		}
		r.add(found, true)
	}
	if len(r.branches) == 0 {
		return fault.Mistake(fmt.Sprintf("no release branch was named. Name one other than the default branch, %s, "+
			"which the report compares it with", markdown.Code(name)))
	}
	targets := slices.Clone(r.branches)
	for _, found := range r.Finder.Named(ctx, r.Settings.Maintained) {
		switch newer := func(b branch) bool { return target.Older(found.Target.Branch, b.Branch) }; {
		case found.NamesNothing(): // it may be yet to be cut
		case found.Err != nil:
			return found.Err
		case slices.ContainsFunc(targets, newer):
			r.add(found, false)
		}
	}
	for i, b := range r.branches {
		for j, other := range r.branches {
			if target.Older(other.Branch, b.Branch) {
				r.branches[i].older = append(r.branches[i].older, j)
			}
		}
	}
	return nil
}

func (r *reading) add(found backport.Request, reported bool) {
	if !found.Target.Is(r.base) && !slices.ContainsFunc(r.branches, func(b branch) bool { return b.Is(found.Target) }) {
		r.branches = append(r.branches, branch{Target: found.Target, tip: found.Tip, reported: reported})
	}
}

func (r *reading) fetchHistory(ctx context.Context) error {
	r.Progress("Fetching the history")
	base := r.Finder.Named(ctx, []string{r.base.Branch})[0]
	if base.Tip == "" {
		return base.Err
	}
	var tips []source.Tip
	for _, b := range r.branches {
		tips = append(tips, source.Tip{Repo: b.In(r.home), Hash: b.tip})
	}
	var err error
	r.family, err = source.FetchFamily(ctx, r.Git, source.Tip{Repo: r.home, Hash: base.Tip}, tips)
	return cannotFetch(err)
}

func cannotFetch(err error) error {
	if err == nil {
		return nil
	}
	return fmt.Errorf("cannot fetch the history: %w", err)
}
