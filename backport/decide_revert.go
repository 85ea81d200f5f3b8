package backport

import (
	"fmt"

	"github.com/org/backport-action/internal/fault"
	"github.com/org/backport-action/internal/forge"
	"github.com/org/backport-action/internal/markdown"
	"github.com/org/backport-action/internal/publish/pull"
)

// A baseRevert is the commit that reverted the original on its base, and the pull request that brought it.
type baseRevert struct {
	commit Commit
	pull   Pull // without a Number if there is none
}

func (r baseRevert) noticeKey() string { return "revert " + string(r.commit.Hash) }

// name is for readers in the repository from.
func (r baseRevert) name(home, from Repo) string {
	if r.pull.Number != 0 {
		return home.Reference(r.pull.Number, from)
	}
	return forge.DescribeCommit(r.commit, home, from)
}

// precedes reports whether a backport was opened after the revert, and so in spite of it.
func (r baseRevert) precedes(backport Pull) bool {
	landed := r.commit.Committer.When
	if r.pull.Merged() {
		landed = r.pull.MergedAt
	}
	return backport.CreatedAt.After(landed) || pull.TellsOfRevert(backport, r.commit.Hash)
}

// judgeReverted stops a backport whose original has been reverted since it was opened. Ours is closed if it
// is untouched, unless a person is asking for it just now, or others went together with it and would be lost.
// It may be closed already, by a run that was cut short.
func judgeReverted(p plan, b openBackport, revert baseRevert) plan {
	t := p.task
	home, base := t.original.Repo, markdown.Code(t.original.Base.Name)
	closes := !b.Open || b.Untouched && !t.via.personal() && len(pull.Carried(b.Pull)) == 0
	news := fmt.Sprintf("%s was reverted on %s by %s", forge.NameOf(t.original, b.Repo), base, revert.name(home, b.Repo))
	text := news + ", so this backport is not to be merged automatically. Check that it is still wanted."
	switch {
	case closes:
		text = news + ", so this backport is closed. To take the change anyway, reopen it."
		p = exists(p, b.Pull)
	case b.conflicted:
		p = stillConflicts(p, b.Pull)
	case b.Untouched:
		p = exists(p, b.Pull)
	default:
		p = judgeOpen(p, b)
	}
	if p.result.Conflict == nil {
		p = revertedResult(p, b.Pull, revert, closes)
	}
	p.stop = &stopping{b.Pull, pull.Stop{Close: closes, Notice: pull.Notice{Key: revert.noticeKey(), Text: text}}}
	return p
}

// revertedResult words the result for a backport of a reverted change.
func revertedResult(p plan, backport Pull, revert baseRevert, closed bool) plan {
	t := p.task
	home := t.original.Repo
	news := fmt.Sprintf("It was reverted on %s by %s", markdown.Code(t.original.Base.Name), revert.name(home, home))
	if !closed {
		p.result.Reason = news + ", so it gets no auto-merge."
		return p
	}
	return p.linkedTo(backport).ended(StatusSkipped, fault.Reverted,
		fmt.Sprintf("%s, so the backport was closed. To take it anyway, %s.", news, t.askAgain("--now")))
}
