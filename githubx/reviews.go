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
	reviews, err := c.reviews(ctx, pull)
	users := make([]forge.User, len(reviews))
	for i, review := range reviews {
		users[i] = review.by
	}
	return users, err
}

// Approvers returns those whose approval stands. A later comment does not take one back.
func (c *Client) Approvers(ctx context.Context, pull forge.Pull) ([]forge.User, error) {
	reviews, err := c.reviews(ctx, pull)
	var users []forge.User
	for _, review := range reviews {
		if review.state != "COMMENTED" {
			users = slices.DeleteFunc(users, func(user forge.User) bool { return user == review.by })
		}
		if review.state == "APPROVED" {
			users = append(users, review.by)
		}
	}
	return users, err
}

type review struct {
	by    forge.User
	state string
}

// reviews returns those that were submitted, oldest first.
func (c *Client) reviews(ctx context.Context, pull forge.Pull) ([]review, error) {
	convert := func(r *github.PullRequestReview) review { return review{userOf(r.User), r.GetState()} }
	send := func(
		ctx context.Context, api *github.Client, page github.ListOptions,
	) ([]*github.PullRequestReview, *github.Response, error) {
		return api.PullRequests.ListReviews(ctx, pull.Repo.Owner, pull.Repo.Name, pull.Number, &page)
	}
	reviews, err := list(ctx, c, convert, send)
	return slices.DeleteFunc(reviews, func(r review) bool { return r.by.Login == "" || r.state == "PENDING" }), err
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
