package presence

import (
	"context"
	"fmt"
	"slices"

	"github.com/org/backport-action/internal/change/source"
	"github.com/org/backport-action/internal/forge"
	"github.com/org/backport-action/internal/git"
)

// Backports lists the original's backports to a target, newest first.
func (c *Checker) Backports(ctx context.Context, q Query) ([]forge.Pull, error) {
	var found []forge.Pull
	for _, head := range q.Heads {
		pulls, err := c.GitHub.PullsFrom(ctx, q.Repo, head)
		if err != nil {
			return nil, fmt.Errorf("cannot look for an earlier backport: %w", err)
		}
		for _, pull := range pulls {
			if pull.Fork || pull.Head.Name != head || pull.Base.Name != q.Target.Name {
				continue
			}
			counts, err := c.isBackport(ctx, q, pull)
			if err != nil {
				return nil, fmt.Errorf("cannot read the commits of %s: %w", pull.Repo.Reference(pull.Number, q.Original.Repo), err)
			}
			if counts {
				found = append(found, pull)
			}
		}
	}
	slices.SortFunc(found, func(a, b forge.Pull) int { return b.Number - a.Number })
	return found, nil
}

// isBackport guards against a clash of branch names, as when two repositories each have a #1.
// Commits outrank the text, which may quote any number.
func (c *Checker) isBackport(ctx context.Context, q Query, pull forge.Pull) (bool, error) {
	if pull.Number == q.Recorded {
		return true, nil
	}
	commits, err := c.GitHub.PullCommits(ctx, pull)
	if err != nil {
		return false, err
	}
	t := newTrace(q.Original, []git.Commit{{Hash: q.Original.Head.Tip}}, pull.Repo)
	if slices.ContainsFunc(commits, t.copiesWhole) {
		return true, nil
	}
	if len(commits) > 0 && originalTrailer.MatchString(commits[len(commits)-1].Message) {
		return false, nil
	}
	// Only the first reference counts: "Backport of #7, which needs #1" is not one of #1.
	return slices.ContainsFunc([]string{pull.Title, pull.Body}, func(text string) bool {
		refs := forge.Refs(text, pull.Repo)
		return len(refs) > 0 && refs[0] == forge.RefTo(q.Original.Repo, q.Original.Number)
	}), nil
}

// CarriesOthers reports whether the commits of a backport in repo hold other originals too, such as prerequisites.
func CarriesOthers(commits []git.Commit, l source.Landing, repo git.Repo) bool {
	t := newTrace(l.Pull, l.Steps.Commits(), repo)
	return slices.ContainsFunc(commits, func(commit git.Commit) bool {
		// A hand-made pick of a backport has only the trailers that it inherited.
		inherited := slices.ContainsFunc(l.Steps, func(s source.Step) bool { return s.Commit.Subject() == commit.Subject() })
		return originalTrailer.MatchString(commit.Message) && !t.namedBy(commit) && !inherited
	})
}
