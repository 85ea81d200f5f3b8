package e2e

import (
	"strings"
	"testing"

	"gotest.tools/v3/assert"

	"github.com/org/backport-action/internal/testing/fakegithub"
	"github.com/org/backport-action/internal/testing/fakerunner"
)

// newWorldWithLaterBranches has targets that hold the fix already, so that a row costs no push.
func newWorldWithLaterBranches(t *testing.T) (*world, *fakegithub.Pull) {
	t.Helper()
	w := newWorld(t)
	pull := w.conflicting()
	w.repo.CreateBranch("later/1", "main")
	w.repo.CreateBranch("later/2", "main")
	return w, pull
}

func TestTheStatusCommentIsEditedUntilItNeedsAPerson(t *testing.T) {
	w, pull := newWorldWithLaterBranches(t)
	w.dispatch(pull, "later/1")
	first := only(t, pull.Comments())

	w.dispatch(pull, "later/2")
	edited := only(t, pull.Comments())
	assert.Equal(t, edited.ID, first.ID)
	assert.Assert(t, !strings.Contains(edited.Body, "@"), edited.Body)

	w.dispatch(pull, release).ended(1, statuses{release: "conflict"})
	posted := only(t, pull.Comments())
	assert.Assert(t, posted.ID != first.ID)
	assertContains(t, posted.Body, "| `later/1` |", "| `later/2` |", "| `release/1.0` |", "@"+fakegithub.Maintainer)

	w.dispatch(pull, newer).ended(0, statuses{newer: "created"})
	assert.Equal(t, only(t, pull.Comments()).ID, posted.ID)
	assert.DeepEqual(t, pull.Snapshot().Labels, []string{"backport-failed"})

	w.repo.Commit(release, fix())
	w.sweep().ended(0, statuses{release: "present"})
	assert.Equal(t, only(t, pull.Comments()).ID, posted.ID)
	assert.Equal(t, len(pull.Snapshot().Labels), 0)
}

func TestWhenNobodyAskedTheAuthorIsMentioned(t *testing.T) {
	w := newWorld(t)
	pull := w.conflicting()
	pull.By(fakegithub.Maintainer).Label("backport " + release)

	run := w.run(fakerunner.Push(w.repo, fakerunner.PushSpec{Before: "main^"})).ended(0, statuses{release: "conflict"})

	assertContains(t, only(t, run.annotations("warning")), "a.txt")
	assertContains(t, only(t, said(pull)), "@"+fakegithub.Author)
}

func TestTheStatusCommentOutlivesAChangeOfToken(t *testing.T) {
	for name, editable := range map[string]bool{"edited": true, "posted anew": false} {
		t.Run(name, func(t *testing.T) {
			w, pull := newWorldWithLaterBranches(t)
			w.repo.Configure(fakegithub.Settings{NoForeignEdits: !editable})
			w.dispatch(pull, "later/1", with{"github_token": w.hub.AddToken(fakegithub.Identity{Login: "rev1"})})

			w.dispatch(pull, "later/2").ended(0, statuses{"later/2": "present"})

			comments := pull.Comments()
			assert.Equal(t, len(comments) == 1, editable)
			assertContains(t, comments[len(comments)-1].Body, "`later/1`", "`later/2`")
		})
	}
}

func TestACopyOfTheStatusCommentWithoutWriteAccessIsIgnored(t *testing.T) {
	w, pull := newWorldWithLaterBranches(t)
	w.dispatch(pull, "later/1")
	other := w.merged(adding("new"))
	w.repo.SetRole("triager", fakegithub.RoleTriage)
	forged := other.By("triager").Comment(only(t, said(pull)))

	w.dispatch(other, "main").ended(0, statuses{"main": "skipped"})

	assert.DeepEqual(t, other.Comments()[0], forged)
	assert.Assert(t, !strings.Contains(only(t, said(other)), "later/1"))
}

func TestAMistypedDispatchIsAnsweredAndForgotten(t *testing.T) {
	w := newWorld(t)
	pull := w.merged(fix())

	w.dispatch(pull, "release/9").ended(1, statuses{"release/9": "failed"})

	assertContains(t, only(t, said(pull)), "release/9")
	assert.Equal(t, len(pull.Snapshot().Labels), 0)
	w.sweep().ended(0, statuses{})
}
