package githubx

import (
	"context"
	"net/http"
	"slices"
	"strings"

	"github.com/google/go-github/v62/github"

	"github.com/org/backport-action/internal/forge"
)

// Reviewers implements [backport.GitHub].
func (c *Client) Reviewers(ctx context.Context, pull forge.Pull) ([]forge.User, error) {
	submitter := func(review *github.PullRequestReview) forge.User {
		if review.GetState() == "PENDING" {
			return forge.User{}
		}
		return userOf(review.User)
	}
	send := func(
		ctx context.Context, api *github.Client, page github.ListOptions,
	) ([]*github.PullRequestReview, *github.Response, error) {
		return api.PullRequests.ListReviews(ctx, pull.Repo.Owner, pull.Repo.Name, pull.Number, &page)
	}
	users, err := list(ctx, c, submitter, send)
	return slices.DeleteFunc(users, func(user forge.User) bool { return user.Login == "" }), err
}

// RequestReviews implements [backport.GitHub].
func (c *Client) RequestReviews(ctx context.Context, pull forge.Pull, reviewers []string) error {
	var wanted github.ReviewersRequest
	for _, name := range reviewers {
		if _, slug, team := strings.Cut(name, "/"); team {
			wanted.TeamReviewers = append(wanted.TeamReviewers, slug)
		} else {
			wanted.Reviewers = append(wanted.Reviewers, name)
		}
	}
	// Asking twice would notify them twice.
	look := c.lookAtPull(ctx, pull, func(now forge.Pull) bool {
		return !slices.ContainsFunc(reviewers, func(name string) bool {
			named := func(u forge.User) bool { return strings.EqualFold(u.Login, name) }
			return !slices.ContainsFunc(now.Requested, named)
		})
	})
	send := call[nothing](http.MethodPost, pull.Repo, pullPath(pull.Number)+"/requested_reviewers", wanted)
	_, err := writeTo(ctx, c, pull, look, send)
	return err
}

// lookAtPull returns a look for write that reads the pull request anew.
func (c *Client) lookAtPull(
	ctx context.Context, pull forge.Pull, done func(forge.Pull) bool,
) func() (nothing, bool, error) {
	return func() (nothing, bool, error) {
		now, err := c.Pull(ctx, pull.Repo, pull.Number)
		return nothing{}, err == nil && done(now), err
	}
}
