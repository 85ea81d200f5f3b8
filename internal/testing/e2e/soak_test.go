package e2e

import (
	"strings"
	"testing"
	"time"

	"gotest.tools/v3/assert"

	"github.com/org/backport-action/internal/testing/fakegithub"
)

const soakTime = 72 * time.Hour

var withSoak = with{"soak": "3d"}

func TestAYoungChangeWaitsForTheSweep(t *testing.T) {
	w := newWorld(t)
	pull := w.mergedAsking(fix())
	until := pull.Snapshot().MergedAt.Add(soakTime)

	w.dispatch(pull, "release/*", withSoak).ended(0, statuses{release: "waiting", newer: "waiting"})
	assertContains(t, only(t, said(pull)), until.UTC().Format("2006-01-02 15:04"))
	assertLabelledWith(t, pull, "backport "+release, "backport="+newer, "backport-pending")

	w.hub.SetNow(until.Add(-time.Minute))
	w.sweep(withSoak).ended(0, statuses{release: "waiting", newer: "waiting"})
	assert.Equal(t, len(w.writes()), 0)

	w.hub.SetNow(until)
	w.sweep(withSoak).ended(0, statuses{release: "created", newer: "created"})
	assertLabelledWith(t, pull, "backport "+release, "backport="+newer)
	assert.Equal(t, len(said(pull)), 1)
}

func TestARequestThatIsTakenBackDuringTheSoakIsDropped(t *testing.T) {
	for name, takeBack := range map[string]func(*world, *fakegithub.Pull){
		"by command":            func(w *world, pull *fakegithub.Pull) { w.say(pull, "/backport disable "+release, withSoak) },
		"by removing its label": func(_ *world, pull *fakegithub.Pull) { pull.By("rev1").Unlabel("backport=" + release) },
	} {
		t.Run(name, func(t *testing.T) {
			w := newWorld(t)
			pull := w.merged(fix())
			w.say(pull, "/backport "+release, withSoak).ended(0, statuses{release: "waiting"})
			takeBack(w, pull)
			w.hub.Advance(soakTime)

			w.sweep(withSoak).ended(0, statuses{})

			assertLabelledWith(t, pull)
		})
	}
}

func TestARequestThatCannotBeKeptThroughTheSoakFails(t *testing.T) {
	long := strings.Repeat("x", 42)
	w := newWorld(t, long)
	assertContains(t, w.dispatch(w.merged(fix()), long, withSoak).ended(1, statuses{long: "failed"}).result().Reason, "50", "after the soak")
}

func TestARevertedChangeIsSkippedWithSoakAndInTheSweep(t *testing.T) {
	w := newWorld(t)
	pull := w.mergedAsking(fix())
	revert := w.repo.Revert("main", pull.Snapshot().MergeSHA, "")

	assertContains(t, w.dispatch(pull, release, withSoak).ended(0, statuses{release: "skipped"}).result().Reason, revert[:7])
	assertContains(t, w.sweep().ended(0, statuses{release: "skipped"}).result().Reason, revert[:7])
	w.dispatch(pull, newer).ended(0, statuses{newer: "created"})

	w.repo.Revert("main", revert, "")
	w.sweep().ended(0, statuses{release: "created", newer: "exists"})
}

func TestNowAndAnEmptyCommitHeedNeitherSoakNorRevert(t *testing.T) {
	w := newWorld(t)
	pull := w.merged(fix())
	w.repo.Revert("main", pull.Snapshot().MergeSHA, "")

	w.say(pull, "/backport --now "+release, withSoak).ended(0, statuses{release: "created"})
	w.dispatch(pull, newer, withSoak, with{"cherry_pick": "false"}).ended(0, statuses{newer: "created"})
}

func TestNowOnAnOpenPullRequestHoldsAtTheMerge(t *testing.T) {
	w := newWorld(t)
	pull := w.open(fix())
	w.say(pull, "/backport --now "+release+"\n/backport "+newer, withSoak)
	w.pushOf(pull.Merge(fakegithub.MergeOptions{}), withSoak).ended(0, statuses{release: "created", newer: "waiting"})
}

func TestARetryOfNowHeedsOnlyALaterRevert(t *testing.T) {
	for when, want := range map[string]string{"before": "created", "after": "skipped"} {
		t.Run(when, func(t *testing.T) {
			w := newWorld(t)
			pull := w.conflicting()
			if when == "before" {
				w.repo.Revert("main", pull.Snapshot().MergeSHA, "")
			}
			w.say(pull, "/backport --now "+release, withSoak).ended(1, statuses{release: "conflict"})
			if when == "after" {
				w.repo.Revert("main", pull.Snapshot().MergeSHA, "")
			}
			w.repo.Commit(release, edit("a.txt", nil))

			w.sweep(withSoak).ended(0, statuses{release: want})
		})
	}
}

func TestACommandDoesNotOverruleARevertThatCameAfterIt(t *testing.T) {
	w := newWorld(t)
	pull, soak := w.merged(fix()), with{"soak": "1h"}
	w.say(pull, "/backport "+release, soak).ended(0, statuses{release: "waiting"})
	w.repo.Revert(release, w.repo.Commit(release, fakegithub.Change{Files: fix().Files, Message: "Fix it by hand\n\nBackport-of: #1"}), "")
	w.hub.Advance(2 * time.Hour)

	w.sweep(soak).ended(0, statuses{release: "skipped"})
}

func TestACommandThatOverruledAClosedBackportSurvivesTheSoak(t *testing.T) {
	w := newWorld(t)
	pull, backport := w.backportedFix()
	backport.Close(fakegithub.CloseOptions{})
	soak := with{"soak": "1h"}
	w.say(pull, "/backport "+release, soak).ended(0, statuses{release: "waiting"})
	w.hub.Advance(2 * time.Hour)

	w.sweep(soak).ended(0, statuses{release: "created"})
}

func TestARevertWithoutQuotesIsKnownByTheNumberInIt(t *testing.T) {
	for subject, want := range map[string]string{"revert(core): Fix the thing (#1) (#2)": "skipped", "revert: Something else (#11) (#2)": "created"} {
		t.Run(subject, func(t *testing.T) {
			w := newWorld(t)
			w.repo.Revert("main", w.mergedAsking(fix()).Snapshot().MergeSHA, subject)

			w.sweep().ended(0, statuses{release: want})
		})
	}
}

func TestARequestThatWasTakenBackByItsLabelKeepsItsRow(t *testing.T) {
	w := newWorld(t)
	pull, soak := w.merged(fix()), with{"soak": "1h"}
	w.say(pull, "/backport "+release, soak)
	pull.By(fakegithub.Maintainer).Unlabel("backport=" + release)

	w.sweep(soak).ended(0, statuses{})

	assertContains(t, only(t, said(pull)), "skipped", "No label or milestone asks for it")
}
