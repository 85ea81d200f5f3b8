package e2e

import (
	"strings"
	"testing"
	"time"

	"gotest.tools/v3/assert"

	"github.com/org/backport-action/internal/testing/fakegithub"
	"github.com/org/backport-action/internal/testing/fakerunner"
)

func (w *world) pushed(change fakegithub.Change, message string) string {
	change.Message = message
	return w.repo.Commit("main", change)
}

func (w *world) dispatchCommits(hashes string, inputs ...with) outcome {
	w.t.Helper()
	return w.run(fakerunner.WorkflowDispatch(w.repo, "main"), append([]with{{"commit": hashes, "target": release}}, inputs...)...)
}

func (o outcome) statusesInTurn() []string {
	var all []string
	for _, result := range o.results {
		all = append(all, result.Status)
	}
	return all
}

func TestACommitIsBackportedOnce(t *testing.T) {
	w := newWorld(t, release)
	hash := w.pushed(fix(), "Fix it at night\n\nIt was urgent.")

	result := w.dispatchCommits(strings.ToUpper(hash[:9])).ended(0, statuses{release: "created"}).result()

	b := w.backport().Snapshot()
	assert.Assert(t, result.Commit == hash && result.PR == 0)
	assert.Equal(t, b.Title+" "+b.Head, "[release/1.0] Fix it at night backport-"+hash[:12]+"-to-"+release)
	assert.Equal(t, b.Body, "Backport of "+hash[:12]+" to `release/1.0`.\n\n---\n\nIt was urgent.")
	assertContains(t, only(t, commitsOf(w.backport())).Message, "Backported-from: main\n", "Backport-of: "+hash)

	assertNoComplaint(t, w.dispatchCommits(hash).ended(0, statuses{release: "exists"}))
	assert.Equal(t, len(w.writes()), 0)
	w.backport().Merge(fakegithub.MergeOptions{})
	w.dispatchCommits(hash).ended(0, statuses{release: "present"})
}

func TestACommitOfAPullRequestIsPickedAloneAndNotTwice(t *testing.T) {
	w := newWorld(t)
	pull := w.open(fix(), adding("other")).Merge(fakegithub.MergeOptions{Method: fakegithub.Rebase})
	first := pull.Snapshot().Landed[0]

	w.dispatchCommits(first).ended(0, statuses{release: "created"})
	assert.Equal(t, w.repo.Git("diff", "--name-only", release, w.backport().Snapshot().Head), "a.txt")

	w.dispatch(pull, newer).ended(0, statuses{newer: "created"})
	w.dispatchCommits(first, with{"target": newer}).ended(0, statuses{newer: "exists"})
}

func TestACommitThatCannotBeTakenSaysWhy(t *testing.T) {
	w := newWorld(t, release)
	for hash, want := range map[string]string{
		"1234567abc":                     "names no commit",
		w.open(fix()).Snapshot().HeadSHA: "is not on `main`",
	} {
		assertContains(t, w.dispatchCommits(hash).ended(1, statuses{release: "failed"}).result().Reason, want)
	}
	assertContains(t, only(t, w.dispatchCommits("main").annotations("error")), "`commit`", "at least 7 digits")
}

func TestACommitThatUndoesAnOpenBackportWaits(t *testing.T) {
	w := newWorld(t, release)
	first, undo := w.pushed(fix(), "Fix it"), w.pushed(edit("a.txt", nil), "Think again")

	assert.DeepEqual(t, w.dispatchCommits(undo+" "+first).statusesInTurn(), []string{"created", "waiting"})
	assert.DeepEqual(t, w.dispatchCommits(undo).ended(0, statuses{release: "waiting"}).result().PrerequisiteCommits, []string{first})
}

func TestACommitCanConflictAndBeAProvenPrerequisite(t *testing.T) {
	w := newWorld(t, release)
	earlier := w.pushed(edit("a.txt", changed{3: "earlier"}), "Begin")
	later := w.pushed(fix(), "Go on")

	run := w.dispatchCommits(later).ended(1, statuses{release: "conflict"})
	assert.DeepEqual(t, run.result().PrerequisiteCommits, []string{earlier})
	assertContains(t, run.summary, "run it again with `prerequisites: include`", "git cherry-pick -x "+later[:12])

	w.dispatchCommits(later, with{"prerequisites": "include"}).ended(0, statuses{release: "created"})
	assertContains(t, commitsOf(w.backport())[0].Message, "Backported-from: main\n", "Backport-of: "+earlier)
	w.dispatchCommits(earlier).ended(0, statuses{release: "exists"})
}

func TestTheBackportOfARevertedCommitIsClosed(t *testing.T) {
	inEachWay(t, pushOrSweep, func(t *testing.T, w *world, how way) {
		hash := w.pushed(fix(), "Fix it at night")
		w.dispatchCommits(hash, mergingItself)

		w.hears(how, w.reverts("main", hash)).endedInTurn(0, "skipped")

		assert.Assert(t, !w.backport().Snapshot().Open)
	})
}

func TestAConflictWaitsForTheBackportOfItsCommitAndThenGoesOn(t *testing.T) {
	inEachWay(t, []way{byPullEvent, byPush}, func(_ *testing.T, w *world, how way) {
		hash := w.pushed(edit("a.txt", changed{3: "night"}), "Change it at night")
		w.dispatch(w.merged(fix()), release).endedInTurn(1, "conflict")
		w.dispatchCommits(hash)

		w.sweep().endedInTurn(0, "waiting")
		w.hears(how, w.squashes(w.backport())).endedInTurn(0, "created")
	})
}

func TestACommitThatSoaksSaysThatNothingWillComeBackToIt(t *testing.T) {
	w := newWorld(t, release)
	w.merged(adding("older"))
	w.hub.Advance(30 * time.Hour)

	run := w.together("1", with{"commit": w.pushed(fix(), "Fix it at night"), "soak": "1d"}).endedInTurn(0, "waiting", "waiting")

	assertContains(t, run.results[0].Reason, "ask for both again")
	assertContains(t, run.results[1].Reason, "ask again then")
}

func TestTheRevertOfAnUnrelatedCommitCostsTheSweepNoGit(t *testing.T) {
	w := newWorld(t, release)
	w.oldBackport()
	w.sweep()
	w.reverts("main", w.pushed(adding("unrelated"), "Add it"))

	w.sweep()

	assert.Equal(t, len(w.gitRequests()), 0)
}
