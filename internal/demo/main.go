// Command demo runs the real action against the fake GitHub on loopback, and shows what it leaves there.
package main

import (
	"context"
	"fmt"
	"io"
	"os"
	"time"

	"github.com/org/backport-action/internal/app"
	"github.com/org/backport-action/internal/testing/fakegithub"
	"github.com/org/backport-action/internal/testing/fakerunner"
)

func main() {
	if err := run(context.Background(), os.Stdout); err != nil {
		fmt.Fprintln(os.Stderr, "demo:", err)
		os.Exit(1)
	}
}

type demo struct {
	screen
	hub  *fakegithub.Server
	repo *fakegithub.Repo
	dir  string
}

func run(ctx context.Context, out io.Writer) error {
	dir, err := os.MkdirTemp("", "demo-")
	if err != nil {
		return err
	}
	defer func() { _ = os.RemoveAll(dir) }()
	hub := fakegithub.New()
	defer hub.Close()
	d := &demo{screen{out}, hub, newWidgetRepo(hub), dir}
	for i, s := range scenes {
		d.heading(fmt.Sprintf("%d. %s", i+1, s.title))
		if err := s.play(d, ctx); err != nil {
			return fmt.Errorf("%s: %w", s.title, err)
		}
	}
	return nil
}

// act runs the action as a runner would, and fails unless the results have the wanted statuses, in order.
// The last is wanted of all that follow.
func (d *demo) act(ctx context.Context, event fakerunner.Event, with map[string]string, want ...string) ([]fakerunner.Result, error) {
	actionFile, err := fakerunner.FindActionFile()
	if err != nil {
		return nil, err
	}
	job, err := fakerunner.Prepare(d.dir, fakerunner.Step{ActionFile: actionFile, Server: d.hub, Repo: d.repo, Event: event, With: with})
	if err != nil {
		return nil, err
	}
	noWait := func(context.Context, time.Duration) error { return nil } // no other run races with this one
	app.Run(ctx, app.Host{Env: job.Env, Stdout: io.Discard, Stderr: io.Discard, Version: "demo", Now: d.hub.Now, Sleep: noWait})

	results, err := job.Results()
	if err != nil {
		return nil, err
	}
	for i, result := range results {
		if want := want[min(i, len(want)-1)]; result.Status != want {
			return nil, fmt.Errorf("%s is %s, not %s: %s", result.Target, result.Status, want, result.Reason)
		}
	}
	if len(results) < len(want) {
		summary, _ := job.Summary()
		return nil, fmt.Errorf("the action did too little: %s", summary)
	}
	return results, nil
}
