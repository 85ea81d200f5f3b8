package release

import (
	"context"
	"fmt"
	"slices"

	"github.com/org/backport-action/internal/ask/target"
	"github.com/org/backport-action/internal/change/presence"
	"github.com/org/backport-action/internal/forge"
	"github.com/org/backport-action/internal/git"
)

// compare asks package presence what each branch has of each change, and what the base has reverted.
func (r *reading) compare(ctx context.Context) error {
	r.Progress("Comparing the branches")
	lists := presence.NewLists(r.calls)
	for i, offshoot := range r.family.Branches {
		r.indexes = append(r.indexes, presence.NewIndex(presence.IndexSpec{
			Base: r.family.Base, Branch: offshoot, Pulls: r.into[i], GitHub: r.calls, Lists: lists, PushRepo: r.Settings.PushRepo,
			NumberInHead: func(p forge.Pull) int { return target.NumberInHead(r.Settings.BranchName, p) },
		}))
	}
	base := presence.NewBaseIndex(r.family.Base, r.firstFork())
	for _, c := range slices.Concat(r.originals, r.others) {
		if ctx.Err() != nil {
			return ctx.Err()
		}
		original := presence.OriginalOf(c.Landing, r.Git)
		if r.family.Base.Has(c.Pull.MergeCommit) {
			c.revert = base.Revert(original)
		}
		if c.revert != nil {
			c.revertedBy = r.directory.byCommit[c.revert.Hash]
		}
		for i := range r.branches {
			r.check(ctx, c, original, i)
		}
	}
	r.joinReverts()
	return nil
}

// check leaves the change absent if it cannot tell, and the report is then incomplete.
func (r *reading) check(ctx context.Context, c *change, original presence.Original, i int, samePatch ...git.Hash) {
	a, err := r.indexes[i].Check(ctx, original, samePatch...)
	if err != nil {
		r.calls.fail(err)
		return
	}
	s, repo, history := &c.on[i], r.branches[i].In(r.home), r.family.Branches[i]
	s.has, s.likeness, s.revert = a.Has(), a.Lookalike, a.Revert
	s.merged, s.open, s.closed = some(a.Merged), some(a.Open), some(a.Closed)
	s.place = history.Place(c.Pull.MergeCommit)
	if a.Copy != nil {
		s.place = history.Place(a.Copy.Hash)
	}
	switch {
	case s.merged != nil:
		s.evidence = fmt.Sprintf("The backport %s was merged.", repo.Reference(s.merged.Number, r.home))
	case a.Inherited:
		s.evidence = "The target has the merged commit itself."
	case a.Copy != nil:
		s.evidence = fmt.Sprintf("The target holds a copy: %s.", forge.DescribeCommit(*a.Copy, repo, r.home))
	case a.Revert == nil && len(a.Pieces) > 0:
		for _, step := range a.Rest.Steps {
			s.lacks = append(s.lacks, step.Commit.Hash)
		}
	}
	for _, backport := range slices.Backward(a.Backports) {
		s.backported = s.backported || backport.Direct || backport.Merged()
		if !backport.Open && !backport.Merged() && !backport.Direct {
			s.closedWith = some(backport.Pull)
		}
		if backport.Merged() && backport.Number > a.Closed.Number && !s.has {
			s.gone = some(backport.Pull)
		}
	}
}

// some returns nil for a Pull that stands for none.
func some(pull forge.Pull) *forge.Pull {
	if pull.Number == 0 {
		return nil
	}
	return new(pull)
}

// joinReverts makes the two views of a revert agree: presence follows a change to its revert by the commits,
// and a link leads back from any text of the revert.
func (r *reading) joinReverts() {
	for _, c := range r.originals {
		if c.revertedBy != nil && c.revertedBy != c {
			c.revertedBy.links = append(c.revertedBy.links, link{earlier: c, reverts: true})
		}
	}
	saysRevert := func(commit git.Commit) bool {
		named, _ := presence.Reverted(commit, r.home)
		return len(named.Hashes)+len(named.Pulls) > 0
	}
	for _, later := range r.originals {
		for _, l := range later.links {
			if l.reverts && l.earlier.revert == nil && later.revert == nil && !slices.ContainsFunc(later.Brought, saysRevert) {
				l.earlier.revertedBy = later
			}
		}
	}
}
