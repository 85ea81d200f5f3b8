package status

import (
	"slices"
	"time"

	"github.com/org/backport-action/backport"
)

// A revision is what one run wants to change in the state.
type revision struct {
	rows      []row
	withdrawn []row
	pause     time.Duration // after an edit, before checking it
}

func (r revision) apply(s state) state {
	s = s.with(r.rows)
	s.Rows = slices.DeleteFunc(s.Rows, func(current row) bool {
		return slices.ContainsFunc(r.withdrawn, func(old row) bool { return old.Target.Is(current.Target) && old.At == current.At })
	})
	return s.fitted()
}

// revise leaves out the results that the comment has already, so that repeating a run writes nothing.
func revise(seen state, started time.Time, batch backport.Batch, results []backport.Result) revision {
	var change revision
	for _, result := range results {
		recorded := seen.find(result.Target)
		// While someone works on a conflict, the instructions for it stay.
		if result.Mistyped || result.AtWork() && recorded.stuck() {
			continue
		}
		at := max(started.UnixMilli(), recorded.At+1)
		// A racing run that opened the backport knows more than one that came upon it, such as its conflicts.
		if result.Status == backport.StatusExists && result.Number != recorded.Number {
			at = recorded.At + 1
			if result.Conflict != nil { // if that run was killed, nobody has been called to its draft
				result.Status = backport.StatusConflict
			}
		}
		if result.Status == backport.StatusCreated { // to every later reader, it exists
			result.Status = backport.StatusExists
		}
		r := withFewerFiles(rowOf(result, recorded.At), storedFiles)
		if !(state{[]row{r}}).equal(state{[]row{recorded}}) {
			r.At = at
			change.rows = append(change.rows, r)
		}
	}
	for _, target := range batch.Withdrawn(seen.record(batch.Pull.Number)) {
		switch recorded := seen.find(target); {
		case slices.ContainsFunc(results, func(r backport.Result) bool { return r.Target.Is(target) }):
			// The comment promised a backport, or called a person, so the row stays to say that this has ended.
		case recorded.Status == backport.StatusWaiting || recorded.Status == backport.StatusConflict:
			change.rows = append(change.rows, row{
				Target: target, Status: backport.StatusSkipped, Disables: recorded.Disables, At: recorded.At + 1,
				Reason: "No label or milestone asks for it any more.",
			})
		default:
			change.withdrawn = append(change.withdrawn, recorded)
		}
	}
	return change
}
