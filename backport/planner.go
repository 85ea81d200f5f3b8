package backport

import (
	"context"
	"slices"
	"time"

	"golang.org/x/sync/errgroup"

	"github.com/org/backport-action/internal/change/presence"
	"github.com/org/backport-action/internal/change/resolve"
	"github.com/org/backport-action/internal/fault"
	"github.com/org/backport-action/internal/forge"
	"github.com/org/backport-action/internal/publish/branch"
)

const concurrentLookups = 8

// A planner takes tasks to their plans. It asks the reader for the facts that each decision needs, in
// the order of their cost, and writes nothing to GitHub.
type planner struct {
	settings Settings
	memory   *memory
	records  func(ctx context.Context, number int) (Record, error)
	askers   askers
	group    group
	read     *reader
	resolver resolve.Resolver
	builder  *branch.Builder
	comparer *comparer // may be nil
	now      func() time.Time
	progress func(message string)
}

func (pl planner) plan(ctx context.Context, tasks []task) []plan {
	plans := make([]plan, len(tasks))
	for i, t := range tasks {
		plans[i] = admit(pl.settings.naming(), t)
	}
	keepBranchesApart(pl.settings.BranchName, plans, pl.read.record)
	if !pl.read.original.Merged() {
		advance(plans, func(p plan) plan { return pl.preview(ctx, p) })
		return plans
	}
	pl.check(ctx, plans)
	for i, p := range plans {
		plans[i] = pl.group.join(ctx, p)
	}
	defer pl.readRules(ctx, plans)()
	pl.prefetch(ctx, plans)
	advance(plans, func(p plan) plan { return pl.group.carry(ctx, p) })
	advance(plans, func(p plan) plan {
		picked := pl.pick(ctx, p, plans)
		if p.current == nil {
			return picked
		}
		return judgeRepicked(picked, *p.current)
	})
	for i, p := range plans {
		plans[i] = pl.findContact(p)
	}
	return plans
}

// check decides the tasks of a merged original that need no pick.
func (pl planner) check(ctx context.Context, plans []plan) {
	pl.readTargets(ctx, plans)
	advance(plans, func(p plan) plan { return pl.checkTarget(ctx, p) })
	advance(plans, pl.checkBase)
}

// preview keeps a request on an open pull request, and tells how its backport would go today.
func (pl planner) preview(ctx context.Context, p plan) plan {
	p = keepAsLabel(pl.settings.naming(), p, "after the merge")
	if p.decided() {
		return p
	}
	pl.progress(p.task.step("trying the open pull request"))
	tried, err := pl.try(ctx, p)
	if err != nil {
		return awaitMerge(p.warned(fault.Warning("no preview could be made", err)), "It could not be tried yet.")
	}
	return tried
}

func (pl planner) try(ctx context.Context, p plan) (plan, error) {
	change, onto, err := pl.read.preview(ctx, p.task)
	if err != nil {
		return p, err
	}
	picked, err := pl.read.git.Pick(ctx, change, onto, pl.settings.Rules)
	settling, settles := pl.settings.settling(p.task.Ask), false
	if err == nil && len(picked.Conflicts) > 0 && settling != resolve.Leave {
		settles, err = pl.resolver.CanSettle(ctx, change, onto)
	}
	if !settles {
		settling = resolve.Leave
	}
	return judgePreview(p, picked, onto, settling), err
}

// readTargets asks GitHub about each undecided target while git fetches, since neither needs the other.
func (pl planner) readTargets(ctx context.Context, plans []plan) {
	queries := map[int]presence.Query{}
	for i, p := range plans {
		if p.decided() {
			continue
		}
		q, err := pl.read.query(ctx, p.task.Target, p.task.Tip)
		if err != nil {
			plans[i] = p.failed(err)
			continue
		}
		q.Overruled = p.task.Ask.ForcedAt
		queries[i], plans[i].result.Branch = q, q.Heads[0]
	}
	if len(queries) == 0 {
		return
	}
	var group errgroup.Group
	group.SetLimit(concurrentLookups)
	pl.progress(forge.NameOf(pl.read.original, pl.settings.Repo) + ": fetching its commits")
	group.Go(pl.read.fetch)
	group.Go(func() error {
		_, err := pl.read.base()
		return err
	})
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
	_ = group.Wait() // the fetch and the base repeat their errors to whoever needs them
}

// checkBase holds back a change that has been reverted on its base, or has yet to soak there.
func (pl planner) checkBase(p plan) plan {
	soak := pl.settings.Soak
	if p.current != nil { // it has been through both
		return p
	}
	revert, err := pl.read.baseRevert()
	if err != nil && heedsBaseRevert(soak, p.task) { // else it only holds auto-merge back
		return p.failed(err)
	}
	p = judgeBaseRevert(soak, p, revert)
	if p.decided() {
		return p
	}
	return judgeSoak(pl.settings.naming(), soak, pl.now(), p)
}

// findContact names somebody to mention where a bot's change needs a person, and nobody asked by name.
func (pl planner) findContact(p plan) plan {
	author := p.task.original.Author
	needed := p.result.NeedsPerson() || p.result.Conflict != nil
	if needed && p.result.Ask.By == "" && (author.Bot || author.Login == "") && p.task.original.Merged() {
		p.result.Ask.By = pl.askers.contact(p.task)
	}
	return p
}

// dryRun stops before the writes. A real run learns from its push that a branch is taken, so this one looks.
func dryRun(ctx context.Context, read *reader, plans []plan) []plan {
	plans = slices.Clone(plans)
	for i, p := range plans {
		if p.create == nil || p.current != nil {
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
