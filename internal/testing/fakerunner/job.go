package fakerunner

import (
	"cmp"
	"fmt"
	"os"
	"path/filepath"
	"strings"

	"github.com/org/backport-action/internal/testing/fakegithub"
)

// Step is one use of the action in a workflow.
type Step struct {
	ActionFile string // the path of action.yml
	Server     *fakegithub.Server
	Repo       *fakegithub.Repo
	Token      string // what ${{ github.token }} is; default: fakegithub.Token
	Event      Event
	With       map[string]string
}

// Job is a step that is ready to run.
type Job struct {
	Env       []string // complete: nothing but PATH is inherited
	Dir       string   // holds all of the job's folders and files
	Workspace string
	Home      string
	Tmp       string

	eventFile, outputFile, summaryFile string
}

// Prepare makes a job in a new folder inside parent, which the caller removes.
// An input that the action does not declare is an error, where the real runner
// only warns.
func Prepare(parent string, step Step) (*Job, error) {
	inputs, err := inputEnv(step.ActionFile, step.With, cmp.Or(step.Token, fakegithub.Token))
	if err != nil {
		return nil, err
	}
	dir, err := os.MkdirTemp(parent, "job-")
	if err != nil {
		return nil, err
	}
	if dir, err = filepath.Abs(dir); err != nil {
		return nil, err
	}
	job := &Job{
		Dir:         dir,
		Workspace:   filepath.Join(dir, "workspace"),
		Home:        filepath.Join(dir, "home"),
		Tmp:         filepath.Join(dir, "tmp"),
		eventFile:   filepath.Join(dir, "event.json"),
		outputFile:  filepath.Join(dir, "output"),
		summaryFile: filepath.Join(dir, "summary.md"),
	}
	for _, folder := range []string{job.Workspace, job.Home, job.Tmp} {
		if err := os.Mkdir(folder, 0o755); err != nil {
			return nil, err
		}
	}
	for file, content := range map[string][]byte{job.eventFile: step.Event.Payload, job.outputFile: nil, job.summaryFile: nil} {
		if err := os.WriteFile(file, content, 0o644); err != nil {
			return nil, err
		}
	}
	job.Env = append(job.runnerEnv(step), inputs...)
	return job, nil
}

// runnerEnv has no GITHUB_TOKEN, because the runner sets none.
func (j *Job) runnerEnv(step Step) []string {
	event := step.Event
	owner, _, _ := strings.Cut(step.Repo.Name, "/")
	refType := "branch"
	if strings.HasPrefix(event.Ref, tags) {
		refType = "tag"
	}
	_, refName, _ := strings.Cut(strings.TrimPrefix(event.Ref, "refs/"), "/")
	return []string{
		"PATH=" + os.Getenv("PATH"),
		"HOME=" + j.Home,
		"TMPDIR=" + j.Tmp,
		"CI=true",
		"GITHUB_ACTIONS=true",
		"GITHUB_SERVER_URL=" + step.Server.URL,
		"GITHUB_API_URL=" + step.Server.APIURL,
		"GITHUB_GRAPHQL_URL=" + step.Server.GraphQLURL,
		"GITHUB_REPOSITORY=" + step.Repo.Name,
		"GITHUB_REPOSITORY_OWNER=" + owner,
		"GITHUB_EVENT_NAME=" + event.Name,
		"GITHUB_EVENT_PATH=" + j.eventFile,
		"GITHUB_ACTOR=" + event.Actor,
		"GITHUB_TRIGGERING_ACTOR=" + event.Actor,
		"GITHUB_REF=" + event.Ref,
		"GITHUB_REF_NAME=" + refName,
		"GITHUB_REF_TYPE=" + refType,
		"GITHUB_SHA=" + event.SHA,
		"GITHUB_RUN_ID=4242",
		"GITHUB_RUN_ATTEMPT=1",
		"GITHUB_WORKSPACE=" + j.Workspace,
		"GITHUB_OUTPUT=" + j.outputFile,
		"GITHUB_STEP_SUMMARY=" + j.summaryFile,
	}
}

const maxSummary = 1 << 20

// Summary returns the job summary. One that the runner would drop for its size
// is an error.
func (j *Job) Summary() (string, error) {
	text, err := os.ReadFile(j.summaryFile)
	if len(text) > maxSummary {
		return "", fmt.Errorf("job summary has %d bytes, over the runner's limit of %d", len(text), maxSummary)
	}
	return string(text), err
}
