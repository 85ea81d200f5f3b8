// Package app chooses between the two faces of the program: a workflow step, and the command line.
package app

import (
	"context"

	"github.com/org/backport-action/internal/app/action"
	"github.com/org/backport-action/internal/app/cli"
	"github.com/org/backport-action/internal/app/serve"
)

// A Host is all that a run takes from its process.
type Host = serve.Host

// Run does one run's work, and returns its exit code. With arguments it is the command line, even in a workflow.
func Run(ctx context.Context, host Host) int {
	run := cli.Run
	if len(host.Args) == 0 && action.InWorkflow(host) {
		run = action.Run
	}
	if run(ctx, host) {
		return 0
	}
	return 1
}
