package e2e

import (
	"testing"

	"gotest.tools/v3/assert"

	"github.com/org/backport-action/internal/testing/fakegithub"
)

const doneOnRelease = "in " + release

var (
	withDoneLabel = with{"done_label": "in {target}"}
	keepingBranch = fakegithub.MergeOptions{KeepBranch: true}
)

func TestAMergedBackportIsRecordedAndItsBranchDeleted(t *testing.T) {
	inEachWay(t, everyWay, func(t *testing.T, w *world, how way) {
		original, backport := w.oldBackport(withDoneLabel)
		assertLabelledWith(t, original, asksForRelease)

		run := w.hears(how, w.merges(backport, keepingBranch), withDoneLabel).gave("#1 present")

		assert.Equal(t, run.result().Number, backport.Number)
		assertRow(t, original, "merged")
		assertLabelledWith(t, original, asksForRelease, doneOnRelease)
		assertMentions(t, original)
		assert.Assert(t, !w.hasBranchOf(backport))
		w.assertSettled(withDoneLabel)
	})
}

func TestABackportIsFollowedWithoutAnyLabel(t *testing.T) {
	inEachWay(t, everyWay, func(t *testing.T, w *world, how way) {
		inputs := with{"labels": "none", "branch_name": "to/{target}/{number}"}
		original := w.merged(fix())
		w.dispatch(original, release, inputs)
		w.hub.Advance(aMonth)

		w.hears(how, w.merges(w.backport(), fakegithub.MergeOptions{Method: fakegithub.Rebase}), inputs).gave()

		assertRow(t, original, "merged")
		assertLabelledWith(t, original)
	})
}

func TestABackportThatAPersonMadeIsFollowedTooButKeepsItsBranch(t *testing.T) {
	inEachWay(t, everyWay, func(t *testing.T, w *world, how way) {
		original := w.landed("Fix the thing", fix())
		backport := w.byHand(release, fakegithub.PullSpec{Title: "Backport of #1"})
		w.closed(original).gave("#1 exists")
		w.hub.Advance(aMonth)

		w.hears(how, w.merges(backport, keepingBranch), withDoneLabel).gave("#1 present")

		assertRow(t, original, "merged")
		assert.Assert(t, hasLabel(original, doneOnRelease) && w.hasBranchOf(backport))
	})
}

func TestABranchThatIsStillInUseOutlivesItsMerge(t *testing.T) {
	for name, use := range map[string]func(w *world, branch string){
		"it has moved": func(w *world, branch string) { w.repo.Commit(branch, adding("more")) },
		"it is a base": func(w *world, branch string) {
			w.repo.Open(fakegithub.PullSpec{Base: branch, Changes: []fakegithub.Change{adding("more")}})
		},
	} {
		t.Run(name, func(t *testing.T) {
			w := newWorld(t)
			_, backport := w.oldBackport()
			merge := w.merges(backport, keepingBranch)
			use(w, backport.Snapshot().Head)

			w.hears(byPullEvent, merge).gave("#1 present")

			assert.Assert(t, w.hasBranchOf(backport))
		})
	}
}

func TestIncludedPrerequisitesAreDoneToo(t *testing.T) {
	inEachWay(t, eventOrSweep, func(t *testing.T, w *world, how way) {
		first, second := w.merged(fix()), w.merged(fixAgain())
		w.say(second, "/backport --with-prerequisites "+release).gave("#2 created")
		w.hub.Advance(aMonth)

		w.hears(how, w.squashes(w.backport()), withDoneLabel).gave("#2 present")

		assertLabelledWith(t, first, doneOnRelease)
		assertLabelledWith(t, second, doneOnRelease)
	})
}

func TestStateLabelsAreNeitherRequestsNorCopied(t *testing.T) {
	w := newWorld(t)
	inputs := with{"done_label": "backport {target}-done", "label_pattern": "^backport[ -](.+)$", "copy_labels": "."}
	original := w.landed("Fix the thing", fix())
	original.By(fakegithub.Maintainer).Label("backport "+newer+"-done", "backport-adapted", "bug")

	w.closed(original, inputs).ended(0, statuses{release: "created"})

	assertLabelledWith(t, w.backport(), "backport", "bug")
}

func TestWhatWaitedGoesOnInTheRunThatSeesTheMerge(t *testing.T) {
	inEachWay(t, everyWay, func(t *testing.T, w *world, how way) {
		backport, second := w.waitingBehindAFix(undoFix())

		w.hears(how, w.squashes(backport)).gave("#1 present", "#3 created")

		assertHolds(t, only(t, w.backportsOf(second)), nil)
		assertLabelledWith(t, second, asksForRelease)
	})
}

func TestWhatConflictedForWantOfABackportGoesOnInTheRunThatSeesItsMerge(t *testing.T) {
	inEachWay(t, everyWay, func(t *testing.T, w *world, how way) {
		first, second := w.merged(fix()), w.landed("Go on", fixAgain())
		w.closed(second).ended(1, statuses{release: "conflict"})
		w.dispatch(first, release)
		w.hub.Advance(aMonth)

		w.hears(how, w.squashes(only(t, w.backportsOf(first)))).gave("#1 present", "#2 created")

		assertLabelledWith(t, second, asksForRelease)
	})
}

func TestAClosedBackportIsRecordedAndWhatWaitedIsTriedWithoutIt(t *testing.T) {
	inEachWay(t, eventOrSweep, func(t *testing.T, w *world, how way) {
		backport, second := w.waitingBehindAFix(fixAgain())

		run := w.hears(how, w.closes(backport)).gave("#1 skipped", "#3 conflict")

		assertRow(t, w.repo.Pull(1), "skipped", "closed")
		assert.Assert(t, len(run.annotations("warning")) > 0 && len(run.annotations("error")) == 0, run.log)
		assertLabelledWith(t, second, asksForRelease, "backport-failed")
		assertMentions(t, second, fakegithub.Author)
		w.assertSettled()
	})
}

func TestOnlyAWriterAsksAnewBySettingTheLabelAgain(t *testing.T) {
	inEachWay(t, eventOrSweep, func(_ *testing.T, w *world, how way) {
		w.repo.SetRole("triager", fakegithub.RoleTriage)
		original, backport := w.oldBackport()
		w.hears(how, w.closes(backport)).gave("#1 skipped")

		w.unlabels(original)
		w.hears(how, w.labels("triager", original)).gave("#1 skipped")
		w.unlabels(original)
		again := w.hears(how, w.labels("rev1", original)).gave("#1 created").result().Number

		w.hears(how, w.closes(w.repo.Pull(again))).gave("#1 skipped")
		w.assertSettled()
	})
}

func TestAReopenedBackportIsOpenAgain(t *testing.T) {
	inEachWay(t, eventOrSweep, func(t *testing.T, w *world, how way) {
		original, backport := w.oldBackport()
		w.hears(how, w.closes(backport)).gave("#1 skipped")
		backport.By(fakegithub.Maintainer).Reopen()

		w.hears(how, newsOf(backport, "reopened")).gave()

		assertRow(t, original, "open")
	})
}

func TestARequestIsGivenUpWithItsLabel(t *testing.T) {
	inEachWay(t, eventOrSweep, func(t *testing.T, w *world, how way) {
		backport, second := w.waitingBehindAFix(fixAgain())

		w.hears(how, w.unlabels(second)).gave()
		assertLabelledWith(t, second)
		assert.Assert(t, !rowSays(second, "waiting"), statusText(second))

		w.hears(how, w.squashes(backport)).gave()
		assert.Equal(t, len(w.backportsOf(second)), 0)
	})
}

func TestAConflictIsGivenUpWithItsLabel(t *testing.T) {
	inEachWay(t, eventOrSweep, func(t *testing.T, w *world, how way) {
		original := w.conflicting()
		w.label(original, asksForRelease).ended(1, statuses{release: "conflict"})
		w.hub.Advance(aMonth)

		w.hears(how, w.unlabels(original)).gave()

		assertLabelledWith(t, original)
	})
}

func TestARequestThatACommandMadeTooOutlivesItsLabel(t *testing.T) {
	w := newWorld(t)
	backport, second := w.waitingBehindAFix(fixAgain())
	w.say(second, "/backport "+release).gave("#3 waiting")

	w.hears(byPullEvent, w.unlabels(second)).gave()

	w.hears(bySweep, w.squashes(backport)).gave("#3 created")
}

func TestAnOpenBackportOutlivesItsLabelAndIsStillFollowed(t *testing.T) {
	inEachWay(t, eventOrSweep, func(t *testing.T, w *world, how way) {
		original, backport := w.oldBackport()

		w.hears(how, w.unlabels(original)).gave()
		assert.Assert(t, backport.Snapshot().Open && rowSays(original, "open", "created"), statusText(original))

		w.hears(how, w.squashes(backport)).gave()
		assertRow(t, original, "merged")
	})
}

func TestABackportThatNamesOnlyTheCommitIsFollowedToItsEnd(t *testing.T) {
	inEachWay(t, everyWay, func(t *testing.T, w *world, how way) {
		original := w.landed("Fix the thing", fix())
		backport := w.byHand(release, fakegithub.PullSpec{Title: "Fix", Body: "Backport of " + original.Snapshot().MergeSHA + " from main."})
		w.closed(original).gave("#1 exists")
		w.hub.Advance(aMonth)

		w.hears(how, w.merges(backport, fakegithub.MergeOptions{Message: "Fix"}), withDoneLabel).gave("#1 present")

		assertRow(t, original, "merged")
		assert.Assert(t, hasLabel(original, doneOnRelease))
		w.assertSettled(withDoneLabel)
	})
}
