package main

import (
	"context"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"

	"github.com/org/backport-action/internal/app"
	"github.com/org/backport-action/internal/testing/fakegithub"
	"github.com/org/backport-action/internal/testing/fakerunner"
)

// A terminal is a maintainer's, in their own clone.
type terminal struct {
	*demo
	clone string
	env   []string
}

func (d *demo) resolve(ctx context.Context) error {
	d.repo.Commit(older, fakegithub.Write("workers.conf", "count = 2\n"))
	pull := merge(d.open("Start more workers", "workers.conf", "count = 16\n"))
	t, err := d.openTerminal()
	if err != nil {
		return err
	}
	if err := t.enter(ctx, fmt.Sprintf("resolve %d %s", pull.Number, older), 1); err != nil {
		return err
	}
	d.step("echo 'count = 8' >workers.conf && git add workers.conf")
	if err := os.WriteFile(filepath.Join(t.clone, "workers.conf"), []byte("count = 8\n"), 0o644); err != nil {
		return err
	}
	if err := t.git("add", "workers.conf"); err != nil {
		return err
	}
	if err := t.enter(ctx, "resolve --continue", 0); err != nil {
		return err
	}
	opened := d.repo.OpenedByAPI()
	d.show(pull, []fakerunner.Result{{Number: opened[len(opened)-1].Number}})
	return nil
}

func (d *demo) openTerminal() (terminal, error) {
	t := terminal{d, filepath.Join(d.dir, "clone"), []string{
		"PATH=" + os.Getenv("PATH"), "HOME=" + d.dir, "GIT_CONFIG_NOSYSTEM=1",
		"GITHUB_SERVER_URL=" + d.hub.URL, "GITHUB_API_URL=" + d.hub.APIURL,
		"GH_TOKEN=" + d.hub.AddToken(fakegithub.Identity{Login: fakegithub.Maintainer}),
		"GIT_COMMITTER_NAME=Maintainer", "GIT_COMMITTER_EMAIL=maintainer@example.com",
	}}
	if err := os.Mkdir(t.clone, 0o755); err != nil {
		return t, err
	}
	if err := t.git("clone", "--no-local", d.repo.Dir, "."); err != nil {
		return t, err
	}
	return t, t.git("remote", "set-url", "origin", d.hub.URL+"/"+d.repo.Name+".git")
}

func (t terminal) git(args ...string) error {
	cmd := exec.Command("git", args...)
	cmd.Dir, cmd.Env = t.clone, t.env
	if out, err := cmd.CombinedOutput(); err != nil {
		return fmt.Errorf("git %s: %w: %s", args[0], err, out)
	}
	return nil
}

// enter runs the program, shows what it prints, and fails unless it has the wanted exit code.
func (t terminal) enter(ctx context.Context, line string, want int) error {
	t.step("backport-action " + line)
	var out strings.Builder
	code := app.Run(ctx, app.Host{
		Args: strings.Fields(line), Env: t.env, Dir: t.clone, Stdout: &out, Stderr: &out, Version: "demo", Now: t.hub.Now,
	})
	t.box("Terminal", out.String())
	if code != want {
		return fmt.Errorf("%s exited with %d, not %d", line, code, want)
	}
	return nil
}
