package prereq

import (
	"testing"

	"gotest.tools/v3/assert"

	"github.com/org/backport-action/internal/git"
)

func span(start, end int) git.Lines { return git.Lines{Start: start, End: end} }

func hunk(oldStart, oldEnd, newStart, newEnd int) git.Hunk {
	return git.Hunk{Old: span(oldStart, oldEnd), New: span(newStart, newEnd)}
}

func TestLinesAreRenumberedAsTheyWereBeforeAnEdit(t *testing.T) {
	for name, c := range map[string]struct {
		hunks []git.Hunk
		want  git.Lines
	}{
		"no edit":                  {nil, span(10, 15)},
		"an edit below":            {[]git.Hunk{hunk(20, 21, 20, 30)}, span(10, 15)},
		"lines added above":        {[]git.Hunk{hunk(2, 2, 2, 5)}, span(7, 12)},
		"lines deleted above":      {[]git.Hunk{hunk(2, 5, 2, 2)}, span(13, 18)},
		"two edits above":          {[]git.Hunk{hunk(0, 0, 0, 3), hunk(2, 3, 5, 5)}, span(8, 13)},
		"lines added within":       {[]git.Hunk{hunk(11, 11, 11, 13)}, span(10, 13)},
		"an edit across the start": {[]git.Hunk{hunk(8, 9, 8, 12)}, span(8, 12)},
		"an edit across the end":   {[]git.Hunk{hunk(13, 30, 13, 17)}, span(10, 30)},
		"all of them added":        {[]git.Hunk{hunk(5, 5, 5, 20)}, span(5, 5)},
		"lines deleted just above": {[]git.Hunk{hunk(10, 12, 10, 10)}, span(10, 17)},
		"lines deleted just below": {[]git.Hunk{hunk(15, 18, 15, 15)}, span(10, 18)},
	} {
		t.Run(name, func(t *testing.T) {
			assert.Equal(t, linesBefore(span(10, 15), c.hunks), c.want)
		})
	}
}

func TestAnEditTouchesTheLinesThatItIsOnOrBeside(t *testing.T) {
	for name, c := range map[string]struct {
		edit    git.Edit
		hunks   []git.Hunk
		touched bool
	}{
		"on them":        {hunks: []git.Hunk{hunk(12, 13, 12, 13)}, touched: true},
		"just above":     {hunks: []git.Hunk{hunk(9, 10, 9, 10)}, touched: true},
		"just below":     {hunks: []git.Hunk{hunk(15, 16, 15, 16)}, touched: true},
		"on later lines": {hunks: []git.Hunk{hunk(30, 31, 30, 31)}, touched: true},
		"a line apart":   {hunks: []git.Hunk{hunk(8, 9, 8, 9), hunk(16, 17, 16, 17)}},
		"a binary file":  {touched: true},
		"a rename":       {git.Edit{OldPath: "a", Path: "b"}, []git.Hunk{hunk(0, 1, 0, 1)}, true},
	} {
		t.Run(name, func(t *testing.T) {
			w := walk{lines: []git.Lines{span(10, 15), span(30, 31)}}

			w.pass(7, c.edit, c.hunks)

			assert.Equal(t, len(w.found.lines) == 1, c.touched)
			assert.DeepEqual(t, append(w.found.lines, w.found.elsewhere...), []int{7})
		})
	}
}
