package e2e

import (
	"bytes"
	"context"
	"flag"
	"fmt"
	"maps"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"runtime"
	"runtime/debug"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"gotest.tools/v3/assert"

	"github.com/org/backport-action/internal/app"
	"github.com/org/backport-action/internal/testing/fakegithub"
	"github.com/org/backport-action/internal/testing/fakerunner"
)

// with is a step's inputs.
type with = map[string]string

// statuses are the results by target.
type statuses = map[string]string

// A step is a run that is ready to start. Its clock is the fake's, and its waits take no time.
type step struct {
	*fakerunner.Job
	t     *testing.T
	host  app.Host
	slept atomic.Int64
}

// An outcome is what a run left on the runner.
type outcome struct {
	t       *testing.T
	code    int
	log     string
	outputs map[string]string
	summary string
	results []fakerunner.Result
	slept   time.Duration
}

// prepare uses the workflow's own token if token is empty.
func (w *world) prepare(event fakerunner.Event, inputs with, token string) *step {
	w.t.Helper()
	actionFile, err := fakerunner.FindActionFile()
	assert.NilError(w.t, err)
	job, err := fakerunner.Prepare(w.t.TempDir(), fakerunner.Step{
		ActionFile: actionFile, Server: w.hub, Repo: w.repo, Token: token, Event: event, With: inputs,
	})
	assert.NilError(w.t, err)
	s := &step{Job: job, t: w.t}
	s.host = app.Host{Env: job.Env, Dir: job.Workspace, Version: "test", Now: w.hub.Now, Sleep: func(ctx context.Context, d time.Duration) error {
		s.slept.Add(int64(d))
		return ctx.Err()
	}}
	return s
}

func (w *world) dispatchStep(pull *fakegithub.Pull, target string, inputs with) *step {
	all := with{"pr": number(pull), "target": target}
	maps.Copy(all, inputs)
	return w.prepare(fakerunner.WorkflowDispatch(w.repo, "main"), all, "")
}

// run runs the step in this process.
func (s *step) run(ctx context.Context) outcome {
	s.t.Helper()
	var log bytes.Buffer
	s.host.Stdout, s.host.Stderr = &log, &log
	code := app.Run(ctx, s.host)
	return s.collect(code, log.String())
}

var maskCommand = regexp.MustCompile(`(?m)^::add-mask::.*\n`)

// collect reads a finished step's files, and checks what must hold after every run.
func (s *step) collect(code int, log string) outcome {
	s.t.Helper()
	o := outcome{t: s.t, code: code, log: maskCommand.ReplaceAllString(log, ""), slept: time.Duration(s.slept.Load())}
	var err error
	o.outputs, err = s.Outputs()
	assert.Check(s.t, err)
	o.summary, err = s.Summary()
	assert.Check(s.t, err)
	o.results, err = s.Results()
	assert.Check(s.t, err, o.log)

	assert.Check(s.t, o.outputs["ok"] == fmt.Sprint(code == 0), "ok is %q, and the exit code %d", o.outputs["ok"], code)
	assert.Check(s.t, !strings.Contains(o.log+o.summary+o.outputs["results"], fakegithub.Token), "the token was shown")
	for _, dir := range []string{s.Tmp, s.Home} {
		left, _ := os.ReadDir(dir)
		assert.Check(s.t, len(left) == 0 || dir == s.Home && len(left) == 1 && left[0].Name() == ".gitconfig", "%v was left in %s", left, dir)
	}
	return o
}

// run forgets the requests of earlier runs.
func (w *world) run(event fakerunner.Event, inputs ...with) outcome {
	w.t.Helper()
	all := with{}
	for _, more := range inputs {
		maps.Copy(all, more)
	}
	w.hub.ResetRequests()
	return w.prepare(event, all, "").run(w.t.Context())
}

// dispatch is "Run workflow" on main.
func (w *world) dispatch(pull *fakegithub.Pull, target string, inputs ...with) outcome {
	w.t.Helper()
	return w.run(fakerunner.WorkflowDispatch(w.repo, "main"), append([]with{{"pr": number(pull), "target": target}}, inputs...)...)
}

// say comments as the maintainer.
func (w *world) say(pull *fakegithub.Pull, text string, inputs ...with) outcome {
	w.t.Helper()
	return w.run(fakerunner.IssueComment(pull.Issue, pull.By(fakegithub.Maintainer).Comment(text)), inputs...)
}

// label labels as the maintainer.
func (w *world) label(pull *fakegithub.Pull, name string, inputs ...with) outcome {
	w.t.Helper()
	pull.By(fakegithub.Maintainer).Label(name)
	return w.run(fakerunner.PullRequest(pull, fakerunner.Activity{Action: "labeled", Label: name, Sender: fakegithub.Maintainer}), inputs...)
}

// closed is the event of a merge.
func (w *world) closed(pull *fakegithub.Pull, inputs ...with) outcome {
	w.t.Helper()
	return w.run(fakerunner.PullRequest(pull, fakerunner.Activity{Action: "closed", Sender: fakegithub.Maintainer}), inputs...)
}

func (w *world) sweep(inputs ...with) outcome {
	w.t.Helper()
	return w.run(fakerunner.Schedule(w.repo), inputs...)
}

// ended asserts the exit code and each target's status.
func (o outcome) ended(code int, want statuses) outcome {
	o.t.Helper()
	got := statuses{}
	for _, result := range o.results {
		got[result.Target] = result.Status
	}
	assert.Assert(o.t, o.code == code && maps.Equal(got, want), "exit %d with %v, want %d with %v\n%s", o.code, got, code, want, o.log)
	return o
}

// result returns the only result.
func (o outcome) result() fakerunner.Result {
	o.t.Helper()
	return only(o.t, o.results)
}

// annotations returns the messages of one kind: "error", "warning" or "notice".
func (o outcome) annotations(kind string) []string {
	var messages []string
	for _, command := range fakerunner.Commands(o.log) {
		if command.Name == kind {
			messages = append(messages, command.Data)
		}
	}
	return messages
}

var binaryDir string

// buildBinary is for the tests that need a process of their own: signals, kills and memory.
var buildBinary = sync.OnceValues(func() (string, error) {
	path := filepath.Join(binaryDir, "backport-action")
	if out, err := exec.Command("go", "build", "-o", path, "github.com/org/backport-action").CombinedOutput(); err != nil {
		return "", fmt.Errorf("%w: %s", err, out)
	}
	return path, nil
})

func TestMain(m *testing.M) {
	// Tests wait for git and for timeouts, so one to a core leaves cores idle. A -parallel flag still wins.
	if err := flag.Set("test.parallel", fmt.Sprint(2*runtime.GOMAXPROCS(0))); err != nil {
		panic(err)
	}
	debug.SetGCPercent(800) // the heap is small, so by default it is collected many times in each run

	var err error
	if binaryDir, err = os.MkdirTemp("", "e2e-"); err != nil {
		panic(err)
	}
	defer func() { _ = os.RemoveAll(binaryDir) }()
	m.Run()
}
