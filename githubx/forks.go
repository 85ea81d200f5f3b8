package githubx

import (
	"cmp"
	"context"
	"net/http"
	"net/url"
	"slices"
	"strings"

	"github.com/org/backport-action/internal/forge"
	"github.com/org/backport-action/internal/git"
)

// Parent returns the repository that repo is a fork of, or the zero Repo.
func (c *Client) Parent(ctx context.Context, repo git.Repo) (git.Repo, error) {
	lineage, err := c.Lineage(ctx, repo)
	return lineage.Parent, err
}

// Lineage returns a repository's place in its network of forks.
func (c *Client) Lineage(ctx context.Context, repo git.Repo) (forge.Lineage, error) {
	found, err := read(ctx, c, call[repoAnswer](http.MethodGet, repo, "", nil))
	self, _ := git.ParseRepo(found.FullName)
	parent, _ := git.ParseRepo(found.Parent.FullName)
	source, _ := git.ParseRepo(found.Source.FullName)
	return forge.Lineage{Repo: cmp.Or(self, repo), Parent: parent, Root: cmp.Or(source, parent, repo)}, err
}

// PullsFromFork lists the pull requests of repo that come from a branch of fork. If both have one owner,
// GitHub cannot filter by the head, so only the open ones are listed.
func (c *Client) PullsFromFork(ctx context.Context, repo, fork git.Repo, branch string) ([]forge.Pull, error) {
	query := url.Values{"state": {"all"}, "head": {fork.Owner + ":" + branch}}
	if strings.EqualFold(fork.Owner, repo.Owner) {
		query = url.Values{"state": {"open"}}
	}
	pulls, err := list(ctx, c, pullIn(repo), listPulls(repo, "/pulls", query))
	return slices.DeleteFunc(pulls, func(p forge.Pull) bool { return p.Head.Name != branch || !p.ComesFrom(fork) }), err
}

func fromFork(pull forge.NewPull) bool { return pull.Fork != git.Repo{} }

// pullsFromHead lists the pull requests that may come from the same branch as a new one.
func (c *Client) pullsFromHead(ctx context.Context, repo git.Repo, pull forge.NewPull) ([]forge.Pull, error) {
	if fromFork(pull) {
		return c.PullsFromFork(ctx, repo, pull.Fork, pull.Head)
	}
	return c.PullsFrom(ctx, repo, pull.Head)
}
