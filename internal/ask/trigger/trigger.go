// Package trigger turns each way of asking into requests and replies: "Run workflow", a comment, a push,
// a pull request's event, and the sweep. It only reads; what becomes of them is the pipeline's business.
package trigger

import (
	"context"
	"fmt"
	"time"

	"github.com/org/backport-action/backport"
	"github.com/org/backport-action/internal/ask/follow"
	"github.com/org/backport-action/internal/change/followup"
	"github.com/org/backport-action/internal/fault"
	"github.com/org/backport-action/internal/forge"
	"github.com/org/backport-action/internal/git"
	"github.com/org/backport-action/internal/markdown"
	"github.com/org/backport-action/internal/retry"
)

// GitHub is what the triggers read.
type GitHub interface {
	CanWrite(ctx context.Context, repo git.Repo, login string) (bool, error)
	Pull(ctx context.Context, repo git.Repo, number int) (forge.Pull, error)
	Lone(ctx context.Context, repo git.Repo, base, hash string) (forge.Pull, error)
	Behind(ctx context.Context, repo git.Repo, branch string, commit git.Hash) (int, bool, error)
	PullsWith(ctx context.Context, repo git.Repo, commit git.Hash) ([]forge.Pull, error)
	ClosedSince(ctx context.Context, repo git.Repo, base string, since time.Time) ([]forge.Pull, error)
	StackMembers(ctx context.Context, repo git.Repo, stack int) ([]forge.Pull, error)
	CommitsBetween(ctx context.Context, repo git.Repo, before, after git.Hash) ([]git.Commit, error)
}

// Log is where the triggers explain themselves.
type Log interface {
	Info(message string)
	Notice(message string)
	Warning(message string)
}

// Triggers reads one event.
type Triggers struct {
	Event    Event
	Pulls    []int    // the pr input
	Commits  []string // the commit input
	Targets  []string // the target input
	Together bool     // the together input
	Force    bool     // the force input
	Settings backport.Settings
	GitHub   GitHub
	Finder   *backport.TargetFinder
	Follower *follow.Follower
	Log      Log
	Now      func() time.Time
	Sleep    retry.Sleeper
}

// A Plan is the work of a run.
type Plan struct {
	Originals []Original
	// Order, if set, has the IDs of the originals in the order in which their results are to be given.
	Order []string
	// Open lists the backports that wait to be merged. Only a sweep looks for them.
	Open []forge.Pull
}

// An Original is a pull request that the event may ask something of. A lone commit has no Number.
type Original struct {
	Number int
	// Read is called when its turn comes, so that what it finds is fresh.
	Read func(ctx context.Context, thread Thread) (Work, error)
}

// A Thread is an original's comments. Only the first call of a method reads GitHub.
type Thread interface {
	// Record returns what earlier runs recorded.
	Record() (backport.Record, error)
	Noticed(ctx context.Context, key string) (bool, error)
}

// Work is what the event asks of one original. The zero Work asks nothing.
type Work struct {
	// Batch may be nil. One without requests still withdraws those that nothing asks for any more.
	Batch *backport.Batch
	// Accepted is the comment whose commands were accepted, or 0.
	Accepted int64
	Replies  []Reply
	Notice   *Notice
}

// A Notice tells whoever merged a revert or a fix of the branches that may need it. It is posted once.
type Notice struct {
	Key  string
	To   string // may be empty
	Gaps []followup.Gap
}

// A Reply answers whoever gave a command.
type Reply struct {
	Kind ReplyKind
	To   string
	// Targets are the branches that a milestone still asks for.
	Targets []string
}

// A ReplyKind is what a reply says.
type ReplyKind int

// The kinds of reply.
const (
	Refusal          ReplyKind = iota // they have no write access
	Help                              // they asked for it
	MilestoneRemains                  // a bare "disable" did not stop everything
)

// planOf is for work that is known already.
func planOf(number int, work Work) Plan {
	return Plan{Originals: []Original{{number, func(context.Context, Thread) (Work, error) { return work, nil }}}}
}

// Plan finds the requests in the event.
func (t *Triggers) Plan(ctx context.Context) (Plan, error) {
	if len(t.Pulls)+len(t.Commits) > 0 {
		return t.named(ctx), nil
	}
	if len(t.Targets) > 0 {
		t.Log.Info("The input `target` is unused, since `pr` is not set.")
	}
	if t.Force {
		t.Log.Info("The input `force` is unused, since `pr` is not set.")
	}
	switch t.Event.Name {
	case Dispatch:
		return Plan{}, fault.Mistake("the input `pr` is empty. Give a pull request's number in the form, " +
			"and pass it on with `pr: ${{ inputs.pr }}`")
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
	return Plan{}, nil
}

func (t *Triggers) readPull(ctx context.Context, number int) (forge.Pull, error) {
	pull, err := t.GitHub.Pull(ctx, t.Settings.Repo, number)
	if fault.CauseOf(err) == fault.NotFound {
		return pull, fault.Mistake(fmt.Sprintf("there is no pull request #%d in %s. "+
			"Check that the number is not an issue's, and that the token can read the repository", number, t.Settings.Repo))
	} else if err != nil {
		return pull, fmt.Errorf("cannot read #%d: %w", number, err)
	}
	return pull, nil
}
