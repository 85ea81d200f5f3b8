package source

import (
	"context"
	"slices"

	"github.com/org/backport-action/internal/fault"
	"github.com/org/backport-action/internal/forge"
	"github.com/org/backport-action/internal/git"
)

// landedByMerge takes the pull request's own commits if together they change what the merge commit
// changed, and else the merge commit as one step.
func (f *Finder) landedByMerge(ctx context.Context, pull forge.Pull, merge git.Commit) (Landing, error) {
	refs := forge.Refs(merge.Subject(), pull.Repo)
	named := len(refs) > 0 && refs[0].Number == pull.Number
	// One merge commit lands a stack up to some member, whichever of them its subject names.
	withStack := pull.Stack.Position > 1 || pull.Stack.Position == 1 && merge.Parents[1] != pull.Head.Tip
	if len(merge.Parents) > 2 || merge.Parents[1] != pull.Head.Tip && !named || withStack {
		return f.carriedIn(ctx, pull, merge)
	}
	whole := LandingOf(f.Git, pull, []git.Commit{merge})
	own, err := f.ownLine(ctx, pull)
	if own == nil {
		return whole, err
	}
	commits := LandingOf(f.Git, pull, own)
	same, err := f.sameChange(ctx, commits.Change(), whole.Change())
	if same {
		whole.Steps = commits.Steps
	}
	return whole, err
}

// carriedIn is for a pull request that counts as merged because a larger merge brought its commits:
// another pull request's, or its stack's.
func (f *Finder) carriedIn(ctx context.Context, pull forge.Pull, merge git.Commit) (Landing, error) {
	own, err := f.ownLine(ctx, pull)
	if err != nil {
		return Landing{}, err
	}
	before := git.AncestryOf(f.Git, merge.Parents[0])
	own = slices.DeleteFunc(own, func(c git.Commit) bool { return before.Has(c.Hash) })
	if len(own) == 0 {
		return Landing{}, unclearLanding(pull)
	}
	return LandingOf(f.Git, pull, own), nil
}

// ownLine returns the pull request's own commits, newest first, or nil if they are gone or no plain line.
func (f *Finder) ownLine(ctx context.Context, pull forge.Pull) ([]git.Commit, error) {
	err := f.Git.Fetch(ctx, pull.Repo, pull.Commits+1, pull.Head.Tip)
	if err != nil && fault.CauseOf(err) != fault.NotFound {
		return nil, err
	}
	if own := git.Line(f.Git, pull.Head.Tip, pull.Commits); len(own) == pull.Commits {
		return own, nil
	}
	return nil, nil
}

// sameChange reports whether a and b do the same thing to their different starting points.
func (f *Finder) sameChange(ctx context.Context, a, b git.Change) (bool, error) {
	edits, err := f.Git.Edits(ctx, a, b)
	if err != nil {
		return false, err
	}
	sameEdit := func(x, y git.Edit) bool { return x.Path == y.Path && x.Old == y.Old && x.New == y.New }
	if slices.EqualFunc(edits[0], edits[1], sameEdit) {
		return true, nil
	}
	// Each must give the other's result. A pick hides what is there already, so one direction would
	// miss either the merge commit's own edits or commits that had landed earlier.
	for _, pair := range [][2]git.Change{{a, b}, {b, a}} {
		pick, err := f.Git.Pick(ctx, pair[0], git.Tree{Repo: a.Repo, Hash: pair[1].Old}, git.Rules{})
		if err != nil || len(pick.Conflicts) > 0 || pick.Tree.Hash != pair[1].New {
			return false, err
		}
	}
	return true, nil
}
