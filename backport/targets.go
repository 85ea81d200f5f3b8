package backport

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/org/backport-action/internal/markdown"
)

// A TargetFinder turns what people wrote into requests. It is not safe for concurrent use.
type TargetFinder struct {
	settings Settings
	catalog  catalog
}

// NewTargetFinder returns one for one run. With an empty defaultBranch, it asks GitHub when it needs to.
func NewTargetFinder(github GitHub, settings Settings, defaultBranch string) *TargetFinder {
	return &TargetFinder{settings, catalog{
		github:     github,
		defaults:   map[Repo]string{settings.Repo: defaultBranch},
		milestones: map[Repo][]Milestone{},
	}}
}

// DefaultBranch returns that of the repository that the originals are in.
func (t *TargetFinder) DefaultBranch(ctx context.Context) (string, error) {
	return t.catalog.defaultBranch(ctx, t.settings.Repo)
}

// Named resolves branches, globs and "repo:branch" that were given by hand.
func (t *TargetFinder) Named(ctx context.Context, names []string) []Request {
	return t.resolveAll(ctx, names, sourceHand)
}

// Commanded is Named for the words of a command, where the first may be a repository.
func (t *TargetFinder) Commanded(ctx context.Context, words []string) []Request {
	repo, isRepo := t.settings.findRepo(strings.TrimSuffix(words[0], ":")) // "repo: branch" has a stray space
	if !isRepo {
		return t.Named(ctx, words)
	}
	homonyms, err := t.catalog.matching(ctx, t.settings.Repo, words[0])
	if err != nil {
		return []Request{{Target: Target{Branch: words[0]}, Source: sourceHand, Err: err}}
	}
	if len(homonyms) > 0 {
		return t.Named(ctx, words)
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
	return t.Named(ctx, names)
}

// Labelled returns the targets of a pull request's request labels.
func (t *TargetFinder) Labelled(ctx context.Context, pull Pull) []Request {
	var names []string
	for _, label := range pull.Labels {
		if name, ok := t.settings.labelTarget(label); ok {
			names = append(names, name)
		}
	}
	return t.resolveAll(ctx, names, sourceLabel)
}

// Own returns the targets of a pull request's request labels and of its milestone.
func (t *TargetFinder) Own(ctx context.Context, pull Pull) []Request {
	return distinctTargets(append(t.Labelled(ctx, pull), t.milestoned(ctx, pull)...))
}

// Implied is for a person who names no target. It returns at least one request: the pull request's own
// targets, else the default one, else those that are stuck.
func (t *TargetFinder) Implied(ctx context.Context, pull Pull, record Record) []Request {
	if own := t.Own(ctx, pull); len(own) > 0 {
		return own
	}
	if t.settings.DefaultTarget == "" {
		if stuck := t.Remembered(ctx, record); len(stuck) > 0 {
			return stuck
		}
		return []Request{{Err: Mistake("no target was named. Give one in the `target` input, with `--target`, as in " +
			"`/backport release/1.0` or by a `backport=release/1.0` label, or set `default_target`")}}
	}
	matches := t.resolve(ctx, t.settings.DefaultTarget, sourceHand)
	return matches[len(matches)-1:]
}

// Remembered returns the recorded targets that are stuck, or that wait for a person.
func (t *TargetFinder) Remembered(ctx context.Context, record Record) []Request {
	var requests []Request
	for _, result := range record {
		if result.remembered() {
			requests = append(requests, t.resolve(ctx, result.Target.String(), result.Source)...)
		}
	}
	// A milestone without a branch is passed over, even if it had one once.
	return slices.DeleteFunc(requests, func(r Request) bool { return r.Source == sourceMilestone && CauseOf(r.Err) == causeNoBranch })
}

func (t *TargetFinder) resolveAll(ctx context.Context, names []string, source Source) []Request {
	patterns := map[Repo][]string{}
	for _, name := range names {
		if target, err := t.settings.parseTarget(name); err == nil {
			repo := target.In(t.settings.Repo)
			patterns[repo] = append(patterns[repo], target.Branch)
		}
	}
	for repo, branches := range patterns {
		t.catalog.preload(ctx, repo, branches)
	}
	var requests []Request
	for _, name := range names {
		requests = append(requests, t.resolve(ctx, name, source)...)
	}
	return distinctTargets(requests)
}

// resolve returns at least one request, lowest version first.
func (t *TargetFinder) resolve(ctx context.Context, name string, source Source) []Request {
	target, err := t.settings.parseTarget(name)
	switch {
	case err != nil || target.Branch != "":
	case source == sourceLabel: // or nothing could tell later which label had asked for the branch
		err = refuse(causeNoBranch, fmt.Sprintf("the label's target %s names no branch. Replace the label with one that does", markdown.Code(name)))
	default:
		target.Branch, err = t.catalog.defaultBranch(ctx, target.In(t.settings.Repo))
	}
	var branches []Branch
	if err == nil {
		branches, err = t.find(ctx, target, source)
	}
	if err != nil {
		return []Request{{Target: target, Source: source, Err: err, written: target}}
	}
	requests := make([]Request, len(branches))
	for i, branch := range branches {
		requests[i] = Request{Target: Target{target.Repo, branch.Name}, Tip: branch.Tip, Source: source, written: target}
	}
	return requests
}

func (t *TargetFinder) find(ctx context.Context, target Target, source Source) ([]Branch, error) {
	repo := target.In(t.settings.Repo)
	matches, err := t.catalog.matching(ctx, repo, target.Branch)
	if isGlob(target.Branch) {
		matches = t.withoutBackports(matches)
	}
	if err != nil || len(matches) > 0 {
		return matches, err
	}
	all, err := t.catalog.branches(ctx, repo, "")
	if err != nil {
		return nil, err
	}
	var names []string
	for _, branch := range t.withoutBackports(all) {
		names = append(names, branch.Name)
		// GitHub ignores the case of labels, so a label's may not be the one that was asked for.
		if branch.Name == "origin/"+target.Branch || source == sourceLabel && strings.EqualFold(branch.Name, target.Branch) {
			matches = append(matches, branch)
		}
	}
	if len(matches) == 1 {
		return matches, nil
	}
	return nil, t.unknownBranch(target, names)
}

func (t *TargetFinder) unknownBranch(target Target, branches []string) error {
	text := fmt.Sprintf("there is no branch %s in %s.", markdown.Code(target.Branch), target.In(t.settings.Repo))
	if len(branches) > 0 {
		text += fmt.Sprintf(" Ask again with one that exists; the nearest are %s.", markdown.Codes(nearest(target.Branch, branches)))
	}
	if target.Repo == (Repo{}) && (len(t.settings.TargetRepos) > 0 || !dottedVersion.MatchString(target.Branch)) {
		text += fmt.Sprintf(" If you meant a repository, the nearest of this one and those in `target_repos` are %s.",
			markdown.Codes(nearest(target.Branch, t.settings.repoNames())))
	}
	return refuse(causeNoBranch, text)
}

// withoutBackports drops the action's own branches: under a name like "{target}-fix-{number}",
// "release/*" would match them too.
func (t *TargetFinder) withoutBackports(branches []Branch) []Branch {
	names := make(map[string]bool, len(branches))
	for _, branch := range branches {
		names[branch.Name] = true
	}
	pattern := t.settings.BranchName.pattern()
	return slices.DeleteFunc(branches, func(branch Branch) bool {
		m := pattern.FindStringSubmatch(branch.Name)
		return len(m) > 1 && names[m[1]]
	})
}

// NamedAsBackport reports whether a pull request's branch has the name of a backport to its base.
func (s Settings) NamedAsBackport(pull Pull) bool {
	name := s.BranchName
	name.text = strings.ReplaceAll(name.text, string(fieldTarget), pull.Base.Name)
	return !pull.Fork && name.pattern().MatchString(pull.Head.Name)
}

// distinctTargets keeps the first request for each target.
func distinctTargets(requests []Request) []Request {
	seen := map[Target]bool{}
	return slices.DeleteFunc(requests, func(r Request) bool {
		repeated := seen[r.Target]
		seen[r.Target] = true
		return repeated
	})
}
