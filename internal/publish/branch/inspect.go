package branch

import (
	"context"
	"fmt"
	"slices"
	"time"

	"github.com/org/backport-action/internal/change/presence"
	"github.com/org/backport-action/internal/change/seal"
	"github.com/org/backport-action/internal/fault"
	"github.com/org/backport-action/internal/forge"
	"github.com/org/backport-action/internal/git"
	"github.com/org/backport-action/internal/markdown"
)

// ownDepth takes in a backport of one commit, and the commit that it was built on.
const ownDepth = 2

// clockSkew is how far the clock of whoever made a commit may be ahead of GitHub's.
const clockSkew = time.Hour

// GitHub finds a branch, and the pull requests that come from it.
type GitHub interface {
	seal.GitHub
	ClosedSince(ctx context.Context, repo git.Repo, base string, since time.Time) ([]forge.Pull, error)
	Branches(ctx context.Context, repo git.Repo, prefix string) ([]forge.Branch, error)
	PullsFrom(ctx context.Context, repo git.Repo, branch string) ([]forge.Pull, error)
}

// An Inspector looks at a branch that may be there already.
type Inspector struct {
	GitHub GitHub
	Git    seal.Merger
}

// A TakenError says that a branch holds commits that the action did not make.
type TakenError struct{ error }

// Unwrap gives it the cause [fault.BranchTaken].
func (e TakenError) Unwrap() error { return e.error }

// OwnTip returns the tip of the branch, or the zero Commit if there is none. If the branch holds a
// person's work, the error is a [TakenError].
func (i Inspector) OwnTip(ctx context.Context, b Branch) (git.Commit, error) {
	branches, err := i.GitHub.Branches(ctx, b.Home(), b.Name)
	if err != nil {
		return git.Commit{}, b.cannotLook(err)
	}
	at := slices.IndexFunc(branches, func(found forge.Branch) bool { return found.Name == b.Name })
	if at < 0 {
		return git.Commit{}, nil
	}
	if err := i.Git.Fetch(ctx, b.Home(), ownDepth, branches[at].Tip); err != nil {
		return git.Commit{}, b.cannotLook(err)
	}
	tip, _ := i.Git.Commit(branches[at].Tip)
	if own, err := i.untouched(ctx, b, tip); err != nil {
		return git.Commit{}, b.cannotLook(err)
	} else if own {
		return tip, nil
	}
	return git.Commit{}, TakenError{fault.New(fault.BranchTaken, fmt.Sprintf(
		"the branch %s holds commits that this action did not make for it, and they are never overwritten. "+
			"Open a pull request from it that names %s, or delete the branch and ask again",
		b.describe(), forge.NameOf(b.Original, b.Repo)))}
}

// untouched reports whether a branch ends at a sealed commit, or at the "Update branch" of a backport that
// has ended since. Only its pull request tells that what was merged in was the target.
func (i Inspector) untouched(ctx context.Context, b Branch, tip git.Commit) (bool, error) {
	if len(tip.Parents) != 2 {
		return b.kindOf(tip) != seal.None, nil
	}
	closed, err := i.GitHub.ClosedSince(ctx, b.Repo, b.Target, tip.Committer.When.Add(-clockSkew))
	backport, found := forge.Newest(closed, func(p forge.Pull) bool { return b.IsHeadOf(p) && p.Head.Tip == tip.Hash })
	if !found || err != nil {
		return false, err
	}
	state, err := seal.Inspector{GitHub: i.GitHub, Git: i.Git, Fork: b.Fork}.Inspect(ctx, b.Original, backport)
	return state.Untouched, err
}

// checkUnshared fails if the branch is the head of a backport whose base a person has changed. That
// one would get this target's commits.
func (i Inspector) checkUnshared(ctx context.Context, b Branch) error {
	pulls, err := presence.PullsFrom(ctx, i.GitHub, b.Repo, b.Fork, b.Name)
	if err != nil {
		return b.cannotLook(err)
	}
	other, shared := forge.Newest(pulls, func(p forge.Pull) bool {
		return p.Open && b.IsHeadOf(p) && p.Base.Name != b.Target
	})
	if !shared {
		return nil
	}
	return fault.New(fault.BranchTaken, fmt.Sprintf(
		"the branch %s is the head of %s, which now goes to %s. Ask again once that is merged or closed",
		markdown.Code(b.Name), b.Repo.Reference(other.Number, b.Original.Repo), markdown.Code(other.Base.Name)))
}
