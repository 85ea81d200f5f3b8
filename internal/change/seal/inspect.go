package seal

import (
	"context"
	"slices"

	"github.com/org/backport-action/internal/forge"
	"github.com/org/backport-action/internal/git"
)

// GitHub lists the commits that a pull request has and its base lacks.
type GitHub interface {
	PullCommits(ctx context.Context, pull forge.Pull) ([]git.Commit, error)
}

// Merger can also repeat a merge.
type Merger interface {
	Git
	Pick(ctx context.Context, change git.Change, onto git.Tree, rules git.Rules) (git.Pick, error)
}

// An Inspector tells how much of a backport is the action's work.
type Inspector struct {
	GitHub GitHub
	Git    Merger
	Fork   git.Repo // that takes the action's branches, if one does
}

// A State is what has become of a backport's branch. The zero State says that none of it is the action's.
type State struct {
	// Kind and Sealed are those of the action's newest commit on it.
	Kind   Kind
	Sealed git.Commit
	// Untouched means that above that commit there are only merges of the target that equal git's own.
	Untouched bool
	// Base is the commit of the target that an untouched branch was made on, or last merged.
	Base git.Commit
}

// Inspect fetches a backport's commits, and those of the target that they sit on.
func (i Inspector) Inspect(ctx context.Context, original, backport forge.Pull) (State, error) {
	if !backport.InReach(i.Fork) {
		return State{}, nil
	}
	if err := i.Git.Fetch(ctx, backport.Repo, 2, backport.Head.Tip); err != nil {
		return State{}, err
	}
	head, _ := i.Git.Commit(backport.Head.Tip)
	if Read(head, original, backport.Head.Name) != None {
		return i.sealed(ctx, original, backport, head)
	}
	listed, err := i.GitHub.PullCommits(ctx, backport)
	if err == nil {
		err = i.Git.Fetch(ctx, backport.Repo, len(listed)+1, head.Hash)
	}
	if err != nil {
		return State{}, err
	}
	var above []git.Commit // newest first
	for commit := head; len(above) < len(listed) && len(commit.Parents) > 0; commit, _ = i.Git.Commit(commit.Parents[0]) {
		if Read(commit, original, backport.Head.Name) == None {
			above = append(above, commit)
			continue
		}
		state, err := i.sealed(ctx, original, backport, commit)
		if err != nil {
			return State{}, err
		}
		return i.followMerges(ctx, backport.Repo, state, above, listed)
	}
	return State{}, nil
}

// sealed returns the State of a branch that ends at a sealed commit.
func (i Inspector) sealed(ctx context.Context, original, backport forge.Pull, tip git.Commit) (State, error) {
	commits, err := Commits(ctx, i.Git, backport.Repo, original, backport.Head.Name, tip)
	if err != nil {
		return State{}, err
	}
	base, _ := i.Git.Commit(commits[0].Parents[0])
	return State{Kind: Read(tip, original, backport.Head.Name), Sealed: tip, Untouched: true, Base: base}, nil
}

// followMerges takes a State up through the commits above it, which are newest first.
func (i Inspector) followMerges(ctx context.Context, repo git.Repo, s State, above, listed []git.Commit) (State, error) {
	touched := State{Kind: s.Kind, Sealed: s.Sealed}
	below := s.Sealed
	for _, merge := range slices.Backward(above) {
		if len(merge.Parents) != 2 {
			return touched, nil
		}
		// A commit that the pull request lists is not on the target.
		other, fetched := i.Git.Commit(merge.Parents[1])
		if !fetched || slices.ContainsFunc(listed, func(c git.Commit) bool { return c.Hash == other.Hash }) {
			return touched, nil
		}
		ours := git.Change{Repo: repo, Old: s.Base.Tree, New: below.Tree}
		again, err := i.Git.Pick(ctx, ours, git.Tree{Repo: repo, Hash: other.Tree}, git.Rules{})
		if err != nil || len(again.Conflicts) > 0 || again.Tree.Hash != merge.Tree {
			return touched, err
		}
		s.Base, below = other, merge
	}
	return s, nil
}

// Commits returns the sealed commits that end at tip, oldest first. It fetches the one below them too.
func Commits(ctx context.Context, g Git, repo git.Repo, original forge.Pull, branch string, tip git.Commit) ([]git.Commit, error) {
	var commits []git.Commit
	for commit := tip; Read(commit, original, branch) != None && len(commit.Parents) == 1; {
		commits = append(commits, commit)
		if _, fetched := g.Commit(commit.Parents[0]); !fetched {
			if err := g.Fetch(ctx, repo, 4*len(commits), tip.Hash); err != nil {
				return nil, err
			}
		}
		commit, _ = g.Commit(commit.Parents[0])
	}
	slices.Reverse(commits)
	return commits, nil
}
