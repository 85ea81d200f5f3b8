package e2e

import (
	"strings"
	"testing"

	"gotest.tools/v3/assert"

	"github.com/org/backport-action/internal/testing/fakegithub"
	"github.com/org/backport-action/internal/testing/fakerunner"
)

// openRevert opens what GitHub's Revert button would for the usual fix.
func (w *world) openRevert(original *fakegithub.Pull, targets ...string) *fakegithub.Pull {
	const title = `Revert "Fix the thing"`
	message := title + "\n\nThis reverts commit " + original.Snapshot().MergeSHA + "."
	return w.openFor(targets, title, saying(message, undoFix()))
}

// assertNamesRevert accepts the pull request's number or its commit.
func assertNamesRevert(t *testing.T, text string, revert *fakegithub.Pull) {
	t.Helper()
	named := strings.Contains(text, "#"+number(revert)) || strings.Contains(text, revert.Snapshot().MergeSHA[:7])
	assert.Assert(t, named, "the revert is not named in:\n%s", text)
}

func TestOurBackportIsClosedWhenItsOriginalIsReverted(t *testing.T) {
	inEachWay(t, pushOrSweep, func(t *testing.T, w *world, how way) {
		original, backport := w.oldBackport(mergingItself)
		revert := w.openRevert(original)

		w.hears(how, w.squashes(revert), mergingItself).gave("#1 skipped")

		assert.Assert(t, !backport.Snapshot().Open && !hasAutoMerge(backport))
		assertNamesRevert(t, only(t, said(backport)), revert)
		assertRow(t, original, "skipped", "revert")
		assert.Equal(t, len(said(revert)), 0, "no branch has what it reverts")

		w.closed(backport, mergingItself).gave()
		assertRow(t, original, "skipped", "revert")
		w.assertSettled(mergingItself)
	})
}

func TestARevertWithoutAPullRequestClosesTheBackportOnlyOnce(t *testing.T) {
	inEachWay(t, pushOrSweep, func(t *testing.T, w *world, how way) {
		original, backport := w.oldBackport()
		push := w.reverts("main", original.Snapshot().MergeSHA)
		w.hears(how, push).gave("#1 skipped")

		backport.By(fakegithub.Maintainer).Reopen()
		w.hears(how, push).gave()

		assert.Assert(t, backport.Snapshot().Open)
		assertContains(t, only(t, said(backport)), w.repo.SHA("main")[:7])
	})
}

func TestABackportWithAPersonsWorkOnlyLosesAutoMergeWhenItsOriginalIsReverted(t *testing.T) {
	inEachWay(t, pushOrSweep, func(t *testing.T, w *world, how way) {
		original, backport := w.oldBackport(mergingItself)
		backport.AddCommits(adding("by-hand"))
		revert := w.openRevert(original)

		w.hears(how, w.squashes(revert), mergingItself).gave()

		assert.Assert(t, backport.Snapshot().Open && !hasAutoMerge(backport))
		assertNamesRevert(t, only(t, noticesOn(backport)), revert)
		w.assertSettled(mergingItself)
	})
}

func TestSomebodyElsesBackportIsToldOfTheRevertAndStaysOpen(t *testing.T) {
	inEachWay(t, pushOrSweep, func(t *testing.T, w *world, how way) {
		original := w.merged(fix())
		backport := w.byHand(release, fakegithub.PullSpec{Title: "Backport of #1"})
		w.hub.Advance(aMonth)
		revert := w.openRevert(original)

		w.hears(how, w.squashes(revert)).gave()

		assert.Assert(t, backport.Snapshot().Open)
		assertNamesRevert(t, only(t, noticesOn(backport)), revert)
	})
}

func TestAPersonCanStillAskForAChangeThatWasReverted(t *testing.T) {
	w := newWorld(t)
	original := w.merged(fix())
	push := w.reverts("main", original.Snapshot().MergeSHA)

	w.say(original, "/backport "+release, mergingItself).gave("#1 created")
	w.hears(byPush, push, mergingItself).gave()
	w.hears(bySweep, push, mergingItself).gave()

	backport := w.backport()
	assert.Assert(t, backport.Snapshot().Open && !hasAutoMerge(backport))
	assertContains(t, backport.Snapshot().Body, "reverted")
}

func TestARevertThatAsksForTheTargetLeavesNeitherChangeOnItsWay(t *testing.T) {
	inEachWay(t, pushOrSweep, func(t *testing.T, w *world, how way) {
		original, backport := w.oldBackport()
		revert := w.openRevert(original, release)

		w.hears(how, w.squashes(revert)).gave("#1 skipped")
		w.sweep().gave()

		assert.Assert(t, !backport.Snapshot().Open && len(w.backportsOf(revert)) == 0)
		assertLabelledWith(t, revert, asksForRelease)
	})
}

// arrivedLongAgo returns the usual fix, whose backport was merged a month ago.
func (w *world) arrivedLongAgo() *fakegithub.Pull {
	w.t.Helper()
	original, backport := w.oldBackport()
	w.hears(byPullEvent, w.squashes(backport)).gave("#1 present")
	w.hub.Advance(aMonth)
	return original
}

func (w *world) openFollowUp(original *fakegithub.Pull, targets ...string) *fakegithub.Pull {
	message := "Mend the fix\n\nFixes: " + original.Snapshot().MergeSHA[:12] + ` ("Fix the thing")`
	return w.openFor(targets, "Mend the fix", saying(message, fixAgain()))
}

func TestAFollowUpToABackportedChangeIsToldOnce(t *testing.T) {
	for name, open := range map[string]func(*world, *fakegithub.Pull, ...string) *fakegithub.Pull{
		"a revert": (*world).openRevert, "a fix": (*world).openFollowUp,
	} {
		t.Run(name, func(t *testing.T) {
			inEachWay(t, pushOrSweep, func(t *testing.T, w *world, how way) {
				followUp := open(w, w.arrivedLongAgo())
				merge := w.merges(followUp, fakegithub.MergeOptions{By: "rev2"})

				w.hears(how, merge).gave()
				w.hears(how, merge).gave()

				notice := only(t, said(followUp))
				assertContains(t, notice, "/backport "+release, "#1")
				assert.Assert(t, !strings.Contains(notice, newer), notice)
				assertMentions(t, followUp, "rev2")
				assert.Equal(t, len(w.repo.OpenedByAPI()), 1)
				w.assertSettled()
			})
		})
	}
}

func TestAFollowUpThatAsksForTheBranchIsJustBackported(t *testing.T) {
	inEachWay(t, pushOrSweep, func(t *testing.T, w *world, how way) {
		followUp := w.openFollowUp(w.arrivedLongAgo(), release)

		w.hears(how, w.squashes(followUp)).gave("#3 created")

		assert.Equal(t, len(said(followUp)), 1)
		assertMentions(t, followUp)
	})
}

func TestAFollowUpToAChangeThatWasNotBackportedIsLeftInPeace(t *testing.T) {
	inEachWay(t, pushOrSweep, func(t *testing.T, w *world, how way) {
		followUp := w.openFollowUp(w.merged(fix()))

		w.hears(how, w.squashes(followUp)).ended(0, statuses{})

		assert.Equal(t, len(w.writes()), 0, "%v", w.writes())
	})
}

func TestABackportIsToldOnceThatAnIncludedPrerequisiteWasReverted(t *testing.T) {
	inEachWay(t, pushOrSweep, func(t *testing.T, w *world, how way) {
		first := w.merged(fix(), adding("bad"))
		w.dispatch(w.merged(fixAgain()), release, with{"prerequisites": "include"}).ended(0, statuses{release: "created"})
		before := w.repo.SHA("main")
		w.hub.Advance(aMonth)
		undo := fakegithub.Change{Files: fakegithub.Files{"bad": fakegithub.Deleted()}}
		w.repo.Commit("main", saying("Take it out\n\nThis reverts commit "+first.Snapshot().MergeSHA+".", undo))

		w.hears(how, news{push: fakerunner.PushSpec{Before: before}})
		w.sweep()

		assertContains(t, only(t, said(w.backport())), "#1 was reverted on `main`")
		assert.Assert(t, w.backport().Snapshot().Open)
		w.assertSettled()
	})
}

func TestAFixOfAChangeThatSoaksIsToldToo(t *testing.T) {
	inEachWay(t, pushOrSweep, func(t *testing.T, w *world, how way) {
		soak := with{"soak": "3d"}
		original := w.landed("Fix the thing", fix())
		w.closed(original, soak).gave("#1 waiting")
		followUp := w.openFollowUp(original)

		w.hears(how, w.squashes(followUp), soak)

		assertContains(t, only(t, said(followUp)), "#1, which is to be backported", "/backport "+release)
	})
}

// takesOut squashes a pull request of which only the description says what it reverts.
func (w *world) takesOut(reverted *fakegithub.Pull, change fakegithub.Change) (*fakegithub.Pull, news) {
	revert := w.repo.Open(fakegithub.PullSpec{
		Title: "chore: go back", Body: "Reverts acme/widget#" + number(reverted), Changes: []fakegithub.Change{change},
	})
	return revert, w.merges(revert, fakegithub.MergeOptions{Message: "chore: go back (#" + number(revert) + ")"})
}

func TestARevertIsKnownByItsDescription(t *testing.T) {
	inEachWay(t, everyWay, func(t *testing.T, w *world, how way) {
		original, backport := w.oldBackport(mergingItself)
		revert, merge := w.takesOut(original, undoFix())

		w.hears(how, merge, mergingItself).gave("#1 skipped")

		assert.Assert(t, !backport.Snapshot().Open)
		assertNamesRevert(t, only(t, said(backport)), revert)
		w.assertSettled(mergingItself)
	})
}

func TestARevertInADescriptionEndsASoak(t *testing.T) {
	inEachWay(t, pushOrSweep, func(t *testing.T, w *world, how way) {
		soak := with{"soak": "3d"}
		original := w.landed("Fix the thing", fix())
		w.closed(original, soak).gave("#1 waiting")
		_, merge := w.takesOut(original, undoFix())

		w.hears(how, merge, soak).gave("#1 skipped")
		w.sweep(soak)
		w.hub.Advance(aMonth)
		w.sweep(soak)

		assert.Equal(t, len(w.repo.OpenedByAPI()), 0)
	})
}

func TestARevertInADescriptionIsUndoneByAnother(t *testing.T) {
	w := newWorld(t)
	original, backport := w.oldBackport()
	revert, _ := w.takesOut(original, undoFix())
	w.takesOut(revert, fix())

	w.sweep()

	assert.Assert(t, backport.Snapshot().Open)
}

func TestABackportOfABackportIsStoppedWhenTheFirstOriginalIsReverted(t *testing.T) {
	inEachWay(t, pushOrSweep, func(t *testing.T, w *world, how way) {
		original := w.merged(fix())
		w.dispatch(original, newer)
		first := w.backport().Merge(fakegithub.MergeOptions{Method: fakegithub.Rebase})
		second := w.repo.Pull(w.dispatch(first, release, mergingItself).result().Number)
		w.sweep(mergingItself)
		w.hub.Advance(aMonth)
		revert := w.openRevert(original)

		w.hears(how, w.squashes(revert), mergingItself)
		w.sweep(mergingItself)

		assert.Assert(t, !hasAutoMerge(second))
		assertNamesRevert(t, only(t, noticesOn(second)), revert)
		w.assertSettled(mergingItself)
	})
}
