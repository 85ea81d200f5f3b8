package githubx

import (
	"context"
	"slices"

	"github.com/google/go-github/v62/github"

	"github.com/org/backport-action/internal/forge"
	"github.com/org/backport-action/internal/git"
)

// Labelled lists the open, or else the closed, pull requests that have a label. They lack their
// branches and commits, which GitHub's list of issues leaves out.
func (c *Client) Labelled(ctx context.Context, repo git.Repo, label string, open bool) ([]forge.Pull, error) {
	convert := func(issue *github.Issue) forge.Pull {
		if !issue.IsPullRequest() {
			return forge.Pull{}
		}
		return issueIn(repo, issue)
	}
	state := "closed"
	if open {
		state = "open"
	}
	send := func(
		ctx context.Context, api *github.Client, page github.ListOptions,
	) ([]*github.Issue, *github.Response, error) {
		options := github.IssueListByRepoOptions{State: state, Labels: []string{label}, ListOptions: page}
		return api.Issues.ListByRepo(ctx, repo.Owner, repo.Name, &options)
	}
	pulls, err := list(ctx, c, convert, send)
	return slices.DeleteFunc(pulls, func(p forge.Pull) bool { return p.Number == 0 }), err
}

// Events implements [backport.GitHub].
func (c *Client) Events(ctx context.Context, pull forge.Pull) ([]forge.Event, error) {
	send := func(
		ctx context.Context, api *github.Client, page github.ListOptions,
	) ([]*github.IssueEvent, *github.Response, error) {
		return api.Issues.ListIssueEvents(ctx, pull.Repo.Owner, pull.Repo.Name, pull.Number, &page)
	}
	return list(ctx, c, eventIn(pull.Repo), send)
}

// AddLabels implements [backport.GitHub].
func (c *Client) AddLabels(ctx context.Context, pull forge.Pull, labels []string) error {
	if len(labels) == 0 { // go-github would post "null"
		return nil
	}
	send := func(ctx context.Context, api *github.Client) ([]*github.Label, *github.Response, error) {
		return api.Issues.AddLabelsToIssue(ctx, pull.Repo.Owner, pull.Repo.Name, pull.Number, labels)
	}
	_, err := writeTo(ctx, c, pull, nil, send)
	return err
}

// RemoveLabel implements [backport.GitHub].
func (c *Client) RemoveLabel(ctx context.Context, pull forge.Pull, label string) error {
	_, err := write(ctx, c, nil, func(ctx context.Context, api *github.Client) (nothing, *github.Response, error) {
		name := segment(label)
		response, err := api.Issues.RemoveLabelForIssue(ctx, pull.Repo.Owner, pull.Repo.Name, pull.Number, name)
		return nothing{}, response, err
	})
	return ignoreNotFound(err)
}

// Assign implements [backport.GitHub].
func (c *Client) Assign(ctx context.Context, pull forge.Pull, names []string) ([]string, error) {
	send := func(ctx context.Context, api *github.Client) (*github.Issue, *github.Response, error) {
		return api.Issues.AddAssignees(ctx, pull.Repo.Owner, pull.Repo.Name, pull.Number, names)
	}
	issue, err := writeTo(ctx, c, pull, nil, send)
	if err != nil {
		return nil, err
	}
	return logins(issue.Assignees), nil
}

// SetMilestone implements [backport.GitHub].
func (c *Client) SetMilestone(ctx context.Context, pull forge.Pull, milestone forge.Milestone) error {
	send := func(ctx context.Context, api *github.Client) (*github.Issue, *github.Response, error) {
		edit := github.IssueRequest{Milestone: &milestone.Number}
		return api.Issues.Edit(ctx, pull.Repo.Owner, pull.Repo.Name, pull.Number, &edit)
	}
	_, err := writeTo(ctx, c, pull, nil, send)
	return err
}

// SetAll sets the labels, the assignees and the milestone, by its number, in one edit. Each replaces what the pull
// request had, and an empty one is left alone. It returns the pull request with the three as GitHub now has them,
// which may be less than was asked for. One bad value can fail the whole edit, with [fault.Refused].
func (c *Client) SetAll(
	ctx context.Context, pull forge.Pull, labels, assignees []string, milestone int,
) (forge.Pull, error) {
	var edit github.IssueRequest
	if len(labels) > 0 {
		edit.Labels = &labels
	}
	if len(assignees) > 0 {
		edit.Assignees = &assignees
	}
	if milestone != 0 {
		edit.Milestone = &milestone
	}
	if edit == (github.IssueRequest{}) {
		return pull, nil
	}
	send := func(ctx context.Context, api *github.Client) (*github.Issue, *github.Response, error) {
		return api.Issues.Edit(ctx, pull.Repo.Owner, pull.Repo.Name, pull.Number, &edit)
	}
	issue, err := writeTo(ctx, c, pull, nil, send)
	if err != nil {
		return pull, err
	}
	now := issueIn(pull.Repo, issue)
	pull.Labels, pull.Assignees, pull.Milestone = now.Labels, now.Assignees, now.Milestone
	return pull, nil
}
