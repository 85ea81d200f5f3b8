package backport

import (
	"context"
	"fmt"
	"slices"
	"time"

	"github.com/org/backport-action/internal/ask/target"
	"github.com/org/backport-action/internal/change/pick"
	"github.com/org/backport-action/internal/change/prereq"
	"github.com/org/backport-action/internal/change/resolve"
	"github.com/org/backport-action/internal/fault"
	"github.com/org/backport-action/internal/forge"
)

func (pl planner) queueOf(p plan) queue {
	return queue{
		task: p.task, target: p.has.Branch, own: p.has.Open.Number, read: pl.read, memory: pl.memory, records: pl.records,
		naming: pl.settings.naming(), since: pl.now().Add(-target.LookBack),
	}
}

// includesAtOnce reports whether prerequisites are to be picked even if their backports are on their way.
func (pl planner) includesAtOnce(t task) bool {
	return t.via == ViaDispatch && pl.settings.prerequisitePolicy(t.Ask) >= resolve.Include
}

// checkOrder makes a task wait if its pick is not whole and clean, and would be after earlier changes.
func (pl planner) checkOrder(ctx context.Context, p plan, alone pick.Series, onto Tree, deadline time.Time) plan {
	if !alone.Clean() && pl.includesAtOnce(p.task) {
		return p
	}
	whole, err := pick.Whole(ctx, pl.read.git, p.has.Rest, pick.Series{Tree: onto}, alone)
	if err != nil {
		return p.failed(fmt.Errorf("cannot check the pick: %w", err))
	}
	if whole && len(alone.Settled) == 0 {
		return p
	}
	order := prereq.Order{
		Landing: p.has.Rest, Target: p.has.Branch, Onto: onto, Queue: pl.queueOf(p), Least: prereq.Coming, WithoutRules: whole,
	}
	// A pick that is empty or partial looks like success. If it undoes a change that arrives later,
	// however that comes about, the target would keep the change.
	looksDone := alone.Clean() && !whole
	if looksDone {
		order.Least = prereq.Asked
	}
	ctx, cancel := context.WithDeadline(ctx, deadline)
	defer cancel()
	awaited, err := pl.resolver.Prerequisites.Awaited(ctx, order)
	const what = "cannot tell whether it has to wait for an earlier change"
	switch {
	case err != nil && looksDone:
		return p.failed(fmt.Errorf("%s: %w", what, err))
	case err != nil:
		return p.warned(fault.Warning(what, err))
	case len(awaited) > 0:
		return judgeAwaited(p, awaited)
	}
	return p
}

// checkLookalike makes a task wait if the target seems to have its change, but is about to lose it to an
// earlier one. So it is when a change is landed again, and the backport of its revert is still open.
func (pl planner) checkLookalike(ctx context.Context, p plan) plan {
	numbers, err := pl.queueOf(p).Numbers(ctx)
	if !p.task.original.Lone() {
		delete(numbers, p.task.original.Number)
	}
	if err == nil && len(numbers) == 0 {
		return p
	}
	var onto Tree
	var alone pick.Series
	if err == nil {
		onto, err = pl.read.targetTree(ctx, p)
	}
	if err == nil {
		err = pl.read.picker.Prefetch(ctx, p.has.Rest, onto)
	}
	if err == nil {
		alone, err = pl.read.picker.Apply(ctx, pick.Series{Tree: onto}, p.has.Rest)
	}
	if err != nil {
		return p.failed(fmt.Errorf("cannot tell whether it has to wait for an earlier change: %w", err))
	}
	return pl.checkOrder(ctx, p, alone, onto, time.Now().Add(searchTime))
}

// checkOvertaken stops a clean pick that has waited, if a later change that undoes it has reached the target meanwhile.
func (pl planner) checkOvertaken(ctx context.Context, p plan, onto, picked Tree, deadline time.Time) plan {
	t := p.task
	waited := t.recorded.Cause == fault.Order || t.recorded.Cause == fault.Overtaken
	if !waited || t.Ask.ForcedAt != "" || len(p.carried) > 0 {
		return p
	}
	ctx, cancel := context.WithDeadline(ctx, deadline)
	defer cancel()
	tip, err := pl.read.targets.Tip(ctx, t.original.Repo, t.original.Base.Name)
	var undoing *prereq.Undoing
	if err == nil && tip != "" && (tip != t.original.MergeCommit || t.original.Stack.Number != 0) {
		late := prereq.Late{Landing: p.has.Rest, BaseTip: tip, Target: p.has.Branch, Onto: onto, Picked: picked, Queue: pl.queueOf(p)}
		undoing, err = pl.resolver.Prerequisites.UndoneBy(ctx, late)
	}
	switch {
	case err != nil: // a failure would forget that it has waited
		const what = "cannot tell whether a later change undoes it"
		return p.warned(fault.Warning(what, err)).ended(StatusWaiting, fault.Order,
			fmt.Sprintf("The action %s, and tries again in the next sweep. To take it anyway, %s.", what, t.askAgain("--force")))
	case undoing != nil:
		return judgeOvertakenBy(p, *undoing)
	}
	return p
}

// awaitedAmong returns the included prerequisites that are on their way to the target by themselves.
func (pl planner) awaitedAmong(ctx context.Context, p plan, work resolve.Result) ([]prereq.Awaited, error) {
	if pl.includesAtOnce(p.task) {
		return nil, nil
	}
	q := pl.queueOf(p)
	var awaited []prereq.Awaited
	for _, included := range work.Included() {
		id := forge.IDOf(included.In(Repo{}))
		at := slices.IndexFunc(work.Series.Picks, func(c pick.Picked) bool { return forge.IDOf(c.From.Pull) == id })
		if at < 0 {
			continue
		}
		place, err := q.Place(ctx, work.Series.Picks[at].From)
		if err != nil {
			return nil, err
		}
		if place.Progress == prereq.Coming {
			awaited = append(awaited, prereq.Awaited{Prerequisite: included, Backport: place.Backport.Number})
		}
	}
	return awaited, nil
}
