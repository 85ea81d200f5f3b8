package e2e

import (
	"testing"

	"gotest.tools/v3/assert"

	"github.com/org/backport-action/internal/testing/fakegithub"
)

func TestASettledPickThatReplacesACleanOneIsShownAfterAKillAtAnyWrite(t *testing.T) {
	faultStory{
		setUp: func(w *world) *fakegithub.Pull {
			pull := w.merged(fix())
			w.dispatch(pull, release, applying).ended(0, statuses{release: "created"})
			w.repo.Commit(release, edit("a.txt", changed{4: "release"}))
			return pull
		},
		inputs: applying, first: "exists",
		check: func(w *world, _ *fakegithub.Pull) { w.assertSettledBackport() },
	}.isFinishedAfterAKill(t, onlyWrites)
}

func TestNoSettledPickIsPushedThatCannotBeShown(t *testing.T) {
	w := newWorld(t, release)
	pull := w.touching()
	w.dispatch(pull, release, withDrafts).ended(0, statuses{release: "conflict"})
	before := w.backport().Snapshot().HeadSHA
	down := fakegithub.BadGateway
	w.failAt(faultSite{kind: "PATCH pulls 2"}, down, down, down, down, down)

	w.say(pull, "/backport --resolve "+release, withDrafts).ended(1, statuses{release: "failed"})
	assert.Equal(t, w.backport().Snapshot().HeadSHA, before)

	w.sweep(withDrafts).ended(0, statuses{release: "exists"})
	w.assertSettledBackport()
}

func TestTheSweepSetsTheLabelThatANewPickDidNotGet(t *testing.T) {
	w := newWorld(t, release)
	w.dispatch(w.merged(fix()), release, applying).ended(0, statuses{release: "created"})
	w.repo.Commit(release, edit("a.txt", changed{4: "release"}))
	down := fakegithub.BadGateway
	w.failAt(faultSite{kind: "POST issues 2 labels"}, down, down, down, down, down)

	w.sweep(applying)
	assertLabelledWith(t, w.backport(), "backport")

	w.sweep(applying)
	w.assertSettledBackport()
}

func TestAPersonIsCalledToADraftThatAKilledRunOpened(t *testing.T) {
	w := newWorld(t, release)
	w.repo.Commit(release, itsOwn())
	pull := w.mergedAsking(fix())
	w.killAt(faultSite{kind: "PATCH issues 2"}, w.sweepStep(withDrafts))

	w.sweep(withDrafts).ended(0, statuses{release: "exists"})

	assertMentions(t, pull, fakegithub.Author)
	w.assertSettled(withDrafts)
}
