package e2e

import (
	"testing"

	"gotest.tools/v3/assert"

	"github.com/org/backport-action/internal/testing/fakegithub"
)

func TestAChangeThatIsLandedAgainFollowsTheUndoingOfItsFirstCopy(t *testing.T) {
	inEachWay(t, eventOrSweep, func(t *testing.T, w *world, how way) {
		first := w.merged(fix()).Snapshot().MergeSHA
		w.repo.Commit(release, saying("Fix the thing\n\n"+pickedFrom(first), fix()))
		w.hub.Advance(aMonth)
		revert := w.openRevert(w.repo.Pull(1), release)
		w.hears(how, w.squashes(revert)).gave("#2 created")
		again := w.openFor([]string{release}, "Fix the thing", saying("Fix the thing\n\n"+pickedFrom(first), fix()))

		w.hears(how, w.merges(again, fakegithub.MergeOptions{Method: fakegithub.Rebase})).assertWaits(again, 2)

		w.hears(how, w.squashes(only(t, w.backportsOf(revert)))).gave("#4 created")
		w.squashes(only(t, w.backportsOf(again)))
		assert.Equal(t, w.repo.Tree(release), w.repo.Tree("main"))
	})
}

// backAndForth leaves a copy of the usual fix on release, and replaces its line on both branches.
func (w *world) backAndForth(message func(original string) string) {
	w.repo.Commit(release, saying(message(w.merged(fix()).Snapshot().MergeSHA), fix()), fixAgain())
	w.merged(fixAgain())
	w.hub.Advance(aMonth)
}

func TestTheSamePatchIsNoEvidenceBehindABackportThatTakesItAway(t *testing.T) {
	w := newWorld(t)
	w.backAndForth(func(string) string { return "Adapt it" })
	undoing := w.landed("Start over", undoFix())
	w.closed(undoing).gave("#3 created")
	again := w.landed("Once more", fix())

	w.closed(again).assertWaits(again, undoing.Number)
}

func TestTheSamePatchIsNoEvidenceInAnOlderCopyOfAnotherCommit(t *testing.T) {
	for name, message := range map[string]func(original string) string{
		"that names it":  func(original string) string { return "Adapt it\n\n" + pickedFrom(original) },
		"that is silent": func(string) string { return "Adapt it" },
	} {
		t.Run(name, func(t *testing.T) {
			w := newWorld(t)
			w.backAndForth(message)
			w.merged(undoFix())

			run := w.dispatch(w.merged(fix()), release).ended(1, statuses{release: "conflict"})

			assert.DeepEqual(t, run.result().Prerequisites, []int{3})
		})
	}
}

func TestAnOpenBackportIsWaitedForThoughTheTargetOnceHadItsPatch(t *testing.T) {
	w := newWorld(t)
	w.repo.Commit(release, fix(), fixAgain(), undoFix())
	w.oldBackport()
	second := w.landed("Undo it", undoFix())

	w.closed(second).assertWaits(second, 1)
}
