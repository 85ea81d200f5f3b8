// Package app connects the parts, for a workflow step or for a terminal. A run flows one way: from
// the event to requests, through the pipeline to results, and on to their rendering.
package app

import (
	"context"
	"io"
	"time"

	"github.com/org/backport-action/internal/environ"
	"github.com/org/backport-action/internal/retry"
)

// A Host is all that a run takes from its process.
type Host struct {
	Args           []string // without the program's name
	Env            []string // as from os.Environ
	Dir            string   // empty for the working directory
	Stdout, Stderr io.Writer
	Version        string

	// Tests replace these; each has a default.
	Now     func() time.Time
	Sleep   retry.Sleeper
	Timeout time.Duration // for a request to the API, and for a stalled git transfer
}

// Run does one run's work, and returns its exit code. With arguments it is the command line, even in a workflow.
func Run(ctx context.Context, host Host) int {
	if host.Now == nil {
		host.Now = time.Now
	}
	if host.Sleep == nil {
		host.Sleep = retry.Sleep
	}
	if host.Timeout == 0 {
		host.Timeout = 25 * time.Second
	}
	run := runCommandLine
	if len(host.Args) == 0 && (host.getenv("GITHUB_ACTIONS") == "true" || host.getenv("GITHUB_EVENT_NAME") != "") {
		run = runAction
	}
	if run(ctx, host) {
		return 0
	}
	return 1
}

func (h Host) getenv(name string) string { return environ.Get(h.Env, name) }
