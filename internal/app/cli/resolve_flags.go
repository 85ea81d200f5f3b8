package cli

import (
	"fmt"
	"slices"

	"github.com/spf13/pflag"

	"github.com/org/backport-action/internal/app/serve"
	"github.com/org/backport-action/internal/ask/inputs"
	"github.com/org/backport-action/internal/fault"
)

var (
	// resolveInputs are those that shape a backport which a person makes.
	resolveInputs = []string{
		"force", "branch_aliases", "label_pattern", "milestone_branch", "target_repos", "conflict_rules", "auto_resolve", "branch_name",
		"pull_title", "pull_body", "draft", "labels", "copy_labels", "copy_reviewers", "reviewers", "assignees",
		"done_label", "command", "version_file", "sign_off",
	}
	// refusedFlags promise what resolve does not do. The other inputs are only warned of, so that one list of
	// flags serves both commands.
	refusedFlags = []string{"pr", "target", "dry-run", "cherry-pick", "json", "version"}

	errResolveUsage = fault.Mistake("`resolve` takes one pull request and one branch, as in " +
		"`backport-action resolve 123 release/1.0`, or else `--continue` or `--abort` alone")
)

type resolveFlags struct {
	*flags
	resume, abort bool
}

func addResolveFlags(set *pflag.FlagSet) *resolveFlags {
	f := &resolveFlags{}
	set.BoolVar(&f.resume, "continue", false, "go on, after you have resolved the conflicts and added the files")
	set.BoolVar(&f.abort, "abort", false, "give up, and put the clone back as it was")
	f.flags = addFlags(set)
	set.Lookup("repo").Usage = "the repository, as `owner/name` (default: this clone's origin, or what that is a fork of)"
	for _, input := range inputs.Definitions {
		if flag := set.Lookup(input.Name); flag != nil {
			flag.Hidden = !slices.Contains(resolveInputs, input.Name)
		}
	}
	for _, name := range refusedFlags {
		set.Lookup(name).Hidden = true
	}
	return f
}

func (f *resolveFlags) check(args []string) error {
	if at := slices.IndexFunc(refusedFlags, f.set.Changed); at >= 0 {
		return fault.Mistake(fmt.Sprintf("`resolve` has no `--%s`. `backport-action resolve --help` lists its flags", refusedFlags[at]))
	}
	starts, goesOn := len(args) == 2 && !f.resume && !f.abort, len(args) == 0 && f.resume != f.abort
	if !starts && !goesOn {
		return errResolveUsage
	}
	return nil
}

// given returns the texts of the inputs that were set, and warns of those that mean nothing here.
func (f *resolveFlags) given(log serve.Log) map[string]string {
	texts := map[string]string{}
	for _, input := range inputs.Definitions {
		switch {
		case !f.set.Changed(input.Name):
		case slices.Contains(resolveInputs, input.Name):
			texts[input.Name] = f.input(input.Name)
		default:
			log.Warning(fmt.Sprintf("`--%s` has no effect on `resolve`.", f.set.Lookup(input.Name).Name))
		}
	}
	return texts
}
