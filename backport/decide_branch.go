package backport

import (
	"fmt"
	"slices"

	"github.com/org/backport-action/internal/fault"
	"github.com/org/backport-action/internal/markdown"
	"github.com/org/backport-action/internal/template"
)

// keepBranchesApart fails the targets that would share one branch, because its name lacks {target}.
// A target that has its backport already keeps it.
func keepBranchesApart(branchName Template, plans []plan, record Record) {
	if template.Has(branchName, template.Target) {
		return
	}
	needsBranch := func(p plan) bool {
		t := p.task
		return !p.decided() && !t.onlyFollows() && !t.recorded.open() && t.recorded.Status != StatusPresent
	}
	var users []string
	for _, row := range record {
		if row.open() {
			users = append(users, row.Target.String())
		}
	}
	for _, p := range plans {
		if needsBranch(p) {
			users = append(users, p.task.Target.String())
		}
	}
	if len(users) < 2 {
		return
	}
	slices.Sort(users)
	err := fault.New(fault.Refused, fmt.Sprintf(
		"the backports to %s would share one branch. With several targets, `branch_name` must hold {target}", markdown.Codes(users)))
	for i, p := range plans {
		if needsBranch(p) {
			plans[i] = p.failed(err)
		}
	}
}
