package fakerunner

import (
	"os"
	"path/filepath"
	"testing"

	"gotest.tools/v3/assert"
	is "gotest.tools/v3/assert/cmp"

	"github.com/org/backport-action/internal/testing/fakegithub"
)

const actionYAML = `inputs:
  token: {default: "${{ github.token }}"}
  dry-run: {default: false}
  labels: {default: backport}
  pr: {description: no default}
`

func newStep(t *testing.T) Step {
	t.Helper()
	hub := fakegithub.New()
	t.Cleanup(hub.Close)
	repo := hub.NewRepo("acme/widget", "main")
	repo.Commit("main", fakegithub.Write("a.txt", "a\n"))
	actionFile := filepath.Join(t.TempDir(), "action.yml")
	assert.NilError(t, os.WriteFile(actionFile, []byte(actionYAML), 0o644))
	return Step{ActionFile: actionFile, Server: hub, Repo: repo, Event: Schedule(repo)}
}

func TestEveryDeclaredInputIsSet(t *testing.T) {
	step := newStep(t)
	step.With = map[string]string{"labels": ""}
	job, err := Prepare(t.TempDir(), step)
	assert.NilError(t, err)
	for _, want := range []string{
		"INPUT_TOKEN=" + fakegithub.Token, "INPUT_DRY-RUN=false", "INPUT_LABELS=", "INPUT_PR=",
		"GITHUB_API_URL=" + step.Server.APIURL, "GITHUB_REF_NAME=main", "GITHUB_EVENT_NAME=schedule",
	} {
		assert.Check(t, is.Contains(job.Env, want))
	}
}

func TestUndeclaredInputIsAnError(t *testing.T) {
	step := newStep(t)
	step.With = map[string]string{"lables": "x"}
	_, err := Prepare(t.TempDir(), step)
	assert.ErrorContains(t, err, `"lables" is not declared`)
}

func TestResultsAreReadStrictly(t *testing.T) {
	job, err := Prepare(t.TempDir(), newStep(t))
	assert.NilError(t, err)
	read := func(output string) ([]Result, error) {
		assert.NilError(t, os.WriteFile(job.outputFile, []byte(output), 0o644))
		return job.Results()
	}

	results, err := read("note=a<<b\nresults<<E=F\n[{\"pr\": 1,\n\"conflicts\": [\"a\"]}]\nE=F\n")
	assert.NilError(t, err)
	assert.DeepEqual(t, results, []Result{{PR: 1, Conflicts: []string{"a"}}})

	for output, want := range map[string]string{
		"ok=true\n":               "not set",
		"results=null\n":          "not one JSON array",
		"results=[][]\n":          "not one JSON array",
		"results=[{\"id\": 1}]\n": "unknown field",
		"results<<END\n[]\n":      "never comes",
		"results=[]\nstray\n":     "invalid line",
	} {
		_, err := read(output)
		assert.Check(t, is.ErrorContains(err, want), output)
	}
}
