package backport

import (
	"context"
	"regexp"
	"slices"
)

var releaseTitle = regexp.MustCompile(`(?i)\d\.[\dx]|^(v|version |release )?\d+$`)

// milestoned returns the branches of a pull request's milestone, and of the later ones.
func (t *TargetFinder) milestoned(ctx context.Context, pull Pull) []Request {
	if t.settings.MilestoneBranch.text == "" || pull.Milestone == "" {
		return nil
	}
	branches, err := t.milestoneBranches(ctx, pull)
	if err != nil {
		return []Request{{Source: sourceMilestone, Err: err}}
	}
	var requests []Request
	for _, branch := range branches {
		requests = append(requests, Request{Target: Target{Branch: branch.Name}, Tip: branch.Tip, Source: sourceMilestone})
	}
	return requests
}

func (t *TargetFinder) milestoneBranches(ctx context.Context, pull Pull) ([]Branch, error) {
	if defaultBranch, err := t.DefaultBranch(ctx); err != nil || pull.Base.Name != defaultBranch {
		return nil, err
	}
	existing, err := t.catalog.branches(ctx, pull.Repo, t.settings.MilestoneBranch.prefix())
	if err != nil {
		return nil, err
	}
	branchOf := func(title string) []Branch {
		name := t.settings.milestoneBranch(title)
		if i := slices.IndexFunc(existing, func(b Branch) bool { return b.Name == name }); i >= 0 {
			return []Branch{existing[i]}
		}
		return nil
	}
	branches := branchOf(pull.Milestone)
	// "Sprint 3" has a number too, and must not count as older than every release.
	isRelease := len(branches) > 0 || releaseTitle.MatchString(pull.Milestone)
	if oldest := parseVersion(pull.Milestone); t.settings.MilestoneCascade && isRelease && oldest.known() {
		open, err := t.catalog.openMilestones(ctx, pull.Repo)
		if err != nil {
			return nil, err
		}
		for _, milestone := range open {
			if parseVersion(milestone.Title).compare(oldest) > 0 {
				branches = append(branches, branchOf(milestone.Title)...)
			}
		}
	}
	return branches, nil
}

// milestoneOf returns the open milestone that leads to a target. Among several, such as 1.2.1 and
// 1.2.2, that is the original's own, else the next to be released.
func (t *TargetFinder) milestoneOf(ctx context.Context, target Target, original Pull) (Milestone, error) {
	open, err := t.catalog.openMilestones(ctx, target.In(original.Repo))
	var found Milestone
	for _, milestone := range open {
		if t.settings.milestoneBranch(milestone.Title) == target.Branch && (found.Number == 0 || milestone.Title == original.Milestone) {
			found = milestone
		}
	}
	return found, err
}

// milestoneBranch returns "" if the title lacks a number that the template needs.
func (s Settings) milestoneBranch(title string) string {
	numbers := slices.Concat(parseVersion(title).numbers, []string{"", ""})
	values := map[field]string{fieldMilestone: title, fieldMajor: numbers[0], fieldMinor: numbers[1]}
	for name, value := range values {
		if value == "" && s.MilestoneBranch.has(name) {
			return ""
		}
	}
	return s.MilestoneBranch.fill(func(name field) string { return values[name] })
}
