package gitexec

import (
	"testing"

	"gotest.tools/v3/assert"

	"github.com/org/backport-action/backport"
	"github.com/org/backport-action/internal/testing/fakegithub"
)

func TestFetchSinceStopsAtTheForkThoughAMergeLeadsBehindIt(t *testing.T) {
	t.Parallel()
	w := newWorld(t)
	oldest := w.commit(files{"a": text("a", nil)})
	branchedAt := w.commit(files{"b": text("b", nil)})
	side := w.remote.Open(fakegithub.PullSpec{Changes: []fakegithub.Change{fakegithub.Write("dir/side", "side\n")}})
	between := w.commit(files{"c": text("c", nil)})
	w.commit(files{"d": text("d", nil)})
	fork := w.commit(files{"e": text("e", nil)})
	w.remote.CreateBranch("release", "main")
	w.remote.Commit("release", fakegithub.Write("own", "own\n"))
	side.Merge(fakegithub.MergeOptions{Method: fakegithub.MergeCommit})
	w.commit(files{"f": text("f", nil)})
	head := backport.Hash(side.Snapshot().HeadSHA)

	for range 2 {
		done, err := w.git.FetchSince(t.Context(), widget, fork, w.tip("main"), w.tip("release"))
		assert.Assert(t, done && err == nil, "%v", err)
	}

	assert.Equal(t, len(w.hub.Requests()), 1+3)
	for hash, want := range map[backport.Hash]bool{fork: true, head: true, branchedAt: true, between: false, oldest: false} {
		_, fetched := w.git.Commit(hash)
		assert.Equal(t, fetched, want, hash)
	}
	edits, err := w.git.Edits(t.Context(), backport.Change{Repo: widget, Old: w.fetched(branchedAt).Tree, New: w.fetched(head).Tree})
	assert.NilError(t, err)
	assert.Equal(t, edits[0][0].Path, "dir/side")
}
