package gitexec

import (
	"testing"

	"gotest.tools/v3/assert"

	"github.com/org/backport-action/internal/testing/fakegithub"
)

func TestReadFileDownloadsOneRegularFile(t *testing.T) {
	t.Parallel()
	w := newWorld(t)
	const odd = "dir/-é *\n.txt"
	tree := after(w.fork(nil, files{
		odd: fakegithub.Text("odd\n"), "run": fakegithub.Executable("\x00\xff"), "other": fakegithub.Text("other\n"),
		"link": fakegithub.Symlink("other"), "module": fakegithub.Submodule(madeUp("1")),
	})[0])

	assert.Equal(t, w.read(tree, odd), "odd\n")
	assert.Equal(t, w.read(tree, "run"), "\x00\xff")
	for _, path := range []string{"absent", "dir", "link", "module", "oth*"} {
		data, err := w.git.ReadFile(t.Context(), tree, path)
		assert.NilError(t, err)
		assert.Assert(t, data == nil, "%s gives %q", path, data)
	}
	w.assertDownloaded("odd\n", "\x00\xff")
}
