package githubx

import (
	"context"

	"github.com/google/go-github/v62/github"

	"github.com/org/backport-action/backport"
)

// OpenPulls lists all of a repository's open pull requests.
func (c *Client) OpenPulls(ctx context.Context, repo backport.Repo) ([]backport.Pull, error) {
	return list(ctx, c, pullIn(repo), listPulls(repo, github.PullRequestListOptions{State: "open"}))
}
