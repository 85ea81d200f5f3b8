package gitexec

import (
	"testing"

	"gotest.tools/v3/assert"

	"github.com/org/backport-action/backport"
	"github.com/org/backport-action/internal/testing/fakegithub"
)

func TestEditsComeFromTheTreesAlone(t *testing.T) {
	t.Parallel()
	w := newWorld(t)
	one, two := fakegithub.Text("1\n"), fakegithub.Text("2\n")
	changes := w.fork(
		files{"edited": one, "old": one, "script": one},
		files{"edited": two, "new\t\"é\"": fakegithub.RenamedFrom("old")},
		nil,
		files{"script": fakegithub.Executable("1\n"), "sub/module": fakegithub.Submodule(madeUp("1"))},
	)
	edit := func(change int, path string, before, after backport.Entry) backport.Edit {
		return backport.Edit{Change: changes[change], OldPath: path, Path: path, Old: before, New: after}
	}
	var absent backport.Entry

	edits, err := w.git.Edits(t.Context(), changes...)

	assert.NilError(t, err)
	assert.DeepEqual(t, edits, [][]backport.Edit{
		{
			edit(0, "edited", blob("1\n"), blob("2\n")),
			edit(0, "new\t\"é\"", absent, blob("1\n")),
			edit(0, "old", blob("1\n"), absent),
		},
		nil,
		{
			edit(2, "script", blob("1\n"), backport.Entry{Mode: "100755", Hash: blob("1\n").Hash}),
			edit(2, "sub/module", absent, backport.Entry{Mode: "160000", Hash: backport.Hash(madeUp("1"))}),
		},
	})
	w.assertDownloaded()

	unknown := backport.Change{Repo: widget, Old: changes[0].Old, New: backport.Hash(madeUp("2"))}
	_, err = w.git.Edits(t.Context(), unknown)
	assert.ErrorContains(t, err, "cannot compare the trees")
}

func TestRenamesFollowAFileThatWasAlsoEdited(t *testing.T) {
	t.Parallel()
	w := newWorld(t)
	fix, gone := changed{3: "fixed"}, fakegithub.Deleted()
	change := w.fork(
		files{"old": text("a", nil), "stays": text("b", nil), "goes": text("c", nil)},
		files{"old": gone, "new": text("a", fix), "stays": text("b", fix), "goes": gone},
	)[0]

	renames, err := w.git.Renames(t.Context(), change)

	assert.NilError(t, err)
	assert.DeepEqual(t, renames, []backport.Edit{
		{Change: change, OldPath: "old", Path: "new", Old: blob(content("a", nil)), New: blob(content("a", fix))},
	})
}
