package prereq

import (
	"context"
	"math"
	"path"
	"slices"
	"strings"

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
}

func newLineHistory(g Git, base baseLine) *lineHistory {
	return &lineHistory{g, base, map[fileOf]touches{}}
}

// behind returns the positions of the commits that could be behind a candidate's conflicts, likeliest first.
func (h *lineHistory) behind(ctx context.Context, c *candidate, conflicts []git.ConflictedFile) (touches, error) {
	edits, err := h.git.Edits(ctx, c.landing.Change())
	if err != nil {
		return touches{}, err
	}
	var files []fileOf
	var walks []*walk
	for _, conflict := range conflicts {
		for _, origin := range conflict.Origins {
			file := fileOf{c, origin}
			if _, known := h.touched[file]; !known && !slices.Contains(files, file) {
				w := &walk{file: file, path: origin, position: h.base.before(c), lines: []git.Lines{{End: math.MaxInt32}}}
				if i := slices.IndexFunc(edits[0], func(e git.Edit) bool { return e.Path == origin }); i >= 0 {
					w.own = &edits[0][i]
				}
				walks = append(walks, w)
			}
			files = append(files, file)
		}
	}
	if err := h.walkBack(ctx, walks); err != nil {
		return touches{}, err
	}
	var lines, elsewhere []int
	for _, file := range files {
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
			for left := batch; left > 0 && w.position < len(h.base.steps); w.position++ {
				edit, ok, err := h.editAt(ctx, w.position, w.path)
				if err != nil {
					return err
				}
				if ok {
					revisions, edits = append(revisions, revision{w, w.position}), append(edits, edit)
					w.path, left = edit.OldPath, left-1
				}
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

// editAt returns what the commit at position did to a file, as a rename if it was one.
func (h *lineHistory) editAt(ctx context.Context, position int, file string) (git.Edit, bool, error) {
	edits := h.base.edits[position]
	i := slices.IndexFunc(edits, func(e git.Edit) bool { return e.Path == file })
	if i < 0 {
		return git.Edit{}, false, nil
	}
	if edits[i].Old != (git.Entry{}) || !slices.ContainsFunc(edits, isDeletion) {
		return edits[i], true, nil
	}
	renames, err := h.git.Renames(ctx, edits[i].Change)
	if at := slices.IndexFunc(renames, func(e git.Edit) bool { return e.Path == file }); at >= 0 {
		return renames[at], true, nil
	}
	return edits[i], true, err
}

// directoryMoves explains a file without a history: it conflicts if the target has its directory under another name.
func (h *lineHistory) directoryMoves(file fileOf) []int {
	var positions []int
	for dir := path.Dir(file.path); dir != "." && positions == nil; dir = path.Dir(dir) {
		addsThere := func(e git.Edit) bool { return e.Old == git.Entry{} && strings.HasPrefix(e.Path, dir+"/") }
		leavesElsewhere := func(e git.Edit) bool { return isDeletion(e) && !strings.HasPrefix(e.Path, dir+"/") }
		for position := h.base.before(file.candidate); position < len(h.base.steps); position++ {
			edits := h.base.edits[position]
			if slices.ContainsFunc(edits, addsThere) && slices.ContainsFunc(edits, leavesElsewhere) {
				positions = append(positions, position)
			}
		}
	}
	return positions
}

func isDeletion(e git.Edit) bool { return e.New == git.Entry{} }
