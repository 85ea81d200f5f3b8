package gitexec

import (
	"path"
	"slices"

	"github.com/org/backport-action/internal/git"
)

// An editIndex finds the edits of one change, of which there may be as many as conflicts.
type editIndex struct {
	edits        []git.Edit
	byPath       map[string][]int
	byDir        map[string][]int // all that are below it
	byOld, byNew map[git.Hash][]int
}

func indexEdits(edits []git.Edit) editIndex {
	x := editIndex{edits, map[string][]int{}, map[string][]int{}, map[git.Hash][]int{}, map[git.Hash][]int{}}
	for i, edit := range edits {
		x.byPath[edit.Path] = append(x.byPath[edit.Path], i)
		for dir := path.Dir(edit.Path); dir != "." && dir != "/"; dir = path.Dir(dir) {
			x.byDir[dir] = append(x.byDir[dir], i)
		}
		if edit.Old.Hash != "" {
			x.byOld[edit.Old.Hash] = append(x.byOld[edit.Old.Hash], i)
		}
		if edit.New.Hash != "" {
			x.byNew[edit.New.Hash] = append(x.byNew[edit.New.Hash], i)
		}
	}
	return x
}

// maxAlike bounds the files that count as one origin, since thousands may have the same content.
const maxAlike = 16

// origins finds a conflicting file among the edits, by name or else by content.
func (x editIndex) origins(c *conflict) []string {
	named := slices.Concat(x.byPath[c.name()], x.byDir[c.name()])
	for _, related := range c.related {
		named = append(named, x.byPath[related]...)
	}
	slices.Sort(named)
	named = slices.Compact(named)
	renamedHere := c.base.Hash != "" && slices.ContainsFunc(named, func(i int) bool { return x.edits[i].Old.Hash == "" })
	if len(named) == 0 || renamedHere {
		before, after := x.byOld[c.base.Hash], x.byNew[c.source.Hash]
		alike := slices.Concat(before[:min(len(before), maxAlike)], after[:min(len(after), maxAlike)])
		slices.Sort(alike)
		alike = slices.DeleteFunc(slices.Compact(alike), func(i int) bool { return slices.Contains(named, i) })
		named = append(named, alike...)
	}
	var paths []string
	for _, i := range named {
		paths = append(paths, x.edits[i].Path)
	}
	return paths
}
