package target

import (
	"context"
	"regexp"
	"slices"

	"github.com/org/backport-action/internal/forge"
	"github.com/org/backport-action/internal/template"
)

var releaseTitle = regexp.MustCompile(`(?i)\d\.[\dx]|^(v|version |release )?\d+$`)

// milestoned returns the branches of a pull request's milestone, and of the later ones.
func (f *Finder) milestoned(ctx context.Context, pull forge.Pull) []Match {
	if !f.naming.usesMilestones() || pull.Milestone == "" {
		return nil
	}
	branches, err := f.milestoneBranches(ctx, pull)
	if err != nil {
		return []Match{{Source: ByMilestone, Err: err}}
	}
	var matches []Match
	for _, branch := range branches {
		if to := (forge.Target{Branch: branch.Name}); f.naming.Maintains(to) {
			matches = append(matches, Match{Target: to, Tip: branch.Tip, Source: ByMilestone})
		}
	}
	return matches
}

func (f *Finder) milestoneBranches(ctx context.Context, pull forge.Pull) ([]forge.Branch, error) {
	if defaultBranch, err := f.DefaultBranch(ctx); err != nil || pull.Base.Name != defaultBranch {
		return nil, err
	}
	existing, err := f.catalog.branches(ctx, pull.Repo, template.Prefix(f.naming.MilestoneBranch))
	if err != nil {
		return nil, err
	}
	branchOf := func(title string) []forge.Branch {
		name := f.naming.milestoneBranch(title)
		if i := slices.IndexFunc(existing, func(b forge.Branch) bool { return b.Name == name }); i >= 0 {
			return []forge.Branch{existing[i]}
		}
		return nil
	}
	branches := branchOf(pull.Milestone)
	// "Sprint 3" has a number too, and must not count as older than every release.
	isRelease := len(branches) > 0 || releaseTitle.MatchString(pull.Milestone)
	if oldest := parseVersion(pull.Milestone); f.naming.MilestoneCascade && isRelease && oldest.known() {
		open, err := f.catalog.openMilestones(ctx, pull.Repo)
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

// MilestoneOf returns the open milestone that leads to a target. Among several, such as 1.2.1 and
// 1.2.2, that is the original's own, else the next to be released. It may be the zero Milestone.
func (f *Finder) MilestoneOf(ctx context.Context, target forge.Target, original forge.Pull) (forge.Milestone, error) {
	if !f.naming.usesMilestones() {
		return forge.Milestone{}, nil
	}
	open, err := f.catalog.openMilestones(ctx, target.In(original.Repo))
	var found forge.Milestone
	for _, milestone := range open {
		leadsThere := f.naming.milestoneBranch(milestone.Title) == target.Branch
		if leadsThere && (found.Number == 0 || milestone.Title == original.Milestone) {
			found = milestone
		}
	}
	return found, err
}

// milestoneBranch returns "" if the title lacks a number that the template needs.
func (n Naming) milestoneBranch(title string) string {
	numbers := slices.Concat(parseVersion(title).numbers, []string{"", "", ""})
	values := template.Values{
		template.Milestone: title, template.Major: numbers[0], template.Minor: numbers[1], template.Patch: numbers[2],
	}
	for name, value := range values {
		if value == "" && template.Has(n.MilestoneBranch, name) {
			return ""
		}
	}
	return template.Fill(n.MilestoneBranch, values)
}

func (n Naming) usesMilestones() bool { return n.MilestoneBranch != template.Template{} }
