package backport

import (
	"fmt"
	"time"

	"github.com/org/backport-action/internal/ask/target"
	"github.com/org/backport-action/internal/fault"
	"github.com/org/backport-action/internal/forge"
	"github.com/org/backport-action/internal/markdown"
)

// heedsBaseRevert reports whether a revert on the base stops the task, unless a person overruled that one.
func heedsBaseRevert(soak time.Duration, t task) bool {
	return !t.Ask.Empty && (t.via.revisits() || soak > 0 && !t.Ask.Now)
}

// overrulesBaseRevert reports whether a person is saying --now. That overrules the revert that is there
// now; the sweep may retry the request weeks later, and then it heeds a newer one.
func overrulesBaseRevert(t task) bool { return t.Ask.Now && t.via.personal() }

// judgeBaseRevert skips a change that did not survive on its base. The revert may be nil.
func judgeBaseRevert(soak time.Duration, p plan, revert *Commit) plan {
	t := p.task
	if revert != nil && overrulesBaseRevert(t) {
		p.result.Ask.BaseRevert = revert.Hash
	}
	if revert == nil || !heedsBaseRevert(soak, t) || revert.Hash == p.result.Ask.BaseRevert {
		return p
	}
	home := t.original.Repo
	return p.ended(StatusSkipped, "", fmt.Sprintf("It was reverted on %s by %s. To take it anyway, %s.",
		markdown.Code(t.original.Base.Name), forge.DescribeCommit(*revert, home, home), t.askAgain("--now")))
}

// judgeSoak holds back a change that is too young.
func judgeSoak(naming target.Naming, soak time.Duration, now time.Time, p plan) plan {
	t := p.task
	until := t.original.MergedAt.Add(soak)
	if t.Ask.Now || t.Ask.Empty || soak == 0 || !now.Before(until) {
		return p
	}
	p = keepAsLabel(naming, p, "after the soak, or with `--now`")
	if p.decided() {
		return p
	}
	reason := fmt.Sprintf("It soaks on %s until %s.", markdown.Code(t.original.Base.Name), until.UTC().Format(time.DateOnly+" 15:04 UTC"))
	if t.original.Lone() {
		reason += " Nothing remembers a commit, so ask again then."
	}
	return p.ended(StatusWaiting, fault.Soak, fmt.Sprintf("%s To skip the wait, %s.", reason, t.askAgain("--now")))
}
