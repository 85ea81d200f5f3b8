package e2e

import (
	"strings"
	"testing"

	"gotest.tools/v3/assert"

	"github.com/org/backport-action/internal/testing/fakegithub"
)

// fixAgain needs the usual fix, and undoFix takes it back without saying so.
func fixAgain() fakegithub.Change { return edit("a.txt", changed{3: "fixed again"}) }
func undoFix() fakegithub.Change  { return edit("a.txt", nil) }

// assertWaits checks all that belongs to a request for release that waits for earlier changes.
func (o outcome) assertWaits(original *fakegithub.Pull, earlier ...int) {
	o.t.Helper()
	o.gave("#" + number(original) + " waiting")
	assert.DeepEqual(o.t, o.resultOf(original, release).Prerequisites, earlier)
	assert.Assert(o.t, hasLabel(original, "backport-pending") && !hasLabel(original, "backport-failed"))
	assertRow(o.t, original, "waiting", "#")
	assertMentions(o.t, original)
}

// waitingBehindAFix returns the usual fix's open backport, and a month-old change that waits for it.
func (w *world) waitingBehindAFix(change fakegithub.Change) (backport, second *fakegithub.Pull) {
	w.t.Helper()
	_, backport = w.oldBackport()
	second = w.landed("Go on", change)
	w.closed(second).assertWaits(second, 1)
	w.hub.Advance(aMonth)
	return backport, second
}

func TestAChangeWaitsForTheOpenBackportThatItNeeds(t *testing.T) {
	for name, c := range map[string]struct {
		changes []fakegithub.Change
		method  fakegithub.MergeMethod
	}{
		"alone it conflicts":        {[]fakegithub.Change{fixAgain()}, fakegithub.Squash},
		"alone it is empty":         {[]fakegithub.Change{undoFix()}, fakegithub.Squash},
		"alone it loses a hunk":     {[]fakegithub.Change{edit("a.txt", changed{20: "new"})}, fakegithub.Squash},
		"alone it loses its commit": {[]fakegithub.Change{undoFix(), adding("new")}, fakegithub.Rebase},
	} {
		t.Run(name, func(t *testing.T) {
			w := newWorld(t)
			_, backport := w.oldBackport()
			second := w.openFor([]string{release}, "Go on", c.changes...)

			w.hears(byPush, w.merges(second, fakegithub.MergeOptions{Method: c.method})).assertWaits(second, 1)
			assertContains(t, statusText(second), "sweep")
			assert.Assert(t, !strings.Contains(statusText(second), "take over"), statusText(second))
			assert.Equal(t, len(w.repo.OpenedByAPI()), 1)

			backport.Merge(fakegithub.MergeOptions{})
			next := w.say(second, "/backport").gave("#3 created").resultOf(second, release)
			assert.Equal(t, w.repo.Tree(next.Branch), w.repo.Tree("main"))
			assertLabelledWith(t, second, asksForRelease)
		})
	}
}

func TestAChangeWaitsForABackportThatAPersonOpened(t *testing.T) {
	w := newWorld(t)
	w.merged(fix())
	w.repo.Open(fakegithub.PullSpec{Title: "Backport of #1", Base: release, Changes: []fakegithub.Change{fix()}})
	second := w.landed("Undo it", undoFix())

	w.closed(second).assertWaits(second, 1)
}

func TestAChainInOneRunArrivesLinkByLink(t *testing.T) {
	w := newWorld(t)
	first, second := w.landed("One", fix()), w.landed("Two", fixAgain())
	third := w.landed("Three", edit("a.txt", changed{3: "fixed at last"}))

	run := w.sweep().gave("#1 created")
	run.assertWaits(second, 1)
	run.assertWaits(third, 1, 2)
	w.assertSettled()

	w.hears(byPullEvent, w.squashes(only(t, w.backportsOf(first)))).gave("#2 created")
	assertRow(t, third, "waiting")
	w.hears(byPullEvent, w.squashes(only(t, w.backportsOf(second)))).gave("#3 created")
	w.squashes(only(t, w.backportsOf(third)))
	assert.Equal(t, w.repo.Tree(release), w.repo.Tree("main"))
}

func TestAChangeWaitsForOneThatSoaks(t *testing.T) {
	w := newWorld(t)
	soak := with{"soak": "3d"}
	first, second := w.landed("One", fix()), w.merged(undoFix())
	w.closed(first, soak).gave("#1 waiting")

	w.say(second, "/backport --now "+release, soak).assertWaits(second, 1)
}

func TestADryRunForeseesTheWait(t *testing.T) {
	w := newWorld(t)
	w.merged(fix())
	second := w.merged(undoFix())

	w.dispatch(second, release, with{"pr": "1 2", "dry_run": "true"}).gave("#1 clean", "#2 waiting")

	assert.Equal(t, len(w.writes()), 0)
}

func TestChangesThatDoNotDependOnEachOtherNeverWait(t *testing.T) {
	w := newWorld(t)
	w.landed("One", fix())
	w.landed("The same file", edit("a.txt", changed{3: "fixed", 20: "elsewhere"}))
	w.landed("Another file", adding("other"))

	w.sweep().gave("#1 created", "#2 created", "#3 created")
}

func TestAChangeWaitsOnlyForWhatItNeeds(t *testing.T) {
	w := newWorld(t)
	w.landed("Elsewhere", edit("a.txt", changed{20: "elsewhere"}))
	w.landed("One", edit("a.txt", changed{3: "fixed", 20: "elsewhere"}))
	third := w.landed("Two", edit("a.txt", changed{3: "fixed again", 20: "elsewhere"}))

	w.sweep().assertWaits(third, 2)
}

func TestAConflictThatNoOpenBackportCuresDoesNotWait(t *testing.T) {
	w := newWorld(t)
	w.oldBackport()
	w.repo.Commit(release, edit("a.txt", changed{20: "its own"}))
	second := w.landed("Go on", edit("a.txt", changed{3: "fixed again", 20: "new"}))

	w.closed(second).ended(1, statuses{release: "conflict"})
}

func TestAChangeDoesNotWaitForALaterOne(t *testing.T) {
	w := newWorld(t)
	w.merged(fix())
	undo, redo := w.merged(undoFix()), w.merged(fix())
	w.dispatch(redo, release).gave("#3 created")

	w.dispatch(undo, release).gave("#2 present")
}

func TestAnEmptyPickIsNotMadeLaterOverTheChangeThatFollowedIt(t *testing.T) {
	w := newWorld(t)
	w.merged(fix())
	undo, redo := w.landed("Undo it", undoFix()), w.landed("Do it again", fix())
	w.sweep().gave("#2 present", "#3 created")

	w.hears(bySweep, w.squashes(only(t, w.backportsOf(redo)))).gave()

	assert.Equal(t, len(w.backportsOf(undo)), 0)
}

func TestAnUndoingIsTakenUpAgainWhenTheEventOfWhatItUndoesWasLost(t *testing.T) {
	w := newWorld(t)
	w.landed("Fix the thing", fix())
	undo := w.landed("Undo it", undoFix())
	w.closed(undo).gave()

	w.sweep().gave("#1 created").assertWaits(undo, 1)
}

func TestIncludingPrerequisitesWaitsRatherThanBringAChangeTwice(t *testing.T) {
	w := newWorld(t)
	include := with{"prerequisites": "include"}
	w.oldBackport()
	second := w.landed("Go on", fixAgain())

	w.closed(second, include).assertWaits(second, 1)
	w.say(second, "/backport --with-prerequisites "+release).assertWaits(second, 1)

	w.dispatch(second, release, include).gave("#3 created")
	assert.Equal(t, len(commitsOf(only(t, w.backportsOf(second)))), 2)
}

func TestATargetThatWasNamedByHandIsRememberedWhileItWaits(t *testing.T) {
	w := newWorld(t)
	_, backport := w.oldBackport()
	second := w.merged(fixAgain())
	w.dispatch(second, release).assertWaits(second, 1)
	w.hub.Advance(aMonth)

	w.hears(bySweep, w.squashes(backport)).gave("#3 created")
}

func TestABackportThatIsStuckDoesNotHideTheOneToWaitFor(t *testing.T) {
	w := newWorld(t)
	w.oldBackport()
	w.merged(fixAgain())
	w.repo.Commit(release, fixAgain())
	back := w.landed("Go back", fix())
	w.closed(back).gave("#4 created")
	last := w.landed("Go on", edit("a.txt", changed{3: "fixed at last"}))

	w.closed(last).assertWaits(last, back.Number)
}

func TestARequestThatWillBeSkippedDoesNotHideTheOneToWaitFor(t *testing.T) {
	w := newWorld(t)
	w.oldBackport()
	w.reverts("main", w.landed("Undo it", undoFix()).Snapshot().MergeSHA)
	last := w.landed("Go on", fixAgain())

	w.closed(last).assertWaits(last, 1)
}

func TestAnEmptyPickIsTakenUpAgainWhenWhatItUndoesIsAskedForLater(t *testing.T) {
	for name, sweepsBetween := range map[string]bool{"while that is open": true, "once that is merged": false} {
		t.Run(name, func(t *testing.T) {
			w := newWorld(t)
			first, second := w.merged(fix()), w.landed("Undo it", undoFix())
			w.closed(second).gave("#2 present")
			w.hears(byPullEvent, w.labels(fakegithub.Maintainer, first)).gave("#1 created")
			if sweepsBetween {
				w.sweep().assertWaits(second, 1)
			}

			w.hears(bySweep, w.squashes(only(t, w.backportsOf(first)))).gave("#2 created")
		})
	}
}

func TestAChainThatWaitsCostsTheSweepNoGitUntilItsHeadEnds(t *testing.T) {
	w := newWorld(t)
	for _, text := range []string{"one", "two", "three", "four"} {
		w.landed("Write "+text, edit("a.txt", changed{3: text}))
	}
	w.sweep()
	w.hub.Advance(aMonth)

	w.sweep().gave("#2 waiting", "#3 waiting", "#4 waiting")
	assert.Equal(t, len(w.gitRequests())+len(w.writes()), 0)
	assert.Assert(t, len(w.apiCalls()) <= 4+15, "%q", w.apiCalls())

	w.hears(bySweep, w.closes(w.backport())).gave("#1 skipped", "#2 conflict", "#3 conflict", "#4 conflict")
}
