package action

import (
	"context"
	"fmt"
	"strings"

	"github.com/org/backport-action/internal/app/runner"
	"github.com/org/backport-action/internal/app/serve"
	"github.com/org/backport-action/internal/report/release/show"
)

// noRows is the output of a run that has made no report.
const noRows = "[]"

// report makes the release report, and shows it in the log and the job summary. It returns the output too.
func report(ctx context.Context, host serve.Host, config serve.Config, step runner.Runner) (_ serve.Outcome, output string) {
	survey := serve.Status(ctx, host, config, step, serve.Stages(step))
	if survey.Release != nil {
		for line := range strings.Lines(show.Screen{InClone: true}.Terminal(config.Links(), *survey.Release)) {
			step.Info(strings.TrimSuffix(line, "\n"))
		}
		if err := step.AddSummary(show.Summary(config.Links(), *survey.Release)); err != nil {
			step.Warning("Cannot write the job summary: " + err.Error())
		}
	}
	output, dropped := show.Output(survey.Rows())
	if dropped > 0 {
		step.Warning(fmt.Sprintf("The output `report` is too large for the runner, so it lacks the %d least urgent rows. "+
			"`backport-action status --json` prints them all.", dropped))
	}
	if survey.Check(step, config.Inputs.Check); survey.Release != nil {
		survey.Report.Notes = nil // the summary says it already
	}
	return survey.Outcome, output
}
