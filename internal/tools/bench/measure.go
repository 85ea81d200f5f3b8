//go:build unix

package main

import (
	"encoding/base64"
	"encoding/json"
	"fmt"
	"os"
	"os/exec"
	"strconv"
	"strings"
	"time"

	"github.com/org/backport-action/internal/testing/fakegithub"
	"github.com/org/backport-action/internal/testing/fakerunner"
)

type measurement struct {
	usage
	megabytes             float64
	gitRequests, apiCalls int
	inARow                int // requests that each waited for another
	results               []fakerunner.Result
	summary               string
}

func withTraffic(hub *fakegithub.Server, u usage) measurement {
	m := measurement{usage: u}
	for _, request := range hub.Requests() {
		m.inARow = max(m.inARow, request.Depth)
		if request.Git {
			m.gitRequests++
			m.megabytes += float64(request.BytesIn+request.BytesOut) / 1e6
		} else {
			m.apiCalls++
		}
	}
	return m
}

func measureAction(hub *fakegithub.Server, pull *fakegithub.Pull, c benchCase, binary, dir string) (measurement, error) {
	inputs := map[string]string{"pr": strconv.Itoa(pull.Number), "target": strings.Join(c.targetNames(), " ")}
	m, err := stage{hub, pull.Repo, binary, dir}.run(fakerunner.WorkflowDispatch(pull.Repo, "main"), inputs)
	if err != nil {
		return m, err
	}
	return m, c.check(m.results, pull.Repo)
}

// A stage is a repository on which the built action is run.
type stage struct {
	hub         *fakegithub.Server
	repo        *fakegithub.Repo
	binary, dir string
}

func (s stage) run(event fakerunner.Event, inputs map[string]string) (measurement, error) {
	actionFile, err := fakerunner.FindActionFile()
	if err != nil {
		return measurement{}, err
	}
	job, err := fakerunner.Prepare(s.dir, fakerunner.Step{ActionFile: actionFile, Server: s.hub, Repo: s.repo, Event: event, With: inputs})
	if err != nil {
		return measurement{}, err
	}
	self, err := os.Executable()
	if err != nil {
		return measurement{}, err
	}
	s.hub.ResetRequests()
	cmd := exec.Command(self, watchFlag, s.binary)
	cmd.Env = job.Env
	out, err := cmd.Output()
	var u usage
	if err == nil {
		err = json.Unmarshal(out, &u)
	}
	if err != nil {
		return measurement{}, err
	}
	m := withTraffic(s.hub, u)
	if m.summary, err = job.Summary(); err != nil {
		return m, err
	}
	m.results, err = job.Results()
	return m, err
}

// check keeps a run that did less than the work from counting as fast.
func (c benchCase) check(results []fakerunner.Result, repo *fakegithub.Repo) error {
	if len(results) != c.targets {
		return fmt.Errorf("%d results", len(results))
	}
	for _, r := range results {
		if r.Status != "created" {
			return fmt.Errorf("%s is %s: %s", r.Target, r.Status, r.Reason)
		}
		if changed := len(strings.Fields(repo.Git("diff", "--name-only", r.Target, r.Branch))); changed != c.commits*c.changed {
			return fmt.Errorf("the backport to %s changes %d files", r.Target, changed)
		}
	}
	return nil
}

// measureBaseline runs the git commands of a checkout-based backport: actions/checkout at depth 1, then
// korthout/backport-action 4.6. It makes none of their API calls, so it is a little faster than they are.
func measureBaseline(hub *fakegithub.Server, pull *fakegithub.Pull, targets []string, dir string) (measurement, error) {
	work, err := os.MkdirTemp(dir, "checkout-")
	if err != nil {
		return measurement{}, err
	}
	defer func() { _ = os.RemoveAll(work) }()
	merged := pull.Snapshot().MergeSHA
	commands := [][]string{
		{"init"},
		{"remote", "add", "origin", hub.URL + "/" + pull.Repo.Name + ".git"},
		{"config", "gc.auto", "0"},
		{"config", "http.extraHeader", "Authorization: Basic " + base64.StdEncoding.EncodeToString([]byte("x-access-token:"+fakegithub.Token))},
		{"fetch", "--no-tags", "--depth=1", "origin", "main"},
		{"checkout", "-B", "main", "origin/main"},
		{"fetch", "--depth=2", "origin", fmt.Sprintf("refs/pull/%d/head", pull.Number)},
		{"fetch", "--depth=2", "origin", merged},
	}
	for _, target := range targets {
		branch := fmt.Sprintf("baseline-%d-to-%s", pull.Number, target)
		commands = append(commands,
			[]string{"fetch", "--depth=1", "origin", target}, []string{"switch", "-c", branch, "origin/" + target},
			[]string{"cherry-pick", "-x", merged}, []string{"push", "origin", branch})
	}
	hub.ResetRequests()
	began := time.Now()
	for _, args := range commands {
		cmd := exec.Command("git", args...)
		cmd.Dir = work
		cmd.Env = []string{"PATH=" + os.Getenv("PATH"), "HOME=" + work, "GIT_CONFIG_NOSYSTEM=1", "GIT_COMMITTER_NAME=Bot", "GIT_COMMITTER_EMAIL=bot@example.com"}
		if out, err := cmd.CombinedOutput(); err != nil {
			return measurement{}, fmt.Errorf("git %s: %w: %s", args[0], err, out)
		}
	}
	return withTraffic(hub, usage{Time: time.Since(began)}), nil
}
