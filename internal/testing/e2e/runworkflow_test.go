package e2e

import (
	"encoding/json"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"gotest.tools/v3/assert"

	"github.com/org/backport-action/internal/testing/fakegithub"
	"github.com/org/backport-action/internal/testing/fakerunner"
)

func TestADispatchFindsItsTarget(t *testing.T) {
	w := newWorld(t, release, "release/1.9", "release/1.10")
	plain := w.merged(fix())
	labelled := mergedBy(fakegithub.Squash, w.repo.Open(fakegithub.PullSpec{Labels: []string{"backport release/1.9"}, Changes: []fakegithub.Change{adding("one")}}))
	onRelease := mergedBy(fakegithub.Squash, w.repo.Open(fakegithub.PullSpec{Base: release, Changes: []fakegithub.Change{adding("two")}}))

	for _, c := range []struct {
		pull              *fakegithub.Pull
		ref, target, want string
	}{
		{labelled, release, "origin/release/1.10", "release/1.10"},
		{labelled, release, "", release},
		{labelled, "main", "", "release/1.9"},
		{plain, "main", "", "release/1.10"},
		{onRelease, release, "", "release/1.10"},
	} {
		w.run(fakerunner.WorkflowDispatch(w.repo, c.ref), with{"pr": number(c.pull), "target": c.target, "default_target": "release/*", "dry_run": "true"}).
			ended(0, statuses{c.want: "clean"})
		assert.Equal(t, len(w.writes()), 0, "a dry run wrote %v", w.writes())
	}
}

func TestThePullRequestInputWinsOnAnyEventAndTargetNeedsIt(t *testing.T) {
	w := newWorld(t)
	w.merged(fix())

	assertContains(t, w.sweep(with{"target": release}).ended(0, statuses{}).log, "`target` is unused")
	w.sweep(with{"pr": "1", "target": "refs/heads/" + release}).ended(0, statuses{release: "created"})
}

func TestAFormThatTheStepDoesNotPassOnIsRead(t *testing.T) {
	w := newWorld(t)
	w.merged(fix())
	event := fakerunner.WorkflowDispatch(w.repo, "main")
	event.Payload = []byte(`{"inputs": {"pr": 1, "target": "release/1.0", "dry_run": true}}`)

	w.run(event).ended(0, statuses{release: "clean"})
}

func TestEachPullRequestAndTargetHasItsOwnResult(t *testing.T) {
	w := newWorld(t)
	first, second := w.conflicting(), w.merged(adding("new"))

	run := w.run(fakerunner.WorkflowDispatch(w.repo, "main"), with{"pr": "#1, 99\n" + second.Snapshot().URL + "/files", "target": "release/*"})

	var got []string
	for _, result := range run.results {
		got = append(got, result.Status)
	}
	assert.DeepEqual(t, got, []string{"conflict", "created", "failed", "failed", "created", "created"})
	assert.Equal(t, run.code, 1)
	assert.Equal(t, run.outputs["created"], "3 4 5")
	assert.DeepEqual(t, run.results[0].Conflicts, []string{"a.txt"})
	assert.DeepEqual(t, run.results[1], fakerunner.Result{
		PR: 1, Target: newer, Status: "created", Number: 3, URL: w.repo.Pull(3).Snapshot().URL, Branch: "backport-1-to-" + newer,
	})
	assertContains(t, run.summary, "`release/1.0` | ❌ conflict", "/pull/3)", "/pull/5)")
	assert.DeepEqual(t, first.Snapshot().Labels, []string{"backport-failed"})
	assert.Equal(t, len(second.Snapshot().Labels), 0)
}

func TestBadInputNamesTheCauseAndTheFix(t *testing.T) {
	w := newWorld(t)
	w.merged(fix())
	open := w.open(adding("new"))
	w.open(adding("dropped")).Close(fakegithub.CloseOptions{})
	w.repo.OpenIssue("Not a pull request")
	branches := w.repo.Branches()
	garbled := filepath.Join(t.TempDir(), "event.json")
	assert.NilError(t, os.WriteFile(garbled, []byte("{"), 0o600))

	for _, c := range []struct {
		inputs with
		env    string
		says   []string
	}{
		{inputs: with{"pr": "twelve"}, says: []string{"`pr`", "twelve", "#123"}},
		{inputs: with{"pr": ""}, says: []string{"`pr`", "number"}},
		{inputs: with{"pr": "99"}, says: []string{"#99", "acme/widget"}},
		{inputs: with{"pr": "4"}, says: []string{"#4", "pull request"}},
		{inputs: with{"pr": "2"}, says: []string{"not merged", "after the merge"}},
		{inputs: with{"pr": "3"}, says: []string{"closed without being merged"}},
		{inputs: with{"target": "release/1.O"}, says: []string{"release/1.O", "`release/1.0`"}},
		{inputs: with{"target": "--upload-pack=x"}, says: []string{"no branch `--upload-pack=x`"}},
		{inputs: with{"target": ""}, says: []string{"`target`", "`default_target`"}},
		{inputs: with{"pull_title": "{nope}"}, says: []string{"`pull_title`", "{nope}", "{title}"}},
		{inputs: with{"github_token": " "}, says: []string{"`github_token`", "empty"}},
		{inputs: with{"github_token": "Bearer abc"}, says: []string{"token alone"}},
		{env: "GITHUB_EVENT_PATH=" + garbled, says: []string{"event file", "GITHUB_EVENT_PATH"}},
		{env: "GITHUB_EVENT_PATH=" + garbled + ".gone", says: []string{"event file", "GITHUB_EVENT_PATH"}},
		{env: "GITHUB_REPOSITORY=widget", says: []string{"GITHUB_REPOSITORY", "owner/name"}},
		{env: "PATH=" + t.TempDir(), says: []string{"git 2.39", "PATH"}},
	} {
		inputs := with{"pr": "1", "target": release}
		maps.Copy(inputs, c.inputs)
		step := w.prepare(fakerunner.WorkflowDispatch(w.repo, "main"), inputs, "")
		step.host.Env = append(step.host.Env, c.env)

		run := step.run(t.Context())

		assert.Equal(t, run.code, 1, run.log)
		assertContains(t, only(t, run.annotations("error")), c.says...)
		assert.DeepEqual(t, slices.Sorted(maps.Keys(run.outputs)), []string{"created", "ok", "report", "results"})
		assert.Assert(t, json.Valid([]byte(run.outputs["results"])) && run.summary != "")
		assert.DeepEqual(t, w.repo.Branches(), branches)
	}
	assert.Equal(t, len(w.repo.OpenedByAPI()), 0)
	assert.Equal(t, len(open.Snapshot().Labels), 0, "a mistake is not remembered")
}

func TestPeoplesTextStaysTextInTheLogAndTheTable(t *testing.T) {
	const branch, file = "a|b`c", "x\n::error::boom ##[error]boom"
	w := newWorld(t, branch)
	w.repo.Commit(branch, fakegithub.Write(file, "theirs\n"))
	pull := w.merged(fakegithub.Write(file, "ours\n"))

	run := w.dispatch(pull, branch).ended(1, statuses{branch: "conflict"})

	assert.DeepEqual(t, run.result().Conflicts, []string{file})
	assert.Assert(t, !strings.HasPrefix(only(t, run.annotations("error")), "boom"))
	assertContains(t, only(t, said(pull)), "| ``a\\|b`c`` |")
}

func TestTooManyNamedTargetsAreRefusedBeforeAnyRequest(t *testing.T) {
	w := newWorld(t)
	var targets []string
	for i := range 51 {
		targets = append(targets, fmt.Sprint("v", i))
	}

	run := w.dispatch(w.merged(fix()), strings.Join(targets, " ")).ended(1, statuses{})

	assertContains(t, only(t, run.annotations("error")), "`target`", "limit is 50")
	assert.Equal(t, len(w.hub.Requests()), 0)
}
