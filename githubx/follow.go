package githubx

import (
	"context"
	"net/url"
	"time"

	"github.com/google/go-github/v62/github"

	"github.com/org/backport-action/internal/fault"
	"github.com/org/backport-action/internal/forge"
	"github.com/org/backport-action/internal/git"
)

// These serve the following of backports after they are opened.

// OpenInto lists the open pull requests into a branch.
func (c *Client) OpenInto(ctx context.Context, repo git.Repo, base string) ([]forge.Pull, error) {
	return withStacked(base, func(base string) ([]forge.Pull, error) {
		return list(ctx, c, pullIn(repo), listPulls(repo, "/pulls", url.Values{"state": {"open"}, "base": {base}}))
	})
}

// LatestInto lists the few pull requests into a branch, in any state, that were updated last.
func (c *Client) LatestInto(ctx context.Context, repo git.Repo, base string) ([]forge.Pull, error) {
	const few = 30
	page := listPulls(repo, "/pulls", url.Values{"state": {"all"}, "base": {base}, "sort": {"updated"}, "direction": {"desc"}})
	send := func(ctx context.Context, api *github.Client, _ github.ListOptions) ([]pullAnswer, *github.Response, error) {
		pulls, response, err := page(ctx, api, github.ListOptions{PerPage: few})
		if err == nil {
			response.NextPage = 0
		}
		return pulls, response, err
	}
	return list(ctx, c, pullIn(repo), send)
}

// ClosePull closes a pull request without merging it.
func (c *Client) ClosePull(ctx context.Context, pull forge.Pull) error {
	return c.editPull(ctx, pull, github.PullRequest{State: new("closed")})
}

// DisableAutoMerge turns auto-merge off.
func (c *Client) DisableAutoMerge(ctx context.Context, pull forge.Pull) error {
	done := func(now forge.Pull) bool { return !now.AutoMerge }
	return c.mutate(ctx, "disablePullRequestAutoMerge", pull, pullInput{PullRequestID: pull.NodeID}, done)
}

// MarkReady turns a draft into an ordinary pull request.
func (c *Client) MarkReady(ctx context.Context, pull forge.Pull) error {
	done := func(now forge.Pull) bool { return !now.Draft }
	return c.mutate(ctx, "markPullRequestReadyForReview", pull, pullInput{PullRequestID: pull.NodeID}, done)
}

// comparedFiles is where GitHub cuts the files of a comparison.
const comparedFiles = 300

// Movement tells how a branch got from one tip to another. If from is gone, that is not known, and no error.
func (c *Client) Movement(ctx context.Context, repo git.Repo, from, to git.Hash) (forge.Movement, error) {
	comparison, err := c.compare(ctx, repo, string(from), string(to), nil)
	if err != nil {
		return forge.Movement{}, ignoreNotFound(err)
	}
	var m forge.Movement
	for _, commit := range comparison.Commits {
		m.Commits = append(m.Commits, commitOf(commit))
	}
	for _, file := range comparison.Files {
		m.Paths = append(m.Paths, file.GetFilename())
		if old := file.GetPreviousFilename(); old != "" {
			m.Paths = append(m.Paths, old)
		}
	}
	complete := len(m.Commits) >= comparison.GetTotalCommits() && len(comparison.Files) < comparedFiles
	m.Known = complete && comparison.GetBehindBy() == 0
	return m, nil
}

// RecentCommits lists, newest first, at most limit of a branch's commits since a time.
func (c *Client) RecentCommits(
	ctx context.Context, repo git.Repo, branch string, since time.Time, limit int,
) ([]git.Commit, error) {
	send := func(
		ctx context.Context, api *github.Client, page github.ListOptions,
	) ([]*github.RepositoryCommit, *github.Response, error) {
		options := &github.CommitsListOptions{SHA: branch, Since: since, ListOptions: page}
		commits, response, err := api.Repositories.ListCommits(ctx, repo.Owner, repo.Name, options)
		if err == nil && max(page.Page, 1)*page.PerPage >= limit {
			response.NextPage = 0
		}
		return commits, response, err
	}
	commits, err := list(ctx, c, commitOf, send)
	return commits[:min(len(commits), limit)], ignoreNotFound(err)
}

// FullHash expands an abbreviated hash. It returns "" if no commit, or more than one, starts so.
func (c *Client) FullHash(ctx context.Context, repo git.Repo, abbreviated string) (git.Hash, error) {
	commit, err := c.commit(ctx, repo, abbreviated)
	if fault.CauseOf(err) == fault.Refused {
		return "", nil
	}
	return git.Hash(commit.GetSHA()), ignoreNotFound(err)
}
