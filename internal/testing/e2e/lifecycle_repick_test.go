package e2e

import (
	"strings"
	"testing"

	"gotest.tools/v3/assert"

	"github.com/org/backport-action/internal/testing/fakegithub"
)

var (
	mergingItself = with{"auto_merge": "squash"}
	withDrafts    = with{"on_conflict": "draft", "auto_merge": "squash"}
)

// itsOwn is a change on the target that conflicts with the usual fix.
func itsOwn() fakegithub.Change { return edit("a.txt", changed{3: "its own"}) }

// outrunBackport returns a backport to a target that has renamed the file, and a change that moves the text
// back. After that change the backport no longer merges, although the original applies cleanly.
func (w *world) outrunBackport() (backport *fakegithub.Pull, outrun fakegithub.Change) {
	w.t.Helper()
	w.repo.Commit(release, fakegithub.Change{Files: fakegithub.Files{"moved.txt": fakegithub.RenamedFrom("a.txt")}})
	_, backport = w.oldBackport(mergingItself)
	return backport, fakegithub.Change{Files: fakegithub.Files{
		"a.txt": fakegithub.Text(lines("a.txt", nil)), "moved.txt": fakegithub.Text("See a.txt.\n"),
	}}
}

func TestABackportThatNoLongerMergesIsPickedAgainInPlace(t *testing.T) {
	inEachWay(t, pushOrSweep, func(t *testing.T, w *world, how way) {
		backport, outrun := w.outrunBackport()
		push := w.pushes(outrun)
		assert.Assert(t, !backport.Mergeable())

		w.hears(how, push, mergingItself).gave()

		assert.Assert(t, w.backport().Snapshot().Open && backport.Mergeable() && hasAutoMerge(backport))
		assertHolds(t, backport, changed{3: "fixed"})
		assertMentions(t, w.repo.Pull(1))
		w.assertSettled(mergingItself)
	})
}

func TestUpdateBranchLeavesABackportUntouchedButAPersonsWorkDoesNot(t *testing.T) {
	for name, c := range map[string]struct {
		meanwhile func(*fakegithub.Pull)
		untouched bool
	}{
		"update branch": {func(b *fakegithub.Pull) { b.MergeBaseIntoHead(nil) }, true},
		"a commit":      {func(b *fakegithub.Pull) { b.AddCommits(adding("by-hand")) }, false},
		"a merge with more in it": {
			func(b *fakegithub.Pull) { b.MergeBaseIntoHead(adding("by-hand").Files) }, false,
		},
	} {
		t.Run(name, func(t *testing.T) {
			w := newWorld(t)
			backport, outrun := w.outrunBackport()
			w.repo.Commit(release, adding("meanwhile"))
			c.meanwhile(backport)
			before := backport.Snapshot().HeadSHA

			w.hears(byPush, w.pushes(outrun)).gave()

			assert.Equal(t, backport.Snapshot().HeadSHA != before, c.untouched)
			assert.Equal(t, w.backport().Mergeable(), c.untouched)
		})
	}
}

func TestABackportThatStillMergesIsLeftAsItIs(t *testing.T) {
	inEachWay(t, pushOrSweep, func(t *testing.T, w *world, how way) {
		_, backport := w.oldBackport(mergingItself)
		before := backport.Snapshot()

		w.hears(how, w.pushes(edit("a.txt", changed{20: "elsewhere"})), mergingItself).gave()

		assert.DeepEqual(t, backport.Snapshot(), before)
	})
}

func TestABackportLosesAutoMergeWhenARuleSettlesItsNewPick(t *testing.T) {
	inEachWay(t, pushOrSweep, func(t *testing.T, w *world, how way) {
		rules := with{"conflict_rules": "a.txt: source"}
		_, backport := w.oldBackport(mergingItself, rules)

		w.hears(how, w.pushes(itsOwn()), mergingItself, rules).gave()

		assert.Assert(t, w.backport().Mergeable() && !hasAutoMerge(backport))
		assertHolds(t, backport, changed{3: "fixed"})
		assertContains(t, backport.Snapshot().Body, "conflict_rules")
	})
}

func TestABackportIsClosedWhenItsNewPickIsEmpty(t *testing.T) {
	inEachWay(t, pushOrSweep, func(t *testing.T, w *world, how way) {
		backport, outrun := w.outrunBackport()
		outrun.Files["a.txt"] = fix().Files["a.txt"]
		push := w.pushes(outrun)
		assert.Assert(t, !backport.Mergeable())

		w.hears(how, push, mergingItself).gave("#1 present")
		assert.Assert(t, !w.backport().Snapshot().Open)

		w.hears(how, w.pushes(adding("later")), mergingItself).gave()
		assertRow(t, w.repo.Pull(1), "present")
	})
}

func TestABackportThatNowConflictsCallsAPersonUntilTheConflictIsGone(t *testing.T) {
	inEachWay(t, pushOrSweep, func(t *testing.T, w *world, how way) {
		original, backport := w.oldBackport(mergingItself)

		run := w.hears(how, w.pushes(itsOwn()), mergingItself).gave()

		assert.Assert(t, len(run.annotations("warning")) > 0, run.log)
		assertRow(t, original, "conflict")
		assertMentions(t, original, fakegithub.Author)
		assert.Assert(t, w.backport().Snapshot().Open && !hasAutoMerge(backport))
		w.assertSettled(mergingItself)
		assertRow(t, original, "conflict")

		w.hears(how, w.pushes(undoFix()), mergingItself).gave()
		assertRow(t, original, "open")
		assertLabelledWith(t, original, asksForRelease)
	})
}

// oldConflictDraft returns the usual fix and its month-old draft with conflict markers.
func (w *world) oldConflictDraft() (original, draft *fakegithub.Pull) {
	w.t.Helper()
	w.repo.Commit(release, itsOwn())
	original = w.landed("Fix the thing", fix())
	w.closed(original, withDrafts).gave("#1 conflict")
	w.hub.Advance(aMonth)
	return original, w.backport()
}

// assertOrdinary checks that nothing is left of a conflict, and that the reviewer is asked.
func assertOrdinary(t *testing.T, original, backport *fakegithub.Pull, moreLabels ...string) {
	t.Helper()
	b := backport.Snapshot()
	assertLabelledWith(t, backport, append([]string{"backport"}, moreLabels...)...)
	assert.DeepEqual(t, b.Reviewers, []string{"rev1"})
	assert.Assert(t, !strings.Contains(b.Title+b.Body, "conflicts"), "%s\n%s", b.Title, b.Body)
	assertContains(t, b.Body, "#1")
	assertRow(t, original, "open")
	assertLabelledWith(t, original, asksForRelease)
}

func TestAConflictDraftBecomesAnOrdinaryBackportOnceThePickIsClean(t *testing.T) {
	inEachWay(t, pushOrSweep, func(t *testing.T, w *world, how way) {
		original, draft := w.oldConflictDraft()

		w.hears(how, w.pushes(undoFix()), withDrafts).gave()

		assertOrdinary(t, original, w.backport())
		assertHolds(t, draft, changed{3: "fixed"})
		assert.Assert(t, !draft.Snapshot().Draft && hasAutoMerge(draft))
		w.assertSettled(withDrafts)
	})
}

func TestAConflictDraftThatAPersonHasResolvedGetsItsReviewers(t *testing.T) {
	inEachWay(t, eventOrSweep, func(t *testing.T, w *world, how way) {
		original, draft := w.oldConflictDraft()
		resolution := draft.AddCommits(edit("a.txt", changed{3: "resolved"}))

		w.hears(how, newsOf(draft, "synchronize"), withDrafts).gave("#1 exists")

		assertOrdinary(t, original, draft, "backport-adapted")
		assert.Assert(t, draft.Snapshot().HeadSHA == resolution && !hasAutoMerge(draft))
		w.assertSettled(withDrafts)
	})
}

func TestARowSaysConflictWhileTheMarkersAreThere(t *testing.T) {
	inEachWay(t, eventOrSweep, func(t *testing.T, w *world, how way) {
		original, draft := w.oldConflictDraft()
		draft.By(fakegithub.Maintainer).MarkReady()
		draft.AddCommits(adding("beside-the-point"))

		w.hears(how, newsOf(draft, "synchronize"), withDrafts).gave()

		assertRow(t, original, "conflict")
		assert.Assert(t, hasLabel(draft, "backport-conflict") && len(draft.Snapshot().Reviewers) == 0)
	})
}

func TestAConflictIsFollowedWhereThereAreNoDrafts(t *testing.T) {
	w := newWorld(t)
	w.repo.Configure(fakegithub.Settings{NoDrafts: true})
	original, backport := w.oldConflictDraft()

	w.sweep(withDrafts).gave()
	assertRow(t, original, "conflict")

	backport.AddCommits(fix())
	w.sweep(withDrafts).gave()
	assertOrdinary(t, original, backport, "backport-adapted")
}
