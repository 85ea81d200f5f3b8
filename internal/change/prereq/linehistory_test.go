package prereq

import (
	"context"
	"fmt"
	"slices"
	"testing"

	"gotest.tools/v3/assert"

	"github.com/org/backport-action/internal/change/source"
	"github.com/org/backport-action/internal/git"
)

// A diff is what one commit did to one file. A file that was added or deleted lacks one of its paths.
type diff struct {
	from, to string
	hunks    []git.Hunk
}

func editing(path string, line int) []diff {
	return []diff{{path, path, []git.Hunk{hunk(line, line+1, line, line+1)}}}
}

// diffs stands in for git. It has each commit's diffs, by the tree that the commit made.
type diffs struct {
	Git
	byTree  map[git.Hash][]diff
	batches []int // how many edits each call asked the hunks of
}

func (d diff) edit(change git.Change) git.Edit {
	edit := git.Edit{Change: change, OldPath: d.from, Path: d.to}
	edit.Old.Hash, edit.New.Hash = git.Hash(d.from), git.Hash(d.to)
	if d.from == "" || d.to == "" {
		edit.OldPath, edit.Path = d.from+d.to, d.from+d.to
	}
	return edit
}

func (g *diffs) Edits(_ context.Context, changes ...git.Change) ([][]git.Edit, error) {
	edits := make([][]git.Edit, len(changes))
	for i, change := range changes {
		for _, d := range g.byTree[change.New] {
			if d.from != d.to && d.from != "" && d.to != "" { // only Renames sees a rename
				edits[i] = append(edits[i], diff{from: d.from}.edit(change))
				d.from = ""
			}
			edits[i] = append(edits[i], d.edit(change))
		}
	}
	return edits, nil
}

func (g *diffs) Renames(_ context.Context, change git.Change) (renames []git.Edit, err error) {
	for _, d := range g.byTree[change.New] {
		if edit := d.edit(change); edit.OldPath != edit.Path {
			renames = append(renames, edit)
		}
	}
	return renames, nil
}

func (g *diffs) Hunks(_ context.Context, edits []git.Edit) ([][]git.Hunk, error) {
	g.batches = append(g.batches, len(edits))
	hunks := make([][]git.Hunk, len(edits))
	for i, edit := range edits {
		for _, d := range g.byTree[edit.Change.New] {
			if d.to == edit.Path {
				hunks[i] = d.hunks
			}
		}
	}
	return hunks, nil
}

// behindConflicts takes a change that conflicts in each of its files, and the base before it, newest first.
func behindConflicts(t *testing.T, own []diff, base [][]diff) (found touches, batches []int) {
	t.Helper()
	g := &diffs{byTree: map[git.Hash][]diff{"own": own}}
	var steps source.Steps
	for position, commit := range base {
		hash := git.Hash(fmt.Sprint(position))
		g.byTree[hash] = commit
		steps = append(steps, source.Step{Commit: git.Commit{Hash: hash}, Change: git.Change{New: hash}})
	}
	var conflicts []git.ConflictedFile
	for _, d := range own {
		conflicts = append(conflicts, git.ConflictedFile{Origins: []string{d.to}})
	}
	line, err := readBaseLine(t.Context(), g, steps)
	assert.NilError(t, err)
	c := &candidate{landing: source.Landing{Before: git.Commit{Hash: "0"}, After: git.Commit{Tree: "own"}}}

	found, err = newLineHistory(g, line).behind(t.Context(), c, conflicts)

	assert.NilError(t, err)
	return found, g.batches
}

func TestTheHistoryOfAConflictFollowsItsLines(t *testing.T) {
	fiveOnTop := []diff{{"a", "a", []git.Hunk{hunk(0, 0, 0, 5)}}}
	for name, c := range map[string]struct {
		own              []diff
		base             [][]diff
		lines, elsewhere []int
	}{
		"past other lines and files": {
			own: editing("a", 10), base: [][]diff{editing("a", 20), editing("b", 10), editing("a", 10)},
			lines: []int{2}, elsewhere: []int{0},
		},
		"as they move": {
			own: editing("a", 10), base: [][]diff{fiveOnTop, editing("a", 10), editing("a", 5)},
			lines: []int{2}, elsewhere: []int{0, 1},
		},
		"through a rename": {
			own: editing("b", 10), base: [][]diff{{{from: "a", to: "b"}}, editing("a", 10), editing("a", 20)},
			lines: []int{0, 1}, elsewhere: []int{2},
		},
		"in several files, each commit once": {
			own:   slices.Concat(editing("a", 1), editing("b", 1)),
			base:  [][]diff{editing("b", 1), slices.Concat(editing("a", 1), editing("b", 1)), editing("a", 1)},
			lines: []int{0, 1, 2},
		},
		"which are all of a binary file": {
			own: []diff{{from: "a", to: "a"}}, base: [][]diff{editing("a", 500)}, lines: []int{0},
		},
		"to the move of a new file's directory": {
			own:   []diff{{to: "lib/deep/new"}},
			base:  [][]diff{{{to: "lib/other"}}, {{from: "src/c", to: "lib/c"}}, {{from: "x/c", to: "library/c"}}},
			lines: []int{1},
		},
	} {
		t.Run(name, func(t *testing.T) {
			found, _ := behindConflicts(t, c.own, c.base)

			assert.DeepEqual(t, found.lines, c.lines)
			assert.DeepEqual(t, found.elsewhere, c.elsewhere)
		})
	}
}

func TestALongHistoryIsReadInGrowingBatchesUntilItHasGivenEnough(t *testing.T) {
	busy := slices.Repeat([][]diff{editing("a", 20)}, 200)

	found, batches := behindConflicts(t, editing("a", 10), append(busy, editing("a", 10)))

	assert.DeepEqual(t, found.lines, []int{200})
	assert.DeepEqual(t, found.elsewhere, []int{0, 1, 2, 3, 4, 5, 6, 7})
	assert.DeepEqual(t, batches, []int{1 + firstBatch, 201 - firstBatch})

	found, _ = behindConflicts(t, editing("a", 20), busy)

	assert.Equal(t, len(found.lines), firstBatch)
}
