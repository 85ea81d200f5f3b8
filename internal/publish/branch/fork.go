package branch

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"strings"

	"github.com/org/backport-action/internal/fault"
	"github.com/org/backport-action/internal/forge"
	"github.com/org/backport-action/internal/git"
	"github.com/org/backport-action/internal/markdown"
)

// Of returns the branch that a backport of original comes from.
func Of(original, backport forge.Pull) Branch {
	return Branch{Original: original, Repo: backport.Repo, Fork: backport.HeadRepo, Name: backport.Head.Name, Target: backport.Base.Name}
}

// Home returns the repository that the branch is in.
func (b Branch) Home() git.Repo { return cmp.Or(b.Fork, b.Repo) }

// describe names the fork too, since a reader would look in the target's repository.
func (b Branch) describe() string {
	if b.Fork == (git.Repo{}) {
		return markdown.Code(b.Name)
	}
	return markdown.Code(b.Name) + " of " + markdown.Code(b.Fork.String())
}

// IsHeadOf reports whether a pull request of the target's repository comes from the branch.
func (b Branch) IsHeadOf(pull forge.Pull) bool {
	return pull.Head.Name == b.Name && pull.ComesFrom(b.Fork)
}

// The generations of the target that are fetched for a fork that is behind, from the first try to the last.
const (
	firstDepth  = 32
	depthFactor = 8
	lastDepth   = 1 << 20
)

// CatchUp deals with the error of a push of built. A fork refuses a history that is cut at a commit which
// none of its branches holds, so more of the target's is fetched until the push goes through.
func CatchUp(ctx context.Context, g Fetcher, b Branch, built Built, err error, push func() error) error {
	for depth := firstDepth; depth <= lastDepth && isBehind(err); depth *= depthFactor {
		if err := g.Fetch(ctx, b.Repo, depth, built.Base()); err != nil {
			return fmt.Errorf("cannot fetch the history that the fork lacks: %w", err)
		}
		err = push()
	}
	return err
}

// Fetcher downloads commits.
type Fetcher interface {
	Fetch(ctx context.Context, repo git.Repo, depth int, tips ...git.Hash) error
}

func isBehind(err error) bool {
	refused, ok := errors.AsType[*fault.Fault](err)
	return ok && strings.Contains(refused.Detail, "shallow update not allowed")
}
