package githubx

import (
	"context"
	"slices"

	"github.com/google/go-github/v62/github"

	"github.com/org/backport-action/internal/fault"
	"github.com/org/backport-action/internal/forge"
	"github.com/org/backport-action/internal/git"
)

// A Comment is a comment on a pull request. A later one has a higher ID.
type Comment = forge.Comment

// Comments lists a pull request's comments, oldest first.
func (c *Client) Comments(ctx context.Context, pull forge.Pull) ([]Comment, error) {
	send := func(
		ctx context.Context, api *github.Client, page github.ListOptions,
	) ([]*github.IssueComment, *github.Response, error) {
		options := github.IssueListCommentsOptions{ListOptions: page}
		return api.Issues.ListComments(ctx, pull.Repo.Owner, pull.Repo.Name, pull.Number, &options)
	}
	return list(ctx, c, commentOf, send)
}

// PostComment adds a comment, once, even if an answer is lost.
func (c *Client) PostComment(ctx context.Context, pull forge.Pull, body string) error {
	_, err := c.PostedComment(ctx, pull, body)
	return err
}

// PostedComment is PostComment, and returns the comment, which a list may lack for some seconds.
func (c *Client) PostedComment(ctx context.Context, pull forge.Pull, body string) (Comment, error) {
	look := func() (Comment, bool, error) {
		comments, err := c.Comments(ctx, pull)
		for _, comment := range slices.Backward(comments) {
			if comment.Body == body {
				return comment, true, nil
			}
		}
		return Comment{}, false, err
	}
	return writeTo(ctx, c, pull, look, func(ctx context.Context, api *github.Client) (Comment, *github.Response, error) {
		comment := github.IssueComment{Body: &body}
		posted, response, err := api.Issues.CreateComment(ctx, pull.Repo.Owner, pull.Repo.Name, pull.Number, &comment)
		if err != nil {
			return Comment{}, response, err
		}
		return commentOf(posted), response, nil
	})
}

// EditComment replaces a comment's text. If a failed attempt is followed by someone else's edit, it
// gives up with [fault.Stale] rather than overwrite that.
func (c *Client) EditComment(ctx context.Context, pull forge.Pull, old Comment, body string) error {
	look := func() (nothing, bool, error) {
		comments, err := c.Comments(ctx, pull)
		i := slices.IndexFunc(comments, func(comment Comment) bool { return comment.ID == old.ID })
		if err == nil && (i < 0 || comments[i].Body != body && comments[i].Body != old.Body) {
			err = &fault.Fault{Cause: fault.Stale, Detail: "the status comment"}
		}
		return nothing{}, err == nil && comments[i].Body == body, err
	}
	_, err := write(ctx, c, look, func(ctx context.Context, api *github.Client) (nothing, *github.Response, error) {
		comment := github.IssueComment{Body: &body}
		_, response, err := api.Issues.EditComment(ctx, pull.Repo.Owner, pull.Repo.Name, old.ID, &comment)
		return nothing{}, response, err
	})
	return err
}

// DeleteComment succeeds if the comment is gone already.
func (c *Client) DeleteComment(ctx context.Context, repo git.Repo, id int64) error {
	_, err := write(ctx, c, nil, func(ctx context.Context, api *github.Client) (nothing, *github.Response, error) {
		response, err := api.Issues.DeleteComment(ctx, repo.Owner, repo.Name, id)
		return nothing{}, response, err
	})
	return ignoreNotFound(err)
}

// Acknowledge puts a thumbs-up on a comment.
func (c *Client) Acknowledge(ctx context.Context, repo git.Repo, id int64) error {
	send := func(ctx context.Context, api *github.Client) (*github.Reaction, *github.Response, error) {
		return api.Reactions.CreateIssueCommentReaction(ctx, repo.Owner, repo.Name, id, "+1")
	}
	_, err := write(ctx, c, nil, send)
	return err
}
