package prereq

import (
	"cmp"
	"context"
	"math"
	"path"
	"slices"

	"github.com/org/backport-action/internal/git"
)

const (
	// A file's history is read in growing batches, until it has given enough candidates.
	firstBatch    = 64
	enoughTouches = 24
	maxElsewhere  = 8
)

// fileOf names one file of one candidate.
type fileOf struct {
	candidate *candidate
	path      string
}

// touches are the positions of the missing commits that changed a file, newest first.
type touches struct {
	lines     []int // on or beside the lines that the candidate changes, which is where git conflicts
	elsewhere []int // in other lines of the file; they can still shift how git aligns it
}

// A lineHistory finds the commits of the base that touched the lines of a conflict.
type lineHistory struct {
	git     Git
	base    baseLine
	touched map[fileOf]touches
	renames map[int]map[string]*git.Edit // by position and new path
}

func newLineHistory(g Git, base baseLine) *lineHistory {
	return &lineHistory{g, base, map[fileOf]touches{}, map[int]map[string]*git.Edit{}}
}

// behind returns the positions of the commits that could be behind a candidate's conflicts, likeliest first.
func (h *lineHistory) behind(ctx context.Context, c *candidate, conflicts []git.ConflictedFile) (touches, error) {
	edits, err := h.git.Edits(ctx, c.landing.Change())
	if err != nil {
		return touches{}, err
	}
	own := byPath(edits[0])
	files := map[fileOf]bool{}
	var walks []*walk
	for _, conflict := range conflicts {
		for _, origin := range conflict.Origins {
			file := fileOf{c, origin}
			if _, known := h.touched[file]; !known && !files[file] {
				walks = append(walks, &walk{
					file: file, own: own[origin], path: origin,
					position: h.base.before(c), lines: []git.Lines{{End: math.MaxInt32}},
				})
			}
			files[file] = true
		}
	}
	if err := h.walkBack(ctx, walks); err != nil {
		return touches{}, err
	}
	var lines, elsewhere []int
	for file := range files {
		lines = append(lines, h.touched[file].lines...)
		elsewhere = append(elsewhere, h.touched[file].elsewhere...)
	}
	slices.Sort(lines)
	slices.Sort(elsewhere)
	elsewhere = slices.Compact(elsewhere)
	return touches{slices.Compact(lines), elsewhere[:min(len(elsewhere), maxElsewhere)]}, nil
}

// A revision is one commit's edit to a walk's file.
type revision struct {
	walk     *walk
	position int // negative for the candidate's own edit
}

// walkBack advances all walks together, so that each round downloads its file versions in one batch.
func (h *lineHistory) walkBack(ctx context.Context, walks []*walk) error {
	for batch := firstBatch; len(walks) > 0; batch *= 8 {
		var revisions []revision
		var edits []git.Edit
		for _, w := range walks {
			if w.own != nil {
				revisions, edits, w.own = append(revisions, revision{w, -1}), append(edits, *w.own), nil
			}
			for range batch {
				next, ok := h.base.nextEdit(w.path, w.position)
				if !ok {
					w.position = len(h.base.steps)
					break
				}
				edit, err := h.asRename(ctx, next)
				if err != nil {
					return err
				}
				revisions, edits = append(revisions, revision{w, next.position}), append(edits, edit)
				w.path, w.position = edit.OldPath, next.position+1
			}
		}
		hunks, err := h.git.Hunks(ctx, edits)
		if err != nil {
			return err
		}
		for i, r := range revisions {
			r.walk.pass(r.position, edits[i], hunks[i])
		}
		walks = slices.DeleteFunc(walks, func(w *walk) bool {
			if w.position < len(h.base.steps) && len(w.found.lines) < enoughTouches {
				return false
			}
			if len(w.found.lines) == 0 {
				w.found.lines = h.directoryMoves(w.file)
			}
			h.touched[w.file] = w.found
			return true
		})
	}
	return nil
}

// asRename returns an edit as a rename if it was one.
func (h *lineHistory) asRename(ctx context.Context, at editAt) (git.Edit, error) {
	if at.edit.Old != (git.Entry{}) || !at.deletes {
		return *at.edit, nil
	}
	if _, known := h.renames[at.position]; !known {
		renames, err := h.git.Renames(ctx, at.edit.Change)
		if err != nil {
			return git.Edit{}, err
		}
		h.renames[at.position] = byPath(renames)
	}
	return *cmp.Or(h.renames[at.position][at.edit.Path], at.edit), nil
}

// directoryMoves explains a file without a history: it conflicts if the target has its directory under another name.
func (h *lineHistory) directoryMoves(file fileOf) []int {
	for dir := path.Dir(file.path); dir != "."; dir = path.Dir(dir) {
		moves := h.base.movesTo[dir]
		if first, _ := slices.BinarySearch(moves, h.base.before(file.candidate)); first < len(moves) {
			return moves[first:]
		}
	}
	return nil
}

func byPath(edits []git.Edit) map[string]*git.Edit {
	found := make(map[string]*git.Edit, len(edits))
	for i, edit := range edits {
		found[edit.Path] = &edits[i]
	}
	return found
}

func isDeletion(e git.Edit) bool { return e.New == git.Entry{} }
