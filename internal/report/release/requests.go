package release

import (
	"context"
	"slices"

	"github.com/org/backport-action/internal/fault"
	"github.com/org/backport-action/internal/forge"
	"github.com/org/backport-action/internal/template"
)

// findRequests notes which branches each original's labels, milestone and title ask for. A title may cost a
// call, so it passes over those that have arrived everywhere.
func (r *reading) findRequests(ctx context.Context) error {
	absent := slices.DeleteFunc(slices.Clone(r.originals), func(c *change) bool { return !r.lacking(c) })
	r.listLabelledBranches(ctx, absent)
	r.Finder.Names().HintTitles(r.family.Base.After(r.firstFork()))
	for _, c := range r.originals {
		stateLabel := slices.ContainsFunc(c.Pull.Labels, forge.IsStateLabel)
		for i, b := range r.branches {
			done := template.Fill(r.Settings.DoneLabel, template.Values{template.Target: b.String()})
			c.on[i].stateLabel = stateLabel || done != "" && c.Pull.HasLabel(done)
			c.on[i].labelled = r.Settings.HasLabelFor(c.Pull, b.Target)
		}
	}
	for _, c := range absent {
		if err := r.findOwnTargets(ctx, c); err != nil {
			return err
		}
	}
	return nil
}

// lacking reports whether a branch that left before the change has neither it nor an open backport of it.
func (r *reading) lacking(c *change) bool {
	for i, s := range c.on {
		if s.since && s.open == nil && !c.heldBy(i) {
			return true
		}
	}
	return false
}

// listLabelledBranches has the Finder list the branches of all labels at once. A failure shows when one is needed.
func (r *reading) listLabelledBranches(ctx context.Context, changes []*change) {
	all, seen := forge.Pull{Repo: r.home}, map[string]bool{}
	for _, c := range changes {
		for _, label := range c.Pull.Labels {
			if !seen[label] {
				seen[label], all.Labels = true, append(all.Labels, label)
			}
		}
	}
	r.Finder.Labelled(ctx, all)
}

func (r *reading) findOwnTargets(ctx context.Context, c *change) error {
	pull := c.Pull
	if !r.Finder.MayHaveTargets(pull) {
		return nil
	}
	if r.Finder.Names().TitleMayAsk(pull) && r.calls.allow() != nil {
		pull.UpdatedAt = pull.MergedAt // today's title must do
	}
	for _, request := range r.Finder.Own(ctx, pull) {
		if request.Err != nil && !request.NamesNothing() && fault.CauseOf(request.Err) != fault.Unmaintained {
			return request.Err
		}
		c.hasTargets = true
		if i := slices.IndexFunc(r.branches, func(b branch) bool { return b.Is(request.Target) }); i >= 0 {
			c.on[i].own = true
		}
	}
	return nil
}
