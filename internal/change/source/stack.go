package source

import (
	"context"
	"fmt"
	"slices"

	"github.com/org/backport-action/internal/forge"
	"github.com/org/backport-action/internal/git"
)

// stackLister is an ability that a [GitHub] may have. Without it, GitHub's count of commits is taken as it is.
type stackLister interface {
	StackMembers(ctx context.Context, repo git.Repo, stack int) ([]forge.Pull, error)
}

// Stack lists the members of a pull request's stack, lowest first. Only Number, Open, MergedAt and Head are sure to be set.
func (f *Finder) Stack(ctx context.Context, pull forge.Pull) ([]forge.Pull, error) {
	lister, able := f.GitHub.(stackLister)
	if !able {
		return nil, nil
	}
	members, err := lister.StackMembers(ctx, pull.Repo, pull.Stack.Number)
	if err != nil {
		return nil, fmt.Errorf("cannot read the stack of #%d: %w", pull.Number, err)
	}
	return members, nil
}

// withoutLowerMembers counts only the commits that a member of a stack adds to the one below. GitHub's count
// includes the lower members' if it has moved the pull request to the stack's base.
func (f *Finder) withoutLowerMembers(ctx context.Context, pull forge.Pull) (forge.Pull, error) {
	if pull.Stack.Position <= 1 || pull.Commits <= 1 || pull.Stack.Parent != pull.Base.Name {
		return pull, nil
	}
	members, err := f.Stack(ctx, pull)
	if err != nil {
		return pull, err
	}
	for i, commit := range git.Line(f.Git, pull.Head.Tip, pull.Commits) {
		endsHere := func(member forge.Pull) bool { return member.Number != pull.Number && member.Head.Tip == commit.Hash }
		if i > 0 && slices.ContainsFunc(members, endsHere) {
			pull.Commits = i
			break
		}
	}
	return pull, nil
}
