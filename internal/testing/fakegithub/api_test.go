package fakegithub

import (
	"encoding/json"
	"net/http"
	"net/url"
	"strings"
	"testing"

	"github.com/google/go-github/v62/github"
	"gotest.tools/v3/assert"
	is "gotest.tools/v3/assert/cmp"
)

func TestLifeOfABackport(t *testing.T) {
	hub, repo := newWorld(t)
	api, ctx := apiClient(t, hub, Token), t.Context()
	create := func() (*github.PullRequest, error) {
		pr, _, err := api.PullRequests.Create(ctx, owner, name, &github.NewPullRequest{Title: new("T"), Head: new("pick"), Base: new("release")})
		return pr, err
	}
	ask := func(request github.ReviewersRequest) error {
		_, _, err := api.PullRequests.RequestReviewers(ctx, owner, name, 1, request)
		return err
	}

	_, err := create()
	assert.ErrorContains(t, err, "Field:head Code:invalid")
	repo.CreateBranch("pick", "release")
	_, err = create()
	assert.ErrorContains(t, err, "No commits between")
	repo.Commit("pick", editLine(1, "fix"))
	pr, err := create()
	assert.NilError(t, err)
	_, err = create()
	assert.ErrorContains(t, err, "already exists for acme:pick.")

	repo.Configure(Settings{NoTeamReviews: true})
	assert.ErrorContains(t, ask(github.ReviewersRequest{Reviewers: []string{Author, "nobody"}}), "collaborators")
	assert.ErrorContains(t, ask(github.ReviewersRequest{TeamReviewers: []string{"core"}}), "Could not resolve")
	assert.NilError(t, ask(github.ReviewersRequest{Reviewers: []string{Maintainer}}))

	mutation := `{"query": "mutation { enablePullRequestAutoMerge }", "variables": {"input": {"pullRequestId": "` +
		pr.GetNodeID() + `", "mergeMethod": "SQUASH", "commitHeadline": "Head", "commitBody": "Body"}}}`
	req, err := api.NewRequest(http.MethodPost, hub.GraphQLURL, json.RawMessage(mutation))
	assert.NilError(t, err)
	_, err = api.Do(ctx, req, nil)
	assert.NilError(t, err)

	got := repo.OpenedByAPI()[0].Merge(MergeOptions{}).Snapshot()
	assert.DeepEqual(t, got.Reviewers, []string{Maintainer})
	assert.Equal(t, repo.Log("release^!")[0].Message, "Head\n\nBody\n")

	events, _, err := api.Issues.ListIssueEvents(ctx, owner, name, 1, nil)
	assert.NilError(t, err)
	assert.DeepEqual(t, mapSlice(events, (*github.IssueEvent).GetEvent),
		[]string{"review_requested", "auto_squash_enabled", "merged", "closed"})

	repo.Configure(Settings{CommitPullsLag: 1})
	for want := range 2 {
		found, _, err := api.PullRequests.ListPullRequestsWithCommit(ctx, owner, name, got.MergeSHA, nil)
		assert.NilError(t, err)
		assert.Equal(t, len(found), want)
	}
}

func TestHeadFilterNeedsAnOwner(t *testing.T) {
	hub, repo := newWorld(t)
	repo.Open(PullSpec{Head: "fix", Changes: []Change{{}}})
	repo.Open(PullSpec{Head: "fix", Fork: true, Changes: []Change{{}}})
	for head, want := range map[string]int{"acme:fix": 1, "acme:other": 0, "other": 2} {
		pulls, _, err := apiClient(t, hub, Token).PullRequests.List(t.Context(), owner, name, &github.PullRequestListOptions{Head: head})
		assert.NilError(t, err)
		assert.Equal(t, len(pulls), want, head)
	}
}

func TestLongCommitListsAreCutAndPaged(t *testing.T) {
	hub, repo := newWorld(t)
	api, ctx := apiClient(t, hub, Token), t.Context()
	pull := repo.Open(PullSpec{Head: "a/b", Changes: make([]Change, 260)}).Snapshot()

	commits, res, err := api.PullRequests.ListCommits(ctx, owner, name, 1, &github.ListOptions{Page: 3, PerPage: 500})
	assert.NilError(t, err)
	assert.Equal(t, res.NextPage, 0)
	assert.DeepEqual(t, mapSlice(commits, (*github.RepositoryCommit).GetSHA), pull.Commits[200:250])

	diff, _, err := api.Repositories.CompareCommits(ctx, owner, name, "main", "a/b", nil)
	assert.NilError(t, err)
	assert.Equal(t, diff.GetStatus(), "ahead")
	assert.Equal(t, diff.GetTotalCommits(), 260)
	assert.Equal(t, diff.MergeBaseCommit.GetSHA(), repo.SHA("main"))
	assert.DeepEqual(t, mapSlice(diff.Commits, (*github.RepositoryCommit).GetSHA), pull.Commits[10:])
	_, _, err = api.Repositories.CompareCommits(ctx, owner, name, "main", strings.Repeat("1", 40), nil)
	assert.ErrorContains(t, err, "404")

	since := diff.Commits[210].Commit.Committer.Date.Time
	commits, res, err = api.Repositories.ListCommits(ctx, owner, name, &github.CommitsListOptions{SHA: "a/b", Since: since})
	assert.NilError(t, err)
	assert.Equal(t, commits[0].GetSHA(), pull.HeadSHA)
	assert.Equal(t, res.LastPage, 2)

	refs, _, err := api.Git.ListMatchingRefs(ctx, owner, name, &github.ReferenceListOptions{Ref: "heads/"})
	assert.NilError(t, err)
	assert.Equal(t, len(refs), 3)
}

func TestLabels(t *testing.T) {
	hub, repo := newWorld(t)
	api, ctx := apiClient(t, hub, Token), t.Context()
	const label = "backport release/1.0 #100%"
	repo.OpenIssue("Unlabelled")
	repo.OpenIssue("Labelled").By(Maintainer).Label(label)

	issues, _, err := api.Issues.ListByRepo(ctx, owner, name, &github.IssueListByRepoOptions{Labels: []string{label}})
	assert.NilError(t, err)
	assert.Assert(t, is.Len(issues, 1))
	_, err = api.Issues.RemoveLabelForIssue(ctx, owner, name, 2, url.PathEscape(label))
	assert.NilError(t, err)
	_, err = api.Issues.RemoveLabelForIssue(ctx, owner, name, 2, url.PathEscape(label))
	assert.ErrorContains(t, err, "404")
	_, _, err = api.Issues.AddLabelsToIssue(ctx, owner, name, 2, []string{strings.Repeat("x", 51)})
	assert.ErrorContains(t, err, "422")
}

func TestTokensHaveIdentities(t *testing.T) {
	hub, repo := newWorld(t)
	ctx, issue := t.Context(), repo.OpenIssue("Issue")
	comment := issue.By(ActionsBot).Comment("old")
	edit := func(token string) (*github.Response, error) {
		_, res, err := apiClient(t, hub, token).Issues.EditComment(ctx, owner, name, comment.ID, &github.IssueComment{Body: new("new")})
		return res, err
	}
	repo.Configure(Settings{NoForeignEdits: true})

	_, err := edit("wrong")
	assert.ErrorContains(t, err, "401 Bad credentials")
	_, err = edit(hub.AddToken(Identity{Login: "app[bot]"}))
	assert.ErrorContains(t, err, "403")
	res, err := edit(hub.AddToken(Identity{Login: ActionsBot, ReadOnly: true}))
	assert.ErrorContains(t, err, notAccessible)
	assert.Assert(t, is.Contains(res.Header.Get("X-Accepted-GitHub-Permissions"), "pull_requests=write"))
	_, err = edit(Token)
	assert.NilError(t, err)
	assert.Equal(t, issue.Comments()[0].Body, "new")

	_, err = apiClient(t, hub, Token).Issues.DeleteComment(ctx, owner, name, comment.ID)
	assert.NilError(t, err)
	assert.Assert(t, is.Len(issue.Comments(), 0))
}

func TestMovedRepositoryRedirects(t *testing.T) {
	hub, repo := newWorld(t)
	repo.Configure(Settings{MovedTo: "acme/gadget"})
	got, _, err := apiClient(t, hub, Token).Repositories.Get(t.Context(), owner, name)
	assert.NilError(t, err)
	assert.Equal(t, got.GetFullName(), "acme/gadget")
	assert.Equal(t, hub.Requests()[0].Status, http.StatusMovedPermanently)
}
