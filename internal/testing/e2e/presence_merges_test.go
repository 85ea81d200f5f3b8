package e2e

import (
	"testing"

	"gotest.tools/v3/assert"

	"github.com/org/backport-action/internal/testing/fakegithub"
)

func TestACopyInAPullRequestThatCallsItselfPartialIsNoEvidence(t *testing.T) {
	type story struct {
		spec    fakegithub.PullSpec
		message string // the cherry-pick line follows
		want    string
	}
	cases := map[string]story{
		"title":       {fakegithub.PullSpec{Title: "Partial backport of #1"}, "Adapt it", "created"},
		"description": {fakegithub.PullSpec{Body: "This is a partial backport."}, "Adapt it", "created"},
		"commit":      {fakegithub.PullSpec{Title: "Backport of #1"}, "Adapt it\n\nA partial pick.", "created"},
		"of-another":  {fakegithub.PullSpec{Body: "With a partial backport of #77."}, "Adapt it", "present"},
	}
	want := statuses{}

	_, run := onEachBranch(t, cases, func(w *world, branch string, s story) {
		s.spec.Base, s.spec.Changes = branch, []fakegithub.Change{adapted(s.message + "\n\n" + pickedFrom(w.repo.SHA("main")))}
		w.repo.Open(s.spec).Merge(fakegithub.MergeOptions{Method: fakegithub.MergeCommit})
		want[branch] = s.want
	})

	run.ended(0, want)
}

func TestASquashThatHoldsMoreThanAForwardPortIsNotPresent(t *testing.T) {
	w := newWorld(t)
	ported := "Fix the thing\n\n" + pickedFrom(w.repo.Commit(release, adapted("Fix the thing")))
	original := w.open(saying(ported, fix()), saying("Add more", adding("more"))).
		Merge(fakegithub.MergeOptions{Message: "Fix and add (#1)\n\n* " + ported + "\n\n* Add more"})

	w.dispatch(original, release).gave("#1 created")

	assertHolds(t, w.backport(), nil)
	assert.Equal(t, len(commitsOf(w.backport())), 1)
}

func TestACopyIsRevertedWithTheMergeThatBroughtIt(t *testing.T) {
	w := newWorld(t)
	original := w.merged(fix())
	copied := adapted("Adapt it\n\n" + pickedFrom(original.Snapshot().MergeSHA))
	merge := w.repo.Open(fakegithub.PullSpec{Base: release, Changes: []fakegithub.Change{copied}}).
		Merge(fakegithub.MergeOptions{Method: fakegithub.MergeCommit}).Snapshot().MergeSHA
	w.repo.Commit(release, saying("Take it out\n\nThis reverts commit "+merge+", reversing\nchanges.", edit("b.txt", nil)))

	w.hears(byPullEvent, w.labels(fakegithub.Maintainer, original)).gave("#1 skipped")
	w.dispatch(original, release).gave("#1 created")
}

func TestAChangeOfWhichAPullRequestBroughtAPartIsStillAPrerequisite(t *testing.T) {
	w := newWorld(t)
	copied := "Adapt it\n\n" + pickedFrom(w.merged(fix()).Snapshot().MergeSHA)
	second := w.merged(fixAgain())
	w.byHand(release, fakegithub.PullSpec{Body: "A partial backport."}).Merge(fakegithub.MergeOptions{Message: copied})

	run := w.dispatch(second, release).ended(1, statuses{release: "conflict"})

	assert.DeepEqual(t, run.result().Prerequisites, []int{1})
}
