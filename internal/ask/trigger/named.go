package trigger

import (
	"context"
	"slices"
	"strconv"
	"strings"
	"sync"
	"time"

	"golang.org/x/sync/errgroup"

	"github.com/org/backport-action/backport"
	"github.com/org/backport-action/internal/forge"
)

// A name is one of the originals that the inputs name, with what has been read of it.
type name struct {
	pull forge.Pull
	err  error
	at   time.Time // orders it among the others
}

// named serves the inputs pr and commit: "Run workflow", the command line, and any other event that sets them.
func (t *Triggers) named(ctx context.Context) Plan {
	plan := Plan{Order: idsOf(t.Pulls)}
	commits := t.readCommits(ctx)
	for _, commit := range commits {
		plan.Order = append(plan.Order, forge.IDOf(commit.pull))
	}
	names := t.inOrderOfMerges(ctx, commits)
	if t.Together && len(names) > 1 {
		plan.Originals = t.together(ctx, names)
		return plan
	}
	for _, n := range names {
		read := func(ctx context.Context, thread Thread) (Work, error) {
			return Work{Batch: new(t.namedBatch(ctx, n, thread))}, nil
		}
		plan.Originals = append(plan.Originals, Original{n.pull.Number, read})
	}
	return plan
}

func idsOf(numbers []int) []string {
	ids := make([]string, len(numbers))
	for i, number := range numbers {
		ids[i] = strconv.Itoa(number)
	}
	return ids
}

// inOrderOfMerges sorts the pr input among the commits, since a later change may build on an earlier one, or undo it.
func (t *Triggers) inOrderOfMerges(ctx context.Context, commits []name) []name {
	names := make([]name, len(t.Pulls))
	var reads errgroup.Group
	reads.SetLimit(concurrentReads)
	for i, number := range slices.Sorted(slices.Values(t.Pulls)) {
		names[i].pull = forge.Pull{Repo: t.Settings.Repo, Number: number}
		if len(names)+len(commits) > 1 {
			reads.Go(func() error {
				pull, err := t.readPull(ctx, number)
				names[i] = name{pull, err, pull.MergedAt}
				return nil
			})
		}
	}
	_ = reads.Wait()
	names = slices.Concat(names, commits)
	slices.SortStableFunc(names, func(a, b name) int { return a.at.Compare(b.at) })
	return names
}

// namedBatch reads a pull request anew, since its turn may come late.
func (t *Triggers) namedBatch(ctx context.Context, n name, thread Thread) backport.Batch {
	// None of these reads needs another, so they share one round trip.
	var reads sync.WaitGroup
	reads.Go(func() { t.Finder.Named(ctx, t.Targets) })
	if !n.pull.Lone() {
		reads.Go(func() { _, _ = thread.Record() })
		n.pull, n.err = t.readPull(ctx, n.pull.Number)
	}
	reads.Wait()
	return t.batchOf(ctx, n)
}

func (t *Triggers) batchOf(ctx context.Context, n name) backport.Batch {
	batch := backport.Batch{
		Pull: n.pull, Via: backport.ViaInput, Event: forge.Event{Actor: t.Event.sender()}, Requests: t.Finder.Named(ctx, t.Targets),
	}
	if t.Event.Name == Dispatch {
		batch.Via = backport.ViaDispatch
	}
	if n.err == nil && len(t.Targets) == 0 {
		batch.Requests, n.err = t.impliedTargets(ctx, n.pull)
	}
	if n.err != nil {
		return batch.Failing(n.err)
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
