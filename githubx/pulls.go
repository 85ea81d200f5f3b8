package githubx

import (
	"context"
	"fmt"
	"net/http"
	"net/url"
	"slices"
	"time"

	"github.com/google/go-github/v62/github"

	"github.com/org/backport-action/internal/fault"
	"github.com/org/backport-action/internal/forge"
	"github.com/org/backport-action/internal/git"
)

// Pull implements [backport.GitHub].
func (c *Client) Pull(ctx context.Context, repo git.Repo, number int) (forge.Pull, error) {
	found, err := read(ctx, c, call[pullAnswer](http.MethodGet, repo, pullPath(number), nil))
	if err != nil {
		return forge.Pull{Repo: repo, Number: number}, err
	}
	return pullIn(repo)(found), nil
}

func pullPath(number int) string { return fmt.Sprint("/pulls/", number) }

// PullsFrom implements [backport.GitHub].
func (c *Client) PullsFrom(ctx context.Context, repo git.Repo, branch string) ([]forge.Pull, error) {
	// Without the owner, GitHub ignores the filter.
	query := url.Values{"state": {"all"}, "head": {repo.Owner + ":" + branch}}
	return list(ctx, c, pullIn(repo), listPulls(repo, "/pulls", query))
}

// OpenPulls lists all of a repository's open pull requests.
func (c *Client) OpenPulls(ctx context.Context, repo git.Repo) ([]forge.Pull, error) {
	return c.OpenInto(ctx, repo, "")
}

// ClosedSince implements [backport.GitHub].
func (c *Client) ClosedSince(ctx context.Context, repo git.Repo, base string, since time.Time) ([]forge.Pull, error) {
	recent := func(p forge.Pull) bool { return !p.UpdatedAt.Before(since) }
	return withStacked(base, func(base string) ([]forge.Pull, error) {
		query := url.Values{"state": {"closed"}, "base": {base}, "sort": {"updated"}, "direction": {"desc"}}
		return listWhile(ctx, c, pullIn(repo), recent, listPulls(repo, "/pulls", query))
	})
}

// listPulls leaves out the parameters that are empty.
func listPulls(repo git.Repo, path string, query url.Values) listRequest[pullAnswer] {
	return func(ctx context.Context, api *github.Client, page github.ListOptions) ([]pullAnswer, *github.Response, error) {
		paged := pageQuery(page)
		for name := range query {
			if value := query.Get(name); value != "" {
				paged.Set(name, value)
			}
		}
		return call[[]pullAnswer](http.MethodGet, repo, path+"?"+paged.Encode(), nil)(ctx, api)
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
	pulls, err := list(ctx, c, pullIn(repo), listPulls(repo, "/commits/"+segment(string(commit))+"/pulls", nil))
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

// CreatePull implements [backport.GitHub]. If someone else has opened it first, the error has the cause
// [fault.PullExists], and comes once lists show theirs.
func (c *Client) CreatePull(ctx context.Context, repo git.Repo, pull forge.NewPull) (forge.Pull, error) {
	find := func() (forge.Pull, bool, error) {
		pulls, err := c.pullsFromHead(ctx, repo, pull)
		found, ok := forge.Newest(pulls, func(p forge.Pull) bool {
			return p.Open && p.ComesFrom(pull.Fork) && p.Head.Name == pull.Head && p.Base.Name == pull.Base
		})
		return found, ok, err
	}
	var answerLost bool
	look := func() (forge.Pull, bool, error) {
		answerLost = true
		return find()
	}
	send := func(ctx context.Context, api *github.Client) (forge.Pull, *github.Response, error) {
		created, response, err := call[pullAnswer](http.MethodPost, repo, "/pulls", newPullBody(pull))(ctx, api)
		if err != nil {
			return forge.Pull{}, response, err
		}
		return pullIn(repo)(created), response, nil
	}
	var opened forge.Pull
	h := head{repo, pull.Head}
	err := c.outlast(ctx, h, func() (err error) {
		opened, err = write(ctx, c, look, send)
		return err
	})
	if fault.CauseOf(err) == fault.PullExists {
		if listed, ok := c.awaitListed(ctx, h, find); ok && answerLost {
			opened, err = listed, nil
		}
	}
	if err == nil {
		c.patience.noteOpened(opened)
	}
	return opened, err
}

func newPullBody(pull forge.NewPull) github.NewPullRequest {
	body := github.NewPullRequest{Title: &pull.Title, Body: &pull.Body, Head: &pull.Head, Base: &pull.Base, Draft: &pull.Draft}
	if fromFork(pull) {
		body.Head, body.HeadRepo = new(pull.Fork.Owner+":"+pull.Head), new(pull.Fork.String())
		body.MaintainerCanModify = &pull.MaintainersMayPush
	}
	return body
}

// awaitListed waits for a list to show a pull request that GitHub says is there.
func (c *Client) awaitListed(ctx context.Context, h head, find func() (forge.Pull, bool, error)) (pull forge.Pull, found bool) {
	err := c.outlast(ctx, h, func() (err error) {
		if pull, found, err = find(); err == nil && !found {
			return &laggingError{lag: unlisted}
		}
		return err
	})
	return pull, err == nil
}

// EditPull implements [backport.GitHub].
func (c *Client) EditPull(ctx context.Context, pull forge.Pull, title, body string) error {
	return c.editPull(ctx, pull, github.PullRequest{Title: &title, Body: &body})
}

func (c *Client) editPull(ctx context.Context, pull forge.Pull, edit github.PullRequest) error {
	_, err := writeTo(ctx, c, pull, nil, call[nothing](http.MethodPatch, pull.Repo, pullPath(pull.Number), edit))
	return err
}
