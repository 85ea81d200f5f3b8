package gitexec

import (
	"testing"

	"gotest.tools/v3/assert"

	"github.com/org/backport-action/backport"
	"github.com/org/backport-action/internal/testing/fakegithub"
)

func TestHunksCountLinesFromZero(t *testing.T) {
	t.Parallel()
	w := newWorld(t)
	abc := fakegithub.Text("a\nb\nc\n")
	change := w.fork(
		files{"binary": fakegithub.Text("\x001"), "cut": abc, "gone": abc, "grown": abc, "mode": abc, "twice": abc},
		files{
			"added": abc, "binary": fakegithub.Text("\x002"), "cut": fakegithub.Text("a\nc\n"),
			"gone": fakegithub.Deleted(), "grown": fakegithub.Text("a\n@@ -9 +9 @@\ndiff --git a/x\nb\nc\n"),
			"mode": fakegithub.Executable("a\nb\nc\n"), "twice": fakegithub.Text("A\nb\nC\n"),
		},
	)[0]
	edits, err := w.git.Edits(t.Context(), change)
	assert.NilError(t, err)
	lines := func(start, end int) backport.Lines { return backport.Lines{Start: start, End: end} }

	hunks, err := w.git.Hunks(t.Context(), edits[0])

	assert.NilError(t, err)
	byPath := map[string][]backport.Hunk{}
	for i, edit := range edits[0] {
		byPath[edit.Path] = hunks[i]
	}
	assert.DeepEqual(t, byPath, map[string][]backport.Hunk{
		"added":  {{Old: lines(0, 0), New: lines(0, 3)}},
		"binary": nil,
		"cut":    {{Old: lines(1, 2), New: lines(1, 1)}},
		"gone":   {{Old: lines(0, 3), New: lines(0, 0)}},
		"grown":  {{Old: lines(1, 1), New: lines(1, 3)}},
		"mode":   nil,
		"twice":  {{Old: lines(0, 1), New: lines(0, 1)}, {Old: lines(2, 3), New: lines(2, 3)}},
	})
}

func TestPatchIDsGoByTheChangedLinesAndNotTheirContext(t *testing.T) {
	t.Parallel()
	w := newWorld(t)
	fix, drift := changed{3: "fixed"}, changed{2: "other\ncontext"}
	sides := w.fork(
		files{"a": text("a", nil), "copy": text("a", nil)},
		files{"a": text("a", drift)},
		files{"a": text("a", changed{2: drift[2], 3: fix[3]})},
		files{"a": text("a", fix)},
		files{"a": text("a", changed{3: "fixed "})},
		files{"a": fakegithub.Executable(content("a", fix))},
		files{"copy": text("a", fix)},
		files{"binary": fakegithub.Text("\x001")},
		files{"binary": fakegithub.Text("\x002")},
	)
	distinct := sides[2:]

	ids, err := w.git.PatchIDs(t.Context(), distinct...)
	assert.NilError(t, err)
	afterDrift, err := w.git.PatchIDs(t.Context(), backport.Change{Repo: widget, Old: sides[0].New, New: sides[1].New})
	assert.NilError(t, err)

	assert.DeepEqual(t, afterDrift, ids[:1])
	unique := map[string]bool{}
	for _, id := range ids {
		unique[id] = true
	}
	assert.Equal(t, len(unique), len(distinct))
}

func TestAddsMarkersSeesOnlyNewMarkersOfOurOwn(t *testing.T) {
	t.Parallel()
	w := newWorld(t)
	const marked = "<<<<<<< TARGET\na\n=======\nb\n>>>>>>> SOURCE\n"
	sides := w.fork(
		files{"marked": fakegithub.Text(marked)},
		files{"new": fakegithub.Text("b\n>>>>>>> SOURCE\n")},
		files{"new": fakegithub.Text("<<<<<<< HEAD\n=======\n>>>>>>> topic\n")},
		files{"marked": fakegithub.Text(marked + "more\n")},
		files{"marked": fakegithub.Text("b\n")},
	)
	for i, want := range []bool{true, false, false, false} {
		got, err := w.git.AddsMarkers(t.Context(), sides[i])
		assert.NilError(t, err)
		assert.Equal(t, got, want, "change %d", i)
	}
}
