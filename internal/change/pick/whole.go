package pick

import (
	"context"
	"slices"

	"github.com/org/backport-action/internal/change/source"
	"github.com/org/backport-action/internal/git"
)

// Differ compares trees and files.
type Differ interface {
	Edits(ctx context.Context, changes ...git.Change) ([][]git.Edit, error)
	Hunks(ctx context.Context, edits []git.Edit) ([][]git.Hunk, error)
}

// Whole reports whether going from before to after, by picking l, did all that l does. Git passes over
// what the target seems to have already, so a clean pick may be empty, or only a part of the change.
// Files that a rule settled are not compared.
func Whole(ctx context.Context, g Differ, l source.Landing, before, after Series) (bool, error) {
	if !after.Clean() {
		return false, nil
	}
	var wanted, made []git.Change
	for _, step := range l.Steps {
		if step.Change.Old != step.Change.New {
			wanted = append(wanted, step.Change)
		}
	}
	parent := before.Tree
	for _, picked := range after.Picks[len(before.Picks):] {
		made = append(made, git.Change{Repo: parent.Repo, Old: parent.Hash, New: picked.Tree})
		parent.Hash = picked.Tree
	}
	if len(made) != len(wanted) {
		return false, nil
	}
	edits, err := g.Edits(ctx, slices.Concat(wanted, made)...)
	if err != nil {
		return false, err
	}
	ours, theirs := slices.Concat(edits[len(wanted):]...), slices.Concat(edits[:len(wanted)]...)
	settledPaths := map[string]bool{}
	for _, file := range after.Settled {
		settledPaths[file.Path] = true
	}
	settled := func(e git.Edit) bool { return settledPaths[e.Path] }
	ours, theirs = slices.DeleteFunc(ours, settled), slices.DeleteFunc(theirs, settled)
	if len(ours) != len(theirs) {
		return false, nil
	}
	// Only files that had to be merged can differ, and those have been downloaded.
	ours, theirs = withoutShared(ours, theirs), withoutShared(theirs, ours)
	if len(ours) == 0 {
		return true, nil
	}
	hunks, err := g.Hunks(ctx, slices.Concat(ours, theirs))
	return err == nil && sizeOf(ours, hunks[:len(ours)]) == sizeOf(theirs, hunks[len(ours):]), err
}

// withoutShared returns the edits for which others has none between the same two versions.
func withoutShared(edits, others []git.Edit) []git.Edit {
	shared := map[[2]git.Entry]bool{}
	for _, edit := range others {
		shared[[2]git.Entry{edit.Old, edit.New}] = true
	}
	return slices.DeleteFunc(slices.Clone(edits), func(e git.Edit) bool { return shared[[2]git.Entry{e.Old, e.New}] })
}

// A size is how much some edits change.
type size struct {
	removed, added, modes int
}

func sizeOf(edits []git.Edit, hunks [][]git.Hunk) size {
	var s size
	for i, edit := range edits {
		if edit.Old.Mode != edit.New.Mode {
			s.modes++
		}
		for _, hunk := range hunks[i] {
			s.removed += hunk.Old.End - hunk.Old.Start
			s.added += hunk.New.End - hunk.New.Start
		}
	}
	return s
}
