package e2e

import (
	"context"
	"net/http"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"gotest.tools/v3/assert"

	"github.com/org/backport-action/internal/testing/fakegithub"
)

const (
	pushBegins    = "GET.git info refs service=git-receive-pack"
	pushArrives   = "POST.git git-receive-pack"
	pullIsOpened  = "POST pulls"
	firstComment  = "POST issues 1 comments"
	commentEdited = "PATCH issues comments X"
)

// justBefore holds the first request of a kind until meanwhile has returned.
func (w *world) justBefore(kind string, meanwhile func()) {
	var done atomic.Bool
	w.t.Cleanup(func() { assert.Check(w.t, done.Load(), "there was no %s", kind) })
	w.hub.SetFaultHook(func(r fakegithub.Request) fakegithub.Fault {
		if requestKind(r) == kind && done.CompareAndSwap(false, true) {
			meanwhile()
		}
		return fakegithub.NoFault
	})
}

// overtake runs all of quick just before slow sends a request of that kind.
func (w *world) overtake(kind string, slow, quick *step) (slowRun, quickRun outcome) {
	finished := make(chan outcome, 1)
	w.justBefore(kind, func() { finished <- quick.run(w.t.Context()) })
	slowRun = slow.run(w.t.Context())
	assert.Equal(w.t, len(finished), 1, slowRun.log)
	return slowRun, <-finished
}

// neckAndNeck runs the steps at once, and holds each one's first request of that kind until all have sent theirs.
// Their waits last until those requests have been served, as real ones would.
func (w *world) neckAndNeck(kind string, steps ...*step) []outcome {
	var arrived atomic.Int32
	all := make(chan struct{})
	w.hub.ResetRequests()
	w.hub.SetFaultHook(func(r fakegithub.Request) fakegithub.Fault {
		if requestKind(r) == kind {
			if int(arrived.Add(1)) == len(steps) {
				close(all)
			}
			select {
			case <-all:
			case <-time.After(time.Minute):
				w.t.Errorf("not every run sent %s", kind)
			}
		}
		return fakegithub.NoFault
	})
	outcomes := make([]outcome, len(steps))
	var runs sync.WaitGroup
	for i, s := range steps {
		s.host.Sleep, s.host.Timeout = w.untilWritesAreServed, 2*time.Minute
		runs.Go(func() { outcomes[i] = s.run(w.t.Context()) })
	}
	runs.Wait()
	return outcomes
}

func (w *world) untilWritesAreServed(ctx context.Context, _ time.Duration) error {
	for ctx.Err() == nil && len(w.requests(func(r fakegithub.Request) bool { return r.Write && r.Status == 0 })) > 0 {
		time.Sleep(time.Millisecond)
	}
	return ctx.Err()
}

func assertNoComplaint(t *testing.T, runs ...outcome) {
	t.Helper()
	for _, run := range runs {
		assert.Equal(t, len(run.annotations("warning"))+len(run.annotations("error")), 0, run.log)
	}
}

func TestARunOvertakenAtAnyWriteStillGivesOneBackport(t *testing.T) {
	t.Parallel()
	for kind, want := range map[string][2]string{
		pushBegins:       {"exists", "created"},
		pushArrives:      {"exists", "created"},
		pullIsOpened:     {"exists", "created"},
		"PATCH issues 2": {"created", "exists"},
		firstComment:     {"created", "exists"},
	} {
		t.Run(kind, func(t *testing.T) {
			w := newWorld(t, release)
			pull := w.mergedWithReview()
			quick := w.dispatchStep(pull, release, nil)
			quick.host.Now = func() time.Time { return w.hub.Now().Add(time.Minute) } // so that its commit differs

			slowRun, quickRun := w.overtake(kind, w.dispatchStep(pull, release, nil), quick)

			assertNoComplaint(t, slowRun.ended(0, statuses{release: want[0]}), quickRun.ended(0, statuses{release: want[1]}))
			assertOneWholeBackport(w, pull)
		})
	}
}

func TestRunsThatWriteAtTheSameMomentGiveOneBackport(t *testing.T) {
	t.Parallel()
	for _, kind := range []string{pushArrives, pullIsOpened, firstComment} {
		t.Run(kind, func(t *testing.T) {
			w := newWorld(t, release)
			pull := w.mergedWithReview()
			var steps []*step
			for i := range 3 {
				s := w.dispatchStep(pull, release, nil)
				s.host.Now = func() time.Time { return w.hub.Now().Add(time.Duration(i) * time.Minute) }
				steps = append(steps, s)
			}

			runs := w.neckAndNeck(kind, steps...)

			assertNoComplaint(t, runs...)
			assert.DeepEqual(t, sorted([]string{runs[0].result().Status, runs[1].result().Status, runs[2].result().Status}), []string{"created", "exists", "exists"})
			assertOneWholeBackport(w, pull)
		})
	}
}

func TestRunsForDifferentTargetsEndInOneCommentWithEveryRow(t *testing.T) {
	t.Parallel()
	for name, c := range map[string]struct {
		at                 string
		comment, conflicts bool
		overtaken          bool
	}{
		"two first comments at once":                {at: firstComment},
		"a first comment after the other's":         {at: firstComment, overtaken: true},
		"two edits at once":                         {at: commentEdited, comment: true},
		"a conflict and a success at once":          {at: firstComment, conflicts: true},
		"a success after a conflict":                {at: firstComment, conflicts: true, overtaken: true},
		"an edit of what a conflict has superseded": {at: commentEdited, comment: true, conflicts: true, overtaken: true},
	} {
		t.Run(name, func(t *testing.T) {
			w := newWorld(t)
			rows, status, labels := []string{"| `release/1.1` | 🟢 open", "| `release/1.0` | 🟢 open"}, "created", []string(nil)
			if c.conflicts {
				w.repo.Commit(release, edit("a.txt", changed{3: "release"}))
				rows, status, labels = []string{rows[0], "| `release/1.0` | ❌ conflict", "@maintainer"}, "conflict", []string{"backport-failed"}
			}
			pull := w.merged(fix())
			if c.comment {
				w.dispatch(pull, "main")
				rows = append(rows, "| `main` |")
			}
			steps := []*step{w.dispatchStep(pull, newer, nil), w.dispatchStep(pull, release, with{"prerequisites": "off"})}

			runs := make([]outcome, 2)
			if c.overtaken {
				runs[0], runs[1] = w.overtake(c.at, steps[0], steps[1])
			} else {
				runs = w.neckAndNeck(c.at, steps...)
			}

			assertNoComplaint(t, runs[0].ended(0, statuses{newer: "created"}))
			assert.Equal(t, runs[1].result().Status, status)
			assertContains(t, only(t, said(pull)), rows...)
			assert.DeepEqual(t, pull.Snapshot().Labels, labels)
		})
	}
}

func TestADraftsConflictsAreReportedThoughALaterRunFoundItFirst(t *testing.T) {
	w := newWorld(t, release)
	pull := w.conflicting()
	inputs := with{"on_conflict": "draft", "prerequisites": "off"}
	quick := w.dispatchStep(pull, release, inputs)
	quick.host.Now = func() time.Time { return w.hub.Now().Add(time.Minute) }

	slowRun, quickRun := w.overtake(firstComment, w.dispatchStep(pull, release, inputs), quick)

	slowRun.ended(0, statuses{release: "conflict"})
	quickRun.ended(0, statuses{release: "exists"})
	assertContains(t, only(t, said(pull)), "❌ conflict", "a.txt", "@maintainer")
}

func TestTheFailedLabelSurvivesARunThatClearsItsOwnFailure(t *testing.T) {
	w := newWorld(t)
	pull := w.conflicting()
	w.repo.Configure(fakegithub.Settings{NoPullsByActions: true})
	w.dispatch(pull, newer).ended(1, statuses{newer: "failed"})
	w.repo.Configure(fakegithub.Settings{})

	w.overtake(http.MethodDelete+" issues 1 labels backport-failed", w.dispatchStep(pull, newer, nil), w.dispatchStep(pull, release, nil))

	assert.DeepEqual(t, pull.Snapshot().Labels, []string{"backport-failed"})
	assertContains(t, only(t, said(pull)), "🟢 open", "❌ conflict")
}

func TestCommitsPushedJustBeforeTheOpeningAreNotMergedUnseen(t *testing.T) {
	w := newWorld(t, release)
	pull := w.merged(fix())
	w.justBefore(pullIsOpened, func() { w.repo.Commit("backport-1-to-"+release, edit("b.txt", changed{1: "by hand"})) })

	run := w.dispatch(pull, release, with{"auto_merge": "squash"}).ended(0, statuses{release: "created"})

	assert.Equal(t, w.backport().Snapshot().AutoMerge, fakegithub.AutoMerge{})
	assert.Equal(t, len(commitsOf(w.backport())), 2)
	assertContains(t, only(t, run.annotations("warning")), "changed by someone else")
}

// One run has pushed the pick. Before it opens the pull request, another sets about replacing that with an empty commit.
func TestAnOpenedBackportKeepsItsCommitsAgainstARunWithOtherSettings(t *testing.T) {
	w := newWorld(t, release)
	pull := w.open(fix(), edit("b.txt", changed{1: "too"})).Merge(fakegithub.MergeOptions{Method: fakegithub.Rebase})
	picking, emptying := w.dispatchStep(pull, release, nil), w.dispatchStep(pull, release, with{"cherry_pick": "false"})
	replacing, picked, emptied := make(chan struct{}), make(chan struct{}), make(chan outcome, 1)
	var pushes, openings atomic.Int32
	w.hub.SetFaultHook(func(r fakegithub.Request) fakegithub.Fault {
		switch kind := requestKind(r); {
		case kind == pullIsOpened && openings.Add(1) == 1:
			go func() { emptied <- emptying.run(t.Context()) }()
			select {
			case <-replacing:
			case <-t.Context().Done():
			}
		case kind == pushArrives && pushes.Add(1) == 2:
			close(replacing)
			<-picked
		}
		return fakegithub.NoFault
	})

	run := picking.run(t.Context())
	close(picked)

	run.ended(0, statuses{release: "created"})
	(<-emptied).ended(0, statuses{release: "exists"})
	assert.Equal(t, w.repo.File(w.backport().Snapshot().Head, "a.txt"), lines("a.txt", changed{3: "fixed"}))
}

func TestWritesGoOneAtATime(t *testing.T) {
	w := newWorld(t, release, newer, "release/1.2")
	pull := w.mergedWithReview()
	w.hub.SetLatency(5 * time.Millisecond)

	run := w.dispatch(pull, "release/*")

	assert.Equal(t, len(strings.Fields(run.outputs["created"])), 3)
	assert.Equal(t, w.hub.PeakWrites(), 1)
}
