package fakerunner

import (
	"cmp"
	"encoding/json"
	"fmt"
	"strings"

	"github.com/google/go-github/v62/github"

	"github.com/org/backport-action/internal/testing/fakegithub"
)

const (
	heads = "refs/heads/"
	tags  = "refs/tags/"
)

// Event is what started a workflow. The functions that build one read the
// fake's state as it is and change nothing, so an event can be delivered late
// or twice. Like the fake, they panic on an unknown revision.
type Event struct {
	Name    string
	Payload []byte // JSON
	Ref     string // in full, such as refs/heads/main
	SHA     string
	Actor   string
}

// WorkflowDispatch is a run that fakegithub.Maintainer starts on a branch, or on
// a full ref such as refs/tags/v1. The payload has no inputs: they reach an
// action through Step.With.
func WorkflowDispatch(repo *fakegithub.Repo, ref string) Event {
	ref = fullRef(ref)
	return newEvent("workflow_dispatch", ref, repo.SHA(ref), fakegithub.Maintainer, github.WorkflowDispatchEvent{
		Inputs: json.RawMessage("{}"),
		Ref:    &ref,
		Repo:   repo.Payload(),
		Sender: fakegithub.UserPayload(fakegithub.Maintainer),
	})
}

// Schedule is a tick of the workflow's cron.
func Schedule(repo *fakegithub.Repo) Event {
	return onDefaultBranch(repo, "schedule", fakegithub.Maintainer, struct {
		Schedule string             `json:"schedule"`
		Repo     *github.Repository `json:"repository"`
	}{"17 * * * *", repo.Payload()})
}

// IssueComment announces a new comment. For a pull request, pass pull.Issue.
func IssueComment(issue *fakegithub.Issue, comment fakegithub.Comment) Event {
	repo := issue.Repo
	return onDefaultBranch(repo, "issue_comment", comment.Author, github.IssueCommentEvent{
		Action:  new("created"),
		Issue:   issue.IssuePayload(),
		Comment: repo.CommentPayload(comment),
		Repo:    repo.Payload(),
		Sender:  fakegithub.UserPayload(comment.Author),
	})
}

// Activity is what happened to a pull request.
type Activity struct {
	Action string // such as "closed", "labeled", "milestoned" or "synchronize"
	Label  string // for "labeled" and "unlabeled"
	Sender string // default: fakegithub.Maintainer
}

// PullRequest is a pull_request event. For one from a fork, GitHub would also
// make the token read-only: set Step.Token for that.
func PullRequest(pull *fakegithub.Pull, activity Activity) Event {
	payload := pullPayload(pull, activity)
	pr := payload.PullRequest
	ref, sha := fmt.Sprintf("refs/pull/%d/merge", pull.Number), pr.GetHead().GetSHA()
	if pr.GetMerged() {
		ref, sha = heads+pr.GetBase().GetRef(), pr.GetMergeCommitSHA()
	}
	return newEvent("pull_request", ref, sha, payload.Sender.GetLogin(), payload)
}

// PullRequestTarget is a pull_request_target event, which runs on the default
// branch whatever the base.
func PullRequestTarget(pull *fakegithub.Pull, activity Activity) Event {
	payload := pullPayload(pull, activity)
	return onDefaultBranch(pull.Repo, "pull_request_target", payload.Sender.GetLogin(), payload)
}

// pullEvent adds the key that go-github lacks.
type pullEvent struct {
	github.PullRequestEvent
	Milestone *github.Milestone `json:"milestone,omitempty"`
}

func pullPayload(pull *fakegithub.Pull, activity Activity) pullEvent {
	payload := pullEvent{PullRequestEvent: github.PullRequestEvent{
		Action:      &activity.Action,
		Number:      new(pull.Number),
		PullRequest: pull.PullPayload(),
		Repo:        pull.Repo.Payload(),
		Sender:      fakegithub.UserPayload(cmp.Or(activity.Sender, fakegithub.Maintainer)),
	}}
	if activity.Label != "" {
		payload.Label = &github.Label{Name: &activity.Label}
	}
	if activity.Action == "milestoned" {
		payload.Milestone = payload.PullRequest.Milestone
	}
	return payload
}

func onDefaultBranch[P any](repo *fakegithub.Repo, name, actor string, payload P) Event {
	return newEvent(name, heads+repo.DefaultBranch, repo.SHA(repo.DefaultBranch), actor, payload)
}

func newEvent[P any](name, ref, sha, actor string, payload P) Event {
	text, err := json.Marshal(payload)
	if err != nil {
		panic("fakerunner: " + err.Error())
	}
	return Event{Name: name, Payload: text, Ref: ref, SHA: sha, Actor: actor}
}

func fullRef(ref string) string {
	if strings.HasPrefix(ref, "refs/") {
		return ref
	}
	return heads + ref
}
