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
	// ByBackport means that nothing asks for the target, but it has a backport to follow. None is made for it.
	ByBackport Source = "backport"
)

// A Match is a branch that a name stands for, or why there is none.
type Match struct {
	Target  forge.Target
	Tip     git.Hash
	Source  Source
	Written forge.Target // before a glob was expanded
	Err     error
}

// A Finder looks names up on GitHub, and remembers its answers. It is not safe for concurrent use.
type Finder struct {
	naming  Naming
	catalog catalog
}

// NewFinder returns one for one run. With an empty defaultBranch, it asks GitHub when it needs to.
func NewFinder(github GitHub, naming Naming, defaultBranch string) *Finder {
	return &Finder{naming, catalog{
		github:     github,
		defaults:   map[git.Repo]string{naming.Repo: defaultBranch},
		milestones: map[git.Repo][]forge.Milestone{},
	}}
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

// Labelled returns the targets of a pull request's request labels.
func (f *Finder) Labelled(ctx context.Context, pull forge.Pull) []Match {
	var names []string
	for _, label := range pull.Labels {
		if name, ok := f.naming.LabelTarget(label); ok {
			names = append(names, name)
		}
	}
	return f.resolveAll(ctx, names, ByLabel)
}

// Own returns the targets of a pull request's request labels and of its milestone.
func (f *Finder) Own(ctx context.Context, pull forge.Pull) []Match {
	return Distinct(append(f.Labelled(ctx, pull), f.milestoned(ctx, pull)...))
}

func (f *Finder) resolveAll(ctx context.Context, names []string, source Source) []Match {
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
	var matches []Match
	for _, name := range names {
		matches = append(matches, f.Resolve(ctx, name, source)...)
	}
	return Distinct(matches)
}

// Resolve returns at least one match for a name, lowest version first.
func (f *Finder) Resolve(ctx context.Context, name string, source Source) []Match {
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
	if err != nil {
		return []Match{{Target: target, Source: source, Err: err, Written: target}}
	}
	matches := make([]Match, len(branches))
	for i, branch := range branches {
		matches[i] = Match{Target: target, Tip: branch.Tip, Source: source, Written: target}
		matches[i].Target.Branch = branch.Name
	}
	return matches
}

func (f *Finder) find(ctx context.Context, target forge.Target, source Source) ([]forge.Branch, error) {
	repo := target.In(f.naming.Repo)
	found, err := f.catalog.matching(ctx, repo, target.Branch)
	if isGlob(target.Branch) {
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
		return len(m) > 1 && names[m[1]]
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
