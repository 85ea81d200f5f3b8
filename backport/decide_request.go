package backport

import (
	"fmt"
	"slices"
	"unicode/utf8"

	"github.com/org/backport-action/internal/ask/target"
	"github.com/org/backport-action/internal/change/source"
	"github.com/org/backport-action/internal/fault"
	"github.com/org/backport-action/internal/markdown"
)

// admit decides the tasks that need no look at the target.
func admit(naming target.Naming, t task) plan {
	p, original := planFor(t), t.original
	// A disable removes the target's labels, so one that is there now is a new request.
	disabled := t.recorded.Disabled() && !naming.HasLabelFor(original, t.Target)
	switch {
	case t.Disable:
		return disable(naming, p)
	case t.UpToDate && t.Err == nil && !outOfMaintenance(naming, t):
		p.result = t.recorded
		p.result.Pull = original.Number
	case disabled && !t.via.personal() && !t.onlyFollows():
		return p.ended(StatusSkipped, fault.Disabled, t.recorded.Reason)
	case t.via == ViaEvent && original.Open && CauseOf(t.Err) == fault.NoBranch:
		return p.ended(StatusWaiting, fault.Unmerged, Explain(t.Err)) // it may be cut before the merge
	case CauseOf(t.Err) == fault.Unmaintained:
		return p.ended(StatusSkipped, fault.Unmaintained, Explain(t.Err))
	case t.Err != nil:
		p = p.failed(t.Err)
		p.result.Mistyped = p.result.Mistyped || !t.via.automatic() && t.Source == target.ByHand && t.NamesNothing()
	case !original.Merged() && !original.Open:
		return p.failed(Mistake(fmt.Sprintf("#%d was closed without being merged, so there is nothing to backport. "+
			"Ask on the one that was merged", original.Number)))
	case original.Open && t.via != ViaCommand && t.via != ViaEvent:
		ask := t.askAgain()
		if t.names.IsOff() {
			ask = "add the label " + markdown.Code(naming.RequestLabel(t.Target))
		}
		return p.failed(Mistake(fmt.Sprintf("#%d is not merged yet. Ask again after the merge, "+
			"or %s there to have it follow the merge", original.Number, ask)))
	case t.repo.Is(original.Repo) && t.Target.Branch == original.Base.Name:
		return p.ended(StatusSkipped, "", "This is the pull request's own base.")
	case outOfMaintenance(naming, t):
		return p.ended(StatusSkipped, fault.Unmaintained, fmt.Sprintf(
			"The branch is out of maintenance: it is not in `maintained`. To backport it anyway, %s.", t.askAgain("--force")))
	case original.Commits > source.MaxCommits:
		return p.failed(t.overLimit(fmt.Sprintf("%d commits, and the limit is 1,000. Backport it by hand", original.Commits)))
	}
	return p
}

// outOfMaintenance reports whether the target gets no new backport. One that it has already is followed to its end.
func outOfMaintenance(naming target.Naming, t task) bool {
	follows := t.onlyFollows() || t.via.automatic() && (t.recorded.open() || t.recorded.Status == StatusPresent)
	return !naming.Maintains(t.Target) && t.Ask.ForcedAt == "" && !follows
}

// disable plans to remove a target's request labels. Its result stops whatever else names the target.
func disable(naming target.Naming, p plan) plan {
	t := p.task
	if t.Err != nil {
		return p.failed(t.Err)
	}
	names := naming.LabelNames
	if t.Source == target.ByLabel { // the command named no target, so labels with globs go too
		names = naming.LabelCovers
	}
	p.removeLabels = slices.DeleteFunc(slices.Clone(t.original.Labels), func(label string) bool {
		return !names(label, t.Target) && !naming.LabelNames(label, t.written)
	})
	p.result.Disables++
	reason := fmt.Sprintf("Disabled by %s. To ask again, %s.", t.event.Actor.Login, t.askAgain())
	if t.recorded.Number != 0 {
		reason += fmt.Sprintf(" %s is left as it is.", t.refer(t.recorded.Number))
	}
	return p.ended(StatusSkipped, fault.Disabled, reason)
}

// keepAsLabel plans to make a target that was named by hand one of the pull request's own. If the
// label is too long, the plan fails, and says to ask again at the time that later names.
func keepAsLabel(naming target.Naming, p plan, later string) plan {
	t := p.task
	if target.Indirect(t.Source) || t.original.Lone() {
		return p
	}
	p.result.Source = target.ByLabel // as later runs will find it, so that they have nothing to rewrite
	if slices.ContainsFunc(t.original.Labels, func(label string) bool { return naming.LabelCovers(label, t.Target) }) {
		return p
	}
	p.addLabel = naming.RequestLabel(t.Target)
	if utf8.RuneCountInString(p.addLabel) > MaxLabelLength {
		return p.failed(Mistake(fmt.Sprintf(
			"the request cannot be kept, since the label %s is over GitHub's %d characters. Ask again %s",
			markdown.Code(p.addLabel), MaxLabelLength, later)))
	}
	return p
}
