package target

import (
	"context"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/org/backport-action/internal/forge"
	"github.com/org/backport-action/internal/git"
	"github.com/org/backport-action/internal/markdown"
	"github.com/org/backport-action/internal/template"
)

// Aliases are other names for branches. The first that matches counts.
type Aliases struct {
	lines []alias
	// taken are names that real branches have, and that therefore stand for themselves.
	taken []forge.Target
}

type alias struct {
	name     *regexp.Regexp // with a named group for each field
	branches []template.Template
}

var versionFields = []template.Field{template.Major, template.Minor, template.Patch}

func groupOf(field template.Field) string { return strings.Trim(string(field), "{}") }

// AddAlias returns the aliases with one more at their end. Without branches, the name stands for no target.
func AddAlias(aliases Aliases, name string, branches []string) (Aliases, error) {
	pattern, err := template.ParseVersion(git.TrimRefPrefix(name))
	if err != nil {
		return Aliases{}, err
	}
	if IsGlob(name) || strings.ContainsAny(template.Fill(pattern, nil), `^$\(){}`) {
		return Aliases{}, fmt.Errorf("the name %s cannot be a glob or a regular expression. "+
			"Write it plainly, with {major}, {minor} and {patch} for its numbers", markdown.Code(name))
	}
	groups := template.Values{}
	for _, field := range versionFields {
		groups[field] = `(?P<` + groupOf(field) + `>\d+)`
	}
	// GitHub treats labels that differ in letter case as one.
	added := alias{name: regexp.MustCompile("(?i)" + template.Pattern(pattern, groups).String())}
	for _, text := range branches {
		branch, err := template.ParseVersion(text)
		if err != nil {
			return Aliases{}, err
		}
		for _, field := range versionFields {
			if template.Has(branch, field) && !template.Has(pattern, field) {
				return Aliases{}, fmt.Errorf("%s uses %s, which the name %s lacks", markdown.Code(text), field, markdown.Code(name))
			}
		}
		added.branches = append(added.branches, branch)
	}
	return Aliases{lines: append(slices.Clip(aliases.lines), added)}, nil
}

// expand returns the names of what a target stands for, if it is an alias. There may be none.
// An alias that is given with another repository stands for that one's branches.
func (a Aliases) expand(written forge.Target) (names []string, isAlias bool) {
	i := slices.IndexFunc(a.lines, func(line alias) bool { return line.name.MatchString(written.Branch) })
	if i < 0 || slices.ContainsFunc(a.taken, written.Is) {
		return nil, false
	}
	line, values := a.lines[i], template.Values{}
	for _, field := range versionFields {
		if group := line.name.SubexpIndex(groupOf(field)); group >= 0 {
			values[field] = line.name.FindStringSubmatch(written.Branch)[group]
		}
	}
	for _, branch := range line.branches {
		name := template.Fill(branch, values)
		if !strings.Contains(name, ":") {
			name = forge.Target{Repo: written.Repo, Branch: name}.String()
		}
		names = append(names, name)
	}
	return names, true
}

// unalias returns the names to look up for one that a person wrote.
func (f *Finder) unalias(ctx context.Context, name string, source Source) ([]string, error) {
	written, err := f.naming.Parse(name)
	names, isAlias := f.naming.Aliases.expand(written)
	if err != nil || !isAlias {
		return []string{name}, nil //nolint:nilerr // the look-up reports it
	}
	homonyms, err := f.catalog.matching(ctx, written.In(f.naming.Repo), written.Branch)
	if err != nil || len(homonyms) > 0 {
		return []string{name}, err
	}
	if len(names) == 0 && source == ByHand {
		f.note(markdown.Code(name) + " is no target, as `branch_aliases` says.")
	}
	return names, nil
}

// AliasesOn returns the aliases as they hold for a pull request's labels. Only a look at the branches can tell
// that one has the very name in a label, which the pure methods of Naming must then know.
func (f *Finder) AliasesOn(ctx context.Context, pull forge.Pull) Aliases {
	aliases := f.naming.Aliases
	for _, label := range pull.Labels {
		written, request := f.naming.labelled(label)
		if _, isAlias := aliases.expand(written); !request || !isAlias {
			continue
		}
		// After a failure here, the label's own request fails too.
		if tip, _ := f.Tip(ctx, written.In(f.naming.Repo), written.Branch); tip != "" {
			aliases.taken = append(aliases.taken, written)
		}
	}
	return aliases
}
