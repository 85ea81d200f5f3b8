package presence

import (
	"context"

	"github.com/org/backport-action/internal/forge"
	"github.com/org/backport-action/internal/git"
)

// HeadLister lists the pull requests from a branch of the repository itself.
type HeadLister interface {
	PullsFrom(ctx context.Context, repo git.Repo, branch string) ([]forge.Pull, error)
}

type forkLister interface {
	PullsFromFork(ctx context.Context, repo, fork git.Repo, branch string) ([]forge.Pull, error)
}

// PullsFrom lists the pull requests of repo that come from a branch of fork, or of repo itself if that is zero.
func PullsFrom(ctx context.Context, github HeadLister, repo, fork git.Repo, branch string) ([]forge.Pull, error) {
	if able, ok := github.(forkLister); ok && fork != (git.Repo{}) {
		return able.PullsFromFork(ctx, repo, fork, branch)
	}
	return github.PullsFrom(ctx, repo, branch)
}
