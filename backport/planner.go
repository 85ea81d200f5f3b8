package backport

import (
	"context"
	"fmt"
	"slices"
	"time"

	"golang.org/x/sync/errgroup"

	"github.com/org/backport-action/internal/change/presence"
	"github.com/org/backport-action/internal/change/resolve"
	"github.com/org/backport-action/internal/change/seal"
	"github.com/org/backport-action/internal/fault"
	"github.com/org/backport-action/internal/markdown"
	"github.com/org/backport-action/internal/publish/branch"
	"github.com/org/backport-action/internal/publish/pull"
)

const concurrentLookups = 8

// A planner takes tasks to their plans. It asks the reader for the facts that each decision needs, in
// the order of their cost, and writes nothing to GitHub.
type planner struct {
	settings Settings
	record   Record
	read     *reader
	resolver resolve.Resolver
	builder  *branch.Builder
	now      func() time.Time
	progress func(message string)
}

func (pl planner) plan(ctx context.Context, tasks []task) []plan {
	plans := make([]plan, len(tasks))
	for i, t := range tasks {
		plans[i] = admit(pl.settings.naming(), t)
	}
	if !pl.read.original.Merged() {
		advance(plans, func(p plan) plan { return pl.preview(ctx, p) })
		return plans
	}
	pl.readTargets(ctx, plans)
	advance(plans, func(p plan) plan { return pl.checkTarget(ctx, p) })
	advance(plans, pl.checkBase)
	pl.prefetch(ctx, plans)
	advance(plans, func(p plan) plan { return pl.pick(ctx, p, plans) })
	return plans
}

// preview keeps a request on an open pull request, and tells how its backport would go today.
func (pl planner) preview(ctx context.Context, p plan) plan {
	p = keepAsLabel(pl.settings.naming(), p, "after the merge")
	if p.decided() {
		return p
	}
	pl.progress(p.task.step("trying the open pull request"))
	picked, onto, err := pl.read.preview(ctx, p.task)
	if err != nil {
		return awaitMerge(p.warned(fault.Warning("no preview could be made", err)), "It could not be tried yet.")
	}
	return judgePreview(p, picked, onto)
}

// readTargets asks GitHub about each undecided target while git fetches, since neither needs the other.
func (pl planner) readTargets(ctx context.Context, plans []plan) {
	queries := map[int]presence.Query{}
	likelyToPick := false
	for i, p := range plans {
		if p.decided() {
			continue
		}
		q, err := pl.read.query(ctx, p.task.Target, p.task.Tip, p.task.recorded)
		if err != nil {
			plans[i] = p.failed(err)
			continue
		}
		queries[i], plans[i].result.Branch = q, q.Heads[0]
		likelyToPick = likelyToPick || q.Recorded == 0
	}
	var group errgroup.Group
	group.SetLimit(concurrentLookups)
	if likelyToPick {
		pl.progress(fmt.Sprintf("#%d: fetching its commits", pl.read.original.Number))
		group.Go(pl.read.fetch)
	}
	for i, q := range queries {
		group.Go(func() error {
			if target, err := pl.read.presence.Read(ctx, q); err != nil {
				plans[i] = plans[i].failed(err)
			} else {
				plans[i].target = &target
			}
			return nil
		})
	}
	_ = group.Wait() // the fetch repeats its error to whoever needs it
}

// checkTarget decides the tasks whose backport was made before.
func (pl planner) checkTarget(ctx context.Context, p plan) plan {
	if open, ok := p.target.Open(); ok {
		return adopt(ctx, pl.read, p, open)
	}
	l, err := pl.read.landing() // whatever would pick it reports the error
	if err == nil && len(l.Steps) == 0 && !p.task.Ask.Empty {
		return p.ended(StatusPresent, "",
			"The pick is empty: the merge dropped every commit, so the pull request changed nothing.")
	}
	return judgePresence(p, pl.read.presence.Check(ctx, l, *p.target))
}

// adopt ends a plan whose backport is open, and keeps its completion only while all its commits are ours.
func adopt(ctx context.Context, read *reader, p plan, backport Pull) plan {
	p = judgeOpen(p, backport)
	if p.complete == nil {
		return p
	}
	c, err := read.inspect(ctx, *p.complete)
	p.complete = nil
	if err != nil {
		p.result.Undone = c.steps
		if c.steps == nil {
			p.result.Undone = pull.AllSteps()
		}
		return p.warned(fault.Warning("cannot check whether the backport is complete", err))
	}
	if c.kind == seal.Conflict {
		p.result.Reason = "It was opened with conflicts, which a person must resolve."
	}
	if c.kind != seal.None {
		p.complete = &c
	}
	return p
}

// checkBase holds back a change that has been reverted on its base, or has yet to soak there.
func (pl planner) checkBase(p plan) plan {
	soak := pl.settings.Soak
	if heeds := heedsBaseRevert(soak, p.task); heeds || overrulesBaseRevert(p.task) {
		revert, err := pl.read.baseRevert()
		if err != nil && heeds { // else, at worst, the sweep asks for another --now
			base := markdown.Code(p.task.original.Base.Name)
			return p.failed(fmt.Errorf("cannot check for a revert on %s: %w", base, err))
		}
		p = judgeBaseRevert(soak, p, revert)
	}
	if p.decided() {
		return p
	}
	return judgeSoak(pl.settings.naming(), soak, pl.now(), p)
}

// dryRun stops before the writes. A real run learns from its push that a branch is taken, so this one looks.
func dryRun(ctx context.Context, read *reader, plans []plan) []plan {
	plans = slices.Clone(plans)
	for i, p := range plans {
		if p.create == nil {
			continue
		}
		if _, err := read.branches.OwnTip(ctx, p.head()); err != nil {
			plans[i] = p.branchFailed(err)
		} else if p.result.Status == StatusCreated {
			plans[i].result.Status = StatusClean
		}
	}
	return plans
}
