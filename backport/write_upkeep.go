package backport

import (
	"context"
	"fmt"

	"github.com/org/backport-action/internal/change/seal"
	"github.com/org/backport-action/internal/fault"
	"github.com/org/backport-action/internal/forge"
	"github.com/org/backport-action/internal/markdown"
	"github.com/org/backport-action/internal/publish/branch"
	"github.com/org/backport-action/internal/publish/pull"
)

// stepArrival is the pending step of a result whose done label or branch deletion failed. It is stored.
const stepArrival = "arrival"

// stop fails the plan if the backport could still be merged, so that the sweep tries again.
func (w writer) stop(ctx context.Context, p plan) plan {
	backport := p.stop.backport
	if err := w.keeper.Stop(ctx, backport, p.stop.Stop); err != nil {
		return p.linkedTo(backport).failed(fmt.Errorf("%s must not be merged as it is, but %w", p.task.refer(backport.Number), err))
	}
	if p.stop.Close {
		backport.Open = false
		w.read.presence.Lists.Note(backport)
		return p.leaving(backport)
	}
	return p
}

// replace pushes a new pick to the branch of the open backport. What a reviewer must know of it is told
// before the push: if the run is cut short, no later one picks again, so none could tell it.
func (w writer) replace(ctx context.Context, p plan) plan {
	w.progress(p.task.step("pushing the new pick to " + p.result.Branch))
	kind := p.create.built.Kind
	notes := pull.Notes(w.backportOf(p, kind), p.create.work)
	backport, err := w.keeper.Announce(ctx, p.current.Pull, notes)
	if err != nil {
		return p.failed(fmt.Errorf("%s is to be picked again, but %w", p.task.refer(backport.Number), err))
	}
	if kind == seal.Settled && !backport.HasLabel(forge.LabelAdapted) {
		err := w.labels.AddLabels(ctx, backport, []string{forge.LabelAdapted})
		if p = p.warnedOfLabel(err); err != nil && CauseOf(err) != fault.Refused {
			p.result.Undone = []string{"labels"}
		}
	}
	pushed := w.signer.Replace(ctx, p.head(), backport.Head.Tip, p.create.built)
	built := pushed.Built
	if p = p.warned(pushed.Warnings...); CauseOf(pushed.Err) == fault.Stale {
		p = exists(p, backport)
		p.result.Seen = Seen{} // someone has pushed just now, so the next run looks again
		return p
	} else if pushed.Err != nil {
		return p.failed(pushed.Err)
	}
	backport.Head.Tip = built.Tip()
	backport.AutoMerge = backport.AutoMerge && p.stop == nil
	backport, err = w.keeper.Renote(ctx, backport, kind, notes)
	if err != nil {
		return p.failed(fmt.Errorf("%s was picked again, but %w", p.task.refer(backport.Number), err))
	}
	if kind != seal.Settled && p.current.Kind == seal.Settled && backport.HasLabel(forge.LabelAdapted) {
		p = p.warnedOfLabel(w.labels.RemoveLabel(ctx, backport, forge.LabelAdapted))
	}
	w.read.presence.Lists.Note(backport)
	resolved := p.current.conflicted && built.Kind != seal.Conflict
	if resolved || pendingOf(p, *p.current) != nil {
		p.complete = &completion{backport: backport, kind: built.Kind, commits: built.Commits, resolved: resolved}
	}
	return p.leaving(backport)
}

func (p plan) warnedOfLabel(err error) plan {
	if err == nil {
		return p
	}
	return p.warned(fault.Warning("cannot update the label `"+forge.LabelAdapted+"`", err))
}

// arrive labels the originals and deletes the backport's branch. The change has arrived whatever fails.
func (w writer) arrive(ctx context.Context, p plan) plan {
	try := func(what string, err error) {
		if err == nil {
			return
		}
		p = p.warned(fault.Warning(what, err))
		if cause := CauseOf(err); cause != fault.Refused && cause != fault.BranchRule {
			p.result.Undone = []string{stepArrival}
		}
	}
	a := p.arrival
	for _, number := range a.originals {
		original := Pull{Repo: p.task.original.Repo, Number: number}
		try(fmt.Sprintf("cannot label #%d %s", number, markdown.Code(a.doneLabel)),
			w.labels.AddLabels(ctx, original, []string{a.doneLabel}))
	}
	if a.spare != nil {
		spare := branch.Of(p.task.original, *a.spare)
		try("cannot delete the branch "+markdown.Code(spare.Name), w.pusher.Delete(ctx, spare, a.spare.Head.Tip))
	}
	return p
}
