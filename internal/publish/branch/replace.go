package branch

import (
	"context"
	"fmt"
	"slices"

	"github.com/org/backport-action/internal/change/presence"
	"github.com/org/backport-action/internal/fault"
	"github.com/org/backport-action/internal/forge"
	"github.com/org/backport-action/internal/git"
	"github.com/org/backport-action/internal/markdown"
)

// Replace moves the branch of an open backport from the head that was inspected to new commits.
func (p Pusher) Replace(ctx context.Context, b Branch, head git.Hash, built Built) error {
	if err := p.put(ctx, b, head, built); err != nil {
		return fmt.Errorf("cannot push %s: %w", markdown.Code(b.Name), err)
	}
	return nil
}

// Delete removes the branch of a merged backport, unless it has moved since.
func (p Pusher) Delete(ctx context.Context, b Branch, head git.Hash) error {
	if err := p.move(ctx, b, head, ""); fault.CauseOf(err) != fault.Stale {
		return err
	}
	return nil
}

// Spare reports whether the branch is still at head, and no open pull request comes from it.
func (i Inspector) Spare(ctx context.Context, b Branch, head git.Hash) (bool, error) {
	branches, err := i.GitHub.Branches(ctx, b.Home(), b.Name)
	if err != nil || !slices.Contains(branches, forge.Branch{Name: b.Name, Tip: head}) {
		return false, err
	}
	pulls, err := presence.PullsFrom(ctx, i.GitHub, b.Repo, b.Fork, b.Name)
	return err == nil && !slices.ContainsFunc(pulls, func(p forge.Pull) bool { return p.Open && p.ComesFrom(b.Fork) }), err
}
