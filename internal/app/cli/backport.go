package cli

import (
	"context"
	"io"

	"github.com/org/backport-action/internal/app/serve"
	"github.com/org/backport-action/internal/report/render"
)

// runBackports reports whether both the run and the printing succeeded.
func runBackports(ctx context.Context, host serve.Host, flags *flags, log serve.Log, args []string) bool {
	config, err := configure(ctx, host, flags)
	if err == nil {
		err = checkNumbers(ctx, host, config, log, args)
	}
	if err != nil {
		return printFailure(host.Stdout, log, err, flags.json)
	}
	line := &resultLine{progressLine: newProgressLine(host, log)}
	if line.width > 0 {
		log, config.Progress = line, line.show
	}
	outcome := serve.Run(ctx, host, config, log)
	line.clear()

	results := outcome.Report.Results
	tabled := !flags.json && (len(results) > 1 || len(results) == 1 && outcome.Report.DryRun)
	if !tabled || len(outcome.Report.Notes) > 0 {
		line.flush()
	}
	text := config.Links().Terminal(results)
	switch {
	case flags.json:
		text = render.JSON(results) + "\n"
	case tabled && text != "":
		text += "\n"
	}
	if tabled {
		text += config.Links().Table(results, screenOf(host, host.Stdout).Width)
	}
	_, err = io.WriteString(host.Stdout, text)
	return !outcome.Failed && err == nil
}

// printFailure returns false, as a run that has failed does.
func printFailure(stdout io.Writer, log serve.Log, err error, asJSON bool) bool {
	outcome := serve.Failure(log, err)
	if asJSON {
		_, _ = io.WriteString(stdout, render.JSON(outcome.Report.Results)+"\n") // it has failed anyway
	}
	return false
}

// A resultLine shows each result as progress, and keeps it for a run that ends without a table.
type resultLine struct {
	*progressLine
	held []string
}

func (r *resultLine) Info(message string) {
	r.show(message)
	r.mu.Lock()
	defer r.mu.Unlock()
	r.held = append(r.held, message)
}

func (r *resultLine) Notice(message string) {
	r.clear()
	r.Log.Notice(message)
}

func (r *resultLine) flush() {
	for _, message := range r.held {
		r.Log.Info(message)
	}
}
