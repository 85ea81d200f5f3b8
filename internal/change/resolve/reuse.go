package resolve

import (
	"context"
	"slices"

	"github.com/org/backport-action/internal/change/pick"
	"github.com/org/backport-action/internal/change/presence"
	"github.com/org/backport-action/internal/change/seal"
	"github.com/org/backport-action/internal/change/source"
	"github.com/org/backport-action/internal/forge"
	"github.com/org/backport-action/internal/git"
)

// GitHub reads a merged backport.
type GitHub interface {
	Pull(ctx context.Context, repo git.Repo, number int) (forge.Pull, error)
	PullCommits(ctx context.Context, pull forge.Pull) ([]git.Commit, error)
}

// Git looks into a merged backport.
type Git interface {
	seal.Git
	AddsMarkers(ctx context.Context, change git.Change) (bool, error)
}

// Branches finds where a branch is.
type Branches interface {
	// Tip returns "" if there is no such branch.
	Tip(ctx context.Context, repo git.Repo, name string) (git.Hash, error)
}

// A Reuser picks the merged backport to another branch in place of the original.
type Reuser struct {
	GitHub   GitHub
	Git      Git
	Branches Branches
	Source   *source.Finder
	Presence *presence.Checker
	Picker   pick.Picker
}

// try returns a nil backport if the other target has none that applies cleanly to onto.
func (r *Reuser) try(ctx context.Context, other presence.Query, l source.Landing, onto git.Tree) (pick.Series, *forge.Pull, error) {
	resolved, err := r.mergedBackport(ctx, other, l)
	if err != nil || resolved.Steps == nil {
		return pick.Series{}, nil, err
	}
	// It is picked as one commit, since a resolved draft also has commits with the markers in.
	commit := l.Steps[0].Commit
	commit.Hash = resolved.After.Hash
	asOne := source.Landing{Steps: source.Steps{{Commit: commit, Change: resolved.Change()}}}
	if err := r.Picker.Prefetch(ctx, asOne, onto); err != nil {
		return pick.Series{}, nil, err
	}
	series, err := r.Picker.Apply(ctx, pick.Series{Tree: onto}, asOne)
	if err != nil || !series.Clean() || series.Tree == onto {
		return pick.Series{}, nil, err
	}
	// A draft may have been merged with only some of its files resolved.
	if marked, err := r.Git.AddsMarkers(ctx, resolved.Change()); marked || err != nil {
		return pick.Series{}, nil, err
	}
	series.Picks[0].From, series.Picks[0].Squashed = l, len(l.Steps) > 1
	return series, &resolved.Pull, nil
}

// mergedBackport returns what the merged backport to a target landed. It returns the zero Landing if
// there is none, if it was reverted or merged unresolved, or if it carried other changes along.
func (r *Reuser) mergedBackport(ctx context.Context, q presence.Query, l source.Landing) (source.Landing, error) {
	backports, err := r.Presence.Backports(ctx, l, q)
	at := slices.IndexFunc(backports, presence.Backport.Merged)
	if at < 0 {
		return source.Landing{}, err
	}
	merged, err := r.GitHub.Pull(ctx, q.Repo, backports[at].Number)
	if err != nil {
		return source.Landing{}, err
	}
	commits, err := r.GitHub.PullCommits(ctx, merged)
	if err != nil || presence.CarriesOthers(commits, l, q.Repo) {
		return source.Landing{}, err
	}
	if kind, err := seal.ReadHead(ctx, r.Git, l.Pull, merged); err != nil || !kind.Reviewable() {
		return source.Landing{}, err
	}
	if reverted, err := r.isReverted(ctx, q, l); reverted || err != nil {
		return source.Landing{}, err
	}
	return r.Source.Find(ctx, merged)
}

// isReverted reports false for a target that has been deleted.
func (r *Reuser) isReverted(ctx context.Context, q presence.Query, l source.Landing) (bool, error) {
	tip, err := r.Branches.Tip(ctx, q.Repo, q.Target.Name)
	if err != nil || tip == "" {
		return false, err
	}
	q.Target.Tip = tip
	branch, err := r.Presence.Read(ctx, q)
	if err != nil {
		return false, err
	}
	answer, err := r.Presence.Check(ctx, l, branch)
	return answer.Revert != nil, err
}
