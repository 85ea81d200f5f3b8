package e2e

import (
	"slices"
	"testing"
	"time"

	"gotest.tools/v3/assert"

	"github.com/org/backport-action/internal/testing/fakegithub"
	"github.com/org/backport-action/internal/testing/fakerunner"
)

func (w *world) commandStep(pull *fakegithub.Pull, text string) *step {
	return w.prepare(fakerunner.IssueComment(pull.Issue, pull.By(fakegithub.Maintainer).Comment(text)), nil, "")
}

func (w *world) sweepStep(inputs with) *step {
	return w.prepare(fakerunner.Schedule(w.repo), inputs, "")
}

func (w *world) assertStaysDisabled(pull *fakegithub.Pull) {
	w.t.Helper()
	w.sweep()
	assertContains(w.t, only(w.t, said(pull)), "Disabled by")
	assertLabelledWith(w.t, pull)
	assert.DeepEqual(w.t, w.repo.Branches(), []string{"main", release})
	assert.Equal(w.t, len(w.repo.OpenedByAPI()), 0)
}

func TestADisableStopsARunThatHasNotOpenedItsBackport(t *testing.T) {
	t.Parallel()
	for _, kind := range []string{"GET issues 1 comments", "GET pulls 1", pushArrives} {
		t.Run(kind, func(t *testing.T) {
			w := newWorld(t, release)
			pull := w.mergedAsking(fix())

			slow, disable := w.overtake(kind, w.sweepStep(nil), w.commandStep(pull, "/backport disable"))

			assertNoComplaint(t, slow, disable.ended(0, statuses{release: "skipped"}))
			w.assertStaysDisabled(pull)
		})
	}
}

func TestADisableStopsARunThatHasNotPickedADraftAgain(t *testing.T) {
	w := newWorld(t, release)
	pull, draft := w.oldConflictDraft()
	w.repo.Commit(release, undoFix())
	before := draft.Snapshot()

	slow, _ := w.overtake("GET pulls 1", w.sweepStep(withDrafts), w.commandStep(pull, "/backport disable"))

	slow.ended(0, statuses{release: "skipped"})
	assert.DeepEqual(t, draft.Snapshot(), before)
}

func TestLabelsThatWereReadBeforeADisableDoNotAskAnew(t *testing.T) {
	w := newWorld(t, release)
	pull := w.mergedAsking(fix())
	merge := w.prepare(fakerunner.PullRequest(pull, fakerunner.Activity{Action: "closed", Sender: fakegithub.Maintainer}), nil, "")

	slow, _ := w.overtake("GET issues 1 comments", merge, w.commandStep(pull, "/backport disable"))

	slow.ended(0, statuses{release: "skipped"})
	w.assertStaysDisabled(pull)
}

func TestTheRowOfARunThatMissedADisableYields(t *testing.T) {
	w := newWorld(t, release)
	pull := w.conflicting()
	w.dispatch(pull, release).ended(1, statuses{release: "conflict"})
	w.repo.Commit(release, edit("a.txt", changed{3: "release", 20: "moved on"}))
	sweep := w.sweepStep(nil)
	sweep.host.Now = func() time.Time { return w.hub.Now().Add(time.Hour) } // its row is the newer

	w.overtake(commentEdited, sweep, w.commandStep(pull, "/backport disable"))

	w.repo.Commit(release, edit("a.txt", nil))
	w.assertStaysDisabled(pull)
}

func TestALabelThatARacingRunAddsDoesNotUndoADisable(t *testing.T) {
	t.Parallel()
	soak := with{"soak": "3d"}
	t.Run("after the disable", func(t *testing.T) {
		w := newWorld(t, release)
		pull := w.merged(fix())
		w.overtake("POST issues 1 labels", w.dispatchStep(pull, release, soak), w.commandStep(pull, "/backport disable "+release))
		w.assertStaysDisabled(pull)
	})
	t.Run("during it", func(t *testing.T) {
		w := newWorld(t, release)
		pull := w.merged(fix())
		w.overtake(firstComment, w.commandStep(pull, "/backport disable "+release), w.dispatchStep(pull, release, soak))
		w.assertStaysDisabled(pull)
	})
}

func TestASlowRunOpensNoSecondBackport(t *testing.T) {
	t.Parallel()
	byHand := func(w *world) *fakegithub.Pull {
		return w.repo.Open(fakegithub.PullSpec{Base: release, Body: "Backport of #1", Changes: []fakegithub.Change{fix()}})
	}
	for name, c := range map[string]struct {
		meanwhile func(w *world, pull *fakegithub.Pull)
		want      string
	}{
		"ours was merged": {want: "present", meanwhile: func(w *world, pull *fakegithub.Pull) {
			w.closed(pull)
			w.backport().Merge(fakegithub.MergeOptions{})
		}},
		"ours was closed": {want: "skipped", meanwhile: func(w *world, pull *fakegithub.Pull) {
			w.closed(pull)
			w.backport().Close(fakegithub.CloseOptions{})
		}},
		"a person's was opened": {want: "exists", meanwhile: func(w *world, _ *fakegithub.Pull) { byHand(w) }},
		"a person's was merged": {want: "present", meanwhile: func(w *world, _ *fakegithub.Pull) { byHand(w).Merge(fakegithub.MergeOptions{}) }},
	} {
		t.Run(name, func(t *testing.T) {
			w := newWorld(t, release)
			pull := w.mergedAsking(fix())
			w.justBefore(pushBegins, func() { c.meanwhile(w, pull) })

			run := w.sweep().ended(0, statuses{release: c.want})

			assert.Equal(t, run.result().Number, 2)
			assert.Assert(t, !slices.Contains(w.repo.Branches(), "backport-1-to-"+release), w.repo.Branches())
			assert.Assert(t, !slices.ContainsFunc(w.repo.OpenedByAPI(), func(p *fakegithub.Pull) bool { return p.Number > 2 }))
		})
	}
}
