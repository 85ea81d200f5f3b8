package status

import (
	"fmt"
	"slices"
	"strings"
	"testing"
	"time"

	"gotest.tools/v3/assert"

	"github.com/org/backport-action/backport"
	"github.com/org/backport-action/internal/ask/target"
	"github.com/org/backport-action/internal/fault"
)

func resultFor(branch string, status backport.Status, cause fault.Cause) backport.Result {
	return backport.Result{Target: to(branch), Status: status, Cause: cause, Source: target.ByLabel}
}

func numbered(status backport.Status, number int) backport.Result {
	result := resultFor("v1", status, "")
	result.Number = number
	return result
}

// recordedAt returns the state that a run left at a time in milliseconds.
func recordedAt(at int64, results ...backport.Result) (s state) {
	for _, result := range results {
		s.Rows = append(s.Rows, rowOf(result, at))
	}
	return s
}

// reviseAt is for a command, which withdraws nothing.
func reviseAt(at int64, seen state, results ...backport.Result) revision {
	return revise(seen, time.UnixMilli(at), backport.Batch{Via: backport.ViaCommand}, results)
}

func statusesOf(s state) string {
	var rows []string
	for _, r := range s.Rows {
		rows = append(rows, fmt.Sprint(r.Target, " ", r.Status))
	}
	return strings.Join(rows, ", ")
}

func TestAResultReplacesItsOwnRowAndKeepsTheOthers(t *testing.T) {
	seen := recordedAt(100, resultFor("v1", backport.StatusConflict, ""), resultFor("v2", backport.StatusPresent, ""))

	change := reviseAt(200, seen, resultFor("v3", backport.StatusFailed, ""), numbered(backport.StatusCreated, 2))

	assert.Equal(t, statusesOf(change.apply(seen)), "v1 exists, v2 present, v3 failed")
}

func TestSomeResultsChangeNothing(t *testing.T) {
	conflict, mistyped := resultFor("v1", backport.StatusConflict, ""), resultFor("v9", backport.StatusFailed, "")
	conflict.Conflict = &backport.Conflict{Files: slices.Repeat([]backport.ConflictedFile{{Path: "\xff"}}, 150)}
	mistyped.Mistyped = true
	warned := numbered(backport.StatusExists, 2)
	warned.Warnings = []string{"only for the log"}
	for name, c := range map[string]struct{ first, then backport.Result }{
		"a backport that is found again":     {numbered(backport.StatusCreated, 2), warned},
		"a conflict that is stored in brief": {conflict, conflict},
		"a mistyped request":                 {conflict, mistyped},
		"someone at work on a conflict":      {conflict, resultFor("v1", backport.StatusWaiting, fault.BranchTaken)},
	} {
		t.Run(name, func(t *testing.T) {
			seen := reviseAt(100, state{}, c.first).apply(state{}).stored()

			change := reviseAt(200, seen, c.then)

			assert.Equal(t, len(seen.Rows), 1)
			assert.Equal(t, len(change.rows)+len(change.withdrawn), 0)
		})
	}
}

func TestARunWithASlowClockStillReplacesWhatItSaw(t *testing.T) {
	seen := recordedAt(900, resultFor("v1", backport.StatusFailed, ""))

	change := reviseAt(100, seen, resultFor("v1", backport.StatusPresent, ""))

	assert.Equal(t, statusesOf(change.apply(seen)), "v1 present")
}

func TestRacingRunsEndTheSameWhicheverWritesFirst(t *testing.T) {
	for name, c := range map[string]struct {
		earlier, later backport.Result
		want           string
	}{
		"the later run counts": {numbered(backport.StatusFailed, 0), numbered(backport.StatusCreated, 2), "v1 exists"},
		"unless it only came upon the backport that the earlier one opened": {
			numbered(backport.StatusConflict, 2), numbered(backport.StatusExists, 2), "v1 conflict",
		},
	} {
		t.Run(name, func(t *testing.T) {
			earlier, later := reviseAt(100, state{}, c.earlier), reviseAt(200, state{}, c.later)

			assert.Equal(t, statusesOf(later.apply(earlier.apply(state{}))), c.want)
			assert.Equal(t, statusesOf(earlier.apply(later.apply(state{}))), c.want)
		})
	}
}

func TestAnUnfinishedRowEndsWithTheLabelThatAskedForIt(t *testing.T) {
	seen := recordedAt(100,
		resultFor("soaking", backport.StatusWaiting, fault.Soak),
		resultFor("typo", backport.StatusFailed, fault.NoBranch),
		resultFor("stuck", backport.StatusConflict, ""),
		resultFor("done", backport.StatusPresent, ""))
	const unchanged = "soaking waiting, typo failed, stuck conflict, done present"
	for name, c := range map[string]struct {
		batch   backport.Batch
		results []backport.Result
		want    string
	}{
		"on an event": {
			batch: backport.Batch{Via: backport.ViaEvent}, want: "soaking skipped, stuck skipped, done present",
		},
		"in the sweep":   {batch: backport.Batch{Via: backport.ViaSweep}, want: "soaking skipped, stuck skipped, done present"},
		"not by command": {batch: backport.Batch{Via: backport.ViaCommand}, want: unchanged},
		"not while the targets cannot be read": {
			batch: backport.Batch{Via: backport.ViaSweep}.Failing(&fault.Fault{Cause: fault.Unavailable}),
			want:  unchanged,
		},
		"not if the run has a result for it": {
			batch:   backport.Batch{Via: backport.ViaSweep},
			results: []backport.Result{resultFor("stuck", backport.StatusConflict, "")},
			want:    "soaking skipped, stuck conflict, done present",
		},
	} {
		t.Run(name, func(t *testing.T) {
			change := revise(seen, time.UnixMilli(200), c.batch, c.results)

			assert.Equal(t, statusesOf(change.apply(seen)), c.want)
		})
	}
}

func TestARowThatARacingRunHasRenewedIsNotWithdrawn(t *testing.T) {
	failed := resultFor("v1", backport.StatusFailed, fault.NoBranch)
	change := revise(recordedAt(100, failed), time.UnixMilli(200), backport.Batch{Via: backport.ViaEvent}, nil)

	assert.Equal(t, statusesOf(change.apply(recordedAt(100, failed))), "")
	assert.Equal(t, statusesOf(change.apply(recordedAt(150, failed))), "v1 failed")
}
