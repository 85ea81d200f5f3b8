package target

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/org/backport-action/internal/fault"
	"github.com/org/backport-action/internal/forge"
	"github.com/org/backport-action/internal/git"
	"github.com/org/backport-action/internal/markdown"
	"github.com/org/backport-action/internal/template"
)

// A Source is what named a target. The values are stored in status comments.
type Source string

// The sources.
const (
	ByHand      Source = "hand"
	ByLabel     Source = "label"
	ByMilestone Source = "milestone"
	ByTitle     Source = "title"
	// ByBackport means that nothing asks for the target, but it has a backport to follow. None is made for it.
	ByBackport Source = "backport"
)

// Indirect reports whether a source asks for branches without naming them.
func Indirect(s Source) bool { return s == ByMilestone || s == ByTitle }

// A Match is a branch that a name stands for, or why there is none.
type Match struct {
	Target  forge.Target
	Tip     git.Hash
	Source  Source
	Written forge.Target // before an alias or a glob was expanded
	Pattern string       // the name or glob that found it
	Err     error
}

// A Finder looks names up on GitHub, and remembers its answers. It is not safe for concurrent use.
type Finder struct {
	// Note, if set, is told once of each name or label that is passed over.
	Note func(message string)

	naming  Naming
	catalog catalog
	titles  titles
	noted   map[string]bool
}

// NewFinder returns one for one run. With an empty defaultBranch, it asks GitHub when it needs to.
func NewFinder(github GitHub, naming Naming, defaultBranch string) *Finder {
	return &Finder{
		naming: naming,
		catalog: catalog{
			github:     github,
			defaults:   map[git.Repo]string{naming.Repo: defaultBranch},
			milestones: map[git.Repo][]forge.Milestone{},
		},
		titles: titles{asked: map[int]bool{}, hinted: map[git.Hash]bool{}},
		noted:  map[string]bool{},
	}
}

// Naming returns the rules that it goes by.
func (f *Finder) Naming() Naming { return f.naming }

func (f *Finder) note(message string) {
	if f.Note != nil && !f.noted[message] {
		f.noted[message] = true
		f.Note(message)
	}
}

// DefaultBranch returns that of the repository that the originals are in.
func (f *Finder) DefaultBranch(ctx context.Context) (string, error) {
	return f.catalog.defaultBranch(ctx, f.naming.Repo)
}

// Tip returns where a branch was when this run first looked, or "" if there is no such branch.
func (f *Finder) Tip(ctx context.Context, repo git.Repo, name string) (git.Hash, error) {
	branches, err := f.catalog.matching(ctx, repo, name)
	if len(branches) == 0 {
		return "", err
	}
	return branches[0].Tip, err
}

// Named resolves branches, globs and "repo:branch" that were given by hand.
func (f *Finder) Named(ctx context.Context, names []string) []Match {
	return f.resolveAll(ctx, names, ByHand)
}

// Commanded is Named for the words of a command, where the first may be a repository.
func (f *Finder) Commanded(ctx context.Context, words []string) []Match {
	repo, isRepo := f.naming.findRepo(strings.TrimSuffix(words[0], ":")) // "repo: branch" has a stray space
	if !isRepo {
		return f.Named(ctx, words)
	}
	homonyms, err := f.catalog.matching(ctx, f.naming.Repo, words[0])
	if err != nil {
		return []Match{{Target: forge.Target{Branch: words[0]}, Source: ByHand, Err: err}}
	}
	if len(homonyms) > 0 {
		return f.Named(ctx, words)
	}
	names := []string{""}
	if len(words) > 1 {
		names = slices.Clone(words[1:])
	}
	for i, name := range names {
		if !strings.Contains(name, ":") {
			names[i] = repo.String() + ":" + name
		}
	}
	return f.Named(ctx, names)
}

// Knows reports whether a word is a branch, an alias or an allowed repository.
func (f *Finder) Knows(ctx context.Context, word string) (bool, error) {
	_, isRepo := f.naming.findRepo(word)
	if _, isAlias := f.naming.Aliases.expand(forge.Target{Branch: word}); isAlias || isRepo {
		return true, nil
	}
	tip, err := f.Tip(ctx, f.naming.Repo, git.TrimRefPrefix(word))
	return tip != "", err
}

// Labelled returns the targets of a pull request's request labels.
func (f *Finder) Labelled(ctx context.Context, pull forge.Pull) []Match {
	f.NoteNearMisses(pull)
	var names []string
	for _, label := range pull.Labels {
		if name, ok := f.naming.LabelTarget(label); ok {
			names = append(names, name)
		}
	}
	return f.resolveAll(ctx, names, ByLabel)
}

// Own returns the targets of a pull request's request labels, of its milestone and of its title.
func (f *Finder) Own(ctx context.Context, pull forge.Pull) []Match {
	return Distinct(slices.Concat(f.Labelled(ctx, pull), f.milestoned(ctx, pull), f.titled(ctx, pull)))
}

func (f *Finder) resolveAll(ctx context.Context, names []string, source Source) []Match {
	f.preload(ctx, names)
	var expanded []string
	for _, name := range names {
		written, _ := f.naming.Parse(name)
		more, _ := f.naming.Aliases.expand(written)
		expanded = append(expanded, more...)
	}
	f.preload(ctx, expanded)
	var matches []Match
	for _, name := range names {
		matches = append(matches, f.Resolve(ctx, name, source)...)
	}
	return Distinct(matches)
}

func (f *Finder) preload(ctx context.Context, names []string) {
	patterns := map[git.Repo][]string{}
	for _, name := range names {
		if target, err := f.naming.Parse(name); err == nil {
			repo := target.In(f.naming.Repo)
			patterns[repo] = append(patterns[repo], target.Branch)
		}
	}
	for repo, branches := range patterns {
		f.catalog.preload(ctx, repo, branches)
	}
}

// Resolve returns the matches for a name. There is one at least, unless an alias says that it is no target.
func (f *Finder) Resolve(ctx context.Context, name string, source Source) []Match {
	written, _ := f.naming.Parse(name)
	names, err := f.unalias(ctx, name, source)
	if err != nil {
		return []Match{{Target: written, Source: source, Err: err, Written: written}}
	}
	var matches []Match
	for _, meant := range names {
		for _, match := range f.lookUp(ctx, meant, source) {
			if meant != name {
				match.Written = written
			}
			matches = append(matches, match)
		}
	}
	return matches
}

// lookUp returns at least one match for a name that is no alias, lowest version first.
func (f *Finder) lookUp(ctx context.Context, name string, source Source) []Match {
	target, err := f.naming.Parse(name)
	switch {
	case err != nil || target.Branch != "":
	case source == ByLabel: // a label must name its branch, so that a disable can find the label again
		err = fault.New(fault.NoBranch, fmt.Sprintf(
			"the label's target %s names no branch. Replace the label with one that does", markdown.Code(name)))
	default:
		target.Branch, err = f.catalog.defaultBranch(ctx, target.In(f.naming.Repo))
	}
	var branches []forge.Branch
	if err == nil {
		branches, err = f.find(ctx, target, source)
	}
	if err == nil && IsGlob(target.Branch) {
		branches, err = f.naming.keepMaintained(target, branches)
	}
	if err != nil {
		return []Match{{Target: target, Source: source, Err: err, Written: target}}
	}
	matches := make([]Match, len(branches))
	for i, branch := range branches {
		matches[i] = Match{Target: target, Tip: branch.Tip, Source: source, Written: target, Pattern: target.Branch}
		matches[i].Target.Branch = branch.Name
	}
	return matches
}

func (f *Finder) find(ctx context.Context, target forge.Target, source Source) ([]forge.Branch, error) {
	repo := target.In(f.naming.Repo)
	found, err := f.catalog.matching(ctx, repo, target.Branch)
	if IsGlob(target.Branch) {
		found = f.withoutBackports(found)
	}
	if err != nil || len(found) > 0 {
		return found, err
	}
	all, err := f.catalog.branches(ctx, repo, "")
	if err != nil {
		return nil, err
	}
	var names []string
	for _, branch := range f.withoutBackports(all) {
		names = append(names, branch.Name)
		// GitHub treats labels that differ in letter case as one, so the label's case may not be the branch's.
		otherCase := source == ByLabel && strings.EqualFold(branch.Name, target.Branch)
		if otherCase || branch.Name == "origin/"+target.Branch {
			found = append(found, branch)
		}
	}
	if len(found) == 1 {
		return found, nil
	}
	return nil, f.unknownBranch(target, names)
}

func (f *Finder) unknownBranch(target forge.Target, branches []string) error {
	text := fmt.Sprintf("there is no branch %s in %s.", markdown.Code(target.Branch), target.In(f.naming.Repo))
	if len(branches) > 0 {
		text += fmt.Sprintf(" Ask again with one that exists; the nearest are %s.",
			markdown.Codes(nearest(target.Branch, branches)))
	}
	if target.Repo == (git.Repo{}) && (len(f.naming.TargetRepos) > 0 || !dottedVersion.MatchString(target.Branch)) {
		text += fmt.Sprintf(" If you meant a repository, the nearest of this one and those in `target_repos` are %s.",
			markdown.Codes(nearest(target.Branch, f.naming.repoNames())))
	}
	return fault.New(fault.NoBranch, text)
}

// withoutBackports drops the action's own branches: under a name like "{target}-fix-{number}",
// "release/*" would match them too.
func (f *Finder) withoutBackports(branches []forge.Branch) []forge.Branch {
	names := make(map[string]bool, len(branches))
	for _, branch := range branches {
		names[branch.Name] = true
	}
	pattern := template.Pattern(f.naming.BranchName, template.Values{template.Number: `\d+`, template.Target: "(.+)"})
	return slices.DeleteFunc(branches, func(branch forge.Branch) bool {
		m := pattern.FindStringSubmatch(branch.Name)
		return len(m) == 1 && m[0] != "" || len(m) > 1 && names[m[1]]
	})
}

// Distinct keeps the first match for each target.
func Distinct(matches []Match) []Match {
	seen := map[forge.Target]bool{}
	return slices.DeleteFunc(matches, func(m Match) bool {
		repeated := seen[m.Target]
		seen[m.Target] = true
		return repeated
	})
}
