package presence

import (
	"context"
	"slices"

	"github.com/org/backport-action/internal/change/pick"
	"github.com/org/backport-action/internal/change/source"
	"github.com/org/backport-action/internal/git"
)

// FindCopy looks harder than Check, for a pick that conflicts. It returns the commit by which the
// target already has the change, or nil. It may fetch the target's whole history.
func (c *Checker) FindCopy(ctx context.Context, l source.Landing, b Branch, a Answer, onto git.Tree) (*git.Commit, error) {
	found, err := c.copyAmong(ctx, l, b, a, onto, b.Gain.Commits)
	if found != nil || err != nil || b.Gain.Complete {
		return found, err
	}
	d, err := c.Source.Diverge(ctx, l, b.Repo, b.Target.Tip)
	if err != nil {
		return nil, err
	}
	return c.copyAmong(ctx, l, b, a, onto, d.Target.Commits())
}

// copyAmong allows for the ways in which people pick: they leave out what would be empty, and they
// may take the pull request's own commits rather than those that landed.
func (c *Checker) copyAmong(ctx context.Context, l source.Landing, b Branch, a Answer, onto git.Tree, commits []git.Commit) (*git.Commit, error) {
	if t := a.trace(l, b, commits); t.holder() != nil || t.revert() != nil {
		return t.holder(), nil
	}
	versions := []source.Landing{l}
	if own := git.Line(c.Git, l.Pull.Head.Tip, l.Pull.Commits); len(own) > 1 && len(own) == l.Pull.Commits {
		versions = append(versions, source.LandingOf(c.Git, l.Pull, own))
	}
	for _, version := range versions {
		t := newTrace(l.Pull, version.Steps.Commits(), b.Repo).follow(a.withoutUnfilled(commits), nil)
		if t.holder() != nil {
			return t.holder(), nil
		}
		if len(t.picked) == 0 {
			continue
		}
		version.Steps = slices.DeleteFunc(slices.Clone(version.Steps), func(s source.Step) bool { return t.picked[s.Commit.Hash] })
		rest, err := c.Picker.Apply(ctx, pick.Series{Tree: onto}, version)
		if err != nil {
			return nil, err
		}
		if len(rest.Dropped) == len(version.Steps) {
			return &t.copies[len(t.copies)-1], nil
		}
	}
	return nil, nil
}
