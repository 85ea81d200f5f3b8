package backport

import (
	"context"
	"fmt"

	"github.com/org/backport-action/internal/change/seal"
	"github.com/org/backport-action/internal/fault"
	"github.com/org/backport-action/internal/publish/pull"
)

// checkTarget asks what the target has, before any pick, and decides the tasks that need none.
func (pl planner) checkTarget(ctx context.Context, p plan) plan {
	l, landingErr := pl.read.landing() // whatever would pick it reports the error
	has, err := pl.read.presence.Check(ctx, l, *p.target)
	if err != nil {
		return p.failed(err)
	}
	p = p.seeing(has, pl.read.presence.NumberInHead)
	switch {
	case has.Lookalike && landingErr == nil && has.Open.Number == 0 && !p.task.onlyFollows():
		if waiting := pl.checkLookalike(ctx, p); waiting.decided() {
			return waiting
		}
		return pl.present(ctx, p)
	case has.Has():
		return pl.present(ctx, p)
	case has.Open.Number != 0:
		return pl.tend(ctx, p, has.Open)
	case landingErr == nil && len(l.Steps) == 0 && !p.task.Ask.Empty:
		return p.ended(StatusPresent, "",
			"The pick is empty: the merge dropped every commit, so the pull request changed nothing.")
	case p.task.via.personal():
		return judgeAbsent(overrule(p))
	case declined(p):
		return pl.checkClosed(ctx, p)
	}
	return judgeAbsent(p)
}

// present ends a task whose change the target has, and plans what follows from that.
func (pl planner) present(ctx context.Context, p plan) plan {
	p = planArrival(pl.settings.DoneLabel, judgePresent(p))
	if !p.task.onlyFollows() && !p.has.Inherited {
		paths, err := pl.read.presence.LeftOut(ctx, *p.has)
		if err != nil {
			p = p.warned(fault.Warning("cannot compare the copy's files with the original's", err))
		}
		p = withLeftOut(p, paths)
	}
	if merged := p.has.Merged; p.arrival != nil && merged.Number != 0 {
		if spare, err := pl.read.isSpare(ctx, p, merged); err != nil {
			p.result.Undone = []string{stepArrival}
			p = p.warned(fault.Warning("cannot tell whether its branch can be deleted", err))
		} else if spare {
			p.arrival.spare = &merged
		}
	}
	if p.has.Open.Number == 0 || p.current != nil {
		return p
	}
	b, err := pl.read.inspect(ctx, p, p.has.Open)
	if err != nil {
		return p.failed(fmt.Errorf("cannot look at %s: %w", p.task.refer(b.Number), err))
	}
	return planSuperseded(p, b)
}

// tend decides what an open backport needs. Without knowing, it fails: the original may have been reverted.
func (pl planner) tend(ctx context.Context, p plan, open Pull) plan {
	p = p.linkedTo(open)
	b, err := pl.read.inspect(ctx, p, open)
	if err == nil {
		b, err = pl.read.examine(ctx, p, b)
	}
	if err != nil {
		return p.failed(fmt.Errorf("cannot look at %s: %w", p.task.refer(open.Number), err))
	}
	p.result.Seen.Own = b.Kind != seal.None
	revert, news, err := pl.revertSince(ctx, p, open)
	switch {
	case err != nil:
		return p.failed(err)
	case news:
		return pl.compareOpen(ctx, judgeReverted(p, b, *revert), b)
	}
	p = judgeOpen(p, b)
	if revert != nil && p.result.Status == StatusExists && p.result.Conflict == nil {
		p = revertedResult(p, open, *revert, false)
	}
	return pl.compareOpen(ctx, p, b)
}

// revertSince returns the revert of the original on its base, or nil. It also reports whether that is news
// for the backport: it came after the backport was opened, and the backport has not been told.
func (pl planner) revertSince(ctx context.Context, p plan, backport Pull) (_ *baseRevert, news bool, _ error) {
	commit, err := pl.read.baseRevert()
	if commit == nil {
		return nil, false, err
	}
	revert, err := pl.read.revertOf(ctx, *commit)
	if err != nil || revert.precedes(backport) || commit.Hash == p.task.Ask.BaseRevert {
		return &revert, false, err
	}
	told, err := pull.Noticed(ctx, pl.read.github, backport, revert.noticeKey())
	return &revert, !told, err
}

// checkClosed decides a task whose backport was closed, when no person is asking in person.
func (pl planner) checkClosed(ctx context.Context, p plan) plan {
	t, closed := p.task, p.has.Closed
	again, err := pl.askers.labelledAgain(ctx, t, closed)
	if err != nil {
		return p.failed(err)
	}
	if again != "" {
		p.result.Ask.By, p.result.Ask.Anew = again, true
		return judgeAbsent(overrule(p))
	}
	// We may have closed it over a revert, in a run that got no further.
	if t.recorded.Number == closed.Number && t.recorded.Seen.Own && t.recorded.Cause != fault.Closed {
		revert, news, err := pl.revertSince(ctx, p, closed)
		switch {
		case err != nil:
			return p.failed(err)
		case news && t.recorded.Cause != fault.Reverted:
			return judgeReverted(p, openBackport{Pull: closed}, *revert)
		case revert != nil && t.recorded.Cause == fault.Reverted:
			return revertedResult(p, closed, *revert, true)
		}
	}
	return judgeAbsent(p)
}
