package backport

import (
	"fmt"

	"github.com/org/backport-action/internal/change/presence"
	"github.com/org/backport-action/internal/fault"
)

// judgePresence decides the tasks whose change has reached the target before, whatever became of it.
// A person who asks overrules the revert and the closed backport that are there now, and no later one.
func judgePresence(p plan, has presence.Answer) plan {
	t, override := p.task, &p.result.Ask
	if t.via.personal() {
		override.ClosedBackport = has.Closed.Number
		if has.Revert != nil {
			override.TargetRevert = has.Revert.Hash
		}
	}
	declined := has.Closed.Number != 0 && has.Closed.Number != override.ClosedBackport
	switch {
	case has.Revert != nil && has.Revert.Hash != override.TargetRevert:
		return p.ended(StatusSkipped, "", fmt.Sprintf("It was reverted on the target by %s. To backport it anew, comment %s.",
			t.describe(*has.Revert), t.command()))
	case has.Merged.Number != 0:
		reason := fmt.Sprintf("The backport %s was merged.", t.refer(has.Merged.Number))
		return p.linkedTo(has.Merged).ended(StatusPresent, fault.Merged, reason)
	case has.Inherited:
		return p.ended(StatusPresent, "", "The target was branched after the merge, or has merged it since.")
	case declined && has.Copy != nil:
		return foundIn(p, *has.Copy)
	case declined:
		return p.linkedTo(has.Closed).ended(StatusSkipped, fault.Closed, fmt.Sprintf(
			"The backport %s was closed without bringing the change. To make it anew, comment %s.",
			t.refer(has.Closed.Number), t.command()))
	}
	return p
}

func foundIn(p plan, commit Commit) plan {
	return p.ended(StatusPresent, "", fmt.Sprintf("The target holds a hand-made backport: %s.", p.task.describe(commit)))
}

// judgeOpen ends a task whose backport is open. It plans to complete that backport if the run that
// opened it may have left steps pending.
func judgeOpen(p plan, backport Pull) plan {
	recorded := p.task.recorded
	p = p.linkedTo(backport).ended(StatusExists, "", "")
	p.result.Conflict, p.result.Prerequisites, p.create = nil, nil, nil
	if recorded.Number != backport.Number {
		p.complete = &completion{backport: backport}
		return p
	}
	// What was said of it holds, except for conflicts once a person has marked it ready.
	stopped := recorded.Status == StatusFailed || recorded.Status == StatusSkipped
	if !stopped && (recorded.Conflict == nil || backport.Draft) {
		p.result.Reason, p.result.Conflict, p.result.Prerequisites = recorded.Reason, recorded.Conflict, recorded.Prerequisites
	}
	// The record is written after the extras, so a backport that it knows lacks only what it lists.
	if len(recorded.Undone) > 0 {
		p.complete = &completion{backport: backport, steps: recorded.Undone}
	}
	return p
}
