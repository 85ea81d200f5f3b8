package serve

import (
	"context"
	"strings"
	"testing"

	"gotest.tools/v3/assert"

	"github.com/org/backport-action/backport"
	"github.com/org/backport-action/internal/fault"
)

// levels is a log that keeps the level of each line.
type levels struct{ lines []string }

func (l *levels) Info(string)               { l.lines = append(l.lines, "info") }
func (l *levels) Notice(string)             { l.lines = append(l.lines, "notice") }
func (l *levels) Warning(string)            { l.lines = append(l.lines, "warning") }
func (l *levels) Error(string)              { l.lines = append(l.lines, "error") }
func (l *levels) Group(string) (end func()) { return func() {} }

// assertEnds checks the log, and that the run has failed if, and only if, it logged an error.
func assertEnds(t *testing.T, r reporter, run func(*reporter), want string) Outcome {
	t.Helper()
	log := &levels{}
	r.log = log
	run(&r)
	assert.Equal(t, strings.Join(log.lines, " "), want)
	assert.Equal(t, r.outcome.Failed, strings.Contains(want, "error"))
	return r.outcome
}

var (
	created  = backport.Result{Status: backport.StatusCreated}
	failed   = backport.Result{Status: backport.StatusFailed}
	conflict = backport.Result{Status: backport.StatusConflict, Conflict: &backport.Conflict{}}
	soaking  = backport.Result{Status: backport.StatusWaiting, Cause: fault.Soak}
	disabled = backport.Result{Status: backport.StatusSkipped, Cause: fault.Disabled}

	inComment = publication{recorded: true}
	errOutage = &fault.Fault{Cause: fault.Unavailable}
	errLimit  = &fault.Fault{Cause: fault.RateLimit}
)

func TestOnlyAFailureOrAConflictWithoutADraftFailsARun(t *testing.T) {
	warned := backport.Result{Status: backport.StatusCreated, Warnings: []string{"no label"}}
	drafted := backport.Result{Status: backport.StatusConflict, Conflict: &backport.Conflict{Drafted: true}}
	for name, c := range map[string]struct {
		results []backport.Result
		want    string
	}{
		"all that needs nobody": {
			[]backport.Result{
				created, soaking, disabled,
				{Status: backport.StatusClean}, {Status: backport.StatusExists}, {Status: backport.StatusPresent},
			},
			"info info info info info info",
		},
		"a warning":              {[]backport.Result{warned}, "warning info"},
		"a draft":                {[]backport.Result{drafted}, "warning"},
		"a conflict":             {[]backport.Result{conflict}, "error"},
		"a failure among others": {[]backport.Result{failed, created}, "error info"},
		"one reported before":    {[]backport.Result{{Status: backport.StatusFailed, Known: true}}, "info"},
	} {
		t.Run(name, func(t *testing.T) {
			outcome := assertEnds(t, reporter{}, func(r *reporter) {
				assert.Check(t, r.add(c.results, inComment))
			}, c.want)

			assert.DeepEqual(t, outcome.Report.Results, c.results)
		})
	}
}

func TestOnTheBaseAConflictIsAWarningOnceTheCommentTellsOfIt(t *testing.T) {
	for name, c := range map[string]struct {
		result backport.Result
		p      publication
		want   string
	}{
		"recorded":     {conflict, inComment, "warning"},
		"not recorded": {conflict, publication{err: errOutage}, "error warning"},
		"a failure":    {failed, inComment, "error"},
	} {
		t.Run(name, func(t *testing.T) {
			assertEnds(t, reporter{onBase: true}, func(r *reporter) {
				r.add([]backport.Result{c.result}, c.p)
			}, c.want)
		})
	}
}

func TestAFailureToRecordFailsARunOnlyIfARequestWouldBeLost(t *testing.T) {
	noComment, noLabel := publication{err: errOutage}, publication{recorded: true, err: errOutage}
	preview := backport.Result{Status: backport.StatusWaiting, Cause: fault.Unmerged}
	for name, c := range map[string]struct {
		result backport.Result
		p      publication
		want   string
	}{
		"a backport":                    {created, noComment, "info warning"},
		"a preview":                     {preview, noComment, "info warning"},
		"a soak without its label":      {soaking, noLabel, "info error"},
		"a disable without its comment": {disabled, noComment, "info error"},
		"a disable without its label":   {disabled, noLabel, "info warning"},
	} {
		t.Run(name, func(t *testing.T) {
			assertEnds(t, reporter{}, func(r *reporter) {
				assert.Check(t, r.add([]backport.Result{c.result}, c.p))
			}, c.want)
		})
	}
}

func TestTheRateLimitPausesASweepWithoutFailingIt(t *testing.T) {
	for name, p := range map[string]publication{"in the batch": {paused: true}, "at the comment": {err: errLimit}} {
		t.Run(name, func(t *testing.T) {
			outcome := assertEnds(t, reporter{sweep: true, onBase: true}, func(r *reporter) {
				assert.Check(t, !r.add([]backport.Result{conflict, soaking}, p), "the sweep must stop")
			}, "warning info notice")

			assert.Check(t, strings.Contains(outcome.Report.Notes[0], "rate limit"))
		})
	}
}

func TestAnErrorThatEndsARunFailsItUnlessItIsASweepsRateLimit(t *testing.T) {
	assertEnds(t, reporter{sweep: true}, func(r *reporter) { r.stop(errLimit) }, "notice")
	assertEnds(t, reporter{sweep: true}, func(r *reporter) { r.stop(errOutage) }, "error")
	assertEnds(t, reporter{}, func(r *reporter) { r.stop(errLimit) }, "error")
}

func TestARunSaysThatThereWasNothingToDoOnlyIfItSaidNothingElse(t *testing.T) {
	assertEnds(t, reporter{}, func(r *reporter) { r.finish(nil) }, "info")
	assertEnds(t, reporter{}, func(r *reporter) { r.pause(); r.finish(nil) }, "notice")
	assertEnds(t, reporter{}, func(r *reporter) {
		r.add([]backport.Result{failed}, inComment)
		r.finish(nil)
	}, "error")
}

func TestAnInterruptedRunFailsAndKeepsItsResults(t *testing.T) {
	outcome := assertEnds(t, reporter{}, func(r *reporter) {
		r.add([]backport.Result{created}, inComment)
		r.finish(context.Canceled)
	}, "info error")

	assert.DeepEqual(t, outcome.Report.Results, []backport.Result{created})
	assert.DeepEqual(t, outcome.Report.Notes, []string{"The run was stopped. Ask again to finish it."})
}

func TestARunThatCannotStartFailsWithTheReasonInItsReport(t *testing.T) {
	outcome := Failure(&levels{}, fault.Mistake("name a pull request"))

	assert.Check(t, outcome.Failed)
	assert.DeepEqual(t, outcome.Report.Notes, []string{"Name a pull request."})
}
