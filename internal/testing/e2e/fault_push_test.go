package e2e

import (
	"fmt"
	"os/exec"
	"path/filepath"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"gotest.tools/v3/assert"

	"github.com/org/backport-action/internal/testing/fakegithub"
)

func TestATargetThatMovesBeforeThePushCostsNoWholeTree(t *testing.T) {
	t.Parallel()
	for name, negotiation := range map[string]fakegithub.Fault{"at once": fakegithub.NoFault, "after a failed negotiation": fakegithub.BadGateway} {
		t.Run(name, func(t *testing.T) {
			w := newWorld(t, release)
			files := fakegithub.Files{}
			for i := range 300 {
				files[fmt.Sprintf("lib/%d/file", i)] = fakegithub.Text(fmt.Sprintln(i))
			}
			w.repo.Commit(release, fakegithub.Change{Files: files})
			pull := w.merged(fix())
			var moved, negotiated atomic.Bool
			w.hub.SetFaultHook(func(r fakegithub.Request) fakegithub.Fault {
				if requestKind(r) == pushBegins && moved.CompareAndSwap(false, true) {
					w.repo.Commit(release, edit("b.txt", changed{1: "moved on"}))
				}
				if requestKind(r) == "POST.git git-upload-pack" && moved.Load() && negotiated.CompareAndSwap(false, true) {
					return negotiation
				}
				return fakegithub.NoFault
			})

			w.dispatch(pull, release).ended(0, statuses{release: "created"})

			assert.Equal(t, len(commitsOf(w.backport())), 1)
			assert.Equal(t, w.repo.File(w.backport().Snapshot().Head, "a.txt"), lines("a.txt", changed{3: "fixed"}))
			assert.Assert(t, len(w.hub.FetchedBlobs()) <= 2, "%d files were downloaded", len(w.hub.FetchedBlobs()))
			for _, r := range w.hub.Requests() {
				assert.Assert(t, r.BytesIn < 3000, "%s sent %d bytes", r.Path, r.BytesIn)
			}
		})
	}
}

func TestAServerThatCannotNegotiateStillGetsThePush(t *testing.T) {
	w := newWorld(t, release)
	w.repo.Commit(release, edit("b.txt", changed{1: "release"}))
	pull := w.merged(fix())
	var moved, failing atomic.Bool
	w.hub.SetFaultHook(func(r fakegithub.Request) fakegithub.Fault {
		switch kind := requestKind(r); {
		case kind == pushBegins:
			if failing.Store(true); moved.CompareAndSwap(false, true) {
				w.repo.Commit(release, edit("b.txt", changed{1: "moved on"}))
			}
		case kind == "POST.git git-upload-pack" && failing.Swap(false): // a push negotiates before it downloads
			return fakegithub.BadGateway
		}
		return fakegithub.NoFault
	})

	w.dispatch(pull, release).ended(0, statuses{release: "created"})

	assert.Equal(t, w.repo.File(w.backport().Snapshot().Head, "a.txt"), lines("a.txt", changed{3: "fixed"}))
}

// installFaultScript has another process write the file: one that we wrote cannot be run while another test forks.
func installFaultScript(t *testing.T, path, script string) {
	t.Helper()
	write := exec.Command("sh", "-c", `cat >"$0" && chmod +x "$0"`, path)
	write.Stdin = strings.NewReader(script)
	assert.NilError(t, write.Run())
}

func TestOneRefusedBranchStopsNoOther(t *testing.T) {
	t.Parallel()
	const rule = "GH013: Repository rule violations found"
	for name, c := range map[string]struct{ hook, words, advice string }{
		"the whole push is refused": {"pre-receive", rule, "branch rule"},
		"that branch is refused":    {"update", rule, "branch rule"},
		"that branch keeps failing": {"pre-receive", "Unable to determine if workflow can be created or updated due to timeout", "`workflows` permission"},
	} {
		t.Run(name, func(t *testing.T) {
			w := newWorld(t)
			pull := w.merged(fix())
			hooks := t.TempDir()
			script := fmt.Sprintf("#!/bin/sh\ncase \"$1$(cat)\" in *to-%s*) echo '%s'; exit 1;; esac\n", release, c.words)
			installFaultScript(t, filepath.Join(hooks, c.hook), script)
			w.repo.Git("config", "core.hooksPath", hooks)

			run := w.dispatch(pull, "release/*").ended(1, statuses{release: "failed", newer: "created"})

			assertContains(t, only(t, run.annotations("error")), c.words, c.advice)
			assert.Equal(t, w.backport().Snapshot().Base, newer)
		})
	}
}

func TestABranchInTheWayOfTheNameStopsNoOther(t *testing.T) {
	w := newWorld(t, release, "stable")
	pull := w.merged(fix())
	w.repo.CreateBranch("backport-1-to-release", "main")

	run := w.dispatch(pull, release+" stable").ended(1, statuses{release: "failed", "stable": "created"})

	assertContains(t, only(t, run.annotations("error")), "'refs/heads/backport-1-to-release' exists")
}

func TestNoSettingPushesToABranchThatTheActionDidNotMake(t *testing.T) {
	t.Parallel()
	for name, c := range map[string]struct {
		inputs with
		target string
	}{
		"another release":            {with{"branch_name": "release/{number}.{target}"}, "0"},
		"with the prefix of its ref": {with{"branch_name": "refs/heads/release/{number}.{target}"}, "0"},
		"from the title":             {with{"branch_name": "{title}/{number}.{target}"}, "0"},
		"with an empty commit":       {with{"branch_name": "release/{number}.{target}", "cherry_pick": "false"}, "0"},
		"with the tip's committer":   {with{"branch_name": "release/{number}.{target}", "committer": "author <author@example.com>"}, "0"},
	} {
		t.Run(name, func(t *testing.T) {
			w := newWorld(t, release, c.target) // release is at the target's tip, so the push would be a fast-forward
			pull := w.repo.Open(fakegithub.PullSpec{Title: "release", Changes: []fakegithub.Change{fix()}}).Merge(fakegithub.MergeOptions{})
			before := w.repo.Git("for-each-ref")

			run := w.dispatch(pull, c.target, c.inputs).ended(1, statuses{c.target: "failed"})

			assertContains(t, run.result().Reason, "never overwritten")
			assert.Equal(t, w.repo.Git("for-each-ref"), before)
		})
	}
}

func TestABranchThatAPersonMakesDuringThePushIsKept(t *testing.T) {
	w := newWorld(t, release)
	pull := w.merged(fix())
	const branch = "backport-1-to-" + release
	w.justBefore(pushArrives, func() { w.repo.CreateBranch(branch, release) })

	run := w.dispatch(pull, release).ended(1, statuses{release: "failed"})

	assertContains(t, run.result().Reason, "never overwritten")
	assert.Equal(t, w.repo.SHA(branch), w.repo.SHA(release))
}

// The old branch has the very files that the new pick gives, but the target holds its commit already.
func TestTheBranchOfARevertedBackportIsMadeAnew(t *testing.T) {
	w := newWorld(t, release)
	pull := w.merged(fix())
	w.dispatch(pull, release)
	w.backport().Merge(fakegithub.MergeOptions{Method: fakegithub.MergeCommit, KeepBranch: true})
	w.repo.Revert(release, w.backport().Snapshot().MergeSHA, "")

	run := w.dispatch(pull, release).ended(0, statuses{release: "created"})

	w.repo.Pull(run.result().Number).Merge(fakegithub.MergeOptions{})
	assert.Equal(t, w.repo.File(release, "a.txt"), lines("a.txt", changed{3: "fixed"}))
}

func TestTheBranchOfAKilledRunIsKeptIfItIsTheSameWork(t *testing.T) {
	w := newWorld(t, release)
	pull := w.open(fix(), edit("b.txt", changed{1: "too"})).Merge(fakegithub.MergeOptions{Method: fakegithub.Rebase})
	w.killAt(faultSite{kind: pushArrives}, w.dispatchStep(pull, release, nil))
	left := w.repo.SHA("backport-1-to-" + release)
	w.hub.Advance(time.Minute)

	assertNoComplaint(t, w.dispatch(pull, release).ended(0, statuses{release: "created"}))

	assert.Equal(t, w.backport().Snapshot().HeadSHA, left)
}
