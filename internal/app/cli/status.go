package cli

import (
	"context"
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"github.com/org/backport-action/internal/app/serve"
	"github.com/org/backport-action/internal/fault"
	"github.com/org/backport-action/internal/git"
	"github.com/org/backport-action/internal/report/release/show"
)

const statusDescription = `Reports what release branches lack: backports that are missing or open, changes that the default
branch has reverted, fixes of fixes, and changes that an older release has. It writes nothing to GitHub.

Give it the flags by which your workflow finds targets and names branches, if they are not the defaults.`

// statusFlags are those that bear on the report. It takes the others too, so that one set serves every command.
var statusFlags = []string{
	"repo", "target", "maintained", "check", "candidates", "label-pattern", "title-pattern", "milestone-branch",
	"milestone-cascade", "branch-aliases", "command", "target-repos", "branch-name", "done-label", "json", "help",
}

func statusCommand(host serve.Host, log serve.Log, succeeded *bool) *cobra.Command {
	command := &cobra.Command{
		Use: "status --target release/1.0", Short: "Report what release branches lack", Long: statusDescription,
		DisableFlagsInUseLine: true,
	}
	flags := addFlags(command.Flags())
	flags.set.VisitAll(func(flag *pflag.Flag) { flag.Hidden = !slices.Contains(statusFlags, flag.Name) })
	flags.set.Lookup("target").Usage = "Branches, globs such as release/*, or repo:branch (default: the maintained ones)."
	flags.set.Lookup("json").Usage = "print the report as JSON, and nothing else, on standard output"
	command.Run = func(command *cobra.Command, branches []string) {
		// An inputFlag takes any text.
		_ = flags.set.Set("mode", "status")
		for _, branch := range branches {
			_ = flags.set.Set("target", branch)
		}
		*succeeded = runStatus(command.Context(), host, flags, log)
	}
	return command
}

func asksForStatus(f *flags) bool {
	return strings.EqualFold(strings.TrimSpace(f.input("mode")), "status")
}

// runStatus reports whether the report was made and printed, and has passed the check if there is one.
func runStatus(ctx context.Context, host serve.Host, flags *flags, log serve.Log) bool {
	var survey serve.Survey
	config, err := configure(ctx, host, flags)
	if err == nil && flags.repo == "" {
		err = refuseFork(ctx, host, log, config)
	}
	if err != nil {
		survey.Outcome = serve.Failure(log, err)
	} else {
		line := newProgressLine(host, log)
		survey = serve.Status(ctx, host, config, line, line.show)
		line.clear()
	}
	var text string
	if flags.json {
		text = show.JSON(survey.Rows()) + "\n"
	} else if survey.Release != nil {
		screen := screenOf(host, host.Stdout)
		screen.InClone = flags.repo == ""
		text = screen.Terminal(config.Links(), *survey.Release)
	}
	_, err = io.WriteString(host.Stdout, text)
	survey.Check(log, config.Inputs.Check)
	return !survey.Failed && err == nil
}

// refuseFork fails if the clone's origin is a fork. Most forks have no pull requests, so nothing would be missing;
// but some are projects of their own, so the parent is no safe guess either.
func refuseFork(ctx context.Context, host serve.Host, log serve.Log, config serve.Config) error {
	adapters, err := serve.Connect(host.WithDefaults(), config.Server, config.Inputs.Token)
	if err != nil {
		return err
	}
	defer adapters.Close(log)
	origin := config.Inputs.Settings.Repo
	parent, err := adapters.GitHub.Parent(ctx, origin)
	switch {
	case err != nil:
		return fmt.Errorf("cannot read the repository %s: %w", origin, err)
	case parent != git.Repo{}:
		return fault.Mistake(fmt.Sprintf("this clone's origin is a fork. Pass `--repo %s` to report on its parent, or `--repo %s`", parent, origin))
	}
	return nil
}
