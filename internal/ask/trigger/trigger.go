// Package trigger turns each way of asking into requests. What becomes of them is the pipeline's business.
package trigger

import (
	"context"
	"fmt"
	"iter"
	"slices"
	"time"

	"github.com/org/backport-action/backport"
	"github.com/org/backport-action/githubx"
	"github.com/org/backport-action/internal/ask/inputs"
	"github.com/org/backport-action/internal/markdown"
	"github.com/org/backport-action/internal/report/status"
	"github.com/org/backport-action/internal/retry"
)

// Triggers reads one event.
type Triggers struct {
	Event Event
	inputs.Inputs
	GitHub *githubx.Client
	Finder *backport.TargetFinder
	Board  *status.Board
	Log    Log
	Now    func() time.Time
	Sleep  retry.Sleeper
}

// Log is where the triggers explain themselves.
type Log interface {
	Info(message string)
	Notice(message string)
	Warning(message string)
}

// A Plan is the work of a run.
type Plan struct {
	// Batches looks each pull request up when its turn comes, so that what it says is fresh.
	Batches iter.Seq[backport.Batch]
	// Open lists the backports that wait to be merged. Only a sweep looks for them.
	Open []backport.Pull
}

func planOf(batches ...backport.Batch) Plan { return Plan{Batches: slices.Values(batches)} }

// Plan finds the requests in the event.
func (t *Triggers) Plan(ctx context.Context) (Plan, error) {
	if len(t.Pulls) > 0 {
		return t.named(ctx), nil
	}
	if len(t.Targets) > 0 {
		t.Log.Info("The input `target` is unused, since `pr` is not set.")
	}
	switch t.Event.Name {
	case Dispatch:
		return Plan{}, backport.Mistake("the input `pr` is empty. Give a pull request's number in the form, and pass it on with `pr: ${{ inputs.pr }}`")
	case "issue_comment":
		return t.commented(ctx)
	case "push":
		return t.pushed(ctx)
	case "pull_request", "pull_request_target":
		return t.pullChanged(ctx)
	case "schedule":
		return t.sweep(ctx)
	}
	t.Log.Info(fmt.Sprintf("The event %s asks for no backport unless `pr` is set.", markdown.Code(t.Event.Name)))
	return planOf(), nil
}

func (t *Triggers) readPull(ctx context.Context, number int) (backport.Pull, error) {
	pull, err := t.GitHub.Pull(ctx, t.Settings.Repo, number)
	if backport.CauseOf(err) == backport.CauseNotFound {
		return pull, backport.Mistake(fmt.Sprintf("there is no pull request #%d in %s. Check that the number is not an issue's, "+
			"and that the token can read the repository", number, t.Settings.Repo))
	} else if err != nil {
		return pull, fmt.Errorf("cannot read #%d: %w", number, err)
	}
	return pull, nil
}
