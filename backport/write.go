package backport

import (
	"context"
	"fmt"
	"slices"
	"strings"
	"sync"

	"github.com/org/backport-action/internal/change/presence"
	"github.com/org/backport-action/internal/change/seal"
	"github.com/org/backport-action/internal/fault"
	"github.com/org/backport-action/internal/forge"
	"github.com/org/backport-action/internal/markdown"
	"github.com/org/backport-action/internal/publish/branch"
	"github.com/org/backport-action/internal/publish/comparison"
	"github.com/org/backport-action/internal/publish/pull"
	"github.com/org/backport-action/internal/publish/sign"
)

// labeller changes the original's labels.
type labeller interface {
	AddLabels(ctx context.Context, pull Pull, labels []string) error
	RemoveLabel(ctx context.Context, pull Pull, label string) error
}

// A writer carries plans out. It reads again only to see whether a racing run or a person was faster.
type writer struct {
	read      *reader
	labels    labeller
	pusher    branch.Pusher
	signer    sign.Pusher // for all that makes or moves a branch
	publisher pull.Publisher
	keeper    pull.Keeper
	askers    askers
	records   func(ctx context.Context, number int) (Record, error) // may be nil
	doneLabel Template
	progress  func(message string)

	comparisons *comparison.Publisher // may be nil
}

// carryOut returns the plans with the results that the writes gave.
func (w writer) carryOut(ctx context.Context, plans []plan) []plan {
	var reading sync.WaitGroup
	defer reading.Wait()
	needsReviews := func(p plan) bool { return p.create != nil && p.create.built.Kind.Reviewable() }
	if options := w.publisher.Options; options.CopyReviewers && !options.OnlyApprovers && slices.ContainsFunc(plans, needsReviews) {
		reading.Go(func() { _, _ = w.read.reviewers() }) // during the push; it repeats its error when asked again
	}

	plans = w.push(ctx, plans)
	for i, p := range plans {
		p = w.relabel(ctx, p)
		if p.create != nil && p.current != nil {
			p = w.heedDisable(ctx, p)
		}
		if p.stop != nil {
			p = w.stop(ctx, p)
		}
		if p.create != nil && p.current == nil {
			p = w.lookAgain(ctx, p)
		}
		if p.create != nil && p.current != nil {
			p = w.replace(ctx, p)
		} else if p.create != nil {
			p = w.open(ctx, p)
		}
		if p.complete != nil {
			p = w.complete(ctx, p)
		}
		if p.arrival != nil {
			p = w.arrive(ctx, p)
		}
		plans[i] = w.tellFindings(ctx, p)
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
	return w.keepRequest(ctx, p)
}

// push sends the branches of all new backports together.
func (w writer) push(ctx context.Context, plans []plan) []plan {
	var pushes []branch.Push
	var owners []int
	for i, p := range plans {
		if p.create == nil || p.current != nil {
			continue
		}
		w.progress(p.task.step("pushing " + p.result.Branch))
		findOpen := func(ctx context.Context) (*Pull, error) { return w.findOpen(ctx, p) }
		pushes = append(pushes, branch.Push{Branch: p.head(), Built: p.create.built, FindOpen: findOpen})
		owners = append(owners, i)
	}
	plans = slices.Clone(plans)
	for at, pushed := range w.signer.PushAll(ctx, pushes) {
		p := &plans[owners[at]]
		switch *p = p.warned(pushed.Warnings...); {
		case pushed.Err != nil:
			*p = p.branchFailed(pushed.Err)
		case pushed.Open != nil:
			*p = w.adopt(ctx, *p, *pushed.Open)
		default:
			p.create = &creation{p.create.work, pushed.Built}
		}
	}
	return plans
}

// findOpen looks again for a backport, which a racing run may have opened meanwhile.
func (w writer) findOpen(ctx context.Context, p plan) (*Pull, error) {
	l, _ := w.read.landing() // a backport from our own branch is known without it
	backports, err := w.read.presence.Backports(ctx, l, p.target.Query)
	if at := slices.IndexFunc(backports, func(b presence.Backport) bool { return b.Open }); at >= 0 {
		return &backports[at].Pull, nil
	}
	return nil, err
}

// adopt ends a plan whose backport a racing run has opened, and completes it in case that run is cut short.
func (w writer) adopt(ctx context.Context, p plan, open Pull) plan {
	b, err := w.read.inspect(ctx, p, open)
	p = exists(p, open).leaving(open)
	p.result.Comparison.Due = !b.Untouched
	switch {
	case err != nil:
		p.result.Undone = pull.AllSteps()
		return p.warned(fault.Warning("cannot check whether the backport is complete", err))
	case b.Kind == seal.Conflict:
		p = stillConflicts(p, open)
	}
	if b.Untouched {
		p.complete, p.result.Seen.Own = pendingOf(p, b), true
	}
	return p
}

// backportOf tells of a revert on the base if that could be read. Without knowing, auto-merge stays off.
func (w writer) backportOf(p plan, kind seal.Kind) pull.Backport {
	b := w.read.backportTo(p.task.Target, p.result.Branch, kind)
	b.Revert, _ = w.read.baseRevert()
	if p.create != nil {
		b.Carried, b.CarriedReverts = carriedIn(p.create.work.Series, p.carried)
	}
	return b
}

func (w writer) open(ctx context.Context, p plan) plan {
	w.progress(p.task.step("opening the pull request"))
	built := p.create.built
	backport := w.backportOf(p, built.Kind)
	if backport.Fork = p.target.Fork; backport.Fork != (Repo{}) && !built.Kind.Reviewable() { // a person must push to it
		backport.OwnFork = w.read.forks.ownedByToken(ctx, backport.Fork)
	}
	opened, warnings, err := w.publisher.Open(ctx, backport, pull.Notes(backport, p.create.work))
	p = p.warned(warnings...)
	if CauseOf(err) == fault.PullExists {
		if open, err := w.findOpen(ctx, p); err != nil {
			return p.failed(err)
		} else if open != nil {
			return w.adopt(ctx, p, *open)
		}
	}
	if err != nil {
		return p.failed(fmt.Errorf("cannot open the pull request: %w", err))
	}
	w.read.presence.Lists.Note(opened)
	expected := opened
	if built.Kind == seal.Conflict {
		expected.Labels = []string{forge.LabelConflict}
	}
	p = p.linkedTo(opened).leaving(expected)
	p.result.Seen.Own = true
	p.complete = &completion{backport: opened, kind: built.Kind, commits: built.Commits}
	if opened.Head.Tip == built.Tip() {
		return p
	}
	// A person or a racing run moved the branch after our push. What they put there must not pass for
	// an exact pick, which may be merged unseen.
	if found, _ := seal.ReadHead(ctx, w.read.git, p.task.original, opened); found == built.Kind {
		return p
	}
	p.result.Comparison.Due = true
	if built.Kind.Exact() {
		p.complete.kind = seal.Adapted
	}
	const moved = "Its branch was changed by someone else before it was opened, so check its commits."
	p.result.Reason = strings.TrimSpace(p.result.Reason + " " + moved)
	return p.warned(moved)
}

func (w writer) complete(ctx context.Context, p plan) plan {
	t, c := p.task, *p.complete
	if c.resolved {
		cleared, err := w.keeper.Clear(ctx, c.backport, c.steps == nil)
		if err != nil {
			return p.failed(fmt.Errorf("the conflict of %s is resolved, but %w", t.refer(cleared.Number), err))
		}
		c.backport, p = cleared, p.leaving(cleared)
	}
	var events []Event // tell what a person has taken off it
	justOpened := c.commits != nil && p.current == nil
	if !justOpened {
		read, err := w.read.github.Events(ctx, c.backport)
		if err != nil {
			p.result.Undone = c.steps
			if c.steps == nil {
				p.result.Undone = pull.AllSteps()
			}
			return p.warned(fault.Warning("cannot check whether the backport is complete", err))
		}
		events = read
	}
	pending, warnings := w.publisher.Complete(ctx, pull.Extras{
		Backport: w.backportOf(p, c.kind), Pull: c.backport, Steps: c.steps, Commits: c.commits, Events: events,
		JustOpened: justOpened,
		Reviewed:   w.read.reviewers,
		Milestone:  func() (Milestone, error) { return w.read.targets.MilestoneOf(ctx, t.Target, t.original) },
		MayMerge: func() error {
			if _, err := w.read.baseRevert(); err != nil {
				return err
			}
			return w.askers.mayMerge(ctx, t)
		},
	})
	p.result.Undone = pending
	return p.warned(warnings...)
}
