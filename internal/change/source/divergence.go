package source

import (
	"context"

	"github.com/org/backport-action/internal/git"
)

// History is deepened in growing rounds until two branches meet, so that a recent fork stays cheap.
const (
	firstDepth = 160
	lastDepth  = 10240
)

// A Divergence is what a base and a target have gained since they parted.
type Divergence struct {
	Base   Steps // the base's first-parent line up to just before a landing, newest first
	Target Steps // all of the target's own commits, oldest first
}

// Diverge fetches history, without file contents, from just before a landing and from a target's tip in repo.
func (f *Finder) Diverge(ctx context.Context, l Landing, repo git.Repo, tip git.Hash) (Divergence, error) {
	tips := map[git.Repo][]git.Hash{l.Pull.Repo: {l.Before.Hash}}
	tips[repo] = append(tips[repo], tip)
	base, target := git.AncestryOf(f.Git, l.Before.Hash), git.AncestryOf(f.Git, tip)
	for depth := firstDepth; depth <= lastDepth && (!base.Reaches(target) || !target.Reaches(base)); depth *= 4 {
		for from, hashes := range tips {
			if err := f.Git.Fetch(ctx, from, depth, hashes...); err != nil {
				return Divergence{}, err
			}
		}
		base, target = git.AncestryOf(f.Git, l.Before.Hash), git.AncestryOf(f.Git, tip)
	}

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
