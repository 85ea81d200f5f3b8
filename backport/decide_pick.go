package backport

import (
	"fmt"
	"strings"

	"github.com/org/backport-action/internal/change/pick"
	"github.com/org/backport-action/internal/change/resolve"
	"github.com/org/backport-action/internal/change/seal"
	"github.com/org/backport-action/internal/change/source"
	"github.com/org/backport-action/internal/fault"
	"github.com/org/backport-action/internal/publish/branch"
	"github.com/org/backport-action/internal/publish/pull"
)

// judgeEmpty decides a pick without conflicts that leaves the target as it is.
func judgeEmpty(p plan, s pick.Series) plan {
	if !s.LostLines() {
		return p.ended(StatusPresent, "", "The pick is empty: the target has these changes already.")
	}
	files := pull.DescribeSettled(s.Settled[:min(len(s.Settled), 5)])
	return p.ended(StatusSkipped, "",
		"Nothing is left of the change once `conflict_rules` have settled "+strings.Join(files, ", ")+".")
}

// judgeConflict records what became of a pick that stopped. It leaves the plan undecided if there is work to push.
func judgeConflict(p plan, l source.Landing, stopped pick.Series, work resolve.Result) plan {
	p = p.warned(work.Warnings...)
	p.result.Prerequisites = work.Finding.Proven
	if work.Resolved() {
		return p
	}
	conflict := conflictOf(l, stopped)
	conflict.Suspects, conflict.NothingMissing = work.Finding.Suspects, work.Finding.NothingMissing
	p.result.Conflict = conflict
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
		return p.ended(StatusConflict, "", "It conflicts, and a person must resolve the draft.")
	case work.Kind == seal.Empty:
		reason = "It holds one empty commit, to be filled by hand."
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
func judgePreview(p plan, picked Pick, onto Tree) plan {
	switch {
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
