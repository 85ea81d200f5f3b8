package gitexec

import (
	"context"
	"crypto/sha1"
	"encoding/hex"
	"fmt"
	"os"
	"slices"
	"strings"
	"testing"
	"time"

	"gotest.tools/v3/assert"

	"github.com/org/backport-action/backport"
	"github.com/org/backport-action/internal/testing/fakegithub"
)

var widget = backport.Repo{Owner: "acme", Name: "widget"}

// A world is a Repository, and its remote on a fake GitHub. The remote starts without commits.
type world struct {
	t      *testing.T
	git    *Repository
	hub    *fakegithub.Server
	remote *fakegithub.Repo
	pauses []time.Duration // between attempts; no time really passes
}

func newWorld(t *testing.T) *world {
	t.Helper()
	w := &world{t: t, hub: fakegithub.New()}
	t.Cleanup(w.hub.Close)
	w.remote = w.hub.NewRepo(widget.String(), "main")
	w.connect(w.options())
	return w
}

func (w *world) options() Options {
	return Options{
		ServerURL: w.hub.URL,
		Token:     fakegithub.Token,
		Env:       []string{"PATH=" + os.Getenv("PATH"), "TMPDIR=" + w.t.TempDir()},
		Sleep: func(_ context.Context, pause time.Duration) error {
			w.pauses = append(w.pauses, pause)
			return nil
		},
	}
}

// connect replaces the Repository by one that has fetched nothing.
func (w *world) connect(options Options) {
	git := New(options)
	w.t.Cleanup(func() { assert.Check(w.t, git.Close()) })
	w.git = git
}

type (
	files = fakegithub.Files
	// changed holds the new text of lines, which are counted from 1.
	changed = map[int]string
)

// content returns twenty lines that are like no other file's, so that git can follow a rename.
func content(name string, lines changed) string { return fakegithub.Lines(name, 20, lines) }

func text(name string, lines changed) fakegithub.File { return fakegithub.Text(content(name, lines)) }

// commit adds a commit to the remote's main.
func (w *world) commit(changes files) backport.Hash {
	return backport.Hash(w.remote.Commit("main", fakegithub.Change{Files: changes}))
}

// fork commits base to main, and gives each set of files a commit on top of it, on a branch of its own.
// It fetches them all, and returns the change that each makes.
func (w *world) fork(base files, sides ...files) []backport.Change {
	w.t.Helper()
	branches := make([]string, len(sides))
	w.remote.Bulk(func(b *fakegithub.Bulk) {
		b.Commit("main", fakegithub.Change{Files: base})
		for i, side := range sides {
			branches[i] = fmt.Sprint("side-", i)
			b.CreateBranch(branches[i], "main")
			b.Commit(branches[i], fakegithub.Change{Files: side})
		}
	})
	tips := make([]backport.Hash, len(sides))
	for i, branch := range branches {
		tips[i] = w.tip(branch)
	}
	w.fetch(2, tips...)
	changes := make([]backport.Change, len(sides))
	for i, tip := range tips {
		changes[i] = backport.Change{Repo: widget, Old: w.fetched(w.tip("main")).Tree, New: w.fetched(tip).Tree}
	}
	return changes
}

func after(change backport.Change) backport.Tree {
	return backport.Tree{Repo: change.Repo, Hash: change.New}
}

func (w *world) tip(branch string) backport.Hash { return backport.Hash(w.remote.SHA(branch)) }

func (w *world) fetch(depth int, tips ...backport.Hash) {
	w.t.Helper()
	assert.NilError(w.t, w.git.Fetch(w.t.Context(), widget, depth, tips...))
}

func (w *world) fetched(hash backport.Hash) backport.Commit {
	w.t.Helper()
	commit, ok := w.git.Commit(hash)
	assert.Assert(w.t, ok, "%s was not fetched", hash)
	return commit
}

func (w *world) read(tree backport.Tree, path string) string {
	w.t.Helper()
	data, err := w.git.ReadFile(w.t.Context(), tree, path)
	assert.NilError(w.t, err)
	return string(data)
}

// assertDownloaded checks that exactly these contents were downloaded since the requests were last reset.
func (w *world) assertDownloaded(contents ...string) {
	w.t.Helper()
	var want []string
	for _, content := range contents {
		want = append(want, string(blob(content).Hash))
	}
	slices.Sort(want)
	assert.DeepEqual(w.t, w.hub.FetchedBlobs(), want)
}

// blob returns the entry of a regular file with that content.
func blob(content string) backport.Entry {
	sum := sha1.Sum(fmt.Appendf(nil, "blob %d\x00%s", len(content), content))
	return backport.Entry{Mode: "100644", Hash: backport.Hash(hex.EncodeToString(sum[:]))}
}

// madeUp returns a hash that names no object.
func madeUp(digit string) string { return strings.Repeat(digit, 40) }
