package githubx

import (
	"context"
	"net/url"
	"slices"

	"github.com/google/go-github/v62/github"

	"github.com/org/backport-action/internal/forge"
	"github.com/org/backport-action/internal/git"
)

// ClosedInto lists the closed pull requests into a branch, last updated first, and asks more after each
// page but the last. With an error, it returns what it has read.
func (c *Client) ClosedInto(
	ctx context.Context, repo git.Repo, base string, more func(page []forge.Pull) bool,
) ([]forge.Pull, error) {
	// GitHub's filter passes only the lowest member of a stack.
	hasStack := func(page []forge.Pull) bool {
		return slices.ContainsFunc(page, func(p forge.Pull) bool { return p.Stack.Number != 0 })
	}
	pulls, err := c.closedPages(ctx, repo, base, func(page []forge.Pull) bool { return !hasStack(page) && more(page) })
	if err == nil && hasStack(pulls) {
		pulls, err = c.closedPages(ctx, repo, "", more)
	}
	return slices.DeleteFunc(pulls, func(p forge.Pull) bool { return p.Base.Name != base }), err
}

func (c *Client) closedPages(
	ctx context.Context, repo git.Repo, base string, more func(page []forge.Pull) bool,
) ([]forge.Pull, error) {
	send := listPulls(repo, "/pulls", url.Values{"state": {"closed"}, "base": {base}, "sort": {"updated"}, "direction": {"desc"}})
	var all []forge.Pull
	seen := map[int]bool{}
	add := func(number int) (page []forge.Pull, next int, err error) {
		answers, response, err := readPage(ctx, c, func(ctx context.Context, api *github.Client) ([]pullAnswer, *github.Response, error) {
			return send(ctx, api, github.ListOptions{PerPage: 100, Page: number})
		})
		if err != nil {
			return nil, 0, err
		}
		for _, answer := range answers {
			pull := pullIn(repo)(answer)
			if page = append(page, pull); !seen[pull.Number] {
				seen[pull.Number], all = true, append(all, pull)
			}
		}
		return page, response.NextPage, nil
	}
	for number := 1; ; number++ {
		page, next, err := add(number)
		if err == nil && next > number && more(page) {
			continue
		}
		// One that was updated meanwhile has moved to the front, perhaps from a page that was yet to be read.
		if err == nil && number > 1 {
			_, _, err = add(1)
		}
		return all, err
	}
}
