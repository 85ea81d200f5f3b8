package cli

import (
	"fmt"
	"strings"

	"github.com/spf13/pflag"

	"github.com/org/backport-action/internal/ask/inputs"
)

type flags struct {
	set  *pflag.FlagSet
	repo string
	json bool
}

// inputFlag keeps an input's text, which package inputs checks as it does a workflow's.
type inputFlag struct {
	kind inputs.Kind
	text string
	on   bool // by default
}

// IsBoolFlag has the help show "[=true|false]" where the flag alone would change nothing.
func (f *inputFlag) IsBoolFlag() bool { return f.on }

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

// addFlags defines a flag for each input but the secrets, and those that only the command line has.
func addFlags(set *pflag.FlagSet) *flags {
	f := &flags{set: set}
	f.set.SortFlags = false
	f.set.SetNormalizeFunc(func(_ *pflag.FlagSet, name string) pflag.NormalizedName {
		return pflag.NormalizedName(strings.ReplaceAll(strings.ToLower(name), "_", "-"))
	})
	f.set.StringVar(&f.repo, "repo", "", "the repository, as `owner/name` (default: this clone's origin)")
	for _, input := range inputs.Definitions {
		if input.Secret() {
			continue
		}
		help := input.Help
		if input.Default != "" && input.Default != "false" {
			help += fmt.Sprintf(" (default %q)", input.Default)
		}
		help = strings.ReplaceAll(help, "`", "") // pflag would read a word in backticks as the name of the value
		value := &inputFlag{kind: input.Kind, on: input.Default == "true"}
		if flag := f.set.VarPF(value, input.Name, "", help); input.Kind == inputs.Boolean {
			flag.NoOptDefVal = "true"
		}
	}
	f.set.BoolVar(&f.json, "json", false, "print the results as JSON, and nothing else, on standard output")
	f.set.Bool("version", false, "print the version")
	f.set.BoolP("help", "h", false, "print this")
	return f
}

func (f *flags) input(name string) string {
	if flag := f.set.Lookup(name); flag != nil {
		return flag.Value.String()
	}
	return ""
}
