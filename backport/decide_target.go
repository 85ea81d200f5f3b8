package backport

import (
	"fmt"

	"github.com/org/backport-action/internal/change/presence"
	"github.com/org/backport-action/internal/fault"
	"github.com/org/backport-action/internal/markdown"
	"github.com/org/backport-action/internal/template"
)

// overrule notes what a person who asks overrules: the revert and the closed backport that are there now,
// and no later one.
func overrule(p plan) plan {
	p.result.Ask.ClosedBackport = p.has.Closed.Number
	if p.has.Revert != nil {
		p.result.Ask.TargetRevert = p.has.Revert.Hash
	}
	return p
}

// declined reports whether a backport was closed without bringing the change, and nobody has asked since.
func declined(p plan) bool {
	return p.has.Closed.Number != 0 && p.has.Closed.Number != p.result.Ask.ClosedBackport
}

// judgePresent ends a task whose change the target has, and names the evidence.
func judgePresent(p plan) plan {
	t, has := p.task, p.has
	p.result.Conflict, p.result.Prerequisites = nil, nil
	switch {
	case has.Merged.Number != 0:
		reason := fmt.Sprintf("The backport %s was merged.", t.refer(has.Merged.Number))
		return p.linkedTo(has.Merged).ended(StatusPresent, fault.Merged, reason)
	case has.Inherited:
		return p.ended(StatusPresent, "", "The target was branched after the merge, or has merged it since.")
	}
	return p.ended(StatusPresent, fault.Copied, fmt.Sprintf("The target holds a copy: %s.", t.describe(*has.Copy)))
}

// withLeftOut warns of a copy that does not touch all of the original's files.
func withLeftOut(p plan, paths []string) plan {
	if len(paths) == 0 {
		return p
	}
	const most = 10
	list := markdown.Codes(paths[:min(len(paths), most)])
	if len(paths) > most {
		list += fmt.Sprintf(" and %d more", len(paths)-most)
	}
	p.result.Reason += fmt.Sprintf(" It leaves out %s. If that is a mistake, %s.", list, p.task.askAgain("--force"))
	return p
}

// judgeAbsent decides the tasks whose change is kept off the target on purpose, or that nothing asks for.
func judgeAbsent(p plan) plan {
	t, has := p.task, p.has
	switch {
	case has.Revert != nil && has.Revert.Hash != p.result.Ask.TargetRevert:
		return p.ended(StatusSkipped, "", fmt.Sprintf("It was reverted on the target by %s. To backport it anew, %s.",
			t.describe(*has.Revert), t.askAgain()))
	case declined(p):
		return p.linkedTo(has.Closed).ended(StatusSkipped, fault.Closed, fmt.Sprintf(
			"The backport %s was closed without bringing the change. To make it anew, %s.",
			t.refer(has.Closed.Number), t.askAgain()))
	case !t.onlyFollows():
		return p
	case t.recorded.Status == StatusPresent && t.recorded.Cause == "": // its pick was empty
		return p.ended(StatusPresent, "", t.recorded.Reason)
	}
	return p.ended(StatusSkipped, "", fmt.Sprintf(
		"The target does not have it, and no backport is open. To make one, %s.", t.askAgain()))
}

// planArrival plans, once, what follows a change's arrival: the label on the original and on the
// prerequisites that came with it.
func planArrival(doneLabel Template, p plan) plan {
	t, recorded := p.task, p.task.recorded
	seenBefore := recorded.Status == StatusPresent && recorded.Cause == p.result.Cause && recorded.Number == p.result.Number
	if p.result.Cause == "" || seenBefore && len(recorded.Undone) == 0 {
		return p
	}
	p.arrival = &arrival{doneLabel: template.Fill(doneLabel, template.Values{template.Target: t.Target.String()})}
	if p.arrival.doneLabel == "" {
		return p
	}
	if !t.original.HasLabel(p.arrival.doneLabel) && !t.original.Lone() {
		p.arrival.originals = []int{t.original.Number}
	}
	p.arrival.originals = append(p.arrival.originals, presence.Included(p.has.Merged, t.original.Repo)...)
	return p
}
