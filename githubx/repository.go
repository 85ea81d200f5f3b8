package githubx

import (
	"context"
	"net/http"
	"strings"

	"github.com/google/go-github/v62/github"

	"github.com/org/backport-action/internal/forge"
	"github.com/org/backport-action/internal/git"
)

// DefaultBranch implements [backport.GitHub].
func (c *Client) DefaultBranch(ctx context.Context, repo git.Repo) (string, error) {
	found, err := read(ctx, c, call[repoAnswer](http.MethodGet, repo, "", nil))
	return found.DefaultBranch, err
}

// Branches implements [backport.GitHub].
func (c *Client) Branches(ctx context.Context, repo git.Repo, prefix string) ([]forge.Branch, error) {
	convert := func(ref *github.Reference) forge.Branch {
		name := strings.TrimPrefix(ref.GetRef(), "refs/heads/")
		return forge.Branch{Name: name, Tip: git.Hash(ref.GetObject().GetSHA())}
	}
	send := func(
		ctx context.Context, api *github.Client, page github.ListOptions,
	) ([]*github.Reference, *github.Response, error) {
		options := github.ReferenceListOptions{Ref: "heads/" + prefix, ListOptions: page}
		return api.Git.ListMatchingRefs(ctx, repo.Owner, repo.Name, &options)
	}
	return list(ctx, c, convert, send)
}

// OpenMilestones implements [backport.GitHub].
func (c *Client) OpenMilestones(ctx context.Context, repo git.Repo) ([]forge.Milestone, error) {
	convert := func(m *github.Milestone) forge.Milestone {
		return forge.Milestone{Number: m.GetNumber(), Title: m.GetTitle()}
	}
	send := func(
		ctx context.Context, api *github.Client, page github.ListOptions,
	) ([]*github.Milestone, *github.Response, error) {
		options := github.MilestoneListOptions{State: "open", ListOptions: page}
		return api.Issues.ListMilestones(ctx, repo.Owner, repo.Name, &options)
	}
	return list(ctx, c, convert, send)
}

// CanWrite implements [backport.GitHub]. GitHub reports the maintain role as write, and triage as read.
func (c *Client) CanWrite(ctx context.Context, repo git.Repo, login string) (bool, error) {
	if login == "" {
		return false, nil
	}
	send := func(ctx context.Context, api *github.Client) (*github.RepositoryPermissionLevel, *github.Response, error) {
		return api.Repositories.GetPermissionLevel(ctx, repo.Owner, repo.Name, segment(login))
	}
	level, err := read(ctx, c, send)
	return level.GetPermission() == "admin" || level.GetPermission() == "write", ignoreNotFound(err)
}

// Login returns who the token acts as. GitHub refuses to tell an app's token, the workflow's included.
func (c *Client) Login(ctx context.Context) (string, error) {
	user, err := read(ctx, c, func(ctx context.Context, api *github.Client) (*github.User, *github.Response, error) {
		return api.Users.Get(ctx, "")
	})
	return user.GetLogin(), err
}
