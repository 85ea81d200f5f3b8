package cli

import (
	"context"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/spf13/pflag"

	"github.com/org/backport-action/backport"
	"github.com/org/backport-action/internal/app/serve"
	"github.com/org/backport-action/internal/fault"
	"github.com/org/backport-action/internal/markdown"
)

var (
	pullArgument = regexp.MustCompile(`^[\d, ]+$|#\d|://`)
	bareNumber   = regexp.MustCompile(`^\d+$`)
	flagValue    = regexp.MustCompile(`(?i)^(true|false|yes|no|on|off|approved|0|1)$`)
)

// splitArguments reads "123 124 release/1.0": pull requests, and then branches.
func splitArguments(args []string) (pulls, branches []string) {
	end := slices.IndexFunc(args, func(arg string) bool { return !pullArgument.MatchString(arg) })
	if end < 0 {
		return args, nil
	}
	if branches = args[end:]; len(branches) > 1 && branches[0] == "to" {
		branches = branches[1:]
	}
	return args[:end], branches
}

// takeArguments sets the flags that the plain arguments stand for. The line is all that was typed.
func (f *flags) takeArguments(args, line []string) error {
	if err := f.checkLostFlags(args, line); err != nil || len(args) == 0 {
		return err
	}
	pulls, branches := splitArguments(args)
	switch stray := f.strayValue(args, line); {
	case stray != "":
		return belongsToNoFlag(stray)
	case f.set.Changed("pr") || f.set.Changed("commit"):
		return belongsToNoFlag(args[0])
	case len(pulls) == 0:
		return fault.Mistake(markdown.Code(args[0]) + " is neither a pull request nor a command. " +
			"The pull request comes first, as in `backport-action 123 release/1.0`, and a hash needs `--commit`. `--help` lists the commands")
	case len(branches) > 0 && branches[0] == "disable":
		return fault.Mistake("only a comment can `disable` a target. For a branch of that name, use `--target`")
	case len(branches) > 0 && f.set.Changed("target"):
		return belongsToNoFlag(branches[0])
	}
	_ = f.set.Set("pr", strings.Join(pulls, "\n")) // an inputFlag takes any text
	for _, branch := range branches {
		_ = f.set.Set("target", branch)
	}
	return nil
}

// checkLostFlags refuses a flag that would be taken for a branch or for another flag's value. Were it
// --dry-run, the run would write.
func (f *flags) checkLostFlags(args, line []string) error {
	for _, arg := range args {
		if strings.HasPrefix(arg, "–") || strings.HasPrefix(arg, "—") { // as editors write two hyphens
			return fault.Mistake(markdown.Code(arg) + " starts with a dash. Write a flag with two plain hyphens")
		}
	}
	for i := 1; i < len(line); i++ {
		next, _, _ := strings.Cut(line[i], "=")
		if flag := f.named(line[i-1]); flag != nil && flag.NoOptDefVal == "" && f.named(next) != nil {
			return fault.Mistake(markdown.Code(line[i-1]) + " needs a value before " + markdown.Code(next))
		}
	}
	return nil
}

// named returns the flag that a word is, or nil.
func (f *flags) named(word string) *pflag.Flag {
	if name, isFlag := strings.CutPrefix(word, "--"); isFlag {
		return f.set.Lookup(name)
	}
	return nil
}

// strayValue finds the "false" of "--dry-run false", which must be taken neither for a branch nor for a pull request.
func (f *flags) strayValue(args, line []string) string {
	for i, word := range line[1:] {
		firstPull := word == "1" && args[0] == word && !slices.Contains(args[1:], word)
		if flag := f.named(line[i]); flag != nil && flag.NoOptDefVal != "" && flagValue.MatchString(word) && !firstPull {
			return word
		}
	}
	return ""
}

func belongsToNoFlag(arg string) error {
	return fault.Mistake(markdown.Code(arg) +
		" belongs to no flag. Write a list as `--target a,b`, and a boolean as `--cherry-pick=false`")
}

// checkNumbers refuses "123 10" where 10 is also a branch or an alias.
func checkNumbers(ctx context.Context, host serve.Host, config serve.Config, log serve.Log, args []string) error {
	pulls, _ := splitArguments(args)
	numbers := slices.DeleteFunc(slices.Clone(pulls[min(1, len(pulls)):]), func(arg string) bool { return !bareNumber.MatchString(arg) })
	if len(numbers) == 0 {
		return nil
	}
	adapters, err := serve.Connect(host.WithDefaults(), config.Server, config.Inputs.Token)
	if err != nil {
		return err
	}
	defer adapters.Close(log)
	// Branches come last, so only the last number can be the first sign of them.
	last := numbers[len(numbers)-1]
	known, err := backport.NewTargetFinder(adapters.GitHub, config.Inputs.Settings, "").Names().Knows(ctx, last)
	if known {
		return fault.Mistake(fmt.Sprintf("%s could be a pull request or a branch. Name them with `--pr` and `--target`", markdown.Code(last)))
	}
	return err
}
