package backport

import (
	"context"
	"slices"

	"github.com/org/backport-action/internal/change/presence"
	"github.com/org/backport-action/internal/fault"
	"github.com/org/backport-action/internal/publish/comparison"
	"github.com/org/backport-action/internal/publish/pull"
)

// compareOpen compares with the original each open backport that a person has opened or changed. The result
// tells of the one that it links to, which is given as it was inspected.
func (pl planner) compareOpen(ctx context.Context, p plan, linked openBackport) plan {
	// A backport of several originals would differ from each.
	if pl.comparer == nil || len(pull.Carried(linked.Pull)) > 0 {
		return p
	}
	recorded := p.task.recorded
	var known Comparison
	if recorded.Number == linked.Number {
		known = recorded.Comparison
	}
	// Ours is compared once more if a person takes their commits back, so that what was said of it stays true.
	ours := linked.Untouched && p.result.Cause != fault.ByHand && known.Verdict == NotCompared
	switch {
	case ours, p.stop != nil && p.stop.Close:
	case known.Head == linked.Head.Tip && !known.Due:
		p.result.Comparison = known
	default:
		p = pl.compareLinked(ctx, p, linked, known)
	}
	for _, other := range p.has.Backports {
		seen := slices.Contains(recorded.Seen.Backports, presence.Stamp(other.Pull)) && !recorded.Comparison.Due
		if other.Open && other.Direct && other.Number != linked.Number && !seen {
			p = pl.compareOther(ctx, p, other.Pull)
		}
	}
	return p
}

func (pl planner) compareLinked(ctx context.Context, p plan, b openBackport, known Comparison) plan {
	change, base, err := pl.read.forkedChangeOf(ctx, b.Pull)
	if err != nil {
		return p.notCompared(b.Pull, err)
	}
	p.result.Comparison = Comparison{Verdict: known.Verdict, Head: b.Head.Tip, Base: base}
	if known.Verdict != NotCompared && !known.Due && pl.read.onlyUpdated(ctx, known, change) {
		return p
	}
	finding, err := pl.findDifferences(ctx, p, b, change)
	if err != nil {
		p.result.Comparison = Comparison{}
		return p.notCompared(b.Pull, err)
	}
	p.result.Comparison.Verdict = SameChange
	if len(finding.Differences) > 0 {
		p.result.Comparison.Verdict = Differs
	}
	// One that only carries this original along is told how it differs from its own.
	if slices.ContainsFunc(p.has.Backports, func(o presence.Backport) bool { return o.Number == b.Number && o.Direct }) {
		p.findings = append(slices.Clip(p.findings), finding)
	}
	return p
}

// compareOther is for an older backport that is open too, and has no row.
func (pl planner) compareOther(ctx context.Context, p plan, other Pull) plan {
	b, err := pl.read.inspect(ctx, p, other)
	if err != nil {
		return p.notCompared(other, err)
	} else if b.Untouched {
		return p
	}
	change, err := pl.read.changeOf(ctx, other)
	if err != nil {
		return p.notCompared(other, err)
	}
	finding, err := pl.findDifferences(ctx, p, b, change)
	if err != nil {
		return p.notCompared(other, err)
	}
	p.findings = append(slices.Clip(p.findings), finding)
	return p
}

func (pl planner) findDifferences(ctx context.Context, p plan, b openBackport, change Change) (comparison.Finding, error) {
	pl.progress(p.task.step("comparing " + p.task.refer(b.Number) + " with it"))
	finding := comparison.Finding{Original: p.task.original, Backport: b.Pull, KeepLabel: b.Untouched && !b.Kind.Exact()}
	l, err := pl.read.landing()
	if err == nil {
		finding.Differences, err = pl.comparer.differences(ctx, l.Change(), change)
	}
	return finding, err
}

// notCompared leaves the comparison to a later run. The backport stands.
func (p plan) notCompared(backport Pull, err error) plan {
	p.result.Comparison.Due = true
	return p.warned(fault.Warning("cannot compare "+p.task.refer(backport.Number)+" with the original", err))
}
