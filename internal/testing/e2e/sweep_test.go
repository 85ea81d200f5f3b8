package e2e

import (
	"fmt"
	"slices"
	"strings"
	"testing"
	"time"

	"gotest.tools/v3/assert"

	"github.com/org/backport-action/internal/testing/fakegithub"
)

const beyondTheSweep = 49 * time.Hour

func TestTheSweepMakesUpForLostEventsOldestMergeFirst(t *testing.T) {
	w := newWorld(t)
	file := func(name string) fakegithub.Change { return fakegithub.Write(name, "x\n") }
	recent := w.openAsking(file("recent"))
	milestoned, labelled := w.merged(file("milestoned")), w.merged(file("labelled"))
	commented, relabelled := w.mergedAsking(file("commented")), w.mergedAsking(file("relabelled"))
	w.hub.Advance(beyondTheSweep)
	recent.Merge(fakegithub.MergeOptions{})
	labelled.By("rev1").Label("backport=" + release)
	milestoned.By("rev1").Milestone("1.1")
	commented.By("rev1").Comment("Thanks!")
	relabelled.By("rev1").Label("bug")
	w.openAsking(file("open"))
	w.openAsking(file("abandoned")).Close(fakegithub.CloseOptions{})
	w.repo.OpenIssue("No pull request").By("rev1").Label("backport-failed")

	run := w.sweep(withMilestones)

	assert.DeepEqual(t, run.inTurn(), []string{"#2 created", "#3 created", "#1 created"})
	w.sweep(withMilestones)
	assert.Equal(t, len(w.writes())+len(w.gitRequests()), 0)
}

func TestTheSweepRetriesARememberedTargetQuietly(t *testing.T) {
	w := newWorld(t)
	pull := w.conflicting()
	w.dispatch(pull, release).ended(1, statuses{release: "conflict"})
	assertLabelledWith(t, pull, "backport-failed")
	w.hub.Advance(10 * beyondTheSweep)

	run := w.sweep().ended(0, statuses{release: "conflict"})
	assert.Equal(t, len(w.writes()), 0)
	assertContains(t, run.summary, "#1", release)

	w.repo.Commit(release, edit("a.txt", nil))
	w.sweep().ended(0, statuses{release: "created"})
	assertLabelledWith(t, pull)
}

func TestTheSweepIsRedOnlyTheFirstTimeForAFailure(t *testing.T) {
	w := newWorld(t)
	w.repo.Configure(fakegithub.Settings{NoPullsByActions: true})
	pull := w.mergedAsking(fix())

	w.sweep().ended(1, statuses{release: "failed"})
	reported := pull.Comments()
	w.sweep().ended(0, statuses{release: "failed"})

	assert.DeepEqual(t, pull.Comments(), reported)
}

func TestTheSweepListsOldBackportsThatAreStillOpen(t *testing.T) {
	for _, labels := range []string{"backport", "none"} {
		t.Run(labels, func(t *testing.T) {
			w := newWorld(t)
			inputs := with{"labels": labels}
			w.dispatch(w.merged(fix()), "release/*", inputs)
			w.repo.OpenedByAPI()[0].Merge(fakegithub.MergeOptions{})
			w.repo.Open(fakegithub.PullSpec{Title: "Unrelated", Base: newer, Changes: []fakegithub.Change{fix()}})
			w.hub.Advance(beyondTheSweep)

			summary := w.sweep(inputs).ended(0, statuses{release: "present"}).summary

			assertContains(t, summary, "[release/1.1] Fix the thing")
			assert.Assert(t, !strings.Contains(summary, "["+release+"]") && !strings.Contains(summary, "Unrelated"), summary)
		})
	}
}

func TestSweepsNearTheRateLimitTakeTurns(t *testing.T) {
	w := newWorld(t)
	for i := range 3 {
		w.mergedAsking(fakegithub.Write(fmt.Sprint(i), "x\n"))
	}
	for _, want := range [][]string{{"#1 created"}, {"#2 created"}, {"#3 created"}} {
		w.hub.SetRateLimit(1000, 58, time.Hour)

		run := w.sweep()

		assert.Equal(t, run.code, 0, run.log)
		assert.DeepEqual(t, run.inTurn(), want)
		assertContains(t, run.summary, "rate limit")
	}
}

func TestOldConflictsDoNotUseUpEverySweep(t *testing.T) {
	w := newWorld(t)
	w.dispatch(w.conflicting(), release)
	w.mergedAsking(fakegithub.Write("x", "x\n"))
	w.hub.SetRateLimit(1000, 56, time.Hour)
	assert.DeepEqual(t, w.sweep().inTurn(), []string{"#2 created"})
}

func TestASweepThatMeetsTheRateLimitAnywhereIsFinishedByTheNext(t *testing.T) {
	for _, at := range []string{"GET /repos/acme/widget/issues", "GET /repos/acme/widget/issues/1/comments", "POST /repos/acme/widget/pulls",
		"PATCH /repos/acme/widget/issues/2", "POST /repos/acme/widget/issues/1/comments"} {
		t.Run(at, func(t *testing.T) {
			w := newWorld(t)
			pull := w.mergedAsking(fix())
			w.hub.SetFaultHook(func(r fakegithub.Request) fakegithub.Fault {
				if r.Method+" "+r.Path == at {
					w.hub.SetRateLimit(1000, 0, time.Hour)
				}
				return fakegithub.NoFault
			})

			run := w.sweep()
			assert.Equal(t, run.code, 0, run.log)
			assertContains(t, run.summary, "rate limit")
			assert.Assert(t, !slices.Contains(pull.Snapshot().Labels, "backport-failed"))

			w.hub.SetFaultHook(nil)
			w.hub.SetRateLimit(1000, 1000, time.Hour)
			assert.Equal(t, w.sweep().code, 0)
			assertLabelledWith(t, w.backport(), "backport")
			assertContains(t, only(t, said(pull)), "#2")
		})
	}
}

func TestASweepOverAThousandMergesWithoutTargetsIsCheap(t *testing.T) {
	w := newWorld(t)
	w.repo.Bulk(func(b *fakegithub.Bulk) {
		for i := range 1000 {
			b.Squashed(fakegithub.PullSpec{Labels: []string{"bug"}, Milestone: "2.0", Changes: []fakegithub.Change{fakegithub.Write("x", fmt.Sprintln(i))}})
		}
	})
	for i, inputs := range []with{nil, withMilestones} {
		w.assertIdle(w.sweep(inputs))
		assert.Assert(t, len(w.apiCalls()) <= 15+i, "%v", w.apiCalls())
	}
}

func TestTheSweepReportsTooManyTargetsOnce(t *testing.T) {
	var branches []string
	for i := range 51 {
		branches = append(branches, fmt.Sprint("v", i))
	}
	w := newWorld(t, branches...)
	w.merged(fix()).By("rev1").Label("backport v*")
	w.sweep().ended(1, statuses{"": "failed"})
	w.sweep().ended(0, statuses{"": "failed"})
}

func TestTheSweepHeedsALabelThatIsRemovedWhileItRuns(t *testing.T) {
	w := newWorld(t)
	pull := w.mergedAsking(fix())
	w.hub.SetFaultHook(func(r fakegithub.Request) fakegithub.Fault {
		if labels := pull.Snapshot().Labels; r.Path == "/repos/acme/widget/issues/1/comments" && len(labels) > 0 {
			pull.By(fakegithub.Maintainer).Unlabel(labels[0])
		}
		return fakegithub.NoFault
	})

	w.sweep().ended(0, statuses{})
}
