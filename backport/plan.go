package backport

import (
	"errors"
	"slices"

	"github.com/org/backport-action/internal/change/presence"
	"github.com/org/backport-action/internal/change/resolve"
	"github.com/org/backport-action/internal/change/seal"
	"github.com/org/backport-action/internal/fault"
	"github.com/org/backport-action/internal/publish/branch"
	"github.com/org/backport-action/internal/publish/comparison"
	"github.com/org/backport-action/internal/publish/pull"
)

// A plan is what is decided for one task: its result, and the writes that bring it about. Plans are
// passed by value, so a decision returns a new one and changes nothing else.
type plan struct {
	task task
	// result is final if nothing is to be written. While it has no status, the task is undecided.
	result Result
	// target is nil until it has been read, and has until it is known what it has.
	target *presence.Branch
	has    *presence.Answer
	// current is our open backport that is to be picked again, or nil.
	current *openBackport
	// carried are the older originals that go into its backport.
	carried []member

	addLabel     string   // to the original
	removeLabels []string // from the original
	create       *creation
	stop         *stopping
	complete     *completion
	arrival      *arrival
	findings     []comparison.Finding
}

// A creation is commits to push: as a new backport, or in the place of those of the current one.
type creation struct {
	work  resolve.Result
	built branch.Built
}

// A completion is an open backport that lacks some of its extras.
type completion struct {
	backport Pull
	kind     seal.Kind
	steps    []string // nil for all
	commits  []Commit // if this run made them
	// resolved means that its conflict is gone, so its notice and label go too.
	resolved bool
}

// A stopping is a backport that must not be merged as it is.
type stopping struct {
	backport Pull
	pull.Stop
}

// An arrival is what follows when a change has reached the target.
type arrival struct {
	doneLabel string
	originals []int // to label
	spare     *Pull // the merged backport whose branch is to be deleted, or nil
}

func planFor(t task) plan {
	var commit Hash
	if t.original.Lone() {
		commit = t.original.MergeCommit
	}
	return plan{task: t, result: Result{
		Commit: commit,
		Pull:   t.original.Number, Target: t.Target, Source: t.Source, Ask: t.Ask, Disables: t.recorded.Disables,
	}}
}

func (p plan) decided() bool { return p.result.Status != "" }

func (p plan) ended(status Status, cause Cause, reason string) plan {
	p.result.Status, p.result.Cause, p.result.Reason = status, cause, reason
	return p
}

// failed also drops the writes.
func (p plan) failed(err error) plan {
	p = plan{task: p.task, result: p.result, target: p.target, has: p.has}
	p.result.Conflict, p.result.Prerequisites, p.result.Resolved = nil, nil, nil
	// A request to stop must never be remembered as a backport to retry.
	p.result.Mistyped = CauseOf(err) == fault.Mistyped || p.task.Disable
	return p.ended(StatusFailed, CauseOf(err), Explain(err))
}

func (p plan) warned(warnings ...string) plan {
	p.result.Warnings = slices.Concat(p.result.Warnings, warnings)
	return p
}

func (p plan) linkedTo(backport Pull) plan {
	p.result.Number, p.result.URL, p.result.Branch = backport.Number, backport.URL, backport.Head.Name
	return p
}

// head returns the branch that the backport is to come from.
func (p plan) head() branch.Branch {
	t := p.task
	if p.current != nil { // it may be from before `push_repo` was set
		return branch.Of(t.original, p.current.Pull)
	}
	return branch.Branch{Original: t.original, Repo: t.repo, Fork: p.target.Fork, Name: p.result.Branch, Target: t.Target.Branch}
}

// branchFailed ends a plan whose branch cannot be used. The sweep takes a person's commits on it as work in progress.
func (p plan) branchFailed(err error) plan {
	failed := p.failed(err)
	if _, taken := errors.AsType[branch.TakenError](err); taken && p.task.via.revisits() {
		return failed.ended(StatusWaiting, fault.BranchTaken, "Someone is at work on it: "+err.Error()+".")
	}
	return failed
}

// tip returns the target's tip as it was last read.
func (p plan) tip() Hash {
	if p.has == nil {
		return p.task.Tip
	}
	return p.has.Branch.Target.Tip
}

// advance replaces each undecided plan by what step makes of it.
func advance(plans []plan, step func(plan) plan) {
	for i, p := range plans {
		if !p.decided() {
			plans[i] = step(p)
		}
	}
}
