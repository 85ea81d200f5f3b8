package backport

import (
	"context"
	"fmt"
	"slices"

	"golang.org/x/sync/errgroup"

	"github.com/org/backport-action/internal/change/presence"
	"github.com/org/backport-action/internal/fault"
	"github.com/org/backport-action/internal/markdown"
)

// lookAgain ends a plan whose branch is pushed if a disable or another backport has come since the run
// read. The branch is then deleted, unless that backport comes from it.
func (w writer) lookAgain(ctx context.Context, p plan) plan {
	var disabled *Result
	var newer []presence.Backport
	var reads errgroup.Group
	reads.Go(func() (err error) {
		disabled, err = w.missedDisable(ctx, p.task)
		return err
	})
	reads.Go(func() (err error) {
		newer, err = w.newerBackports(ctx, p)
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
	inUse := func(b presence.Backport) bool { return b.Open && head.IsHeadOf(b.Pull) }
	if p.create != nil || slices.ContainsFunc(newer, inUse) {
		return p
	}
	if err := w.pusher.Delete(ctx, head, tip); err != nil {
		return p.warned(fault.Warning("cannot delete the unused branch "+markdown.Code(head.Name), err))
	}
	return p
}

func (w writer) newerBackports(ctx context.Context, p plan) ([]presence.Backport, error) {
	latest, err := w.read.github.LatestInto(ctx, p.task.repo, p.task.Target.Branch)
	if err != nil {
		return nil, err
	}
	l, _ := w.read.landing() // a backport from our own branch is known without it
	return w.read.presence.Since(ctx, l, p.has.Branch, latest)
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
