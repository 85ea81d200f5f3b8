package serve

import (
	"fmt"
	"slices"
	"strings"

	"github.com/org/backport-action/backport"
	"github.com/org/backport-action/internal/ask/trigger"
	"github.com/org/backport-action/internal/fault"
	"github.com/org/backport-action/internal/markdown"
	"github.com/org/backport-action/internal/report/render"
)

// Log is where a run tells what it does.
type Log interface {
	trigger.Log
	Error(message string)
	Group(title string) (end func())
}

// An Outcome is how a run ended.
type Outcome struct {
	Report render.Report
	Failed bool
}

// Failure logs an error that keeps a run from starting, and returns its Outcome.
func Failure(log Log, err error) Outcome {
	r := reporter{log: log}
	r.fail(err)
	return r.outcome
}

// A reporter logs results, and decides what they mean for the exit code.
type reporter struct {
	log     Log
	onBase  bool // see [trigger.Event.OnBase]
	sweep   bool
	outcome Outcome
}

// A publication is what became of the attempt to record a batch's results.
type publication struct {
	recorded bool
	paused   bool // the rate limit cut the batch short
	followed bool // the run came upon it on the way, so its conflicts are no fault of the event
	err      error
}

// add takes one batch's results, and reports whether the run can go on.
func (r *reporter) add(results []backport.Result, p publication) bool {
	paused := p.paused || r.pauses(fault.CauseOf(p.err))
	// Labels keep the requests of a locked conversation. With no row, every sweep finds its problems anew.
	locked := fault.CauseOf(p.err) == fault.Locked
	for _, result := range results {
		result.Known = result.Known || locked && (r.sweep || p.followed)
		r.judge(result, (r.onBase || p.followed) && (p.recorded || paused))
	}
	r.outcome.Report.Results = append(r.outcome.Report.Results, results...)
	// Nothing but the status comment and its labels would keep these requests.
	lost := slices.ContainsFunc(results, func(result backport.Result) bool {
		return result.Pending() && !locked || result.Disabled() && !p.recorded
	})
	switch {
	case paused:
		r.pause()
	case p.err != nil && lost:
		r.fail(p.err)
	case p.err != nil:
		r.log.Warning(fault.Explain(p.err))
	}
	return !paused
}

// judge takes whether a conflict is only a warning: it has reached the status comment, and the run is shown
// on a commit or pull request that is not at fault.
func (r *reporter) judge(result backport.Result, excused bool) {
	for _, warning := range result.Warnings {
		r.log.Warning(render.Subject(result) + ": " + warning)
	}
	switch line := render.Line(result); {
	case result.Known || !result.NeedsPerson():
		r.log.Info(line)
	case !result.Stuck(), result.Status == backport.StatusConflict && excused:
		r.log.Warning(line)
	default:
		r.log.Error(line)
		r.outcome.Failed = true
	}
}

// finish takes the error that interrupted the run, or nil.
func (r *reporter) finish(interrupted error) {
	if report := r.outcome.Report; interrupted != nil {
		r.fail(interrupted)
	} else if len(report.Results) == 0 && len(report.Notes) == 0 {
		r.log.Info("Nothing to backport.")
	}
}

// pauses reports whether a cause ends the run without failing it, since the next sweep goes on.
func (r *reporter) pauses(cause fault.Cause) bool { return r.sweep && cause == fault.RateLimit }

// stop takes an error that ends the run.
func (r *reporter) stop(err error) {
	if r.pauses(fault.CauseOf(err)) {
		r.pause()
	} else {
		r.fail(err)
	}
}

func (r *reporter) pause() {
	const note = "The sweep stopped early, near GitHub's rate limit. Later sweeps take the rest, new requests first."
	r.log.Notice(note)
	r.outcome.Report.Notes = append(r.outcome.Report.Notes, note)
}

func (r *reporter) fail(err error) {
	message := fault.Explain(err)
	r.log.Error(message)
	r.outcome.Report.Notes, r.outcome.Failed = append(r.outcome.Report.Notes, message), true
}

// crash takes a panic. The results so far stand.
func (r *reporter) crash(cause string, stack []byte) {
	for line := range strings.Lines(string(stack)) {
		r.log.Info(strings.TrimRight(line, "\n"))
	}
	r.fail(fault.New(fault.Refused, fmt.Sprintf(
		"the action crashed (%s), which is a bug in it. Please report it with this log. It is safe to ask again",
		markdown.Code(cause))))
}
