package target

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/org/backport-action/internal/fault"
	"github.com/org/backport-action/internal/forge"
	"github.com/org/backport-action/internal/git"
)

// titles is what a run knows of the titles that pull requests had when they were merged. Only a pull request's
// events say so for certain, which costs a call for each.
type titles struct {
	asked  map[int]bool      // whether the title matched
	hinted map[git.Hash]bool // merged commits that leave open whether it did
}

// titleAsks goes by the title of today.
func (n Naming) titleAsks(pull forge.Pull) bool {
	return n.TitlePattern != nil && pull.Merged() && n.TitlePattern.MatchString(pull.Title)
}

// RecallTitle takes an earlier run's word that a pull request's title asked for backports.
func (f *Finder) RecallTitle(number int) { f.titles.asked[number] = true }

// HintTitles takes commits of the default branch. A merge's message usually holds the title of that moment,
// so it tells which pull requests of a long list are worth a look although their title no longer matches.
func (f *Finder) HintTitles(commits []git.Commit) {
	if f.naming.TitlePattern == nil {
		return
	}
	for _, commit := range commits {
		f.titles.hinted[commit.Hash] = slices.ContainsFunc(titlesIn(commit), f.naming.TitlePattern.MatchString)
	}
}

// DoubtTitles is HintTitles for a few recent merges, which are worth a call each. A message that lacks today's
// title, as after a rebase, cannot show that there was no rename.
func (f *Finder) DoubtTitles(commits []git.Commit, merged []forge.Pull) {
	f.HintTitles(commits)
	for _, pull := range merged {
		hasTitle := func(c git.Commit) bool { return c.Hash == pull.MergeCommit && slices.Contains(titlesIn(c), pull.Title) }
		if f.naming.TitlePattern != nil && !slices.ContainsFunc(commits, hasTitle) {
			f.titles.hinted[pull.MergeCommit] = true
		}
	}
}

// titlesIn returns the lines of a message that may be a pull request's title.
func titlesIn(commit git.Commit) []string {
	lines := strings.SplitN(commit.Message, "\n", 4) // a merge commit has the title on its third line
	lines[0], _ = forge.SplitSubject(lines[0])
	return lines[:min(len(lines), 3)]
}

// TitleMayAsk reports, without asking GitHub, whether a pull request's title could have asked for backports.
func (f *Finder) TitleMayAsk(pull forge.Pull) bool {
	if asked, known := f.titles.asked[pull.Number]; known || f.naming.TitlePattern == nil {
		return asked && f.naming.TitlePattern != nil
	}
	if base := f.catalog.defaults[f.naming.Repo]; !pull.Merged() || pull.Lone() || base != "" && pull.Base.Name != base {
		return false
	}
	readByItself := pull.Commits > 0 // and so worth one more call
	return f.naming.titleAsks(pull) || updatedSinceMerge(pull) && (readByItself || f.titles.hinted[pull.MergeCommit])
}

func updatedSinceMerge(pull forge.Pull) bool { return pull.UpdatedAt.After(pull.MergedAt) }

// titled returns the maintained branches, if the pull request's title asked for them.
func (f *Finder) titled(ctx context.Context, pull forge.Pull) []Match {
	if !f.TitleMayAsk(pull) {
		return nil
	}
	base, err := f.DefaultBranch(ctx)
	if _, known := f.titles.asked[pull.Number]; !known && err == nil {
		err = f.readTitle(ctx, pull, base)
	}
	if err != nil {
		return []Match{{Source: ByTitle, Err: err}}
	}
	if !f.titles.asked[pull.Number] {
		return nil
	}
	f.preload(ctx, f.naming.Maintained)
	var matches []Match
	for _, name := range f.naming.Maintained {
		matches = append(matches, f.lookUp(ctx, name, ByTitle)...)
	}
	return slices.DeleteFunc(matches, func(m Match) bool {
		absent := fault.CauseOf(m.Err) == fault.NoBranch // it may not have been cut yet
		if absent {
			f.note("The input `maintained` names a branch that is passed over: " + m.Err.Error())
		}
		return absent || m.Target.Is(forge.Target{Branch: base})
	})
}

func (f *Finder) readTitle(ctx context.Context, pull forge.Pull, defaultBranch string) error {
	if pull.Base.Name != defaultBranch {
		return nil
	}
	title := pull.Title
	if updatedSinceMerge(pull) {
		events, err := f.catalog.github.Events(ctx, pull)
		if err != nil {
			return fmt.Errorf("cannot read the title that #%d had when it was merged: %w", pull.Number, err)
		}
		title = titleAtMerge(pull, events)
	}
	f.titles.asked[pull.Number] = f.naming.TitlePattern.MatchString(title)
	return nil
}

// titleAtMerge undoes the renames since the merge: an author can make those, with no review.
func titleAtMerge(pull forge.Pull, events []forge.Event) string {
	merge := slices.IndexFunc(events, func(e forge.Event) bool { return e.Kind == forge.EventMerged })
	for i, event := range events {
		// Times have whole seconds, so the order decides a tie.
		if event.Kind == forge.EventRenamed && i > merge && !event.At.Before(pull.MergedAt) {
			return event.Subject
		}
	}
	return pull.Title
}
