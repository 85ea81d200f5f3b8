// Package serve connects the parts for one run: the event becomes requests, the pipeline takes them to
// results, and those are recorded and logged. It decides whether the run has failed.
package serve

import (
	"context"
	"fmt"
	"runtime/debug"

	"github.com/org/backport-action/backport"
	"github.com/org/backport-action/internal/ask/follow"
	"github.com/org/backport-action/internal/ask/inputs"
	"github.com/org/backport-action/internal/ask/trigger"
	"github.com/org/backport-action/internal/report/render"
	"github.com/org/backport-action/internal/report/status"
)

// A Config is all that a run is told.
type Config struct {
	Server Server
	Event  trigger.Event
	Inputs inputs.Inputs
	// Key tells this run's replies from those to other requests. A repeated run has the same.
	Key string
	// Progress, if set, is told in place of the log of each step that may take a while.
	Progress func(doing string)
}

// Links says where the run's pull requests are.
func (c Config) Links() render.Links {
	return render.Links{ServerURL: c.Server.Web, Repo: c.Inputs.Settings.Repo, Command: c.Inputs.Settings.Command}
}

// Run serves the event, and logs as it goes.
func Run(ctx context.Context, host Host, config Config, log Log) Outcome {
	for _, warning := range config.Inputs.Warnings {
		log.Warning(warning)
	}
	outcome := run(ctx, host.WithDefaults(), config, log)
	outcome.Report.DryRun = config.Inputs.Settings.DryRun
	return outcome
}

func run(ctx context.Context, host Host, config Config, log Log) (outcome Outcome) {
	settings := config.Inputs.Settings
	adapters, err := Connect(host, config.Server, config.Inputs.Token)
	if err != nil {
		return Failure(log, err)
	}
	defer adapters.Close(log)
	github, git := adapters.GitHub, adapters.Git

	report := &reporter{log: log, onBase: config.Event.OnBase(), sweep: config.Event.Sweeps() && !config.Inputs.Names()}
	defer func() {
		if cause := recover(); cause != nil {
			report.crash(fmt.Sprint(cause), debug.Stack())
		}
		outcome = report.outcome
	}()

	finder := backport.NewTargetFinder(github, settings, config.Event.DefaultBranch())
	finder.Names().Note = log.Notice
	store := &status.Store{
		GitHub: github, Links: config.Links(), Started: host.Now(), Key: config.Key, Sleep: host.Sleep, Warn: log.Warning,
		RequestLabel: settings.RequestLabel,
	}
	records := func(ctx context.Context, number int) (backport.Record, error) {
		return store.Thread(ctx, number).Record()
	}
	pipeline := backport.Pipeline{
		Settings: settings, GitHub: github, Git: git, Finder: finder, Now: host.Now, Progress: log.Info, Records: records,
	}
	if config.Progress != nil {
		pipeline.Progress = config.Progress
	}
	dry := pipeline
	dry.Settings.DryRun, dry.Progress = true, func(string) {}
	triggers := &trigger.Triggers{
		Event: config.Event, Pulls: config.Inputs.Pulls, Commits: config.Inputs.Commits, Together: config.Inputs.Together,
		Targets: config.Inputs.Targets, Force: config.Inputs.Force,
		Settings: settings, GitHub: github, Finder: finder, Log: log, Now: host.Now, Sleep: host.Sleep,
		Follower: &follow.Follower{
			Settings: settings, GitHub: github, Finder: finder, Records: records, DryRun: dry.Run, Warn: log.Warning, Now: host.Now,
		},
	}
	worker := worker{pipeline: &pipeline, store: store, reactions: github, report: report}

	plan, err := triggers.Plan(ctx)
	if err != nil {
		report.stop(err)
	} else {
		worker.serveAll(ctx, plan)
	}
	return report.outcome
}
