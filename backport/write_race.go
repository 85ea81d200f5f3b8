package backport

import (
	"context"
	"fmt"
	"slices"

	"golang.org/x/sync/errgroup"

	"github.com/org/backport-action/internal/change/presence"
	"github.com/org/backport-action/internal/fault"
	"github.com/org/backport-action/internal/forge"
	"github.com/org/backport-action/internal/markdown"
)

// lookAgain ends a plan whose branch is pushed if a disable or another backport has come since the run
// read. The branch is then deleted, unless that backport comes from it.
func (w writer) lookAgain(ctx context.Context, p plan) plan {
	var disabled *Result
	var newer []presence.Backport
	var overtaken *Pull
	var reads errgroup.Group
	reads.Go(func() (err error) {
		disabled, err = w.missedDisable(ctx, p.task)
		return err
	})
	reads.Go(func() (err error) {
		latest, err := w.read.github.LatestInto(ctx, p.task.repo, p.task.Target.Branch)
		if err == nil {
			newer, err = w.read.backportsSince(ctx, p, latest)
		}
		if err == nil {
			overtaken, err = w.overtakenMember(ctx, p, latest)
		}
		return err
	})
	if err := reads.Wait(); err != nil {
		return p.failed(fmt.Errorf("cannot check that the backport is still wanted: %w", err))
	}

	head, tip := p.head(), p.create.built.Tip()
	if at := slices.IndexFunc(newer, func(b presence.Backport) bool { return b.Open }); at >= 0 {
		p = w.adopt(ctx, p, newer[at].Pull)
	} else {
		p = judgeOvertaken(w.doneLabel, p, newer)
	}
	if disabled != nil {
		p = yieldTo(p, *disabled)
	}
	if overtaken != nil && p.create != nil {
		p = judgeOvertakenMember(p, *overtaken)
	}
	inUse := func(b presence.Backport) bool { return b.Open && head.IsHeadOf(b.Pull) }
	if p.create != nil || slices.ContainsFunc(newer, inUse) {
		return p
	}
	if err := w.pusher.Delete(ctx, head, tip); err != nil {
		return p.warned(fault.Warning("cannot delete the unused branch "+markdown.Code(head.Name), err))
	}
	return p
}

// heedDisable ends a plan to pick an open backport again if a disable has come since the run read. The new
// pick could turn a draft into a backport that merges by itself.
func (w writer) heedDisable(ctx context.Context, p plan) plan {
	disabled, err := w.missedDisable(ctx, p.task)
	if err != nil {
		return p.failed(fmt.Errorf("cannot check that the backport is still wanted: %w", err))
	} else if disabled != nil {
		return yieldTo(p, *disabled)
	}
	return p
}

func (r *reader) backportsSince(ctx context.Context, p plan, latest []Pull) ([]presence.Backport, error) {
	l, _ := r.landing() // a backport from our own branch is known without it
	return r.presence.Since(ctx, l, p.has.Branch, latest)
}

// overtakenMember returns a carried original that has got a disable or a backport since it was read, or nil.
func (w writer) overtakenMember(ctx context.Context, p plan, latest []Pull) (*Pull, error) {
	for _, m := range p.carried {
		newer, err := m.read.backportsSince(ctx, m.plan, latest)
		if err != nil {
			return nil, err
		}
		disabled, err := w.missedDisable(ctx, m.plan.task)
		if err != nil || disabled != nil || len(newer) > 0 {
			return &m.plan.task.original, err
		}
	}
	return nil, nil
}

// judgeOvertakenMember drops a plan's writes, since its commits hold an original that is no longer to come.
func judgeOvertakenMember(p plan, older Pull) plan {
	next := "The next sweep goes on without it, or you can "
	if p.task.original.Lone() {
		next = "To go on without it, "
	}
	return plan{task: p.task, result: planFor(p.task).result}.ended(StatusWaiting, fault.Order, fmt.Sprintf(
		"It goes together with %s, which has just been disabled or got another backport. %s%s.",
		forge.NameOf(older, older.Repo), next, p.task.askAgain()))
}

// missedDisable reads the record anew, and returns the row of a disable that the task has not seen, or nil.
func (w writer) missedDisable(ctx context.Context, t task) (*Result, error) {
	if w.records == nil || t.original.Lone() {
		return nil, nil
	}
	record, err := w.records(ctx, t.original.Number)
	row := record.Find(t.Target)
	if !row.Disabled() || row.Disables <= t.recorded.Disables {
		return nil, err
	}
	return &row, nil
}

// keepRequest adds the label that keeps a request. A label on a disabled target asks anew, so it is taken
// off again if a disable came meanwhile.
func (w writer) keepRequest(ctx context.Context, p plan) plan {
	original, label := p.task.original, p.addLabel
	if err := w.labels.AddLabels(ctx, original, []string{label}); err != nil {
		p.result.Source = p.task.Source // only its row keeps the request now
		return p.failed(fmt.Errorf("cannot add the label %s: %w", markdown.Code(label), err))
	}
	disabled, err := w.missedDisable(ctx, p.task)
	if disabled != nil {
		p, err = yieldTo(p, *disabled), w.labels.RemoveLabel(ctx, original, label)
	}
	if err != nil {
		return p.warned(fault.Warning("cannot make sure that the label "+markdown.Code(label)+" is still wanted", err))
	}
	return p
}

// yieldTo drops a plan's writes, and takes the result of the disable that it missed.
func yieldTo(p plan, disabled Result) plan {
	disabled.Pull = p.result.Pull
	return plan{task: p.task, result: disabled}
}

// judgeOvertaken ends a plan if one of the backports, which ended while it was made, settles the request.
func judgeOvertaken(doneLabel Template, p plan, ended []presence.Backport) plan {
	has := *p.has
	for _, backport := range slices.Backward(ended) {
		switch {
		case backport.Merged() && !backport.Placeholder:
			has.Merged = backport.Pull
		case backport.Direct && !p.task.via.personal():
			has.Closed = backport.Pull
		}
	}
	overtaken := plan{task: p.task, result: planFor(p.task).result, target: p.target, has: &has}
	switch {
	case has.Merged.Number != 0:
		return planArrival(doneLabel, judgePresent(overtaken))
	case has.Closed.Number != p.has.Closed.Number:
		return judgeAbsent(overtaken)
	}
	return p
}
