package trigger

import (
	"cmp"
	"context"
	"slices"
	"strings"
	"sync"

	"golang.org/x/sync/errgroup"

	"github.com/org/backport-action/backport"
	"github.com/org/backport-action/internal/forge"
)

// named serves the pr input: "Run workflow", the command line, and any other event that sets it.
func (t *Triggers) named(ctx context.Context) Plan {
	plan := Plan{Order: t.Pulls}
	for _, number := range t.inOrderOfMerges(ctx) {
		read := func(ctx context.Context, thread Thread) (Work, error) {
			return Work{Batch: new(t.namedBatch(ctx, number, thread))}, nil
		}
		plan.Originals = append(plan.Originals, Original{number, read})
	}
	return plan
}

// inOrderOfMerges sorts the pr input, since a later change may build on an earlier one, or undo it.
func (t *Triggers) inOrderOfMerges(ctx context.Context) []int {
	if len(t.Pulls) == 1 {
		return t.Pulls
	}
	pulls := make([]forge.Pull, len(t.Pulls))
	var reads errgroup.Group
	reads.SetLimit(8)
	for i, number := range t.Pulls {
		reads.Go(func() error {
			pulls[i], _ = t.GitHub.Pull(ctx, t.Settings.Repo, number) // it fails again when its turn comes
			pulls[i].Number = number
			return nil
		})
	}
	_ = reads.Wait()
	slices.SortFunc(pulls, func(a, b forge.Pull) int { return cmp.Or(a.MergedAt.Compare(b.MergedAt), a.Number-b.Number) })
	numbers := make([]int, len(pulls))
	for i, pull := range pulls {
		numbers[i] = pull.Number
	}
	return numbers
}

func (t *Triggers) namedBatch(ctx context.Context, number int, thread Thread) backport.Batch {
	batch := backport.Batch{Via: backport.ViaInput, Event: forge.Event{Actor: t.Event.sender()}}
	if t.Event.Name == Dispatch {
		batch.Via = backport.ViaDispatch
	}
	// None of these reads needs another, so they share one round trip.
	var reads sync.WaitGroup
	reads.Go(func() { batch.Requests = t.Finder.Named(ctx, t.Targets) })
	reads.Go(func() { _, _ = thread.Record() })
	pull, err := t.readPull(ctx, number)
	reads.Wait()

	batch.Pull = pull
	if err == nil && len(t.Targets) == 0 {
		batch.Requests, err = t.impliedTargets(ctx, pull)
	}
	if err != nil {
		return batch.Failing(err)
	}
	for i := range batch.Requests {
		batch.Requests[i].Ask.Force = t.Force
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
