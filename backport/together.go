package backport

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/org/backport-action/internal/ask/target"
	"github.com/org/backport-action/internal/change/pick"
	"github.com/org/backport-action/internal/change/source"
	"github.com/org/backport-action/internal/fault"
	"github.com/org/backport-action/internal/forge"
	"github.com/org/backport-action/internal/publish/pull"
)

// A group plans for originals that go together. For each target, the newest that it lacks carries the
// older ones, and those share its result. So they must be served newest first.
type group struct {
	pipeline *Pipeline
}

// A member is an older original that goes into a newer one's backport.
type member struct {
	plan   plan // as far as its pick
	read   *reader
	revert *Commit // on its base, or nil
}

// membersAround returns the IDs of the originals that a task goes together with.
func membersAround(t task) (older, newer []string) {
	ids := strings.Fields(t.Ask.Together)
	at := slices.Index(ids, forge.IDOf(t.original))
	if at < 0 {
		return nil, nil
	}
	return ids[:at], ids[at+1:]
}

// join gives a task the result of the newer original that carries it, if one does.
func (g group) join(ctx context.Context, p plan) plan {
	t, exists := p.task, p.result.Status == StatusExists
	_, newer := membersAround(t)
	// The request is as old as the carrier's read, so it does not ask anew after a later disable.
	if before, read := g.pipeline.memory.members[forge.IDOf(t.original)]; read &&
		t.recorded.Disabled() && t.recorded.Disables > before.Find(t.Target).Disables {
		return yieldTo(p, t.recorded)
	}
	if t.UpToDate || p.decided() && !exists || p.current != nil {
		return p
	}
	carried := slices.ContainsFunc(g.pipeline.memory.carried[forge.IDOf(t.original)], t.Target.Is)
	for _, id := range slices.Backward(newer) {
		row, err := g.rowOf(ctx, id, t.Target)
		if row.Status == "" && t.via.automatic() && t.recorded.Carrier == id { // a commit has no row
			row, row.Carrier = t.recorded, ""
		}
		switch {
		case err != nil:
			return p.failed(err)
		case row.Carrier != "":
			// Its carrier has dropped out, so it is about to carry this one itself.
			if !exists && row.unfinished() && row.Ask.Together == t.Ask.Together {
				return share(p, id, Result{Status: StatusWaiting})
			}
		case exists && row.Number == p.result.Number, !exists && holdsBack(row, t.Ask.Together),
			!exists && carried && (row.Status == StatusCreated || row.Status == StatusConflict):
			return share(p, id, row)
		}
	}
	return p
}

// holdsBack reports whether a newer original's row keeps an older one from going by itself: their backport
// is yet to be made, or a person has made it, and need not have named each of them.
func holdsBack(row Result, together string) bool {
	byHand := row.open() && row.Cause == fault.ByHand
	return row.Status == StatusClean || (row.unfinished() || byHand) && row.Ask.Together == together
}

func (g group) rowOf(ctx context.Context, id string, to Target) (Result, error) {
	if row := g.pipeline.memory.results[id].Find(to); row.Status != "" {
		return row, nil
	}
	record, err := g.recordOf(ctx, forge.ParseID(id, g.pipeline.Settings.Repo))
	return record.Find(to), err
}

func (g group) recordOf(ctx context.Context, original Pull) (Record, error) {
	if g.pipeline.Records == nil || original.Lone() {
		return nil, nil
	}
	return g.pipeline.Records(ctx, original.Number)
}

// share ends a plan with the result of its carrier, whose row says what to do about a problem.
func share(p plan, carrier string, row Result) plan {
	reason := "It goes together with " + forge.NameOf(forge.ParseID(carrier, Repo{}), Repo{})
	cause := row.Cause
	switch {
	case row.Conflict != nil || row.NeedsPerson():
		reason += ". A person is needed there."
	case row.Status == StatusWaiting:
		next := "The sweep goes on with both."
		if forge.ParseID(carrier, Repo{}).Lone() {
			next = "Nothing remembers a commit, so ask for both again later."
		}
		reason, cause = reason+", which has to wait. "+next, fault.Order
	default:
		reason += "."
	}
	p.result.Carrier, p.result.Conflict, p.result.Resolved = carrier, row.Conflict, row.Resolved
	p.result.Number, p.result.URL, p.result.Branch = row.Number, row.URL, row.Branch
	return p.ended(row.Status, cause, reason)
}

// carry puts the older originals that the target lacks before a task's own change.
func (g group) carry(ctx context.Context, p plan) plan {
	t := p.task
	older, _ := membersAround(t)
	// A backport that is picked again must lose none of them, even if its row was lost.
	if p.current != nil && len(older) == 0 {
		older = pull.Carried(p.current.Pull)
	}
	if t.Ask.Empty {
		return p
	}
	var landings []source.Landing
	for _, id := range older {
		m := g.memberOf(ctx, id, p)
		result := m.plan.result
		inCurrent := p.current != nil && result.Status == StatusExists && result.Number == p.current.Number
		reason := fmt.Sprintf("It goes together with %s. %s", m.plan.task.name(), result.Reason)
		switch status := result.Status; {
		case t.via == ViaCommand && m.plan.task.recorded.Disabled() && !inCurrent: // the command does not name it
		case result.Cause == fault.Disabled && p.current != nil && m.plan.task.recorded.Number == p.current.Number:
			return leaveAsItIs(p, m.plan.task)
		case status == StatusFailed:
			return p.failed(fault.New(result.Cause, reason))
		case status == StatusWaiting:
			return p.ended(StatusWaiting, fault.Order, reason)
		case !m.plan.decided() || inCurrent:
			landings, p.carried = append(landings, m.plan.has.Rest), append(p.carried, m)
		}
	}
	if len(landings) > 0 {
		has := *p.has
		has.Rest = source.Join(landings, has.Rest)
		p.has = &has
	}
	return p
}

// leaveAsItIs ends a plan whose open backport holds an original that was disabled since. A new pick would
// either drop that one unseen, or could get it merged unseen.
func leaveAsItIs(p plan, disabled task) plan {
	if p.current.conflicted {
		return stillConflicts(p, p.current.Pull)
	}
	return p.failed(fault.New(fault.Refused, fmt.Sprintf(
		"%s no longer merges, and is not picked again, since it holds %s, which was disabled. To go on without that, close it and %s",
		p.task.refer(p.current.Number), disabled.name(), p.task.askAgain())))
}

// memberOf takes an older original as far as its pick, as its own request would.
func (g group) memberOf(ctx context.Context, id string, carrier plan) member {
	t := carrier.task
	original, err := g.read(ctx, id, t.original)
	var record Record
	if err == nil {
		record, err = g.recordOf(ctx, original)
	}
	if _, read := g.pipeline.memory.members[id]; !read && err == nil {
		g.pipeline.memory.members[id] = record
	}
	ask := Ask{Now: t.Ask.Now, ForcedAt: t.Ask.ForcedAt}
	request := Request{Target: t.Target, Tip: carrier.tip(), Source: target.ByHand, Ask: ask, Err: err}
	tasks := tasksOf(g.pipeline.Settings, Batch{Pull: original, Via: t.via, Event: t.event, Requests: []Request{request}}, record)
	pl := g.pipeline.newPlanner(g.pipeline.newReader(ctx, original, record, tasks))
	plans := []plan{admit(pl.settings.naming(), tasks[0])}
	pl.check(ctx, plans)
	pl.prefetch(ctx, plans)
	m := member{plan: plans[0], read: pl.read}
	if m.plan.has == nil {
		return m
	}
	if _, err = pl.read.landing(); err == nil {
		m.revert, err = pl.read.baseRevert()
	}
	if err != nil {
		m.plan = m.plan.failed(err)
	}
	return m
}

func (g group) read(ctx context.Context, id string, carrier Pull) (Pull, error) {
	github, named := extend(g.pipeline.GitHub), forge.ParseID(id, carrier.Repo)
	if named.Lone() {
		return github.Lone(ctx, carrier.Repo, carrier.Base.Name, id)
	}
	return github.Pull(ctx, carrier.Repo, named.Number)
}

// carriedIn returns the members that a series has a commit of, and the reverts of them that it lacks.
func carriedIn(s pick.Series, members []member) (originals []Pull, reverted []pull.Reverted) {
	for _, m := range members {
		original := m.plan.task.original
		if !picksOf(s, original) {
			continue
		}
		originals = append(originals, original)
		if m.revert != nil && !slices.ContainsFunc(s.Picks, func(c pick.Picked) bool { return c.Source.Hash == m.revert.Hash }) {
			reverted = append(reverted, pull.Reverted{Original: original, By: *m.revert})
		}
	}
	return originals, reverted
}

// judgeCovered decides an original of which nothing is left after the older ones that it carries. They go without it.
func (pl planner) judgeCovered(ctx context.Context, p plan, series pick.Series, onto Tree) plan {
	l, _ := pl.read.landing() // it has been picked
	alone, err := pl.read.picker.Apply(ctx, pick.Series{Tree: onto}, l)
	switch {
	case err != nil:
		return p.failed(err)
	case series.Tree == onto, alone.Clean() && alone.Tree == onto:
		return judgeEmpty(p, series)
	}
	return p.ended(StatusSkipped, "", "The older changes that it was asked for together with hold all of it.")
}

// picksOf reports whether a series has a commit of an original.
func picksOf(s pick.Series, original Pull) bool {
	return slices.ContainsFunc(s.Picks, func(c pick.Picked) bool { return forge.IDOf(c.From.Pull) == forge.IDOf(original) })
}
