package main

import (
	"context"
	"fmt"
	"os"
	"path"
	"strconv"
	"strings"

	"github.com/org/backport-action/internal/testing/fakegithub"
	"github.com/org/backport-action/internal/testing/fakerunner"
)

// Where the runner mounts a job's folders.
const (
	jobMount  = "/github"
	workspace = jobMount + "/workspace"
)

type checker struct {
	engine              engine
	actionFile, scratch string
}

func (c checker) checkAll(ctx context.Context) error {
	const image = "localhost/backport-action:check"
	if err := c.engine.build(ctx, image); err != nil {
		return fmt.Errorf("build as the runner does: %w", err)
	}
	if err := c.checkConfig(ctx, image); err != nil {
		return err
	}
	if err := c.checkBackport(ctx, image); err != nil {
		return fmt.Errorf("backport: %w", err)
	}
	return c.checkVersion(ctx, image)
}

func (c checker) checkConfig(ctx context.Context, image string) error {
	config, err := c.engine.inspect(ctx, image)
	switch {
	case err != nil:
		return err
	case len(config.Entrypoint) != 1 || !path.IsAbs(config.Entrypoint[0]):
		return fmt.Errorf("the entrypoint is %q, not the binary's absolute path in exec form", config.Entrypoint)
	case config.User != "" || config.WorkingDir != "" && config.WorkingDir != "/":
		return fmt.Errorf("the image sets the user %q or the folder %q, which are the runner's to choose", config.User, config.WorkingDir)
	}
	return nil
}

func (c checker) checkBackport(ctx context.Context, image string) error {
	const target = "release/1.0"
	hub := fakegithub.New()
	defer hub.Close()
	repo := hub.NewRepo("acme/widget", "main")
	// Both branches change the file, so that git has to merge its lines.
	file := func(replaced map[int]string) string { return fakegithub.Lines("line", 20, replaced) }
	repo.Commit("main", fakegithub.Write("a.txt", file(nil)))
	repo.CreateBranch(target, "main")
	repo.Commit(target, fakegithub.Write("a.txt", file(map[int]string{18: "released"})))
	original := repo.Open(fakegithub.PullSpec{
		Title:   "Fix the widget",
		Changes: []fakegithub.Change{fakegithub.Write("a.txt", file(map[int]string{3: "fixed"}))},
		Reviews: []fakegithub.Review{{Login: "reviewer"}},
	}).Merge(fakegithub.MergeOptions{})

	job, err := fakerunner.Prepare(c.scratch, fakerunner.Step{
		ActionFile: c.actionFile, Server: hub, Repo: repo, Event: fakerunner.WorkflowDispatch(repo, "main"),
		With: map[string]string{"pr": strconv.Itoa(original.Number), "target": target},
	})
	if err != nil {
		return err
	}
	// The log is shown only on failure: a real runner would obey the commands in it.
	if log, err := c.engine.run(ctx, containerFor(job, image)); err != nil {
		return fmt.Errorf("%w\n%s", err, log)
	}
	outputs, err := job.Outputs()
	if err != nil {
		return err
	}
	opened := repo.OpenedByAPI()
	if len(opened) != 1 {
		return fmt.Errorf("%d pull requests were opened, want 1; the results are %s", len(opened), outputs["results"])
	}
	backport := opened[0].Snapshot()
	for _, fact := range []struct{ name, got, want string }{
		{"base", backport.Base, target},
		{"title", backport.Title, "[release/1.0] Fix the widget"},
		{"reviewers", strings.Join(backport.Reviewers, " "), "reviewer"},
		{"a.txt", repo.File(backport.HeadSHA, "a.txt"), file(map[int]string{3: "fixed", 18: "released"})},
		{"the output created", outputs["created"], strconv.Itoa(backport.Number)},
		{"the output ok", outputs["ok"], "true"},
	} {
		if fact.got != fact.want {
			return fmt.Errorf("%s: got %q, want %q", fact.name, fact.got, fact.want)
		}
	}
	return nil
}

// containerFor moves a job's folders to where the runner mounts them. PATH and the temporary folder are the image's own.
func containerFor(job *fakerunner.Job, image string) container {
	c := container{image: image, volumes: []string{job.Dir + ":" + jobMount}}
	for _, variable := range job.Env {
		if name, _, _ := strings.Cut(variable, "="); name != "PATH" && name != "TMPDIR" {
			c.env = append(c.env, strings.ReplaceAll(variable, job.Dir, jobMount))
		}
	}
	return c
}

func (c checker) checkVersion(ctx context.Context, image string) error {
	const version = "v0.0.0-imagecheck"
	if err := c.engine.build(ctx, image, "VERSION="+version); err != nil {
		return fmt.Errorf("build as a release does: %w", err)
	}
	empty, err := os.MkdirTemp(c.scratch, "workspace-")
	if err != nil {
		return err
	}
	got, err := c.engine.run(ctx, container{image: image, args: []string{"--version"}, volumes: []string{empty + ":" + workspace}})
	if want := "backport-action " + version; err == nil && got != want {
		return fmt.Errorf("--version printed %q, want %q", got, want)
	}
	return err
}
