package githubx

import (
	"context"
	"strings"

	"github.com/google/go-github/v62/github"

	"github.com/org/backport-action/internal/forge"
	"github.com/org/backport-action/internal/git"
)

// Lone returns a commit, whose hash may be abbreviated, in the shape of a pull request that was merged into
// base. It does not check that base has it.
func (c *Client) Lone(ctx context.Context, repo git.Repo, base, hash string) (forge.Pull, error) {
	found, err := c.commit(ctx, repo, hash)
	if err != nil {
		return forge.Pull{Repo: repo, MergeCommit: git.Hash(hash)}, err
	}
	commit := commitOf(found)
	_, body, _ := strings.Cut(strings.ReplaceAll(commit.Message, "\r\n", "\n"), "\n\n")
	return forge.Pull{
		Repo: repo, URL: found.GetHTMLURL(), Title: commit.Subject(), Body: strings.TrimSpace(body),
		Author: userOf(found.Author), MergedBy: userOf(found.Committer),
		CreatedAt: commit.Author.When, MergedAt: commit.Committer.When, MergeCommit: commit.Hash,
		Base: forge.Branch{Name: base}, Head: forge.Branch{Tip: commit.Hash}, Commits: 1,
	}, nil
}

func (c *Client) commit(ctx context.Context, repo git.Repo, hash string) (*github.RepositoryCommit, error) {
	return read(ctx, c, func(ctx context.Context, api *github.Client) (*github.RepositoryCommit, *github.Response, error) {
		return api.Repositories.GetCommit(ctx, repo.Owner, repo.Name, segment(hash), &github.ListOptions{PerPage: 1})
	})
}

// Behind returns how many commits a branch has gained since a commit, and whether it has that commit at all.
func (c *Client) Behind(ctx context.Context, repo git.Repo, branch string, commit git.Hash) (int, bool, error) {
	comparison, err := c.compare(ctx, repo, branch, string(commit), &github.ListOptions{PerPage: 1})
	return comparison.GetBehindBy(), err == nil && comparison.GetAheadBy() == 0, ignoreNotFound(err)
}
