package source

import (
	"context"
	"slices"

	"github.com/org/backport-action/internal/fault"
	"github.com/org/backport-action/internal/git"
)

// Where the fork is not known, history is deepened in growing rounds until two branches meet, so that a recent fork stays cheap.
const (
	firstDepth = 160
	lastDepth  = 10240
)

// A Divergence is what a base and a target have gained since they parted.
type Divergence struct {
	Base   Steps // the base's first-parent line up to just before a landing, newest first
	Target Steps // all of the target's own commits, oldest first
}

// sinceFetcher is a Git that can fetch exactly what two commits have gained since their fork.
type sinceFetcher interface {
	FetchSince(ctx context.Context, repo git.Repo, fork, a, b git.Hash) (bool, error)
}

// Diverge fetches history, without file contents, from just before a landing and from a target's tip in repo.
// The fork is where the two parted, or "" if that is not known.
func (f *Finder) Diverge(ctx context.Context, l Landing, repo git.Repo, tip, fork git.Hash) (Divergence, error) {
	if err := f.fetchToFork(ctx, l, repo, tip, fork); err != nil {
		return Divergence{}, err
	}
	base, target := git.AncestryOf(f.Git, l.Before.Hash), git.AncestryOf(f.Git, tip)
	var d Divergence
	for commit := l.Before; !target.Has(commit.Hash); commit, _ = f.Git.Commit(commit.Parents[0]) {
		step, ok := StepOf(f.Git, l.Pull.Repo, commit)
		if !ok {
			break
		}
		d.Base = append(d.Base, step)
	}
	for _, commit := range target.Commits {
		if step, ok := StepOf(f.Git, repo, commit); ok && !base.Has(commit.Hash) {
			d.Target = append(d.Target, step)
		}
	}
	return d, nil
}

func (f *Finder) fetchToFork(ctx context.Context, l Landing, repo git.Repo, tip, fork git.Hash) error {
	met := func() bool {
		base, target := git.AncestryOf(f.Git, l.Before.Hash), git.AncestryOf(f.Git, tip)
		return base.Reaches(target) && target.Reaches(base)
	}
	// A fork in the landing itself is no ancestor of what came before it.
	inLanding := fork == l.After.Hash || slices.ContainsFunc(l.Steps, func(s Step) bool { return s.Commit.Hash == fork })
	if exact, able := f.Git.(sinceFetcher); able && fork != "" && !inLanding && repo.Is(l.Pull.Repo) && !met() {
		// A server may refuse to leave out trees, and still serve a depth.
		done, err := exact.FetchSince(ctx, repo, fork, l.Before.Hash, tip)
		if cause := fault.CauseOf(err); done || cause == fault.Unavailable || cause == fault.RateLimit || ctx.Err() != nil {
			return err
		}
	}
	tips := map[git.Repo][]git.Hash{l.Pull.Repo: {l.Before.Hash}}
	tips[repo] = append(tips[repo], tip)
	for depth := firstDepth; depth <= lastDepth && !met(); depth *= 4 {
		for from, hashes := range tips {
			if err := f.Git.Fetch(ctx, from, depth, hashes...); err != nil {
				return err
			}
		}
	}
	return nil
}
