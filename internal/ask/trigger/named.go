package trigger

import (
	"context"
	"strings"
	"sync"

	"github.com/org/backport-action/backport"
)

// named serves the pr input: "Run workflow", the command line, and any other event that sets it.
func (t *Triggers) named(ctx context.Context) Plan {
	return Plan{Batches: func(yield func(backport.Batch) bool) {
		for _, number := range t.Pulls {
			if !yield(t.namedBatch(ctx, number)) {
				return
			}
		}
	}}
}

func (t *Triggers) namedBatch(ctx context.Context, number int) backport.Batch {
	batch := backport.Batch{Via: backport.ViaInput, Event: backport.Event{Actor: t.Event.sender()}}
	if t.Event.Name == Dispatch {
		batch.Via = backport.ViaDispatch
	}
	// None of these reads needs another, so they share one round trip.
	var reads sync.WaitGroup
	reads.Go(func() { batch.Requests = t.Finder.Named(ctx, t.Targets) })
	reads.Go(func() { _, _ = t.Board.Load(ctx, backport.Pull{Repo: t.Settings.Repo, Number: number}) })
	pull, err := t.readPull(ctx, number)
	reads.Wait()

	if batch.Pull = pull; err == nil && len(t.Targets) == 0 {
		batch.Requests, err = t.impliedTargets(ctx, pull)
	}
	if err != nil {
		return batch.Failing(err)
	}
	return batch
}

// impliedTargets takes the "Use workflow from" branch as the target, where choosing it can mean nothing else.
func (t *Triggers) impliedTargets(ctx context.Context, pull backport.Pull) ([]backport.Request, error) {
	if branch, ok := strings.CutPrefix(t.Event.Ref, "refs/heads/"); ok && t.Event.Name == Dispatch && branch != pull.Base.Name {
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
