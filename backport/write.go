package backport

import (
	"context"
	"fmt"
	"slices"
	"strings"
	"sync"

	"github.com/org/backport-action/internal/change/seal"
	"github.com/org/backport-action/internal/fault"
	"github.com/org/backport-action/internal/forge"
	"github.com/org/backport-action/internal/markdown"
	"github.com/org/backport-action/internal/publish/branch"
	"github.com/org/backport-action/internal/publish/pull"
)

// labeller changes the original's labels.
type labeller interface {
	AddLabels(ctx context.Context, pull Pull, labels []string) error
	RemoveLabel(ctx context.Context, pull Pull, label string) error
}

// A writer carries plans out. It reads again only where a write shows that a racing run was faster.
type writer struct {
	read      *reader
	labels    labeller
	pusher    branch.Pusher
	publisher pull.Publisher
	askers    askers
	progress  func(message string)
}

// carryOut returns the plans with the results that the writes gave.
func (w writer) carryOut(ctx context.Context, plans []plan) []plan {
	var reading sync.WaitGroup
	defer reading.Wait()
	needsReviews := func(p plan) bool { return p.create != nil && p.create.built.Kind.Reviewable() }
	if w.publisher.Options.CopyReviewers && slices.ContainsFunc(plans, needsReviews) {
		reading.Go(func() { _, _ = w.read.reviewers() }) // during the push; it repeats its error when asked again
	}

	plans = w.push(ctx, plans)
	for i, p := range plans {
		p = w.relabel(ctx, p)
		if p.create != nil {
			p = w.open(ctx, p)
		}
		if p.complete != nil {
			p = w.complete(ctx, p)
		}
		plans[i] = p
	}
	return plans
}

func (w writer) relabel(ctx context.Context, p plan) plan {
	original := p.task.original
	for _, label := range p.removeLabels {
		if err := w.labels.RemoveLabel(ctx, original, label); err != nil {
			return p.failed(fmt.Errorf("cannot remove the label %s: %w", markdown.Code(label), err))
		}
	}
	if p.addLabel == "" {
		return p
	}
	if err := w.labels.AddLabels(ctx, original, []string{p.addLabel}); err != nil {
		return p.failed(fmt.Errorf("cannot add the label %s: %w", markdown.Code(p.addLabel), err))
	}
	return p
}

// push sends the branches of all new backports together.
func (w writer) push(ctx context.Context, plans []plan) []plan {
	var pushes []branch.Push
	var owners []int
	for i, p := range plans {
		if p.create == nil {
			continue
		}
		w.progress(p.task.step("pushing " + p.result.Branch))
		findOpen := func(ctx context.Context) (*Pull, error) { return w.findOpen(ctx, p) }
		pushes = append(pushes, branch.Push{Branch: p.head(), Built: p.create.built, FindOpen: findOpen})
		owners = append(owners, i)
	}
	plans = slices.Clone(plans)
	for at, pushed := range w.pusher.PushAll(ctx, pushes) {
		switch p := &plans[owners[at]]; {
		case pushed.Err != nil:
			*p = p.branchFailed(pushed.Err)
		case pushed.Open != nil:
			*p = adopt(ctx, w.read, *p, *pushed.Open)
		default:
			p.create = &creation{p.create.work, pushed.Built}
		}
	}
	return plans
}

// findOpen looks again for a backport, which a racing run may have opened meanwhile.
func (w writer) findOpen(ctx context.Context, p plan) (*Pull, error) {
	backports, err := w.read.presence.Backports(ctx, p.target.Query)
	if open, ok := forge.Newest(backports, forge.IsOpen); ok {
		return &open, nil
	}
	return nil, err
}

func (w writer) open(ctx context.Context, p plan) plan {
	w.progress(p.task.step("opening the pull request"))
	built := p.create.built
	backport := w.read.backportTo(p.task.Target, p.result.Branch, built.Kind)
	opened, warnings, err := w.publisher.Open(ctx, backport, pull.Notes(backport, p.create.work))
	p = p.warned(warnings...)
	if CauseOf(err) == fault.PullExists {
		if open, err := w.findOpen(ctx, p); err != nil {
			return p.failed(err)
		} else if open != nil {
			return adopt(ctx, w.read, p, *open)
		}
	}
	if err != nil {
		return p.failed(fmt.Errorf("cannot open the pull request: %w", err))
	}
	p = p.linkedTo(opened)
	p.complete = &completion{backport: opened, kind: built.Kind, commits: built.Commits}
	if opened.Head.Tip == built.Tip() {
		return p
	}
	// A person or a racing run moved the branch after our push. What they put there must not pass for
	// an exact pick, which may be merged unseen.
	if found, _ := seal.ReadHead(ctx, w.read.git, p.task.original, opened); found == built.Kind {
		return p
	}
	if built.Kind.Exact() {
		p.complete.kind = seal.Adapted
	}
	const moved = "Its branch was changed by someone else before it was opened, so check its commits."
	p.result.Reason = strings.TrimSpace(p.result.Reason + " " + moved)
	return p.warned(moved)
}

func (w writer) complete(ctx context.Context, p plan) plan {
	t, c := p.task, p.complete
	pending, warnings := w.publisher.Complete(ctx, pull.Extras{
		Backport: w.read.backportTo(t.Target, c.backport.Head.Name, c.kind),
		Pull:     c.backport, Steps: c.steps, Commits: c.commits, Events: c.events,
		Reviewed:  w.read.reviewers,
		Milestone: func() (Milestone, error) { return w.read.targets.MilestoneOf(ctx, t.Target, t.original) },
		MayMerge:  func() error { return w.askers.mayMerge(ctx, t) },
	})
	p.result.Undone = pending
	return p.warned(warnings...)
}
