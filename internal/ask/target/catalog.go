package target

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/org/backport-action/internal/forge"
	"github.com/org/backport-action/internal/git"
)

// GitHub lists branches and milestones, and a pull request's earlier titles.
type GitHub interface {
	DefaultBranch(ctx context.Context, repo git.Repo) (string, error)
	Branches(ctx context.Context, repo git.Repo, prefix string) ([]forge.Branch, error)
	OpenMilestones(ctx context.Context, repo git.Repo) ([]forge.Milestone, error)
	Events(ctx context.Context, pull forge.Pull) ([]forge.Event, error)
}

// catalog remembers branches and milestones for a run, which may ask about many pull requests.
type catalog struct {
	github     GitHub
	listings   []listing
	defaults   map[git.Repo]string
	milestones map[git.Repo][]forge.Milestone
}

type listing struct {
	repo     git.Repo
	prefix   string
	branches []forge.Branch
}

// branches returns those that start with prefix. Listing by prefix keeps a repository with
// thousands of branches cheap.
func (c *catalog) branches(ctx context.Context, repo git.Repo, prefix string) ([]forge.Branch, error) {
	covers := func(l listing) bool { return l.repo.Is(repo) && strings.HasPrefix(prefix, l.prefix) }
	i := slices.IndexFunc(c.listings, covers)
	if i < 0 {
		wider := prefix
		for wider != "" && !git.ValidBranch(wider) { // it becomes part of a URL
			wider = wider[:len(wider)-1]
		}
		branches, err := c.github.Branches(ctx, repo, strings.ToValidUTF8(wider, ""))
		if err != nil {
			return nil, fmt.Errorf("cannot list the branches of %s: %w", repo, err)
		}
		i, c.listings = len(c.listings), append(c.listings, listing{repo, wider, branches})
	}
	other := func(b forge.Branch) bool { return !strings.HasPrefix(b.Name, prefix) }
	return slices.DeleteFunc(slices.Clone(c.listings[i].branches), other), nil
}

// matching returns the branch of that name, or those that a glob matches, lowest version first.
func (c *catalog) matching(ctx context.Context, repo git.Repo, pattern string) ([]forge.Branch, error) {
	branches, err := c.branches(ctx, repo, literalPrefix(pattern))
	branches = slices.DeleteFunc(branches, func(b forge.Branch) bool { return !matchBranch(pattern, b.Name) })
	slices.SortFunc(branches, func(a, b forge.Branch) int { return CompareVersions(a.Name, b.Name) })
	return branches, err
}

// preload lists, in one call, what all of the patterns will need. A failure shows when they do.
func (c *catalog) preload(ctx context.Context, repo git.Repo, patterns []string) {
	if len(patterns) < 2 {
		return
	}
	common := literalPrefix(patterns[0])
	for _, pattern := range patterns {
		for !strings.HasPrefix(pattern, common) {
			common = common[:len(common)-1]
		}
	}
	_, _ = c.branches(ctx, repo, common)
}

func (c *catalog) defaultBranch(ctx context.Context, repo git.Repo) (string, error) {
	if c.defaults[repo] == "" {
		name, err := c.github.DefaultBranch(ctx, repo)
		if err != nil {
			return "", fmt.Errorf("cannot read the repository %s: %w", repo, err)
		}
		c.defaults[repo] = name
	}
	return c.defaults[repo], nil
}

// openMilestones returns them lowest version first.
func (c *catalog) openMilestones(ctx context.Context, repo git.Repo) ([]forge.Milestone, error) {
	if _, ok := c.milestones[repo]; !ok {
		milestones, err := c.github.OpenMilestones(ctx, repo)
		if err != nil {
			return nil, fmt.Errorf("cannot list the milestones of %s: %w", repo, err)
		}
		slices.SortFunc(milestones, func(a, b forge.Milestone) int { return CompareVersions(a.Title, b.Title) })
		c.milestones[repo] = milestones
	}
	return c.milestones[repo], nil
}
