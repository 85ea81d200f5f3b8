package e2e

import (
	"os"
	"path/filepath"
	"testing"

	"gotest.tools/v3/assert"

	"github.com/org/backport-action/internal/testing/fakegithub"
)

func TestAuthorDateAndMessageAreKeptAndTrailersCombined(t *testing.T) {
	w := newWorld(t)
	w.repo.Commit("main", fakegithub.Write("pkg/VERSION", "__version__ = '24.09.0dev1'\n"))
	change := fix()
	change.Author = fakegithub.Person{Name: "Zoë O'Neil, Jr", Email: "zoe@example.com"}
	change.Message = "Fix it\n\n#1 cause\n---\nmore\n\nSigned-off-by: Bot <bot@example.com>\nBackport-of: #1\n\n# Conflicts:\n#\ta.txt"
	pull := mergedBy(fakegithub.Rebase, w.open(change))

	w.dispatch(pull, release, with{"version_file": "./pkg/VERSION", "sign_off": "yes", "committer": "Bot <bot@example.com>"}).ended(0, statuses{release: "created"})

	original, picked := only(t, w.repo.Log("main^..main")), only(t, commitsOf(w.backport()))
	assert.Equal(t, picked.Author, change.Author)
	assert.Assert(t, picked.AuthorDate.Equal(original.AuthorDate))
	assert.Equal(t, picked.Committer, fakegithub.Person{Name: "Bot", Email: "bot@example.com"})
	assert.Equal(t, picked.Message, "Fix it\n\n#1 cause\n---\nmore\n\n# Conflicts:\n#\ta.txt\n\n(cherry picked from commit "+original.SHA+")\n\n"+
		"Signed-off-by: Bot <bot@example.com>\nBackport-of: #1\nBackported-from: main (24.09)\nBackported-to: release/1.0\n")
}

func TestAMessageInAnotherEncodingBecomesUTF8(t *testing.T) {
	w := newWorld(t)
	pull := w.open(fix())
	raw := filepath.Join(t.TempDir(), "commit")
	assert.NilError(t, os.WriteFile(raw, []byte("tree "+w.repo.Tree(pull.Snapshot().HeadSHA)+"\nparent "+w.repo.SHA("main")+
		"\nauthor Ren\xe9 <r@example.com> 1700000000 -0330\ncommitter C <c@example.com> 1700000000 +0000\nencoding ISO-8859-1\n\n"+
		"Caf\xe9 (#1)\r\n\r\nAcked-by: Ren\xe9\r\n"), 0o600))
	pull.MergedAs(w.repo.Git("hash-object", "-t", "commit", "-w", raw))

	w.dispatch(pull, release).ended(0, statuses{release: "created"})

	assertContains(t, w.repo.Git("cat-file", "commit", w.backport().Snapshot().Head),
		"\nauthor René <r@example.com> 1700000000 -0330\ncommitter github-actions[bot] <", "\n\nCafé (#1)\n\n(cherry", "\n\nAcked-by: René\nBackported-from: main\n")
}

func TestAMissingVersionFileIsAWarning(t *testing.T) {
	w := newWorld(t)

	run := w.dispatch(w.merged(fix()), release, with{"version_file": "VERSION"}).ended(0, statuses{release: "created"})

	assertContains(t, only(t, run.annotations("warning")), "version_file", "VERSION")
	assertContains(t, only(t, commitsOf(w.backport())).Message, "\nBackported-from: main\n")
}
