package prereq

import (
	"slices"

	"github.com/org/backport-action/internal/git"
)

// A walk follows some lines of one file back through the missing commits, as git log -L does.
type walk struct {
	file     fileOf
	own      *git.Edit // the candidate's edit, until its lines are known
	path     string
	position int
	lines    []git.Lines
	found    touches
}

// pass notes whether an edit touched the walk's lines, and renumbers them as they were before it.
func (w *walk) pass(position int, edit git.Edit, hunks []git.Hunk) {
	if position < 0 {
		if len(hunks) > 0 && edit.Old != (git.Entry{}) {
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
		meets := func(h git.Hunk) bool { return h.New.Start <= lines.End && lines.Start <= h.New.End }
		touched = touched || slices.ContainsFunc(hunks, meets)
		w.lines[i] = linesBefore(lines, hunks)
	}
	if touched {
		w.found.lines = append(w.found.lines, position)
	} else {
		w.found.elsewhere = append(w.found.elsewhere, position)
	}
}

// linesBefore maps a range of the new file to the old one. It grows to cover any hunk that it ends in.
func linesBefore(lines git.Lines, hunks []git.Hunk) git.Lines {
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
