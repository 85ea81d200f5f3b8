package backport

import (
	"fmt"
	"strings"

	"github.com/org/backport-action/internal/change/pick"
	"github.com/org/backport-action/internal/change/prereq"
	"github.com/org/backport-action/internal/change/resolve"
	"github.com/org/backport-action/internal/change/seal"
	"github.com/org/backport-action/internal/change/source"
	"github.com/org/backport-action/internal/fault"
	"github.com/org/backport-action/internal/forge"
	"github.com/org/backport-action/internal/markdown"
	"github.com/org/backport-action/internal/publish/branch"
	"github.com/org/backport-action/internal/publish/pull"
)

const reasonDraft = "It conflicts, and a person must resolve the draft."

// judgeEmpty decides a pick without conflicts that leaves the target as it is.
func judgeEmpty(p plan, s pick.Series) plan {
	if !s.LostLines() {
		return p.ended(StatusPresent, "", "The pick is empty: the target has these changes already.")
	}
	files := pull.DescribeSettled(s.Settled[:min(len(s.Settled), 5)])
	return p.ended(StatusSkipped, "",
		"Nothing is left of the change once `conflict_rules` have settled "+strings.Join(files, ", ")+".")
}

// judgeAwaited makes a task wait for earlier changes that are on their way to the target.
func judgeAwaited(p plan, awaited []prereq.Awaited) plan {
	p.result.Prerequisites, p.result.Conflict = nil, nil
	var names []string
	for _, earlier := range awaited {
		name := forge.NameOf(earlier.In(Repo{}), Repo{})
		if earlier.Backport != 0 {
			name += fmt.Sprintf(" (backport %s)", p.task.refer(earlier.Backport))
		}
		names, p.result.Prerequisites = append(names, name), append(p.result.Prerequisites, earlier.Prerequisite)
	}
	are := "that is"
	if len(awaited) > 1 {
		are = "they are"
	}
	if p.task.original.Lone() { // nothing remembers the request
		return p.ended(StatusWaiting, fault.Order, fmt.Sprintf(
			"It builds on %s, which must reach the target first. Ask again once %s merged there.", strings.Join(names, ", "), are))
	}
	return p.ended(StatusWaiting, fault.Order, fmt.Sprintf(
		"It builds on %s, which must reach the target first. Once %s merged there, the action goes on by itself: "+
			"at the latest in the next sweep, or when you %s.", strings.Join(names, ", "), are, p.task.askAgain()))
}

// judgeOvertakenBy keeps a pick from taking back a later change that the target has.
func judgeOvertakenBy(p plan, later prereq.Undoing) plan {
	name, force := forge.NameOf(later.In(Repo{}), Repo{}), p.task.askAgain("--force")
	if later.Whole {
		return p.ended(StatusSkipped, fault.Overtaken, fmt.Sprintf(
			"It was undone by %s, which the target has already. To take it anyway, %s.", name, force))
	}
	return p.ended(StatusFailed, fault.Overtaken, fmt.Sprintf("It would take back a part of %s, which came later and is "+
		"on the target already. Backport the rest by hand, or to take all of it, %s.", name, force))
}

// judgeRepicked fits the decision on a pick to the open backport that the pick was for.
func judgeRepicked(p plan, b openBackport) plan {
	switch status := p.result.Status; {
	case status == StatusFailed:
		return p
	case status == StatusPresent || status == StatusSkipped:
		if p.result.Cause != fault.Merged {
			p.result.Number, p.result.URL = 0, ""
		}
		return planSuperseded(p, b)
	case status == StatusWaiting && b.conflicted:
		return keepDraft(stillConflicts(p, b.Pull), b)
	case p.create == nil && b.conflicted: // it merges, so its markers are as good as new ones
		p.result.Conflict.Drafted = true
		return keepDraft(p.ended(StatusExists, "", reasonDraft), b)
	case p.create == nil:
		p.stop = &stopping{backport: b.Pull}
		if status == StatusConflict {
			p.result.Reason = "It no longer merges, and picking it again conflicts. A person must take over."
		}
		if p.result.Cause == fault.Order {
			p.stop.Notice = pull.Notice{Key: "waits", Text: "Do not merge this yet: an earlier change must reach " +
				markdown.Code(b.Pull.Base.Name) + " first. The action then picks this one again."}
		}
		return p
	case status == StatusCreated && b.State.Base.Hash == p.tip():
		p.result.Reason = strings.TrimSpace("It was picked again. " + p.result.Reason)
	case status == StatusCreated:
		p.result.Reason = strings.TrimSpace("It was picked again, since the target has moved. " + p.result.Reason)
	}
	if !p.create.built.Kind.Exact() {
		p.stop = &stopping{backport: b.Pull}
	}
	p.result.Status = StatusExists
	return p
}

// keepDraft sets the extras that the run which opened our untouched conflict draft may have left undone.
func keepDraft(p plan, b openBackport) plan {
	if p.complete = pendingOf(p, b); p.complete == nil {
		return p
	}
	expected := b.Pull
	expected.Labels = []string{forge.LabelConflict}
	return p.leaving(expected)
}

// judgeConflict records what became of a pick that stopped. It leaves the plan undecided if there is work to push.
func judgeConflict(p plan, l source.Landing, stopped pick.Series, work resolve.Result) plan {
	p = p.warned(work.Warnings...)
	p.result.Prerequisites, p.result.Resolved = work.Finding.Proven, work.SettledPaths()
	if work.Resolved() {
		return p
	}
	conflict := conflictOf(l, stopped)
	conflict.Suspects, conflict.NothingMissing = work.Finding.Suspects, work.Finding.NothingMissing
	conflict.Resolvable, p.result.Conflict = work.Resolvable, conflict
	if work.Kind != seal.Conflict && work.Resolvable {
		return p.ended(StatusConflict, "", "It conflicts, but the changes only touch, so the action can settle it.")
	}
	if work.Kind != seal.Conflict {
		return p.ended(StatusConflict, "", "It conflicts, and a person must take over.")
	}
	conflict.Files, conflict.Drafted = work.Series.Conflicts, true
	return p
}

// planCreation decides that the commits become a pull request.
func planCreation(p plan, work resolve.Result, built branch.Built) plan {
	p = p.warned(built.Warnings...)
	p.create = &creation{work, built}
	home := p.task.original.Repo
	var reason string
	switch {
	case work.Kind == seal.Conflict:
		return p.ended(StatusConflict, "", reasonDraft)
	case work.Kind == seal.Empty:
		reason = "It holds one empty commit, to be filled by hand."
	case work.Kind == seal.Settled:
		reason = "The action settled a conflict. Check each place in its description."
	case work.Reused != nil:
		reason = fmt.Sprintf("It reuses the resolution in %s.", work.Reused.Repo.Reference(work.Reused.Number, home))
	case len(work.Included()) > 0:
		reason = fmt.Sprintf("It includes %s, which the target lacks.", pull.ListPrerequisites(work.Included(), home, home))
	case len(work.Series.Settled) > 0:
		reason = "Conflicts were settled by `conflict_rules`; its description lists them."
	}
	return p.ended(StatusCreated, "", reason)
}

// judgePreview tells how the backport of an open pull request would go today.
// The settling is what would become of its conflicts.
func judgePreview(p plan, picked Pick, onto Tree, settling resolve.Settling) plan {
	switch {
	case settling == resolve.Apply:
		return awaitMerge(p, "It would apply today, with a conflict that the action can settle.")
	case settling == resolve.Offer:
		p.result.Conflict = &Conflict{Files: picked.Conflicts, Resolvable: true}
		return awaitMerge(p, "It would conflict today, in a way that the action can settle.")
	case len(picked.Conflicts) > 0:
		p.result.Conflict = &Conflict{Files: picked.Conflicts}
		return awaitMerge(p, "It would conflict today.")
	case picked.Tree == onto:
		return awaitMerge(p, "It would change nothing today.")
	case len(picked.Settled) > 0:
		return awaitMerge(p, "It would apply today, with conflicts that `conflict_rules` settle.")
	}
	return awaitMerge(p, "It would apply cleanly today.")
}

func awaitMerge(p plan, outlook string) plan {
	return p.ended(StatusWaiting, fault.Unmerged, "The backport follows the merge. "+outlook)
}
