package gitexec

import (
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"gotest.tools/v3/assert"

	"github.com/org/backport-action/backport"
	"github.com/org/backport-action/internal/git"
)

// Branches with this header exist, so its name and place are fixed.
func TestTheSealIsReadFromItsHeaderAlone(t *testing.T) {
	t.Parallel()
	const author = "Zoë <zoe@example.com> 1700000000 -0330"

	commit, foreign := parseCommit("abc", "tree 1111\nparent 2222\nauthor "+author+"\n"+
		"committer Bot <bot@example.com> 1700000060 +0000\n"+
		"backport-action v1 clean 0123\ngpgsig -----BEGIN\n \n backport-action v1 signed\n parent 3333\n\n"+
		"Fix it\n\nbackport-action v1 quoted\n")

	assert.Equal(t, commit.Seal, "v1 clean 0123")
	assert.Equal(t, commit.Signed, "-----BEGIN\n\nbackport-action v1 signed\nparent 3333")
	assert.Assert(t, strings.Contains(git.Encode(commit), "author "+author+"\n"))
	assert.Equal(t, commit.Message, "Fix it\n\nbackport-action v1 quoted\n")
	assert.Assert(t, len(commit.Parents) == 1 && !foreign)
}

func TestACommitAtTheShallowBoundaryNamesAllItsParents(t *testing.T) {
	t.Parallel()
	w := newWorld(t)
	first, second := w.commit(nil), w.commit(nil)
	merge := w.remote.Git("commit-tree", "-m", "Merge", "-p", string(second), "-p", string(first), "main^{tree}")

	w.fetch(1, backport.Hash(merge))

	assert.DeepEqual(t, w.fetched(backport.Hash(merge)).Parents, []backport.Hash{second, first})
	_, known := w.git.Commit(second)
	assert.Assert(t, !known)
}

func TestAForeignEncodingIsReadAsUTF8(t *testing.T) {
	t.Parallel()
	w := newWorld(t)
	raw := filepath.Join(t.TempDir(), "commit")
	assert.NilError(t, os.WriteFile(raw, []byte("tree "+emptyTree+"\n"+
		"author Zo\xeb <zoe@example.com> 1700000000 +0100\ncommitter Bo <bo@example.com> 1700000000 +0100\n"+
		"encoding ISO-8859-1\n\nCaf\xe9\n\nCr\xe8me\n"), 0o600))
	hash := backport.Hash(w.remote.Git("hash-object", "-t", "commit", "-w", raw))

	w.fetch(1, hash)

	assert.Equal(t, w.fetched(hash).Author.Who, "Zoë <zoe@example.com>")
	assert.Equal(t, w.fetched(hash).Message, "Café\n\nCrème\n")
}

func TestAWrittenCommitComesBackFromTheRemoteAsItWas(t *testing.T) {
	t.Parallel()
	w := newWorld(t)
	parent := w.commit(files{"a": text("a", nil)})
	w.fetch(1, parent)
	when := time.Unix(1700000000, 0).In(time.FixedZone("", -210*60))
	commit := backport.Commit{
		Tree:      w.fetched(parent).Tree,
		Parents:   []backport.Hash{parent},
		Author:    backport.Signature{Who: "Zoë <zoe@example.com>", When: when},
		Committer: backport.Signature{Who: "Bot <bot@example.com>", When: when.Add(time.Minute).UTC()},
		Seal:      "v1 clean 0123",
		Message:   "Fix it  \n\n\n# Git would tidy this away",
	}

	hash, err := w.git.WriteCommit(t.Context(), commit)

	assert.NilError(t, err)
	assert.NilError(t, w.push(backport.Update{Branch: "new", To: hash}))
	assert.Equal(t, w.remote.Git("cat-file", "commit", "new"), "tree "+string(commit.Tree)+"\n"+
		"parent "+string(parent)+"\n"+
		"author Zoë <zoe@example.com> 1700000000 -0330\n"+
		"committer Bot <bot@example.com> 1700000060 +0000\n"+
		"backport-action v1 clean 0123\n\n"+commit.Message)
	w.connect(w.options())
	w.fetch(1, hash)
	commit.Hash = hash
	assert.DeepEqual(t, w.fetched(hash), commit)
}
