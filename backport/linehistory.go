package backport

import (
	"context"
	"math"
	"path"
	"slices"
	"strings"
)

const (
	// A file's history is read in growing batches, until it has given enough candidates.
	firstBatch    = 64
	enoughTouches = 24
	maxBystanders = 8
)

// fileOf names one file of one unit.
type fileOf struct {
	unit *unit
	path string
}

// touches are the positions of the missing commits that changed a file, newest first.
type touches struct {
	lines      []int // on or beside the lines that the unit changes, which is where git conflicts
	bystanders []int // elsewhere in the file; they can still shift how git aligns it
}

// candidates returns the positions of the commits that could be behind a unit's conflicts, likeliest first.
func (m *missing) candidates(ctx context.Context, u *unit, conflicts []ConflictedFile) (touches, error) {
	edits, err := m.Git.Edits(ctx, u.change())
	if err != nil {
		return touches{}, err
	}
	var files []fileOf
	var walks []*walk
	for _, conflict := range conflicts {
		for _, origin := range conflict.Origins {
			file := fileOf{u, origin}
			if _, known := m.touched[file]; !known && !slices.Contains(files, file) {
				w := &walk{file: file, path: origin, position: m.start(u), lines: []Lines{{0, math.MaxInt32}}}
				if i := slices.IndexFunc(edits[0], func(e Edit) bool { return e.Path == origin }); i >= 0 {
					w.own = &edits[0][i]
				}
				walks = append(walks, w)
			}
			files = append(files, file)
		}
	}
	if err := m.walkBack(ctx, walks); err != nil {
		return touches{}, err
	}
	var lines, bystanders []int
	for _, file := range files {
		lines, bystanders = append(lines, m.touched[file].lines...), append(bystanders, m.touched[file].bystanders...)
	}
	slices.Sort(lines)
	slices.Sort(bystanders)
	bystanders = slices.Compact(bystanders)
	return touches{slices.Compact(lines), bystanders[:min(len(bystanders), maxBystanders)]}, nil
}

// A walk follows some lines of one file back through the missing commits, as git log -L does.
type walk struct {
	file     fileOf
	own      *Edit // the unit's edit, until its lines are known
	path     string
	position int
	lines    []Lines
	found    touches
}

// A revision is one commit's edit to a walk's file.
type revision struct {
	walk     *walk
	position int // negative for the unit's own edit
}

// walkBack advances all walks together, so that each round downloads its file versions in one batch.
func (m *missing) walkBack(ctx context.Context, walks []*walk) error {
	for batch := firstBatch; len(walks) > 0; batch *= 8 {
		var revisions []revision
		var edits []Edit
		for _, w := range walks {
			if w.own != nil {
				revisions, edits, w.own = append(revisions, revision{w, -1}), append(edits, *w.own), nil
			}
			for left := batch; left > 0 && w.position < len(m.base); w.position++ {
				edit, ok, err := m.editAt(ctx, w.position, w.path)
				if err != nil {
					return err
				}
				if ok {
					revisions, edits = append(revisions, revision{w, w.position}), append(edits, edit)
					w.path, left = edit.OldPath, left-1
				}
			}
		}
		hunks, err := m.Git.Hunks(ctx, edits)
		if err != nil {
			return err
		}
		for i, r := range revisions {
			r.walk.pass(r.position, edits[i], hunks[i])
		}
		walks = slices.DeleteFunc(walks, func(w *walk) bool {
			if w.position < len(m.base) && len(w.found.lines) < enoughTouches {
				return false
			}
			if len(w.found.lines) == 0 {
				w.found.lines = m.directoryMoves(w.file)
			}
			m.touched[w.file] = w.found
			return true
		})
	}
	return nil
}

// editAt returns what the commit at position did to a file, as a rename if it was one.
func (m *missing) editAt(ctx context.Context, position int, file string) (Edit, bool, error) {
	edits := m.edits[position]
	i := slices.IndexFunc(edits, func(e Edit) bool { return e.Path == file })
	if i < 0 {
		return Edit{}, false, nil
	}
	if edits[i].Old != (Entry{}) || !slices.ContainsFunc(edits, isDeletion) {
		return edits[i], true, nil
	}
	renames, err := m.Git.Renames(ctx, edits[i].Change)
	if at := slices.IndexFunc(renames, func(e Edit) bool { return e.Path == file }); at >= 0 {
		return renames[at], true, nil
	}
	return edits[i], true, err
}

// directoryMoves explains a file without a history: it conflicts if the target has its directory under another name.
func (m *missing) directoryMoves(file fileOf) []int {
	var positions []int
	for dir := path.Dir(file.path); dir != "." && positions == nil; dir = path.Dir(dir) {
		addsThere := func(e Edit) bool { return e.Old == Entry{} && strings.HasPrefix(e.Path, dir+"/") }
		leavesElsewhere := func(e Edit) bool { return isDeletion(e) && !strings.HasPrefix(e.Path, dir+"/") }
		for position := m.start(file.unit); position < len(m.base); position++ {
			if slices.ContainsFunc(m.edits[position], addsThere) && slices.ContainsFunc(m.edits[position], leavesElsewhere) {
				positions = append(positions, position)
			}
		}
	}
	return positions
}

func isDeletion(e Edit) bool { return e.New == Entry{} }

// pass notes whether an edit touched the walk's lines, and renumbers them as they were before it.
func (w *walk) pass(position int, edit Edit, hunks []Hunk) {
	if position < 0 {
		if len(hunks) > 0 && edit.Old != (Entry{}) {
			w.lines = nil
			for _, hunk := range hunks {
				w.lines = append(w.lines, hunk.Old)
			}
		}
		return
	}
	// An edit without hunks is to a binary file, a submodule or a mode, and concerns all of it.
	touched := len(hunks) == 0 || edit.OldPath != edit.Path
	for i, lines := range w.lines {
		touched = touched || slices.ContainsFunc(hunks, func(h Hunk) bool { return h.New.Start <= lines.End && lines.Start <= h.New.End })
		w.lines[i] = linesBefore(lines, hunks)
	}
	if touched {
		w.found.lines = append(w.found.lines, position)
	} else {
		w.found.bystanders = append(w.found.bystanders, position)
	}
}

// linesBefore maps a range of the new file to the old one. It grows to cover any hunk that it ends in.
func linesBefore(lines Lines, hunks []Hunk) Lines {
	before := lines
	for _, h := range hunks {
		switch {
		case h.New.Start > lines.Start:
		case h.New.End > lines.Start || h.New.Start == lines.Start:
			before.Start = h.Old.Start
		default:
			before.Start = lines.Start + h.Old.End - h.New.End
		}
		switch {
		case h.New.End <= lines.End:
			before.End = lines.End + h.Old.End - h.New.End
		case h.New.Start < lines.End:
			before.End = h.Old.End
		}
	}
	return before
}
