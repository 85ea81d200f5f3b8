package githubx

import (
	"context"
	"strings"

	"github.com/google/go-github/v62/github"

	"github.com/org/backport-action/internal/forge"
	"github.com/org/backport-action/internal/git"
)

// DefaultBranch implements [backport.GitHub].
func (c *Client) DefaultBranch(ctx context.Context, repo git.Repo) (string, error) {
	found, err := read(ctx, c, func(ctx context.Context, api *github.Client) (*github.Repository, *github.Response, error) {
		return api.Repositories.Get(ctx, repo.Owner, repo.Name)
	})
	return found.GetDefaultBranch(), err
}

// Branches implements [backport.GitHub].
func (c *Client) Branches(ctx context.Context, repo git.Repo, prefix string) ([]forge.Branch, error) {
	convert := func(ref *github.Reference) forge.Branch {
		return forge.Branch{Name: strings.TrimPrefix(ref.GetRef(), "refs/heads/"), Tip: git.Hash(ref.GetObject().GetSHA())}
	}
	return list(ctx, c, convert, func(ctx context.Context, api *github.Client, page github.ListOptions) ([]*github.Reference, *github.Response, error) {
		return api.Git.ListMatchingRefs(ctx, repo.Owner, repo.Name, &github.ReferenceListOptions{Ref: "heads/" + prefix, ListOptions: page})
	})
}

// OpenMilestones implements [backport.GitHub].
func (c *Client) OpenMilestones(ctx context.Context, repo git.Repo) ([]forge.Milestone, error) {
	convert := func(m *github.Milestone) forge.Milestone {
		return forge.Milestone{Number: m.GetNumber(), Title: m.GetTitle()}
	}
	return list(ctx, c, convert, func(ctx context.Context, api *github.Client, page github.ListOptions) ([]*github.Milestone, *github.Response, error) {
		return api.Issues.ListMilestones(ctx, repo.Owner, repo.Name, &github.MilestoneListOptions{State: "open", ListOptions: page})
	})
}

// CanWrite implements [backport.GitHub]. GitHub reports the maintain role as write, and triage as read.
func (c *Client) CanWrite(ctx context.Context, repo git.Repo, login string) (bool, error) {
	if login == "" {
		return false, nil
	}
	level, err := read(ctx, c, func(ctx context.Context, api *github.Client) (*github.RepositoryPermissionLevel, *github.Response, error) {
		return api.Repositories.GetPermissionLevel(ctx, repo.Owner, repo.Name, segment(login))
	})
	return level.GetPermission() == "admin" || level.GetPermission() == "write", ignoreNotFound(err)
}
