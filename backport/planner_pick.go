package backport

import (
	"context"
	"time"

	"github.com/org/backport-action/internal/ask/target"
	"github.com/org/backport-action/internal/change/pick"
	"github.com/org/backport-action/internal/change/presence"
	"github.com/org/backport-action/internal/change/resolve"
	"github.com/org/backport-action/internal/change/seal"
	"github.com/org/backport-action/internal/fault"
	"github.com/org/backport-action/internal/forge"
	"github.com/org/backport-action/internal/git"
	"github.com/org/backport-action/internal/publish/branch"
)

// searchTime bounds all that is sought in one target's history.
const searchTime = 60 * time.Second

// prefetch downloads the files for all undecided targets in one batch.
func (pl planner) prefetch(ctx context.Context, plans []plan) {
	var trees []Tree
	advance(plans, func(p plan) plan {
		if err := pl.read.fetch(); err != nil {
			return p.failed(err)
		}
		tree, err := pl.read.targetTree(ctx, p)
		if err != nil {
			return p.failed(err)
		}
		switch {
		case p.task.Ask.Empty:
		case len(p.has.Pieces) == 0:
			trees = append(trees, tree)
		default: // it picks other commits than the rest do
			if err := pl.read.picker.Prefetch(ctx, p.has.Rest, tree); err != nil {
				return p.failed(cannotFetch("the changed files", err))
			}
		}
		return p
	})
	if len(trees) == 0 {
		return
	}
	l, err := pl.read.landing()
	if err == nil {
		err = cannotFetch("the changed files", pl.read.picker.Prefetch(ctx, l, trees...))
	}
	if err != nil {
		advance(plans, func(p plan) plan { return p.failed(err) })
	}
}

// pick decides by what the change does to the target. It reads the batch's other plans for their targets.
func (pl planner) pick(ctx context.Context, p plan, batch []plan) plan {
	onto, err := pl.read.targetTree(ctx, p)
	if err != nil {
		return p.failed(err)
	}
	if p.task.Ask.Empty {
		merged, _ := pl.read.git.Commit(p.task.original.MergeCommit)
		series := pick.Series{Tree: onto, Picks: []pick.Picked{branch.Placeholder(p.head(), merged, onto.Hash)}}
		return pl.build(ctx, p, resolve.Result{Kind: seal.Empty, Series: series})
	}
	if _, err := pl.read.landing(); err != nil {
		return p.failed(err)
	}
	l := p.has.Rest
	pl.progress(p.task.step("picking"))
	series, err := pl.read.picker.Apply(ctx, pick.Series{Tree: onto}, l)
	if err != nil {
		return p.failed(err)
	}

	deadline := time.Now().Add(searchTime)
	// The order comes first: a change on its way may take away what looks like a copy.
	p = pl.checkOrder(ctx, p, series, onto, deadline)
	// Even a conflict that a rule settles may only mean that the change is there in another form.
	if !p.decided() && (!series.Clean() || len(series.Settled) > 0) {
		p = pl.checkPatches(ctx, p, deadline)
	}
	switch {
	case p.decided():
		return p
	case !series.Clean():
		return pl.resolve(ctx, p, series, resolve.Request{
			Landing: l, Target: p.has.Branch, Onto: onto, Deadline: deadline,
			Others:        func() ([]presence.Query, error) { return pl.otherTargets(ctx, p.task, batch) },
			Prerequisites: pl.settings.prerequisitePolicy(p.task.Ask), Settling: pl.settings.settling(p.task.Ask),
			Draft: pl.drafts(p),
		})
	// A change and its undoing that go together add up to nothing, yet neither is on the target.
	case len(p.carried) == 0 && series.Tree == onto:
		return judgeEmpty(p, series)
	case len(p.carried) > 0 && !picksOf(series, p.task.original):
		return pl.judgeCovered(ctx, p, series, onto)
	}
	if p = pl.checkOvertaken(ctx, p, onto, series.Tree, deadline); p.decided() {
		return p
	}
	return pl.build(ctx, p, resolve.Plain(series))
}

// drafts reports whether a conflict is to be pushed with its markers. They go into no backport that was
// ever clean, which may have been approved.
func (pl planner) drafts(p plan) bool {
	if p.current == nil {
		return pl.settings.DraftConflicts
	}
	return p.current.conflicted && !p.current.merges
}

func (pl planner) checkPatches(ctx context.Context, p plan, deadline time.Time) plan {
	ctx, cancel := context.WithDeadline(ctx, deadline)
	defer cancel()
	has, err := pl.read.presence.CheckPatches(ctx, *p.has)
	switch {
	case err != nil:
		return p.warned(fault.Warning("the target's history could not be searched for a hand-made backport", err))
	case has.Has():
		p.has = &has
		return pl.present(ctx, p)
	}
	return p
}

func (pl planner) resolve(ctx context.Context, p plan, stopped pick.Series, request resolve.Request) plan {
	if p.current == nil { // someone may be resolving it already
		if _, err := pl.read.branches.OwnTip(ctx, p.head()); err != nil {
			return p.branchFailed(err)
		}
	}
	pl.progress(p.task.step("it conflicts; looking for a way round"))
	request.Known = pl.knownFinding(ctx, p, request.Onto)
	work, err := pl.resolver.Resolve(ctx, request)
	if err != nil {
		return p.failed(err)
	}
	if awaited, err := pl.awaitedAmong(ctx, p, work); err != nil {
		return p.failed(err)
	} else if len(awaited) > 0 {
		return judgeAwaited(p, awaited)
	}
	// Commits that cancel out may each conflict, and add up to nothing once they are settled.
	if work.Kind == seal.Settled && work.Series.Tree == request.Onto && len(p.carried) == 0 {
		return judgeEmpty(p, work.Series)
	}
	p = judgeConflict(p, request.Landing, stopped, work)
	if p.result.Conflict != nil {
		p = pl.noteConflict(ctx, p, work, request.Known != nil)
	}
	if p.decided() {
		return p
	}
	return pl.build(ctx, p, work)
}

func (pl planner) build(ctx context.Context, p plan, work resolve.Result) plan {
	built, err := pl.builder.Build(ctx, p.head(), p.tip(), work.Kind, work.Series.Picks)
	if err != nil {
		return p.failed(err)
	}
	if p.result.Conflict == nil && work.Kind != seal.Empty {
		// Without them, any push to the target makes a later run look at the backport.
		paths, _ := pl.read.pathsOf(ctx, changesOf(work.Series)...)
		p = p.dependingOn(paths)
	}
	return planCreation(p, work, built)
}

// changesOf returns what each of a series' originals changed on the base.
func changesOf(s pick.Series) []Change {
	var changes []Change
	for i, picked := range s.Picks {
		if i == 0 || forge.IDOf(picked.From.Pull) != forge.IDOf(s.Picks[i-1].From.Pull) {
			changes = append(changes, picked.From.Steps.Changes()...)
		}
	}
	return changes
}

// otherTargets lists where else the original may have a merged backport, the nearest version first.
func (pl planner) otherTargets(ctx context.Context, t task, batch []plan) ([]presence.Query, error) {
	var all []Target
	for _, match := range pl.read.targets.Own(ctx, t.original) {
		if match.Err == nil {
			all = append(all, match.Target)
		}
	}
	for _, result := range pl.read.record {
		_, err := pl.settings.naming().Parse(result.Target.String())
		if err == nil && git.ValidBranch(result.Target.Branch) {
			all = append(all, result.Target)
		}
	}
	passed := map[Target]bool{t.Target: true}
	for _, other := range batch {
		if other.task.Err == nil {
			all = append(all, other.task.Target)
		}
		// This saves a look-up for each pair of conflicting targets.
		if other.has != nil && other.has.Merged.Number == 0 {
			passed[other.task.Target] = true
		}
	}
	var queries []presence.Query
	for _, other := range target.ByNearness(all, t.Target) {
		if passed[other] {
			continue
		}
		passed[other] = true
		q, err := pl.read.query(ctx, other, "")
		if err != nil {
			return queries, err
		}
		queries = append(queries, q)
	}
	return queries, nil
}
