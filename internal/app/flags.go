package app

import (
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/spf13/pflag"

	"github.com/org/backport-action/backport"
	"github.com/org/backport-action/internal/ask/inputs"
	"github.com/org/backport-action/internal/markdown"
)

type flags struct {
	set                 *pflag.FlagSet
	repo                string
	json, help, version bool
}

// inputFlag keeps an input's text, which package inputs checks as it does a workflow's.
type inputFlag struct {
	kind inputs.Kind
	text string
}

func (f *inputFlag) String() string { return f.text }

func (f *inputFlag) Set(text string) error {
	if f.kind == inputs.List && f.text != "" {
		text = f.text + "\n" + text
	}
	f.text = text
	return nil
}

func (f *inputFlag) Type() string {
	return map[inputs.Kind]string{inputs.Text: "text", inputs.Boolean: "bool", inputs.List: "list"}[f.kind]
}

func parseFlags(args []string) (flags, error) {
	f := flags{set: pflag.NewFlagSet("backport-action", pflag.ContinueOnError)}
	f.set.SetOutput(io.Discard)
	f.set.SortFlags = false
	f.set.SetNormalizeFunc(func(_ *pflag.FlagSet, name string) pflag.NormalizedName {
		return pflag.NormalizedName(strings.ReplaceAll(strings.ToLower(name), "_", "-"))
	})
	f.set.StringVar(&f.repo, "repo", "", "the repository, as `owner/name` (default: this clone's origin)")
	for _, input := range inputs.Definitions {
		if input.Name == inputs.TokenName {
			continue
		}
		help := input.Help
		if input.Default != "" && input.Default != "false" {
			// pflag would read a word in backticks as the name of the value.
			help += fmt.Sprintf(" (default %q)", strings.ReplaceAll(input.Default, "`", ""))
		}
		if flag := f.set.VarPF(&inputFlag{kind: input.Kind}, input.Name, "", help); input.Kind == inputs.Boolean {
			flag.NoOptDefVal = "true"
		}
	}
	f.set.BoolVar(&f.json, "json", false, "print the results as JSON, and nothing else, on standard output")
	f.set.BoolVar(&f.version, "version", false, "print the version")
	f.set.BoolVarP(&f.help, "help", "h", false, "print this")

	if err := f.set.Parse(args); err != nil {
		f.json = f.json || slices.Contains(args, "--json") // parsing stopped at the mistake
		return f, backport.Mistake(fmt.Sprintf("the flags are not right (%s). `--help` lists them", markdown.Code(err.Error())))
	}
	if f.set.NArg() > 0 {
		return f, backport.Mistake(fmt.Sprintf("%s belongs to no flag. Write a list as `--target a,b`, and a boolean as `--cherry-pick=false`", markdown.Code(f.set.Arg(0))))
	}
	return f, nil
}

func (f flags) input(name string) string {
	if flag := f.set.Lookup(name); flag != nil {
		return flag.Value.String()
	}
	return ""
}

func (f flags) usage() string {
	return `Backports merged pull requests, without touching your clone.

Usage:
  backport-action --pr 123 --target release/1.0

The token comes from GH_TOKEN, GITHUB_TOKEN or "gh auth token".
For GitHub Enterprise Server, set GITHUB_SERVER_URL, and GITHUB_API_URL if it is not under /api/v3.

Flags:
` + f.set.FlagUsagesWrapped(110)
}
