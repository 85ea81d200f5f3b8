package gitexec

import (
	"testing"

	"gotest.tools/v3/assert"

	"github.com/org/backport-action/backport"
	"github.com/org/backport-action/internal/testing/fakegithub"
)

func TestEachKindOfConflictIsNamed(t *testing.T) {
	t.Parallel()
	w := newWorld(t)
	ours, theirs, gone := changed{3: "target"}, changed{3: "source"}, fakegithub.Deleted()
	sides := w.fork(
		files{
			"binary": fakegithub.Text("\x00base"), "changed": text("a", nil),
			"module":         fakegithub.Submodule(madeUp("1")),
			"source-deletes": text("b", nil), "target-deletes": text("c", nil),
			"target-moves": text("d", nil), "renamed": text("e", nil),
		},
		files{
			"added": text("f", theirs), "binary": fakegithub.Text("\x00source"), "changed": text("a", theirs),
			"module": fakegithub.Submodule(madeUp("2")), "source-deletes": gone, "target-deletes": text("c", theirs),
			"target-moves": text("d", theirs), "renamed-to": fakegithub.RenamedFrom("renamed"), "type": text("g", nil),
		},
		files{
			"added": text("f", ours), "binary": fakegithub.Text("\x00target"), "changed": text("a", ours),
			"module": fakegithub.Submodule(madeUp("3")), "source-deletes": text("b", ours), "target-deletes": gone,
			"target-moves": gone, "moved": text("d", ours), "renamed": gone, "type/file": text("h", nil),
		},
	)

	pick := w.pick(sides[0], after(sides[1]), "")

	assert.DeepEqual(t, pick.Conflicts, []backport.ConflictedFile{
		{Path: "added", Kind: backport.BothAdded, Origins: []string{"added"}},
		{Path: "binary", Kind: backport.Binary, Origins: []string{"binary"}},
		{Path: "changed", Kind: backport.BothChanged, Origins: []string{"changed"}},
		{Path: "module", Kind: backport.Submodule, Origins: []string{"module"}},
		{Path: "moved", Kind: backport.BothChanged, Origins: []string{"target-moves"}},
		{Path: "renamed-to", Kind: backport.Renamed, Origins: []string{"renamed", "renamed-to"}},
		{Path: "source-deletes", Kind: backport.DeletedBySource, Origins: []string{"source-deletes"}},
		{Path: "target-deletes", Kind: backport.DeletedOnTarget, Origins: []string{"target-deletes"}},
		{Path: "type", Kind: backport.TypeChanged, Origins: []string{"type"}},
	})
	assert.Equal(t, w.read(pick.Tree, "changed"),
		content("a", changed{3: "<<<<<<< TARGET\ntarget\n=======\nsource\n>>>>>>> SOURCE"}))
}
