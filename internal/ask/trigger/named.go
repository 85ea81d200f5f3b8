package trigger

import (
	"context"
	"strings"
	"sync"

	"github.com/org/backport-action/backport"
	"github.com/org/backport-action/internal/forge"
)

// named serves the pr input: "Run workflow", the command line, and any other event that sets it.
func (t *Triggers) named() Plan {
	var plan Plan
	for _, number := range t.Pulls {
		read := func(ctx context.Context, record RecordFunc) (Work, error) {
			return Work{Batch: new(t.namedBatch(ctx, number, record))}, nil
		}
		plan.Originals = append(plan.Originals, Original{number, read})
	}
	return plan
}

func (t *Triggers) namedBatch(ctx context.Context, number int, record RecordFunc) backport.Batch {
	batch := backport.Batch{Via: backport.ViaInput, Event: forge.Event{Actor: t.Event.sender()}}
	if t.Event.Name == Dispatch {
		batch.Via = backport.ViaDispatch
	}
	// None of these reads needs another, so they share one round trip.
	var reads sync.WaitGroup
	reads.Go(func() { batch.Requests = t.Finder.Named(ctx, t.Targets) })
	reads.Go(func() { _, _ = record() })
	pull, err := t.readPull(ctx, number)
	reads.Wait()

	batch.Pull = pull
	if err == nil && len(t.Targets) == 0 {
		batch.Requests, err = t.impliedTargets(ctx, pull)
	}
	if err != nil {
		return batch.Failing(err)
	}
	return batch
}

// impliedTargets takes the "Use workflow from" branch as the target, where choosing it can mean nothing else.
func (t *Triggers) impliedTargets(ctx context.Context, pull forge.Pull) ([]backport.Request, error) {
	branch, isBranch := strings.CutPrefix(t.Event.Ref, "refs/heads/")
	if isBranch && t.Event.Name == Dispatch && branch != pull.Base.Name {
		defaultBranch, err := t.Finder.DefaultBranch(ctx)
		if err != nil {
			return nil, err
		}
		if branch != defaultBranch {
			return t.Finder.Named(ctx, []string{t.Event.Ref}), nil
		}
	}
	return t.Finder.Implied(ctx, pull, nil), nil
}
