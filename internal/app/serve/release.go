package serve

import (
	"context"
	"fmt"
	"runtime/debug"
	"sync"

	"github.com/org/backport-action/backport"
	"github.com/org/backport-action/internal/fault"
	"github.com/org/backport-action/internal/report/release"
	"github.com/org/backport-action/internal/report/status"
)

// A Survey is how a run for the release report ended.
type Survey struct {
	Outcome
	// Release is nil if the run ended with an error, which the Outcome has.
	Release *release.Report
}

// Rows returns those of the report, if there is one.
func (s Survey) Rows() []release.Row {
	if s.Release == nil {
		return nil
	}
	return s.Release.Rows
}

// Status makes the release report. Its caller shows it, and then calls [Survey.Check].
func Status(ctx context.Context, host Host, config Config, log Log, progress func(doing string)) (survey Survey) {
	host, settings := host.WithDefaults(), config.Inputs.Settings
	for _, warning := range config.Inputs.Warnings {
		log.Warning(warning)
	}
	adapters, err := Connect(host, config.Server, config.Inputs.Token)
	if err != nil {
		return Survey{Outcome: Failure(log, err)}
	}
	defer adapters.Close(log)
	defer func() {
		if cause := recover(); cause != nil {
			r := reporter{log: log}
			r.crash(fmt.Sprint(cause), debug.Stack())
			survey = Survey{Outcome: r.outcome}
		}
	}()

	// A Store serves one goroutine at a time, and remembers whom it trusts.
	var warning sync.Mutex
	stores := make(chan *status.Store, release.Readers)
	for range release.Readers {
		stores <- &status.Store{GitHub: adapters.GitHub, Links: config.Links(), Warn: func(message string) {
			warning.Lock()
			defer warning.Unlock()
			log.Warning(message)
		}}
	}
	surveyor := release.Surveyor{
		Settings: settings, GitHub: adapters.GitHub, Git: adapters.Git, Progress: progress, Now: host.Now,
		Finder: backport.NewTargetFinder(adapters.GitHub, settings, config.Event.DefaultBranch()),
		Records: func(ctx context.Context, number int) (backport.Record, error) {
			store := <-stores
			defer func() { stores <- store }()
			return store.Thread(ctx, number).Record()
		},
	}
	report, err := surveyor.Survey(ctx, release.Request{Targets: config.Inputs.Targets, Candidates: config.Inputs.Candidates})
	if err != nil {
		return Survey{Outcome: Failure(log, err)}
	}
	return Survey{Release: &report}
}

// Check warns of a report that is incomplete. With guard, it fails the run unless the targets are ready for a release.
func (s *Survey) Check(log Log, guard bool) {
	report := s.Release
	if report == nil {
		return
	}
	if report.Incomplete != "" {
		log.Warning(report.Incomplete)
	}
	if !guard || report.Ready() {
		return
	}
	blocking := map[release.State]int{}
	for _, row := range report.Rows {
		blocking[row.State]++
	}
	why := fmt.Sprintf("%d missing, %d open and %d reverted", blocking[release.Missing], blocking[release.Open], blocking[release.Reverted])
	if report.Incomplete != "" {
		why = "the report is incomplete"
	}
	s.Outcome = Failure(log, fault.Mistake("the check has failed: "+why))
}
