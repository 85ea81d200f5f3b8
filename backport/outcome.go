package backport

import (
	"fmt"
	"slices"
	"strings"

	"github.com/org/backport-action/internal/change/presence"
	"github.com/org/backport-action/internal/forge"
)

// A row keeps only so much of what was seen.
const (
	maxStamps = 20
	maxPaths  = 40
)

// outcome returns the result as it is to be recorded. It reports false if there is nothing to tell:
// nothing asks for the target, and nothing has carried the change there.
func (p plan) outcome() (Result, bool) {
	t, result, recorded := p.task, p.result, p.task.recorded
	if t.UpToDate && t.Err == nil {
		result.Known = t.via.revisits() && result.NeedsPerson()
		return result, true
	}
	found := result.Number != 0 || result.Status == StatusPresent || result.Status == StatusFailed
	if t.onlyFollows() && recorded.Status == "" && !found {
		return Result{}, false
	}
	// Neither an outage nor a disable makes us forget a backport.
	if p.has == nil && !result.Mistyped && recorded.Number != 0 {
		result.Number, result.URL, result.Branch = recorded.Number, recorded.URL, recorded.Branch
		result.Undone = recorded.Undone
	}
	result.Seen.Own = result.Seen.Own || recorded.Seen.Own && recorded.Number == result.Number
	if t.onlyFollows() && recorded.Disabled() && result.Status != StatusPresent {
		result.Status, result.Cause, result.Reason, result.Conflict = recorded.Status, recorded.Cause, recorded.Reason, nil
	}
	switch {
	case result.Status == StatusPresent: // we may have closed the backport because its pick was empty
		result.Ask = Ask{ClosedBackport: result.Ask.ClosedBackport}
	case !result.NeedsPerson() && !result.unfinished() && !result.open():
		result.Ask = Ask{}
	}
	result.Known = t.via.revisits() && result.SameProblem(recorded)
	return result, true
}

// seeing notes the tip and the pull requests that the result will be based on.
func (p plan) seeing(has presence.Answer, numberInHead func(Pull) int) plan {
	p.has, p.result.Seen.Tip, p.result.Seen.Backports = &has, has.Branch.Target.Tip, nil
	original := forge.RefTo(p.task.original.Repo, p.task.original.Number)
	for _, other := range has.Branch.Pulls {
		counts := slices.ContainsFunc(has.Backports, func(b presence.Backport) bool { return b.Number == other.Number })
		named := numberInHead(other) == original.Number ||
			slices.Contains(forge.Refs(other.Title+"\n"+other.Body, other.Repo), original)
		if (counts || named) && len(p.result.Seen.Backports) < maxStamps {
			p.result.Seen.Backports = append(p.result.Seen.Backports, presence.Stamp(other))
		}
	}
	return p
}

// leaving notes the state in which this run leaves a backport.
func (p plan) leaving(backport Pull) plan {
	prefix := fmt.Sprint(backport.Number, " ")
	others := slices.DeleteFunc(slices.Clone(p.result.Seen.Backports), func(s string) bool { return strings.HasPrefix(s, prefix) })
	p.result.Seen.Backports = append([]string{presence.Stamp(backport)}, others...)
	return p
}

// dependingOn notes the files whose change on the target could change the result.
func (p plan) dependingOn(paths []string) plan {
	p.result.Seen.Paths = slices.Compact(slices.Sorted(slices.Values(paths)))
	if len(p.result.Seen.Paths) > maxPaths {
		p.result.Seen.Paths = nil
	}
	return p
}
