package fakegithub

import (
	"net/http"
	"testing"

	"github.com/google/go-github/v62/github"
	"gotest.tools/v3/assert"
	is "gotest.tools/v3/assert/cmp"
)

// mutate returns the mutation's error, or "".
func mutate(t *testing.T, p *Pull, token, mutation string) string {
	t.Helper()
	api := apiClient(t, p.Repo.server, token)
	request := graphQLRequest{Query: "mutation { " + mutation + " }"}
	request.Variables.Input.PullRequestID = p.nodeID()
	req, err := api.NewRequest(http.MethodPost, p.Repo.server.GraphQLURL, request)
	assert.NilError(t, err)
	var answer graphQLAnswer
	_, err = api.Do(t.Context(), req, &answer)
	assert.NilError(t, err)
	if len(answer.Errors) == 0 {
		return ""
	}
	return answer.Errors[0].Message
}

func assertEvents(t *testing.T, p *Pull, want ...string) {
	t.Helper()
	api := apiClient(t, p.Repo.server, Token)
	events, _, err := api.Issues.ListIssueEvents(t.Context(), owner, name, p.Number, nil)
	assert.NilError(t, err)
	assert.DeepEqual(t, mapSlice(events, func(e *github.IssueEvent) string {
		return e.GetActor().GetLogin() + " " + e.GetEvent()
	}), want)
}

func TestMutationsMakeADraftReadyAndSwitchAutoMerge(t *testing.T) {
	hub, repo := newWorld(t)
	pull := repo.Open(PullSpec{Draft: true, Changes: []Change{editLine(1, "fix")}})
	reader := hub.AddToken(Identity{Login: ActionsBot, ReadOnly: true})

	assert.Equal(t, mutate(t, pull, Token, "enablePullRequestAutoMerge"), "Pull request is a draft")
	assert.Equal(t, mutate(t, pull, reader, "markPullRequestReadyForReview"), notAccessible)
	assert.Equal(t, mutate(t, pull, Token, "markPullRequestReadyForReview"), "")
	assert.Equal(t, mutate(t, pull, Token, "enablePullRequestAutoMerge"), "")
	assert.Equal(t, mutate(t, pull, Token, "disablePullRequestAutoMerge"), "")
	assert.Assert(t, is.Contains(mutate(t, pull, Token, "disablePullRequestAutoMerge"), "Can't disable"))

	assert.Equal(t, pull.Snapshot().AutoMerge, AutoMerge{})
	assertEvents(t, pull,
		ActionsBot+" ready_for_review", ActionsBot+" auto_merge_enabled", ActionsBot+" auto_merge_disabled")
}

func TestClosingDropsAutoMergeAndReopeningRestoresTheBranch(t *testing.T) {
	_, repo := newWorld(t)
	pull := repo.Open(PullSpec{Head: "fix", Changes: []Change{editLine(1, "fix")}})
	assert.Equal(t, mutate(t, pull, Token, "enablePullRequestAutoMerge"), "")

	pull.Close(CloseOptions{By: Author})
	pull.By(Maintainer).Reopen()

	got := pull.Snapshot()
	assert.Assert(t, got.Open)
	assert.Equal(t, got.AutoMerge, AutoMerge{})
	assert.Equal(t, repo.Git("rev-parse", "fix"), got.HeadSHA)
	assertEvents(t, pull,
		ActionsBot+" auto_merge_enabled", Author+" closed", Author+" auto_merge_disabled", Maintainer+" reopened")
}

func TestPeopleEditAPullRequest(t *testing.T) {
	_, repo := newWorld(t)
	pull := repo.Open(PullSpec{Draft: true, Changes: []Change{editLine(1, "fix")}})

	pull.By(Author).EditTitle("Title")
	pull.By(Author).EditBody("Body")
	pull.By(Author).MarkReady()

	got := pull.Snapshot()
	assert.Assert(t, got.Title == "Title" && got.Body == "Body" && !got.Draft, "%+v", got)
	assertEvents(t, pull, Author+" renamed", Author+" ready_for_review")
}

func TestPullRequestFollowsPushesToItsBranch(t *testing.T) {
	hub, repo := newWorld(t)
	deleted := repo.Open(PullSpec{Head: "deleted", Changes: []Change{editLine(1, "fix")}})
	emptied := repo.Open(PullSpec{Head: "emptied", Changes: []Change{editLine(1, "fix")}})
	replaced := repo.Open(PullSpec{Head: "replaced", Changes: []Change{editLine(1, "fix"), editLine(1, "again")}})
	c := newClone(t, hub)
	c.git("commit", "--allow-empty", "-m", "Anew")

	c.git("push", "--force", "origin", ":deleted", "HEAD^:refs/heads/emptied", "HEAD:replaced")

	assertEvents(t, deleted, ActionsBot+" closed")
	assertEvents(t, emptied, ActionsBot+" closed")
	assert.Assert(t, replaced.Snapshot().Open)
	assert.DeepEqual(t, replaced.Snapshot().Commits, []string{c.git("rev-parse", "HEAD")})
	assert.Equal(t, repo.SHA(replaced.ref()), c.git("rev-parse", "HEAD"))
}

func TestPullRequestIsMergeableUntilItsBaseConflicts(t *testing.T) {
	_, repo := newWorld(t)
	pull := repo.Open(PullSpec{Changes: []Change{editLine(1, "fix")}})
	repo.Commit("main", editLine(100, "elsewhere"))
	assert.Assert(t, pull.Mergeable())
	repo.Commit("main", editLine(1, "other"))
	assert.Assert(t, !pull.Mergeable())
}
