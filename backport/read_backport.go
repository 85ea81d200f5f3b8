package backport

import (
	"context"
	"slices"

	"github.com/org/backport-action/internal/change/seal"
	"github.com/org/backport-action/internal/forge"
	"github.com/org/backport-action/internal/publish/branch"
	"github.com/org/backport-action/internal/publish/pull"
)

// inspect tells how much of a backport is the action's work. Only one from our own branch can be.
func (r *reader) inspect(ctx context.Context, p plan, backport Pull) (openBackport, error) {
	b := openBackport{Pull: backport, merges: true}
	named := !r.original.Lone() && r.presence.NumberInHead(backport) == r.original.Number
	if !slices.Contains(p.target.Heads, backport.Head.Name) && !named {
		return b, nil
	}
	state, err := seal.Inspector{GitHub: r.github, Git: r.git, Fork: p.target.Fork}.Inspect(ctx, r.original, backport)
	b.State = state
	return b, err
}

// examine finds out whether an open backport merges and whether it holds a conflict, where that matters.
func (r *reader) examine(ctx context.Context, p plan, b openBackport) (_ openBackport, err error) {
	recorded := p.task.recorded
	if hadConflict(p, b) {
		b.conflicted, err = r.holdsConflict(ctx, b, recorded)
	}
	called := recorded.Number == b.Number && recorded.Status == StatusConflict
	if err != nil || !b.Untouched && !called || b.Kind == seal.Empty || b.State.Base.Hash == p.tip() {
		return b, err
	}
	b.merges, err = r.merges(ctx, p, b)
	return b, err
}

func (r *reader) merges(ctx context.Context, p plan, b openBackport) (bool, error) {
	change, err := r.changeOf(ctx, b.Pull)
	if err != nil {
		return false, err
	}
	// After the target was cut again, the backport would bring back the commits that it was made on.
	if b.Untouched && change.Old != b.State.Base.Tree {
		return false, nil
	}
	onto, err := r.targetTree(ctx, p)
	if err == nil {
		err = r.picker.Git.Prefetch(ctx, []Change{change}, onto)
	}
	if err != nil {
		return false, err
	}
	merged, err := r.git.Pick(ctx, change, onto, Rules{})
	// If it would merge and change nothing, picking it again finds out that it can be closed.
	return len(merged.Conflicts) == 0 && (merged.Tree != onto || !b.Untouched), err
}

// changeOf returns what an open pull request changes, from where it left its base.
func (r *reader) changeOf(ctx context.Context, open Pull) (Change, error) {
	change, _, err := r.forkedChangeOf(ctx, open)
	return change, err
}

// forkedChangeOf also returns the commit at which it left.
func (r *reader) forkedChangeOf(ctx context.Context, open Pull) (Change, Hash, error) {
	forkPoint, err := r.github.MergeBase(ctx, open)
	if err != nil {
		return Change{}, "", err
	}
	change, err := r.source.OpenChange(ctx, open, forkPoint)
	return change, forkPoint, err
}

// holdsConflict looks for markers. A conflict over a binary, deleted or renamed file has none: that is
// there until a person changes the file, or says that the backport is ready.
func (r *reader) holdsConflict(ctx context.Context, b openBackport, recorded Result) (bool, error) {
	if b.Untouched && b.Kind != seal.Conflict {
		return false, nil
	}
	ready := !b.Draft && (!pull.WarnsInTitle(b.Pull) || !b.HasLabel(forge.LabelConflict))
	if b.Untouched && !ready {
		return true, nil
	}
	change, err := r.changeOf(ctx, b.Pull)
	if err != nil {
		return false, err
	}
	marked, err := r.git.AddsMarkers(ctx, change)
	if marked || err != nil || ready || b.Kind != seal.Conflict || recorded.Conflict == nil {
		return marked, err
	}
	changed, err := r.pathsOf(ctx, Change{Repo: b.Repo, Old: b.Sealed.Tree, New: change.New})
	return slices.ContainsFunc(recorded.Conflict.Files, func(f ConflictedFile) bool {
		return f.Kind != BothChanged && f.Kind != BothAdded && !slices.Contains(changed, f.Path)
	}), err
}

// revertOf finds the pull request that brought a revert to the base.
func (r *reader) revertOf(ctx context.Context, commit Commit) (baseRevert, error) {
	pulls, err := r.github.PullsWith(ctx, r.original.Repo, commit.Hash)
	carrier, _ := forge.Newest(pulls, func(p Pull) bool { return p.Merged() && p.Base.Name == r.original.Base.Name })
	return baseRevert{commit, carrier}, err
}

// isSpare reports whether the branch of a merged backport is ours, and can be deleted.
func (r *reader) isSpare(ctx context.Context, p plan, merged Pull) (bool, error) {
	recorded := p.task.recorded
	if !merged.InReach(p.target.Fork) {
		return false, nil
	}
	if spare, err := r.branches.Spare(ctx, branch.Of(r.original, merged), merged.Head.Tip); !spare {
		return false, err
	}
	if !recorded.Seen.Own || recorded.Number != merged.Number {
		if inspected, err := r.inspect(ctx, p, merged); inspected.Kind == seal.None {
			return false, err
		}
	}
	// Deleting it would close those.
	stacked, err := r.github.OpenInto(ctx, merged.Repo, merged.Head.Name)
	return err == nil && len(stacked) == 0, err
}
