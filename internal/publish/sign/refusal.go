package sign

import (
	"errors"
	"fmt"

	"github.com/org/backport-action/internal/fault"
	"github.com/org/backport-action/internal/markdown"
	"github.com/org/backport-action/internal/publish/branch"
)

// refusal gives a push that was refused for its signatures the remedy that fits the attempt.
func (p Pusher) refusal(b branch.Branch, a attempt, err error) error {
	remedy := "Set `sign` to `auto`, or exempt the backport branches from that rule"
	switch {
	case a.signed:
		remedy = p.Signer.Remedy()
	case a.unsigned != nil:
		remedy = a.unsigned.Error()
	}
	refused, _ := errors.AsType[*fault.Fault](err)
	return fault.New(fault.BranchRule, fmt.Sprintf("cannot push %s: a branch rule asks for verified signatures (%s). %s",
		markdown.Code(b.Name), markdown.Code(markdown.Shorten(refused.Detail, 500)), remedy))
}

// passing reports whether an error may be gone by the next run.
func passing(err error) bool {
	switch fault.CauseOf(err) {
	case "", fault.Permission, fault.NotFound, fault.Refused, fault.BranchRule, fault.Undecodable:
		return false
	default:
		return true
	}
}

// rangeRemedy is for a branch that is moved: a rule then judges the commits that the target has gained, too.
const rangeRemedy = "If the target itself has gained unsigned commits, close the backport and ask again"
