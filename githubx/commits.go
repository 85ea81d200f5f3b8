package githubx

import (
	"context"
	"slices"
	"time"

	"github.com/google/go-github/v62/github"

	"github.com/org/backport-action/backport"
)

// clockSlack allows for commits that are dated a little before they were pushed.
const clockSlack = 24 * time.Hour

// SinceMerge implements [backport.GitHub]. A comparison gives the exact answer in one call. It fails
// across repositories and on huge diffs, and holds only the newest 250 commits; then dates must do.
func (c *Client) SinceMerge(ctx context.Context, repo backport.Repo, tip backport.Hash, merged backport.Pull) (backport.Progress, error) {
	comparison, err := c.compare(ctx, repo, string(merged.MergeCommit), string(tip), nil)
	if cause := backport.CauseOf(err); err != nil && cause != backport.CauseNotFound && cause != backport.CauseRefused && cause != backport.CauseUnavailable {
		return backport.Progress{}, err
	}
	var progress backport.Progress
	since := merged.MergedAt.Add(-clockSlack)
	if err == nil {
		progress.HasMerge = comparison.GetStatus() == "ahead" || comparison.GetStatus() == "identical"
		progress.Complete = len(comparison.Commits) >= comparison.GetTotalCommits()
		for _, commit := range comparison.Commits {
			progress.Commits = append(progress.Commits, commitOf(commit))
		}
		if progress.Complete || len(progress.Commits) > 0 && progress.Commits[0].Committer.When.Before(since) {
			return progress, nil
		}
	}
	if progress.Commits, err = c.commitsSince(ctx, repo, tip, since); err != nil {
		return backport.Progress{}, err
	}
	if i := slices.IndexFunc(progress.Commits, func(commit backport.Commit) bool { return commit.Hash == merged.MergeCommit }); i >= 0 {
		progress.HasMerge, progress.Commits = true, progress.Commits[i+1:]
	}
	return progress, nil
}

type commitListing struct {
	since   time.Time
	commits []backport.Commit
}

// commitsSince returns them oldest first. A sweep goes from old merges to new, so its first listing serves the rest.
func (c *Client) commitsSince(ctx context.Context, repo backport.Repo, tip backport.Hash, since time.Time) ([]backport.Commit, error) {
	c.mu.Lock()
	known, ok := c.listings[tip]
	c.mu.Unlock()
	if ok && !known.since.After(since) {
		return known.commits, nil
	}
	commits, err := list(ctx, c, commitOf, func(ctx context.Context, api *github.Client, page github.ListOptions) ([]*github.RepositoryCommit, *github.Response, error) {
		return api.Repositories.ListCommits(ctx, repo.Owner, repo.Name, &github.CommitsListOptions{SHA: string(tip), Since: since, ListOptions: page})
	})
	if err != nil {
		return nil, err
	}
	slices.Reverse(commits)
	c.mu.Lock()
	defer c.mu.Unlock()
	c.listings[tip] = commitListing{since, commits}
	return commits, nil
}

// MergeBase implements [backport.GitHub].
func (c *Client) MergeBase(ctx context.Context, pull backport.Pull) (backport.Hash, error) {
	comparison, err := c.compare(ctx, pull.Repo, pull.Base.Name, string(pull.Head.Tip), &github.ListOptions{PerPage: 1})
	return backport.Hash(comparison.GetMergeBaseCommit().GetSHA()), err
}

// CommitsBetween lists, oldest first, the commits that after has and before lacks.
func (c *Client) CommitsBetween(ctx context.Context, repo backport.Repo, before, after backport.Hash) ([]backport.Commit, error) {
	var commits []backport.Commit
	// The total is the surer sign of the end: a comparison is no list, and may come without links.
	for page := 1; ; page++ {
		comparison, err := c.compare(ctx, repo, string(before), string(after), &github.ListOptions{Page: page, PerPage: 100})
		if err != nil {
			return nil, err
		}
		for _, commit := range comparison.Commits {
			commits = append(commits, commitOf(commit))
		}
		if len(comparison.Commits) == 0 || len(commits) >= comparison.GetTotalCommits() {
			return commits, nil
		}
	}
}

func (c *Client) compare(ctx context.Context, repo backport.Repo, base, head string, page *github.ListOptions) (*github.CommitsComparison, error) {
	return read(ctx, c, func(ctx context.Context, api *github.Client) (*github.CommitsComparison, *github.Response, error) {
		return api.Repositories.CompareCommits(ctx, repo.Owner, repo.Name, base, head, page)
	})
}
