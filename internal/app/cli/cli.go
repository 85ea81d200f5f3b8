// Package cli is the program in a terminal: its commands, its flags, and what it prints.
package cli

import (
	"cmp"
	"context"
	"fmt"
	"io"
	"slices"

	"github.com/spf13/cobra"

	"github.com/org/backport-action/internal/app/runner"
	"github.com/org/backport-action/internal/app/serve"
	"github.com/org/backport-action/internal/fault"
	"github.com/org/backport-action/internal/markdown"
	"github.com/org/backport-action/internal/report/render"
)

const description = `Backports merged pull requests, without touching your clone.
To resolve a conflict in your clone, see "backport-action resolve --help".
To see what a release branch lacks, see "backport-action status --help".

The token comes from GH_TOKEN, GITHUB_TOKEN or "gh auth token", and a key to sign with from BACKPORT_SIGNING_KEY.
For GitHub Enterprise Server, set GITHUB_SERVER_URL, and GITHUB_API_URL if it is not under /api/v3.`

// Run reports whether the command succeeded. Standard error has the log, and standard output what a
// person or a script takes away.
func Run(ctx context.Context, host serve.Host) bool {
	log := terminal{runner.Runner{Log: host.Stderr}}
	succeeded := true
	root := backportCommand(host, log, &succeeded)
	root.AddCommand(resolveCommand(host, log, &succeeded))
	root.AddCommand(statusCommand(host, log, &succeeded))
	root.SetArgs(append([]string{}, host.Args...)) // for nil, cobra would read os.Args
	root.SetOut(host.Stdout)
	root.SetErr(host.Stderr)
	if err := root.ExecuteContext(ctx); err != nil {
		// Parsing stopped at the mistake, perhaps before this flag.
		return printOutcome(host.Stdout, render.Links{}, serve.Failure(log, err), slices.Contains(host.Args, "--json"))
	}
	return succeeded
}

// backportCommand is the root command. Only a mistake in its arguments is returned as an error.
func backportCommand(host serve.Host, log serve.Log, succeeded *bool) *cobra.Command {
	command := &cobra.Command{
		Use:                   "backport-action --pr 123 --target release/1.0",
		Long:                  description,
		Version:               cmp.Or(host.Version, "(unknown)"),
		Args:                  noArguments,
		SilenceErrors:         true,
		SilenceUsage:          true,
		DisableFlagsInUseLine: true,
		CompletionOptions:     cobra.CompletionOptions{DisableDefaultCmd: true},
	}
	command.SetVersionTemplate("backport-action {{.Version}}\n")
	command.SetUsageTemplate("Usage:\n  {{.UseLine}}\n\nFlags:\n{{.Flags.FlagUsagesWrapped 110}}")
	command.SetFlagErrorFunc(func(_ *cobra.Command, err error) error {
		return fault.Mistake(fmt.Sprintf("the flags are not right (%s). `--help` lists them", markdown.Code(err.Error())))
	})
	flags := addFlags(command.Flags())
	command.Run = func(command *cobra.Command, _ []string) {
		if asksForStatus(flags) {
			*succeeded = runStatus(command.Context(), host, flags, log)
			return
		}
		var outcome serve.Outcome
		config, err := configure(command.Context(), host, flags)
		if err != nil {
			outcome = serve.Failure(log, err)
		} else {
			outcome = serve.Run(command.Context(), host, config, log)
		}
		*succeeded = printOutcome(host.Stdout, config.Links(), outcome, flags.json)
	}
	return command
}

func noArguments(_ *cobra.Command, args []string) error {
	if len(args) == 0 {
		return nil
	}
	return fault.Mistake(markdown.Code(args[0]) +
		" belongs to no flag. Write a list as `--target a,b`, and a boolean as `--cherry-pick=false`")
}

// printOutcome reports whether both the run and the printing succeeded.
func printOutcome(stdout io.Writer, links render.Links, outcome serve.Outcome, asJSON bool) bool {
	text := links.Terminal(outcome.Report.Results)
	if asJSON {
		text = render.JSON(outcome.Report.Results) + "\n"
	}
	_, err := io.WriteString(stdout, text)
	return !outcome.Failed && err == nil
}

// terminal logs plain lines. They are escaped as for the runner, since a workflow may call the command line.
type terminal struct {
	lines runner.Runner
}

func (t terminal) Info(message string)    { t.lines.Info(markdown.Printable(message)) }
func (t terminal) Notice(message string)  { t.Info(message) }
func (t terminal) Warning(message string) { t.Info("warning: " + message) }
func (t terminal) Error(message string)   { t.Info("error: " + message) }
func (terminal) Group(string) func()      { return func() {} }
