package fakegithub

import (
	"crypto/rand"
	"fmt"
	"os"
	"path/filepath"
	"testing"

	"gotest.tools/v3/assert"
	is "gotest.tools/v3/assert/cmp"
)

func TestFetchedBlobsAreExactlyThoseSent(t *testing.T) {
	hub, repo := newWorld(t)
	c := newClone(t, hub, "--filter=blob:none", "--no-checkout", "--depth=1")
	assert.Assert(t, is.Len(hub.FetchedBlobs(), 0))
	c.git("show", "HEAD:b.txt")
	assert.DeepEqual(t, hub.FetchedBlobs(), []string{repo.Git("rev-parse", "main:b.txt")})

	// This pack is thin: the old a.txt is a delta base, but is not in it.
	full := newClone(t, hub)
	hub.ResetRequests()
	full.git("fetch", "origin", repo.Commit("main", editLine(1, "new")))
	assert.DeepEqual(t, hub.FetchedBlobs(), []string{repo.Git("rev-parse", "main:a.txt")})
}

func TestGzippedFetchRequest(t *testing.T) {
	hub, repo := newWorld(t)
	repo.Bulk(func(b *Bulk) {
		for n := range 50 { // enough wanted commits for git to compress the list
			b.Commit("main", Write("b.txt", fmt.Sprint(n)))
			b.CreateBranch(fmt.Sprint("branch-", n), "main")
		}
	})
	assert.Equal(t, newClone(t, hub).git("rev-parse", "HEAD"), repo.SHA("main"))
}

func TestChunkedPushMovesThePullRequest(t *testing.T) {
	hub, repo := newWorld(t)
	pull := repo.Open(PullSpec{Head: "topic", Changes: []Change{editLine(1, "x")}})
	c := newClone(t, hub, "--branch=topic")
	noise := make([]byte, 2<<20)
	_, _ = rand.Read(noise)
	assert.NilError(t, os.WriteFile(filepath.Join(c.dir, "large"), noise, 0o644))
	c.git("add", ".")
	c.git("commit", "-m", "Large")

	repo.Configure(Settings{PushRefusal: "try again", PushRefusalTimes: 1})
	c.fails("try again", "push")
	c.git("push")
	assert.Equal(t, repo.SHA("refs/pull/1/head"), c.git("rev-parse", "HEAD"))
	assert.Equal(t, len(pull.Snapshot().Commits), 2)

	c.git("push", "origin", ":topic")
	assert.Assert(t, !pull.Snapshot().Open)
}

func TestGitRefusals(t *testing.T) {
	hub, repo := newWorld(t)
	c := newClone(t, hub)
	c.fails("hidden ref", "push", "origin", "HEAD:refs/pull/9/head")
	c.token = hub.AddToken(Identity{Login: ActionsBot, ReadOnly: true})
	c.fails("403", "push", "origin", "HEAD:refs/heads/new")
	repo.Configure(Settings{MovedTo: "acme/gadget"})
	assert.Assert(t, is.Contains(c.git("fetch"), "acme/gadget"))
	c.token = "wrong"
	c.fails("could not read Username", "fetch")
}
