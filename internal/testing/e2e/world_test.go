package e2e

import (
	"slices"
	"strconv"
	"strings"
	"testing"

	"gotest.tools/v3/assert"

	"github.com/org/backport-action/internal/testing/fakegithub"
)

const (
	release = "release/1.0"
	newer   = "release/1.1"
)

// A world is a repository on a fake GitHub. Its main branch has a.txt, b.txt and src/c.txt, and its
// release branches start there. rev1 and rev2 can write.
type world struct {
	t    *testing.T
	hub  *fakegithub.Server
	repo *fakegithub.Repo
}

// newWorld makes the test parallel. Without names, the release branches are release and newer.
func newWorld(t *testing.T, branches ...string) *world {
	t.Helper()
	t.Parallel()
	return newSerialWorld(t, branches...)
}

func newSerialWorld(t *testing.T, branches ...string) *world {
	t.Helper()
	hub := fakegithub.New()
	t.Cleanup(hub.Close)
	w := &world{t, hub, hub.NewRepo("acme/widget", "main")}
	w.repo.SetRole("rev1", fakegithub.RoleWrite)
	w.repo.SetRole("rev2", fakegithub.RoleWrite)
	files := fakegithub.Files{}
	for _, name := range []string{"a.txt", "b.txt", "src/c.txt"} {
		files[name] = fakegithub.Text(lines(name, nil))
	}
	if len(branches) == 0 {
		branches = []string{release, newer}
	}
	w.repo.Bulk(func(b *fakegithub.Bulk) {
		b.Commit("main", fakegithub.Change{Files: files, Message: "Start"})
		for _, branch := range branches {
			b.CreateBranch(branch, "main")
		}
	})
	return w
}

// changed says which lines of a file differ from its first version.
type changed = map[int]string

func lines(name string, replaced changed) string { return fakegithub.Lines(name, 30, replaced) }

func edit(name string, replaced changed) fakegithub.Change {
	return fakegithub.Write(name, lines(name, replaced))
}

// fix is the usual change: line 3 of a.txt.
func fix() fakegithub.Change { return edit("a.txt", changed{3: "fixed"}) }

func (w *world) open(changes ...fakegithub.Change) *fakegithub.Pull {
	return w.repo.Open(fakegithub.PullSpec{Title: "Fix the thing", Changes: changes})
}

// merged squashes a new pull request into main.
func (w *world) merged(changes ...fakegithub.Change) *fakegithub.Pull {
	return w.open(changes...).Merge(fakegithub.MergeOptions{Method: fakegithub.Squash})
}

// conflicting returns a merged fix that conflicts with release in a.txt.
func (w *world) conflicting() *fakegithub.Pull {
	w.repo.Commit(release, edit("a.txt", changed{3: "release"}))
	return w.merged(fix())
}

// backport returns the one pull request that the action has opened.
func (w *world) backport() *fakegithub.Pull {
	w.t.Helper()
	return only(w.t, w.repo.OpenedByAPI())
}

// commitsOf returns a backport's own commits, oldest first.
func commitsOf(backport *fakegithub.Pull) []fakegithub.Commit {
	b := backport.Snapshot()
	return backport.Repo.Log("refs/heads/" + b.Base + "..refs/heads/" + b.Head)
}

// said returns the action's comments on a pull request.
func said(pull *fakegithub.Pull) []string {
	var bodies []string
	for _, comment := range pull.Comments() {
		if comment.Author == fakegithub.ActionsBot {
			bodies = append(bodies, comment.Body)
		}
	}
	return bodies
}

// requests lists those of the latest run that match, as "METHOD path".
func (w *world) requests(matches func(fakegithub.Request) bool) []string {
	var found []string
	for _, request := range w.hub.Requests() {
		if matches(request) {
			found = append(found, request.Method+" "+request.Path)
		}
	}
	return found
}

func (w *world) writes() []string {
	return w.requests(func(r fakegithub.Request) bool { return r.Write })
}

func (w *world) gitRequests() []string {
	return w.requests(func(r fakegithub.Request) bool { return r.Git })
}

func (w *world) apiCalls() []string {
	return w.requests(func(r fakegithub.Request) bool { return !r.Git })
}

func only[T any](t *testing.T, items []T) T {
	t.Helper()
	assert.Equal(t, len(items), 1, "want exactly one of %v", items)
	return items[0]
}

func sorted(items []string) []string { return slices.Sorted(slices.Values(items)) }

func number(pull *fakegithub.Pull) string { return strconv.Itoa(pull.Number) }

func assertContains(t *testing.T, text string, parts ...string) {
	t.Helper()
	for _, part := range parts {
		assert.Assert(t, strings.Contains(text, part), "%q is not in:\n%s", part, text)
	}
}
