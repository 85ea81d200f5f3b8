package cli

import (
	"cmp"
	"fmt"
	"io"
	"strings"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"github.com/org/backport-action/internal/ask/inputs"
)

const usageWidth = 110

// printUsage lists a command's flags by the jobs of their inputs, as the manual does.
func printUsage(command *cobra.Command) error {
	var out strings.Builder
	fmt.Fprintf(&out, "Usage:\n  %s\n", command.UseLine())
	if command.HasAvailableSubCommands() {
		out.WriteString("\nCommands:\n")
	}
	for _, sub := range command.Commands() {
		if sub.IsAvailableCommand() {
			fmt.Fprintf(&out, "  %-12s %s\n", sub.Name(), sub.Short)
		}
	}
	groupOf := map[*pflag.Flag]string{}
	titles := []string{""}
	for _, group := range inputs.Groups {
		titles = append(titles, group.Title)
		for _, input := range group.Inputs {
			groupOf[command.Flags().Lookup(input.Name)] = group.Title
		}
	}
	for _, title := range titles {
		set := &pflag.FlagSet{}
		command.Flags().VisitAll(func(flag *pflag.Flag) {
			if groupOf[flag] == title {
				shown := *flag
				if flag.DefValue == "false" { // a plain switch, which pflag would show with "[=true|false]"
					shown.Value = &inputFlag{kind: inputs.Boolean}
				}
				set.AddFlag(&shown)
			}
		})
		if set.HasAvailableFlags() {
			fmt.Fprintf(&out, "\n%s:\n%s", cmp.Or(title, "Flags"), set.FlagUsagesWrapped(usageWidth))
		}
	}
	_, err := io.WriteString(command.OutOrStderr(), out.String())
	return err
}

// offerCompletions has the shell complete the values of the inputs that have few, and never a file's name.
func offerCompletions(root *cobra.Command) {
	root.CompletionOptions.SetDefaultShellCompDirective(cobra.ShellCompDirectiveNoFileComp)
	for _, command := range append(root.Commands(), root) {
		for _, input := range inputs.Definitions {
			if flag := command.Flags().Lookup(input.Name); flag != nil && len(input.Choices) > 0 {
				values := cobra.FixedCompletions(input.Choices, cobra.ShellCompDirectiveNoFileComp)
				_ = command.RegisterFlagCompletionFunc(flag.Name, values) // the flag exists, and has none yet
			}
		}
	}
}
