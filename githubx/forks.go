package githubx

import (
	"context"
	"net/http"
	"net/url"
	"strings"

	"github.com/org/backport-action/internal/forge"
	"github.com/org/backport-action/internal/git"
)

// Parent returns the repository that repo is a fork of, or the zero Repo.
func (c *Client) Parent(ctx context.Context, repo git.Repo) (git.Repo, error) {
	found, err := read(ctx, c, call[repoAnswer](http.MethodGet, repo, "", nil))
	parent, _ := git.ParseRepo(found.Parent.FullName)
	return parent, err
}

func fromFork(pull forge.NewPull) bool { return pull.Fork != git.Repo{} }

// pullsFromHead lists the pull requests that may come from the same branch as a new one.
func (c *Client) pullsFromHead(ctx context.Context, repo git.Repo, pull forge.NewPull) ([]forge.Pull, error) {
	if !fromFork(pull) {
		return c.PullsFrom(ctx, repo, pull.Head)
	}
	query := url.Values{"state": {"open"}, "base": {pull.Base}}
	if !strings.EqualFold(pull.Fork.Owner, repo.Owner) { // else GitHub would take the owner for repo itself
		query.Set("head", pull.Fork.Owner+":"+pull.Head)
	}
	return list(ctx, c, pullIn(repo), listPulls(repo, "/pulls", query))
}
