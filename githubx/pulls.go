package githubx

import (
	"context"
	"slices"
	"time"

	"github.com/google/go-github/v62/github"

	"github.com/org/backport-action/internal/fault"
	"github.com/org/backport-action/internal/forge"
	"github.com/org/backport-action/internal/git"
)

// Pull implements [backport.GitHub].
func (c *Client) Pull(ctx context.Context, repo git.Repo, number int) (forge.Pull, error) {
	send := func(ctx context.Context, api *github.Client) (*github.PullRequest, *github.Response, error) {
		return api.PullRequests.Get(ctx, repo.Owner, repo.Name, number)
	}
	found, err := read(ctx, c, send)
	if err != nil {
		return forge.Pull{Repo: repo, Number: number}, err
	}
	return pullIn(repo)(found), nil
}

// PullsFrom implements [backport.GitHub].
func (c *Client) PullsFrom(ctx context.Context, repo git.Repo, branch string) ([]forge.Pull, error) {
	// Without the owner, GitHub ignores the filter.
	options := github.PullRequestListOptions{State: "all", Head: repo.Owner + ":" + branch}
	return list(ctx, c, pullIn(repo), listPulls(repo, options))
}

// OpenPulls lists all of a repository's open pull requests.
func (c *Client) OpenPulls(ctx context.Context, repo git.Repo) ([]forge.Pull, error) {
	return list(ctx, c, pullIn(repo), listPulls(repo, github.PullRequestListOptions{State: "open"}))
}

// ClosedSince implements [backport.GitHub].
func (c *Client) ClosedSince(ctx context.Context, repo git.Repo, base string, since time.Time) ([]forge.Pull, error) {
	return listWhile(ctx, c, pullIn(repo), func(p forge.Pull) bool { return !p.UpdatedAt.Before(since) },
		listPulls(repo, github.PullRequestListOptions{State: "closed", Base: base, Sort: "updated", Direction: "desc"}))
}

func listPulls(repo git.Repo, options github.PullRequestListOptions) listRequest[*github.PullRequest] {
	return func(
		ctx context.Context, api *github.Client, page github.ListOptions,
	) ([]*github.PullRequest, *github.Response, error) {
		options.ListOptions = page
		return api.PullRequests.List(ctx, repo.Owner, repo.Name, &options)
	}
}

// PullsWith implements [backport.GitHub]. A push and the pipeline ask about the same commits, so an
// answer is kept once it has a merged pull request; before that, GitHub may still be catching up.
func (c *Client) PullsWith(ctx context.Context, repo git.Repo, commit git.Hash) ([]forge.Pull, error) {
	c.mu.Lock()
	pulls, known := c.pullsWith[commitIn{repo, commit}]
	c.mu.Unlock()
	if known {
		return pulls, nil
	}
	send := func(
		ctx context.Context, api *github.Client, page github.ListOptions,
	) ([]*github.PullRequest, *github.Response, error) {
		return api.PullRequests.ListPullRequestsWithCommit(ctx, repo.Owner, repo.Name, string(commit), &page)
	}
	pulls, err := list(ctx, c, pullIn(repo), send)
	if cause := fault.CauseOf(err); cause == fault.NotFound || cause == fault.Refused {
		return nil, nil // it has not heard of the commit yet
	}
	if slices.ContainsFunc(pulls, forge.Pull.Merged) {
		c.mu.Lock()
		defer c.mu.Unlock()
		c.pullsWith[commitIn{repo, commit}] = pulls
	}
	return pulls, err
}

type commitIn struct {
	repo git.Repo
	hash git.Hash
}

// PullCommits implements [backport.GitHub].
func (c *Client) PullCommits(ctx context.Context, pull forge.Pull) ([]git.Commit, error) {
	send := func(
		ctx context.Context, api *github.Client, page github.ListOptions,
	) ([]*github.RepositoryCommit, *github.Response, error) {
		return api.PullRequests.ListCommits(ctx, pull.Repo.Owner, pull.Repo.Name, pull.Number, &page)
	}
	return list(ctx, c, commitOf, send)
}

// CreatePull implements [backport.GitHub].
func (c *Client) CreatePull(ctx context.Context, repo git.Repo, pull forge.NewPull) (forge.Pull, error) {
	look := func() (forge.Pull, bool, error) {
		pulls, err := c.PullsFrom(ctx, repo, pull.Head)
		if i := slices.IndexFunc(pulls, func(p forge.Pull) bool {
			return p.Open && !p.Fork && p.Head.Name == pull.Head && p.Base.Name == pull.Base
		}); i >= 0 {
			return pulls[i], true, nil
		}
		return forge.Pull{}, false, err
	}
	return write(ctx, c, look, func(ctx context.Context, api *github.Client) (forge.Pull, *github.Response, error) {
		created, response, err := api.PullRequests.Create(ctx, repo.Owner, repo.Name, &github.NewPullRequest{
			Title: &pull.Title, Body: &pull.Body, Head: &pull.Head, Base: &pull.Base, Draft: &pull.Draft,
		})
		if err != nil {
			return forge.Pull{}, response, err
		}
		return pullIn(repo)(created), response, nil
	})
}

// EditPull implements [backport.GitHub].
func (c *Client) EditPull(ctx context.Context, pull forge.Pull, title, body string) error {
	send := func(ctx context.Context, api *github.Client) (*github.PullRequest, *github.Response, error) {
		edit := github.PullRequest{Title: &title, Body: &body}
		return api.PullRequests.Edit(ctx, pull.Repo.Owner, pull.Repo.Name, pull.Number, &edit)
	}
	_, err := write(ctx, c, nil, send)
	return err
}
