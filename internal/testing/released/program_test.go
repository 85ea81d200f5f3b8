package released

import (
	"context"
	"encoding/json"
	"os"
	"testing"
	"time"

	"gotest.tools/v3/assert"

	"github.com/org/backport-action/backport"
	"github.com/org/backport-action/gitexec"
	"github.com/org/backport-action/githubx"
	"github.com/org/backport-action/internal/testing/fakegithub"
)

// backportOnce is a program written against the first release. Its GitHub and Git have the released methods only.
func backportOnce(t *testing.T, hub *fakegithub.Server, settings backport.Settings) backport.Result {
	t.Helper()
	sleep := func(context.Context, time.Duration) error { return nil }
	client, err := githubx.New(githubx.Options{APIURL: hub.APIURL, Token: fakegithub.Token, Timeout: time.Minute, Sleep: sleep})
	assert.NilError(t, err)
	repository := gitexec.New(gitexec.Options{
		ServerURL: hub.URL, Token: fakegithub.Token, Env: []string{"PATH=" + os.Getenv("PATH")}, StallTimeout: time.Minute, Sleep: sleep,
	})
	defer repository.Close()
	github, git := struct{ releasedGitHub }{client}, struct{ releasedGit }{repository}

	settings.Repo, settings.Committer = backport.Repo{Owner: "acme", Name: "widget"}, "Bot <bot@example.com>"
	settings.BranchName, err = backport.ParseBranchTemplate(defaults["branch_name"])
	assert.NilError(t, err)
	pull, err := github.Pull(t.Context(), settings.Repo, 1)
	assert.NilError(t, err)
	finder := backport.NewTargetFinder(github, settings, "")
	pipeline := backport.Pipeline{Settings: settings, GitHub: github, Git: git, Finder: finder, Now: hub.Now, Progress: func(string) {}}
	batch := backport.Batch{Pull: pull, Via: backport.ViaDispatch, Requests: finder.Named(t.Context(), []string{"v1"})}
	results := pipeline.Run(t.Context(), batch, nil)
	assert.Equal(t, len(results), 1)
	return results[0]
}

func mergedFix(t *testing.T) (*fakegithub.Server, *fakegithub.Pull) {
	t.Helper()
	t.Parallel()
	hub := fakegithub.New()
	t.Cleanup(hub.Close)
	repo := hub.NewRepo("acme/widget", "main")
	repo.CreateBranch("v1", repo.Commit("main", fakegithub.Write("a", "broken\n")))
	fix := fakegithub.PullSpec{Title: "Fix it", Changes: []fakegithub.Change{fakegithub.Write("a", "fixed\n")}}
	return hub, repo.Open(fix).Merge(fakegithub.MergeOptions{})
}

func TestAReleasedProgramBackportsOnceWithTheReleasedBranchAndTrailers(t *testing.T) {
	hub, pull := mergedFix(t)

	assert.Equal(t, backportOnce(t, hub, backport.Settings{DryRun: true}).Status, backport.StatusClean)
	assert.Equal(t, backportOnce(t, hub, backport.Settings{}).Status, backport.StatusCreated)
	assert.Equal(t, backportOnce(t, hub, backport.Settings{}).Status, backport.StatusExists)

	assert.Equal(t, pull.Repo.Log("v1..backport-1-to-v1")[0].Message, "Fix it (#1)\n\n(cherry picked from commit "+
		pull.Snapshot().MergeSHA+")\n\nBackported-from: main\nBackported-to: v1\nBackport-of: #1\n")
	pull.Repo.Pull(2).Merge(fakegithub.MergeOptions{})
	assert.Equal(t, backportOnce(t, hub, backport.Settings{}).Status, backport.StatusPresent)
}

func TestAWaitingRequestIsKeptInTheReleasedLabel(t *testing.T) {
	hub, pull := mergedFix(t)

	assert.Assert(t, backportOnce(t, hub, backport.Settings{Soak: time.Hour}).Pending())

	assert.DeepEqual(t, pull.Snapshot().Labels, []string{"backport=v1"})
}

func TestAConflictDraftHasTheReleasedLabel(t *testing.T) {
	hub, pull := mergedFix(t)
	pull.Repo.Commit("v1", fakegithub.Write("a", "otherwise\n"))

	assert.Equal(t, backportOnce(t, hub, backport.Settings{DraftConflicts: true}).Status, backport.StatusConflict)

	assert.DeepEqual(t, pull.Repo.Pull(2).Snapshot().Labels, []string{"backport-conflict"})
}

// A program may have stored its own Record as JSON.
func TestAResultKeepsItsJSONForm(t *testing.T) {
	const frozen = `{"target":"acme/lts:v1","status":"conflict","cause":"other","reason":"Why.","number":2,"url":"u","branch":"b",` +
		`"conflict":{"files":[{"path":"a","kind":"both changed"}],"omitted":1,"drafted":true,"picks":["aa"],"range":true,"mainline":true,` +
		`"suspects":[{"commit":"bb","title":"T"}],"nothingMissing":true},"prerequisites":[{"number":3}],"source":"hand",` +
		`"ask":{"now":true,"withPrerequisites":true,"empty":true,"anew":true,"by":"lead","despite":"cc","despiteOnTarget":"dd",` +
		`"despiteClosed":4},"undone":["labels"]}`
	var result backport.Result
	assert.NilError(t, json.Unmarshal([]byte(frozen), &result))

	again, err := json.Marshal(result)

	assert.NilError(t, err)
	assert.Equal(t, string(again), frozen)
}
