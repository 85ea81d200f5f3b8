package backport

import (
	"fmt"

	"github.com/org/backport-action/internal/change/seal"
	"github.com/org/backport-action/internal/fault"
	"github.com/org/backport-action/internal/forge"
	"github.com/org/backport-action/internal/markdown"
	"github.com/org/backport-action/internal/publish/pull"
)

// An openBackport is an open pull request that counts as the backport, with what has become of it.
type openBackport struct {
	Pull
	seal.State
	// merges reports whether it merges into the target as that is now. For an untouched one that also
	// means that the commit it was made on is still there. It is found out only where it matters.
	merges bool
	// conflicted means that it still holds the conflict that it was opened with.
	conflicted bool
}

// hadConflict reports whether the backport was opened with conflicts, and not yet seen to be resolved.
func hadConflict(p plan, b openBackport) bool {
	recorded := p.task.recorded
	drafted := recorded.Number == b.Number && recorded.Conflict != nil && recorded.Conflict.Drafted
	ours := b.Kind != seal.None || recorded.Number == b.Number && recorded.Seen.Own
	unseen := b.Untouched && b.Kind == seal.Conflict && recorded.Number != b.Number
	return drafted || unseen || ours && pull.HasConflictNotice(b.Pull)
}

// exists ends a task whose backport is open, and keeps what earlier runs said of that backport.
func exists(p plan, backport Pull) plan {
	recorded := p.task.recorded
	p = p.linkedTo(backport).ended(StatusExists, "", "")
	p.result.Conflict, p.result.Prerequisites, p.create, p.current = nil, nil, nil, nil
	if recorded.Number == backport.Number && recorded.Status == StatusExists && recorded.Conflict == nil && recorded.Cause == "" {
		p.result.Reason, p.result.Prerequisites = recorded.Reason, recorded.Prerequisites
	}
	if recorded.Number == backport.Number {
		p.result.Seen.Paths, p.result.Resolved = recorded.Seen.Paths, recorded.Resolved
	}
	return p
}

// stillConflicts ends a task whose open backport holds conflict markers.
func stillConflicts(p plan, backport Pull) plan {
	recorded := p.task.recorded
	p = exists(p, backport)
	p.result.Reason, p.result.Conflict = reasonDraft, &Conflict{Drafted: true}
	if recorded.Number == backport.Number && recorded.Conflict != nil {
		conflict := *recorded.Conflict
		conflict.Drafted = true
		p.result.Conflict, p.result.Prerequisites = &conflict, recorded.Prerequisites
		p.result.Seen.Settings = recorded.Seen.Settings
	}
	return p
}

// judgeOpen decides what an open backport needs. It leaves the plan undecided, with the backport as
// its current one, if that is to be picked again.
func judgeOpen(p plan, b openBackport) plan {
	recorded := p.task.recorded
	had := hadConflict(p, b)
	switch {
	case recorded.Disabled() && p.task.onlyFollows():
		return exists(p, b.Pull)
	case b.Untouched && b.Kind != seal.Empty && (b.conflicted || !b.merges):
		p = p.linkedTo(b.Pull)
		p.current = &b
		return p
	case b.conflicted:
		p = stillConflicts(p, b.Pull)
		p.result.Conflict.Resolvable = false // that would replace a person's commits
		return p
	case !b.merges && recorded.Number == b.Number && recorded.Status == StatusConflict && !had:
		p = p.linkedTo(b.Pull).ended(StatusConflict, "", recorded.Reason)
		p.result.Conflict, p.result.Prerequisites = recorded.Conflict, recorded.Prerequisites
		p.result.Seen.Paths, p.result.Seen.Settings = recorded.Seen.Paths, recorded.Seen.Settings
		return p
	}
	p = exists(p, b.Pull)
	byAction := b.Untouched && b.Kind != seal.Conflict
	if !byAction {
		p.result.Cause, p.result.Reason = fault.ByHand, ""
	}
	switch {
	case had && byAction: // the run that picked it again was cut short
		p.complete = &completion{backport: b.Pull, kind: b.Kind, resolved: true}
	case had:
		p.complete = &completion{backport: b.Pull, kind: seal.Adapted, steps: []string{"reviewers"}, resolved: true}
	case !byAction && recorded.Number != b.Number && pull.HandedOver(b.Pull):
		p.complete = &completion{backport: b.Pull, kind: seal.None, steps: pull.AllSteps()}
	case !byAction:
		// Those who reviewed are asked once a person has resolved it, whatever that person pushes later.
		if recorded.Number == b.Number && recorded.Cause == fault.ByHand && len(recorded.Undone) > 0 {
			p.complete = &completion{backport: b.Pull, kind: seal.Adapted, steps: recorded.Undone}
		}
	default:
		p.complete = pendingOf(p, b)
	}
	return p
}

// pendingOf returns what the run that opened an untouched backport may have left undone, or nil. The
// record is written after the extras, so a backport that it knows lacks only what it lists.
func pendingOf(p plan, b openBackport) *completion {
	switch recorded := p.task.recorded; {
	case recorded.Number != b.Number:
		return &completion{backport: b.Pull, kind: b.Kind}
	case len(recorded.Undone) > 0:
		return &completion{backport: b.Pull, kind: b.Kind, steps: recorded.Undone}
	}
	return nil
}

// planSuperseded stops our open backport of a change that the target has got in another way, which
// merging it might double. It is closed unless a person has worked on it, or others went together with it.
func planSuperseded(p plan, b openBackport) plan {
	if b.Kind == seal.None {
		return p
	}
	p.stop = &stopping{backport: b.Pull}
	if !b.Untouched {
		p.result.Reason += fmt.Sprintf(" %s is still open, and is probably not needed.", p.task.refer(b.Number))
		return p
	}
	original := forge.NameOf(p.task.original, b.Repo)
	// Only a new pick tells whether the others are still missing.
	if len(pull.Carried(b.Pull)) > 0 && (p.current == nil || len(p.carried) > 0) {
		p.result.Reason += fmt.Sprintf(" %s stays open for what goes together with it.", p.task.refer(b.Number))
		p.stop.Notice = pull.Notice{Key: "partly-needed", Text: fmt.Sprintf("Nothing of %s is left to bring to %s, "+
			"so this backport is not to be merged automatically. It stays open for the other changes in it. "+
			"Check that it doubles nothing.", original, markdown.Code(b.Pull.Base.Name))}
		return p
	}
	p.stop.Close, p.result.Ask.ClosedBackport = true, b.Number
	p.stop.Notice = pull.Notice{Key: "not-needed", Text: fmt.Sprintf(
		"Closed, since nothing of %s is left to bring to %s.", original, markdown.Code(b.Pull.Base.Name))}
	return p
}
