package backport

import (
	"context"
	"slices"
)

// History is deepened in growing rounds until two branches meet, so that a recent fork stays cheap.
const (
	firstDepth = 160
	lastDepth  = 10240
)

// An ancestry is the fetched part of a commit's history.
type ancestry struct {
	commits map[Hash]Commit
	order   []Hash // parents before their children
	cut     []Hash // commits with a parent that was not fetched
}

func (p *Pipeline) ancestry(tip Hash) ancestry {
	a := ancestry{commits: map[Hash]Commit{}}
	var visit func(Hash) bool
	visit = func(hash Hash) bool {
		if _, seen := a.commits[hash]; seen {
			return true
		}
		commit, fetched := p.Git.Commit(hash)
		if !fetched {
			return false
		}
		a.commits[hash] = commit
		for _, parent := range commit.Parents {
			if !visit(parent) {
				a.cut = append(a.cut, hash)
			}
		}
		a.order = append(a.order, hash)
		return true
	}
	visit(tip)
	return a
}

func (a ancestry) has(hash Hash) bool {
	_, ok := a.commits[hash]
	return ok
}

// reaches reports whether a was fetched all the way back to other.
func (a ancestry) reaches(other ancestry) bool {
	return !slices.ContainsFunc(a.cut, func(hash Hash) bool { return !other.has(hash) })
}

// A divergence is what happened on a base and on a target since they parted.
type divergence struct {
	base []step // the base's first-parent line, newest first
	own  []step // the target's commits, oldest first
}

// diverge fetches history, without file contents, from just before a landing and from a target's tip.
func (p *Pipeline) diverge(ctx context.Context, l landing, repo Repo, tip Hash) (divergence, error) {
	base, target := p.ancestry(l.before.Hash), p.ancestry(tip)
	for depth := firstDepth; depth <= lastDepth && (!base.reaches(target) || !target.reaches(base)); depth *= 4 {
		tips := map[Repo][]Hash{l.pull.Repo: {l.before.Hash}}
		tips[repo] = append(tips[repo], tip)
		for from, hashes := range tips {
			if err := p.Git.Fetch(ctx, from, depth, hashes...); err != nil {
				return divergence{}, err
			}
		}
		base, target = p.ancestry(l.before.Hash), p.ancestry(tip)
	}

	var d divergence
	for commit := l.before; !target.has(commit.Hash); commit = base.commits[commit.Parents[0]] {
		s, ok := p.stepOf(l.pull.Repo, commit)
		if !ok {
			break
		}
		d.base = append(d.base, s)
	}
	for _, hash := range target.order {
		if s, ok := p.stepOf(repo, target.commits[hash]); ok && !base.has(hash) {
			d.own = append(d.own, s)
		}
	}
	return d, nil
}

// stepOf takes a commit against its first parent, if that was fetched.
func (p *Pipeline) stepOf(repo Repo, commit Commit) (step, bool) {
	if len(commit.Parents) == 0 {
		return step{}, false
	}
	parent, ok := p.Git.Commit(commit.Parents[0])
	return step{commit, Change{repo, parent.Tree, commit.Tree}}, ok
}
