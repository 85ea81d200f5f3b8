// Package cli is the program in a terminal: its commands, its flags, and what it prints.
package cli

import (
	"cmp"
	"context"
	"fmt"
	"slices"

	"github.com/spf13/cobra"

	"github.com/org/backport-action/internal/app/runner"
	"github.com/org/backport-action/internal/app/serve"
	"github.com/org/backport-action/internal/fault"
	"github.com/org/backport-action/internal/markdown"
)

const description = `Backports merged pull requests, without touching your clone:

  backport-action 123 release/1.0
  backport-action 123 124 'release/*' --dry-run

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
	offerCompletions(root)
	root.SetArgs(append([]string{}, host.Args...)) // for nil, cobra would read os.Args
	root.SetOut(host.Stdout)
	root.SetErr(host.Stderr)
	if err := root.ExecuteContext(ctx); err != nil {
		// Parsing stopped at the mistake, perhaps before this flag.
		return printFailure(host.Stdout, log, err, slices.Contains(host.Args, "--json"))
	}
	return succeeded
}

// backportCommand is the root command. Only a mistake in its arguments is returned as an error.
func backportCommand(host serve.Host, log serve.Log, succeeded *bool) *cobra.Command {
	command := &cobra.Command{
		Use:                   "backport-action <pull request>... [<branch>...] [flags]",
		Long:                  description,
		Version:               cmp.Or(host.Version, "(unknown)"),
		SilenceErrors:         true,
		SilenceUsage:          true,
		DisableFlagsInUseLine: true,
	}
	command.SetVersionTemplate("backport-action {{.Version}}\n")
	command.SetUsageFunc(printUsage)
	command.SetFlagErrorFunc(func(_ *cobra.Command, err error) error {
		return fault.Mistake(fmt.Sprintf("the flags are not right (%s). `--help` lists them", markdown.Code(err.Error())))
	})
	flags := addFlags(command.Flags())
	command.Args = func(_ *cobra.Command, args []string) error { return flags.takeArguments(args, host.Args) }
	command.Run = func(command *cobra.Command, args []string) {
		if asksForStatus(flags) {
			*succeeded = runStatus(command.Context(), host, flags, log)
		} else {
			*succeeded = runBackports(command.Context(), host, flags, log, args)
		}
	}
	return command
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
