package githubx

import (
	"cmp"
	"context"
	"slices"
	"time"

	"github.com/google/go-github/v62/github"

	"github.com/org/backport-action/internal/fault"
	"github.com/org/backport-action/internal/forge"
	"github.com/org/backport-action/internal/git"
)

// clockSlack allows for commits that are dated a little before they were pushed.
const clockSlack = 24 * time.Hour

// SinceMerge implements [backport.GitHub]. A comparison gives the exact answer in one call. It fails
// across repositories and on huge diffs, and holds only the newest 250 commits; then dates must do.
func (c *Client) SinceMerge(ctx context.Context, repo git.Repo, tip git.Hash, merged forge.Pull) (forge.Gain, error) {
	comparison, err := c.compare(ctx, repo, string(merged.MergeCommit), string(tip), nil)
	cause := fault.CauseOf(err)
	if err != nil && cause != fault.NotFound && cause != fault.Refused && cause != fault.Unavailable {
		return forge.Gain{}, err
	}
	var gain forge.Gain
	since := merged.MergedAt.Add(-clockSlack)
	if err == nil {
		gain.HasMerge = comparison.GetStatus() == "ahead" || comparison.GetStatus() == "identical"
		gain.Fork = git.Hash(comparison.GetMergeBaseCommit().GetSHA())
		gain.Complete = len(comparison.Commits) >= comparison.GetTotalCommits()
		for _, commit := range comparison.Commits {
			gain.Commits = append(gain.Commits, commitOf(commit))
		}
		if gain.Complete || len(gain.Commits) > 0 && gain.Commits[0].Committer.When.Before(since) {
			return gain, nil
		}
	}
	gain.Commits, err = c.commitsSince(ctx, repo, tip, since)
	if err != nil {
		return forge.Gain{}, err
	}
	isMerge := func(commit git.Commit) bool { return commit.Hash == merged.MergeCommit }
	if i := slices.IndexFunc(gain.Commits, isMerge); i >= 0 {
		gain.HasMerge, gain.Commits = true, gain.Commits[i+1:]
	}
	return gain, nil
}

type commitListing struct {
	since   time.Time
	commits []git.Commit
}

// commitsSince returns them oldest first. A sweep goes from old merges to new, so its first listing serves the rest.
func (c *Client) commitsSince(ctx context.Context, repo git.Repo, tip git.Hash, since time.Time) ([]git.Commit, error) {
	c.mu.Lock()
	known, ok := c.listings[tip]
	c.mu.Unlock()
	if ok && !known.since.After(since) {
		return known.commits, nil
	}
	send := func(
		ctx context.Context, api *github.Client, page github.ListOptions,
	) ([]*github.RepositoryCommit, *github.Response, error) {
		options := github.CommitsListOptions{SHA: string(tip), Since: since, ListOptions: page}
		return api.Repositories.ListCommits(ctx, repo.Owner, repo.Name, &options)
	}
	commits, err := list(ctx, c, commitOf, send)
	if err != nil {
		return nil, err
	}
	slices.Reverse(commits)
	c.mu.Lock()
	defer c.mu.Unlock()
	c.listings[tip] = commitListing{since, commits}
	return commits, nil
}

// MergeBase implements [backport.GitHub]. A member of a stack starts where it left the member below.
func (c *Client) MergeBase(ctx context.Context, pull forge.Pull) (git.Hash, error) {
	parent := cmp.Or(pull.Stack.Parent, pull.Base.Name)
	comparison, err := c.compare(ctx, pull.Repo, parent, string(pull.Head.Tip), &github.ListOptions{PerPage: 1})
	return git.Hash(comparison.GetMergeBaseCommit().GetSHA()), err
}

// CommitsBetween lists, oldest first, the commits that after has and before lacks.
func (c *Client) CommitsBetween(ctx context.Context, repo git.Repo, before, after git.Hash) ([]git.Commit, error) {
	var commits []git.Commit
	// The total is the surer sign of the end: a comparison is no list, and may come without links.
	for page := 1; ; page++ {
		options := github.ListOptions{Page: page, PerPage: 100}
		comparison, err := c.compare(ctx, repo, string(before), string(after), &options)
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

func (c *Client) compare(
	ctx context.Context, repo git.Repo, base, head string, page *github.ListOptions,
) (*github.CommitsComparison, error) {
	send := func(ctx context.Context, api *github.Client) (*github.CommitsComparison, *github.Response, error) {
		return api.Repositories.CompareCommits(ctx, repo.Owner, repo.Name, base, head, page)
	}
	return read(ctx, c, send)
}
