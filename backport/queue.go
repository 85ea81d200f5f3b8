package backport

import (
	"cmp"
	"context"
	"slices"
	"time"

	"github.com/org/backport-action/internal/ask/target"
	"github.com/org/backport-action/internal/change/prereq"
	"github.com/org/backport-action/internal/change/presence"
	"github.com/org/backport-action/internal/change/source"
	"github.com/org/backport-action/internal/fault"
	"github.com/org/backport-action/internal/forge"
)

// A queue tells which earlier changes are on their way to one task's target.
type queue struct {
	task    task
	target  presence.Branch
	own     int // the task's own open backport, or 0
	read    *reader
	memory  *memory
	records func(ctx context.Context, number int) (Record, error) // may be nil
	naming  target.Naming
	since   time.Time // the sweep makes up for events that were lost after this
}

// Numbers implements [prereq.Queue].
func (q queue) Numbers(ctx context.Context) (map[int]bool, error) {
	original := q.task.original
	numbers := map[int]bool{}
	for _, record := range q.memory.results {
		numbers[record[0].Pull] = true
	}
	for _, other := range q.target.Pulls {
		if other.Open && other.Number != q.own && presence.NamesCommit(other) && q.read.presence.NumberInHead(other) == 0 {
			numbers[0] = true
		}
	}
	for _, number := range slices.Concat(q.read.presence.OpenOriginals(q.target, original.Repo)) {
		numbers[number] = true
	}
	if q.records == nil {
		return numbers, nil
	}
	pending, pendingErr := q.memory.withLabel(ctx, original.Repo, LabelPending)
	failed, failedErr := q.memory.withLabel(ctx, original.Repo, LabelFailed)
	recent, err := q.memory.lists.Closed(ctx, original.Repo, original.Base.Name, q.since)
	for _, pull := range recent {
		q.memory.pulls[pull.Number] = pull
	}
	recent = slices.DeleteFunc(recent, func(p Pull) bool { return !q.naming.MayHaveTargets(p) })
	for _, other := range slices.Concat(pending, failed, recent) {
		if other.Merged() {
			numbers[other.Number] = true
		}
	}
	return numbers, cmp.Or(pendingErr, failedErr, err)
}

// maxQueuedReads bounds the pull requests that one request reads one by one.
const maxQueuedReads = 40

// Pulls implements [prereq.Queue].
func (q queue) Pulls(ctx context.Context, numbers []int) (merged []Pull, all bool, _ error) {
	reads, all := 0, true
	for _, number := range numbers {
		pull, known := q.memory.pulls[number]
		if !known && reads == maxQueuedReads {
			all = false
		} else if !known {
			var err error
			pull, err = q.read.github.Pull(ctx, q.task.original.Repo, number)
			if err != nil && fault.CauseOf(err) != fault.NotFound { // a backport's text may name any number
				return nil, false, err
			}
			q.memory.pulls[number], reads = pull, reads+1
		}
		if pull.Merged() {
			merged = append(merged, pull)
		}
	}
	return merged, all, nil
}

// Place implements [prereq.Queue].
func (q queue) Place(ctx context.Context, l source.Landing) (prereq.Place, error) {
	query := presence.Query{Original: l.Pull, Repo: q.task.repo, Target: q.target.Target}
	backports, err := q.read.presence.Backports(ctx, l, query)
	if err != nil {
		return prereq.Place{}, err
	}
	// The task's own backport may include it, and is being picked again.
	anothers := func(b presence.Backport) bool { return b.Open && b.Number != q.own }
	if at := slices.IndexFunc(backports, anothers); at >= 0 {
		return prereq.Place{Progress: prereq.Coming, Backport: backports[at].Pull}, nil
	}
	row, err := q.row(ctx, l.Pull)
	if err != nil {
		return prereq.Place{}, err
	}
	asks := func(m target.Match) bool { return m.Err == nil && m.Target.Is(q.task.Target) }
	own := slices.ContainsFunc(q.read.targets.Own(ctx, l.Pull), asks)
	if row.Status != "" && !row.Preview() {
		return prereq.Place{Progress: progressOf(row, own)}, nil
	}
	if !own || len(backports) > 0 || q.records == nil {
		return prereq.Place{}, nil
	}
	progress, err := q.unserved(ctx, l.Pull)
	return prereq.Place{Progress: progress}, err
}

// ChangeOf implements [prereq.Queue].
func (q queue) ChangeOf(ctx context.Context, backport Pull) (Change, error) {
	return q.read.changeOf(ctx, backport)
}

func (q queue) row(ctx context.Context, original Pull) (Result, error) {
	row := q.memory.results[forge.IDOf(original)].Find(q.task.Target)
	if row.Status != "" || q.records == nil || original.Lone() {
		return row, nil
	}
	record, err := q.records(ctx, original.Number)
	return record.Find(q.task.Target), err
}

// progressOf judges a change without an open backport by its row, and by whether a label or milestone asks for it.
func progressOf(row Result, own bool) prereq.Progress {
	switch {
	case row.Status == StatusClean: // in a dry run, its backport would be open by now
		return prereq.Coming
	case !own && !row.remembered():
		return prereq.NotAsked
	case row.Pending():
		return prereq.Coming
	case row.Stuck():
		return prereq.Asked
	}
	return prereq.NotAsked
}

// unserved judges a request that no run has served yet: its run is under way, or its event was lost.
// Where events start runs, the sweep will serve it.
func (q queue) unserved(ctx context.Context, pull Pull) (prereq.Progress, error) {
	if !pull.MergedAt.After(q.since) {
		events, err := q.read.github.Events(ctx, pull)
		if !q.naming.AskedSince(events, q.since) {
			return prereq.NotAsked, err
		}
	}
	if q.task.via.automatic() {
		return prereq.Coming, nil
	}
	return prereq.Asked, nil
}
