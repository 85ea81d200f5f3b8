// Package prereq finds the earlier changes that a target lacks and a pick needs, and proves it by
// picking them. It also tells which of them are on their way there already. It only reads.
package prereq

import (
	"context"
	"errors"

	"github.com/org/backport-action/internal/change/pick"
	"github.com/org/backport-action/internal/change/presence"
	"github.com/org/backport-action/internal/change/source"
	"github.com/org/backport-action/internal/forge"
	"github.com/org/backport-action/internal/git"
)

// GitHub tells which pull request a commit came with.
type GitHub interface {
	Pull(ctx context.Context, repo git.Repo, number int) (forge.Pull, error)
	PullsWith(ctx context.Context, repo git.Repo, commit git.Hash) ([]forge.Pull, error)
}

// Git tells which files and lines a commit changed.
type Git interface {
	git.Graph
	Edits(ctx context.Context, changes ...git.Change) ([][]git.Edit, error)
	Renames(ctx context.Context, change git.Change) ([]git.Edit, error)
	Hunks(ctx context.Context, edits []git.Edit) ([][]git.Hunk, error)
}

// A Prerequisite is an earlier change that the base has and a target lacks.
type Prerequisite struct {
	Number int      `json:"number,omitempty"` // 0 for a commit without a pull request
	Commit git.Hash `json:"commit,omitempty"`
	Title  string   `json:"title,omitempty"`
}

// In returns the original that it stands for, with no more than what names it.
func (p Prerequisite) In(repo git.Repo) forge.Pull {
	return forge.Pull{Repo: repo, Number: p.Number, MergeCommit: p.Commit}
}

// A Finding is the answer to "why does this conflict?".
type Finding struct {
	Proven []Prerequisite // oldest first
	Series pick.Series    // the target with the proven ones and the original picked
	// Suspects are the likeliest missing changes, if none could be proven.
	Suspects []Prerequisite
	// NothingMissing means that the search ran to its end, and found no missing change to these lines.
	NothingMissing bool
}

// A Finder searches for one original. Its targets share what it has looked up.
type Finder struct {
	GitHub   GitHub
	Git      Git
	Source   *source.Finder
	Presence *presence.Checker
	Picker   pick.Picker

	landedBy map[git.Hash]forge.Pull // for commits of the base; the zero Pull if none
}

// Find searches for the pull requests after which l applies cleanly to the target, whose tree
// is onto. It runs until ctx ends at most. With an error, the Finding may still have suspects.
func (f *Finder) Find(ctx context.Context, l source.Landing, target presence.Branch, onto git.Tree) (Finding, error) {
	missing, err := f.findMissing(ctx, l, target, searchBudget)
	if err != nil {
		return Finding{}, err
	}
	s := newSearch(f.Picker, missing, newLineHistory(f.Git, missing.base), l, onto)
	found, err := s.find(ctx)
	if len(found.Proven) == 0 {
		found.Suspects = s.suspects
		found.NothingMissing = err == nil && len(s.suspects) == 0 && !missing.passedOver && !l.Joined()
	}
	if errors.Is(err, errExhausted) {
		return found, nil
	}
	return found, err
}
