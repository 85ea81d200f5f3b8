package e2e

import (
	"fmt"
	"strings"
	"testing"

	"gotest.tools/v3/assert"

	"github.com/org/backport-action/internal/testing/fakegithub"
)

// Each story opens a backport of the usual fix that is hard to connect with the base's history, and returns
// the pull request that undoes the fix.
func TestAnUndoWaitsHoweverTheFixWasMerged(t *testing.T) {
	backported := func(w *world, pull *fakegithub.Pull) {
		w.dispatch(pull, release).ended(0, statuses{release: "created"})
		w.hub.Advance(aMonth)
	}
	rebase := fakegithub.MergeOptions{Method: fakegithub.Rebase}
	for name, story := range map[string]func(w *world) *fakegithub.Pull{
		"its subject names an issue": func(w *world) *fakegithub.Pull {
			backported(w, w.open(saying("Fix the crash (#777)", fix()), adding("test")).Merge(rebase))
			return w.merged(undoFix())
		},
		"its file has been renamed": func(w *world) *fakegithub.Pull {
			backported(w, w.merged(fix()))
			w.merged(fakegithub.Change{Files: fakegithub.Files{"moved.txt": fakegithub.RenamedFrom("a.txt")}})
			return w.merged(fakegithub.Write("moved.txt", lines("a.txt", nil)))
		},
		"more commits followed than can be looked up": func(w *world) *fakegithub.Pull {
			backported(w, w.open(fix()).Merge(rebase))
			w.repo.Bulk(func(b *fakegithub.Bulk) {
				for i := range 50 {
					b.Commit("main", edit("a.txt", changed{3: "fixed", 25: fmt.Sprint(i)}))
				}
			})
			return w.merged(edit("a.txt", changed{25: "49"}))
		},
		"only one commit of it was asked for": func(w *world) *fakegithub.Pull {
			w.open(fix(), adding("more")).Merge(rebase)
			w.dispatchCommits(w.repo.SHA("main^")).ended(0, statuses{release: "created"})
			return w.merged(undoFix())
		},
		"it is undone on another release": func(w *world) *fakegithub.Pull {
			w.repo.CreateBranch("release/2.0", "main")
			backported(w, w.merged(fix()))
			w.repo.Commit("release/2.0", fix())
			undo := fakegithub.PullSpec{Base: "release/2.0", Changes: []fakegithub.Change{undoFix()}}
			return w.repo.Open(undo).Merge(fakegithub.MergeOptions{})
		},
	} {
		t.Run(name, func(t *testing.T) {
			w := newWorld(t)
			undo := story(w)

			w.dispatch(undo, release).ended(0, statuses{release: "waiting"})
			w.backport().Merge(fakegithub.MergeOptions{})

			next := w.sweep().resultOf(undo, release)
			assert.Equal(t, next.Status, "created")
			assert.Equal(t, w.repo.Git("rev-parse", next.Branch+":a.txt"), w.repo.Git("rev-parse", release+"^:a.txt"))
		})
	}
}

func TestAnEmptyPickDoesNotWaitForALaterChangeThatUndoesIt(t *testing.T) {
	w := newWorld(t, release, "release/2.0")
	pull := w.merged(fix())
	w.repo.Commit(release, fix())
	w.repo.Commit("release/2.0", fix())
	w.hub.Advance(aMonth)
	undo := w.repo.Open(fakegithub.PullSpec{Base: "release/2.0", Changes: []fakegithub.Change{undoFix()}}).Merge(fakegithub.MergeOptions{})
	w.dispatch(undo, release).ended(0, statuses{release: "created"})

	w.dispatch(pull, release).ended(0, statuses{release: "present"})
}

// onOffOn opens the backports of #1 and #3, which both make the usual fix. #2 takes it back, and waits for #1.
func (w *world) onOffOn(second ...fakegithub.Change) (undo *fakegithub.Pull, backports []*fakegithub.Pull) {
	w.landed("On", fix())
	undo = w.landed("Off", second...)
	w.landed("On again", fix())
	w.sweep().gave("#1 created", "#2 waiting", "#3 created")
	return undo, w.repo.OpenedByAPI()
}

func TestAChangeThatWaitedDoesNotTakeBackALaterOne(t *testing.T) {
	for want, second := range map[string][]fakegithub.Change{"skipped": {undoFix()}, "failed": {undoFix(), adding("more")}} {
		t.Run(want, func(t *testing.T) {
			w := newWorld(t)
			undo, backports := w.onOffOn(second...)
			backports[1].Merge(fakegithub.MergeOptions{})

			for range 2 {
				result := w.sweep().resultOf(undo, release)
				assert.Equal(t, result.Status, want)
				assertContains(t, result.Reason, "#3", "--force")
			}
			assert.Equal(t, len(w.backportsOf(undo)), 0)

			w.say(undo, "/backport --force "+release).gave("#2 created")
		})
	}
}

func TestALaterBackportIsHeldWhileAChangeThatItUndoesGoesFirst(t *testing.T) {
	w := newWorld(t)
	undo, backports := w.onOffOn(undoFix())
	backports[0].Merge(fakegithub.MergeOptions{})

	w.sweep().gave("#1 present", "#2 created", "#3 waiting")
	assertContains(t, only(t, said(backports[1])), "Do not merge this yet")

	only(t, w.backportsOf(undo)).Merge(fakegithub.MergeOptions{})
	w.sweep()
	backports[1].Merge(fakegithub.MergeOptions{})
	assert.Equal(t, w.repo.Tree(release), w.repo.Tree("main"))
}

func TestAChangeThatWaitedIsNotUndoneByOneThatOnlyLooksLikeWhatItWaitedFor(t *testing.T) {
	for name, options := range map[string]fakegithub.MergeOptions{
		"a merge commit": {Method: fakegithub.MergeCommit}, "a squash without trailers": {Method: fakegithub.Squash, Message: "Fix"},
	} {
		t.Run(name, func(t *testing.T) {
			w := newWorld(t)
			backport, _ := w.waitingBehindAFix(undoFix())
			w.merged(fix())

			w.hears(byPullEvent, w.merges(backport, options)).gave("#1 present", "#3 created")
		})
	}
}

func TestAChangeThatWaitedLooksUpNoLaterChangeThatTheTargetDoesNotName(t *testing.T) {
	w := newWorld(t)
	backport, _ := w.waitingBehindAFix(fixAgain())
	for _, text := range []string{"a", "b", "c"} {
		w.open(edit("a.txt", changed{3: "fixed again", 25: text})).Merge(fakegithub.MergeOptions{Method: fakegithub.Rebase})
	}

	w.hears(byPullEvent, w.squashes(backport)).gave("#1 present", "#3 created")

	for _, call := range w.apiCalls() {
		assert.Check(t, !strings.HasSuffix(call, "/pulls/4") && !strings.HasSuffix(call, "/pulls/6"), call)
	}
}
