package fakerunner

import (
	"testing"

	"github.com/google/go-github/v62/github"
	"gotest.tools/v3/assert"

	"github.com/org/backport-action/internal/testing/fakegithub"
)

func parse[T any](t *testing.T, event Event) *T {
	t.Helper()
	payload, err := github.ParseWebHook(event.Name, event.Payload)
	assert.NilError(t, err)
	return payload.(*T)
}

func TestPushPayloads(t *testing.T) {
	repo := newStep(t).Repo
	before := repo.SHA("main")
	after := repo.Commit("main", make([]fakegithub.Change, 25)...)

	cut := parse[github.PushEvent](t, Push(repo, PushSpec{Before: before, CutTo20: true}))
	assert.Equal(t, len(cut.Commits), 20)
	assert.Equal(t, cut.GetHeadCommit().GetID(), after)
	assert.Equal(t, cut.GetRepo().GetDefaultBranch(), "main")
	assert.Assert(t, !cut.GetForced())

	repo.Git("tag", "v1", "main")
	tag := parse[github.PushEvent](t, Push(repo, PushSpec{Ref: "refs/tags/v1"}))
	assert.Assert(t, tag.GetCreated() && len(tag.Commits) == 0)

	gone := parse[github.PushEvent](t, Push(repo, PushSpec{Ref: "old", Before: before, Deleted: true}))
	assert.Assert(t, gone.GetDeleted() && gone.GetAfter() == noCommit && gone.HeadCommit == nil)
}

func TestPullRequestPayloads(t *testing.T) {
	repo := newStep(t).Repo
	pull := repo.Open(fakegithub.PullSpec{ForkDeleted: true, Changes: []fakegithub.Change{fakegithub.Write("b", "b")}})
	assert.Equal(t, PullRequest(pull, Activity{Action: "opened"}).Ref, "refs/pull/1/merge")
	pull.Merge(fakegithub.MergeOptions{})

	event := PullRequestTarget(pull, Activity{Action: "labeled", Label: "bug", Sender: "triager"})
	labeled := parse[github.PullRequestTargetEvent](t, event)
	assert.Equal(t, event.Actor, "triager")
	assert.Equal(t, labeled.GetLabel().GetName(), "bug")
	assert.Assert(t, labeled.PullRequest.GetMerged() && labeled.PullRequest.Head.Repo == nil)

	said := parse[github.IssueCommentEvent](t, IssueComment(pull.Issue, pull.By("guest").Comment("/backport")))
	assert.Assert(t, said.Issue.IsPullRequest())
	assert.Equal(t, said.Comment.GetBody(), "/backport")
}
