package e2e

import (
	"net/http"
	"strings"
	"testing"

	"gotest.tools/v3/assert"

	"github.com/org/backport-action/internal/testing/fakegithub"
)

const firstBackportBranch = "backport-1-to-" + release

// backportedFix returns a labelled original and its open backport.
func (w *world) backportedFix() (original, backport *fakegithub.Pull) {
	w.t.Helper()
	original = mergedBy(fakegithub.Rebase, w.repo.Open(fakegithub.PullSpec{
		Labels: []string{"backport " + release}, Reviewers: []string{"rev1"}, Changes: []fakegithub.Change{fix()},
	}))
	w.closed(original).ended(0, statuses{release: "created"})
	return original, w.backport()
}

// leaveBranchOnly runs as far as the push, as a killed run might.
func (w *world) leaveBranchOnly(pull *fakegithub.Pull) {
	w.t.Helper()
	w.repo.Configure(fakegithub.Settings{NoPullsByActions: true})
	w.dispatch(pull, release).ended(1, statuses{release: "failed"})
	w.repo.Configure(fakegithub.Settings{})
}

func TestAnOpenBackportExistsAndAskingAgainWritesNothing(t *testing.T) {
	w := newWorld(t)
	pull, backport := w.backportedFix()
	backport.By(fakegithub.Maintainer).Unlabel("backport")

	run := w.closed(pull).ended(0, statuses{release: "exists"})

	assert.Equal(t, run.result().Number, backport.Number)
	assert.Equal(t, run.outputs["created"], "")
	assert.Equal(t, len(w.writes()), 0, "%v", w.writes())
}

func TestUndoneExtrasAreCompletedUnlessAPersonStepsIn(t *testing.T) {
	for name, c := range map[string]struct {
		meanwhile         func(*fakegithub.Pull)
		labels, reviewers string
	}{
		"nobody did": {func(*fakegithub.Pull) {}, "backport", "rev1"},
		"one removed a label": {func(b *fakegithub.Pull) {
			b.By(fakegithub.Maintainer).Label("backport")
			b.By(fakegithub.Maintainer).Unlabel("backport")
		}, "", "rev1"},
		"the reviewer has reviewed": {func(b *fakegithub.Pull) { b.By("rev1").Review("APPROVED") }, "backport", ""},
		"one pushed":                {func(b *fakegithub.Pull) { b.AddCommits(adding("by-hand")) }, "backport-adapted", ""},
	} {
		t.Run(name, func(t *testing.T) {
			w := newWorld(t)
			// Nothing after the opening reaches GitHub, not even the status comment.
			w.hub.SetFaultHook(func(r fakegithub.Request) fakegithub.Fault {
				if r.Write && !r.Git && !strings.HasSuffix(r.Path, "/pulls") {
					return fakegithub.Respond(http.StatusForbidden, nil, `{"message": "Resource not accessible by integration"}`)
				}
				return fakegithub.NoFault
			})
			pull, backport := w.backportedFix()
			w.hub.SetFaultHook(nil)
			c.meanwhile(backport)

			w.closed(pull).ended(0, statuses{release: "exists"})

			assert.Equal(t, strings.Join(backport.Snapshot().Labels, " "), c.labels)
			assert.Equal(t, strings.Join(backport.Snapshot().Reviewers, " "), c.reviewers)
		})
	}
}

func TestWhatAPersonRemovedIsNotPutBackAfterAKilledRun(t *testing.T) {
	w := newWorld(t)
	inputs := with{"reviewers": "rev1", "auto_merge": "squash"}
	pull := w.merged(fix())
	w.hub.SetFaultHook(func(r fakegithub.Request) fakegithub.Fault {
		if r.Write && strings.HasSuffix(r.Path, "/comments") { // so nothing records that the extras were set
			return fakegithub.BadGateway
		}
		return fakegithub.NoFault
	})
	w.dispatch(pull, release, inputs).ended(0, statuses{release: "created"})
	w.hub.SetFaultHook(nil)
	person := w.backport().By(fakegithub.Maintainer)
	person.Unassign(fakegithub.Author)
	person.Unrequest("rev1")
	person.DisableAutoMerge()

	w.dispatch(pull, release, inputs).ended(0, statuses{release: "exists"})

	assert.DeepEqual(t, w.writes(), []string{"POST /repos/acme/widget/issues/1/comments"})
}

func TestATargetThatHasTheChangeSaysHow(t *testing.T) {
	w := newWorld(t, "same", "trailer", "picked", "lookalike")
	pull := w.merged(fix())
	w.repo.CreateBranch("later", "main")
	w.repo.Commit("same", fix())
	for branch, ending := range map[string]string{
		"trailer": "Backport-of: #1", "picked": "(cherry picked from commit " + w.repo.SHA("main") + ")", "lookalike": "Backport-of: #12",
	} {
		w.repo.Commit(branch, fakegithub.Change{Files: edit("a.txt", changed{3: "adapted"}).Files, Message: "Adapt the fix\n\n" + ending})
	}

	run := w.dispatch(pull, "later same trailer picked lookalike main").ended(1, statuses{
		"later": "present", "same": "present", "trailer": "present", "picked": "present", "lookalike": "conflict", "main": "skipped",
	})

	for i, why := range []string{"branched after", "empty", "a copy", "a copy", "", "own base"} {
		assertContains(t, run.results[i].Reason, why)
	}
	assert.Equal(t, len(w.repo.OpenedByAPI()), 0)
}

func TestAClosedBackportIsMadeAnewOnlyForAPerson(t *testing.T) {
	for name, keep := range map[string]bool{"branch kept": true, "branch deleted": false} {
		t.Run(name, func(t *testing.T) {
			w := newWorld(t)
			pull, backport := w.backportedFix()
			backport.Close(fakegithub.CloseOptions{KeepBranch: keep})

			assertContains(t, w.closed(pull).ended(0, statuses{release: "skipped"}).result().Reason, "#2", "closed")
			assert.Equal(t, w.dispatch(pull, release).ended(0, statuses{release: "created"}).result().Number, 3)
		})
	}
}

func TestARevertedBackportIsMadeAnewOnlyForAPerson(t *testing.T) {
	for _, method := range everyMergeMethod {
		t.Run(string(method), func(t *testing.T) {
			w := newWorld(t)
			pull, backport := w.backportedFix()
			backport.Merge(fakegithub.MergeOptions{Method: method, KeepBranch: true})
			revert := w.repo.Revert(release, release, "")

			assertContains(t, w.closed(pull).ended(0, statuses{release: "skipped"}).result().Reason, "reverted", revert[:7])
			w.say(pull, "/backport "+release).ended(0, statuses{release: "created"})

			mergedBy(method, w.repo.OpenedByAPI()[1])
			assert.Equal(t, w.repo.File(release, "a.txt"), lines("a.txt", changed{3: "fixed"}))
			assertContains(t, w.closed(pull).ended(0, statuses{release: "present"}).result().Reason, "#3", "merged")
		})
	}
}

func TestARevertThatWasRevertedDoesNotCount(t *testing.T) {
	w := newWorld(t)
	pull, backport := w.backportedFix()
	backport.Merge(fakegithub.MergeOptions{Message: "A message that lost its trailers"})
	w.repo.Revert(release, w.repo.Revert(release, release, ""), "")

	w.dispatch(pull, release).ended(0, statuses{release: "present"})
}

func TestItsOwnBranchWithoutAPullRequestIsFinishedOnTheNewTip(t *testing.T) {
	w := newWorld(t)
	pull := w.merged(fix())
	w.leaveBranchOnly(pull)
	tip := w.repo.Commit(release, adding("meanwhile"))

	w.dispatch(pull, release, with{"committer": "Another <another@example.com>"}).ended(0, statuses{release: "created"})

	assert.DeepEqual(t, only(t, commitsOf(w.backport())).Parents, []string{tip})
}

func TestABranchWithOtherCommitsIsNeverOverwritten(t *testing.T) {
	for name, tamper := range map[string]func(*world){
		"a commit on top": func(w *world) { w.repo.Commit(firstBackportBranch, adding("by-hand")) },
		// An amendment keeps the message and our header, and here the committer too.
		"an amended commit": func(w *world) {
			clone := w.fullClone()
			clone.git("checkout", "--quiet", firstBackportBranch)
			clone.git("rm", "--quiet", "b.txt")
			clone.git("-c", "user.name=github-actions[bot]", "-c", "user.email=41898282+github-actions[bot]@users.noreply.github.com", "commit", "--amend", "--no-edit")
			w.repo.Git("fetch", "--quiet", clone.dir, "+HEAD:refs/heads/"+firstBackportBranch)
		},
	} {
		t.Run(name, func(t *testing.T) {
			w := newWorld(t)
			pull := w.merged(fix())
			w.leaveBranchOnly(pull)
			tamper(w)
			theirs := w.repo.SHA(firstBackportBranch)

			assertContains(t, w.dispatch(pull, release).ended(1, statuses{release: "failed"}).result().Reason, firstBackportBranch, "delete the branch")
			w.sweep().ended(0, statuses{release: "waiting"})

			assert.Equal(t, w.repo.SHA(firstBackportBranch), theirs)
			assert.Equal(t, len(w.repo.OpenedByAPI()), 0)
		})
	}
}

func TestOnlyAPullRequestFromHereThatNamesTheOriginalIsItsBackport(t *testing.T) {
	for name, c := range map[string]struct {
		spec fakegithub.PullSpec
		code int
		want string
	}{
		"from a fork":         {fakegithub.PullSpec{Body: "Backport of #1", Fork: true, Author: "mallory"}, 0, "created"},
		"from a deleted fork": {fakegithub.PullSpec{Body: "Backport of #1", ForkDeleted: true, Author: "acme"}, 0, "created"},
		"made by hand":        {fakegithub.PullSpec{Body: "Backport of #1"}, 0, "exists"},
		"of another original": {fakegithub.PullSpec{Body: "Backport of #12 and other/repo#1"}, 1, "failed"},
	} {
		t.Run(name, func(t *testing.T) {
			w := newWorld(t)
			pull := w.merged(fix())
			c.spec.Head, c.spec.Base, c.spec.Changes = firstBackportBranch, release, []fakegithub.Change{adding("theirs")}
			theirs := w.repo.Open(c.spec)
			before := theirs.Snapshot()
			if c.want == "exists" { // only a backport is compared
				before.Labels = []string{"backport-adapted"}
			}

			w.dispatch(pull, release).ended(c.code, statuses{release: c.want})

			assert.DeepEqual(t, theirs.Snapshot(), before)
		})
	}
}

func TestAFixThatIsLandedAgainIsNotTakenForItsRevertedNamesake(t *testing.T) {
	w := newWorld(t)
	first := w.repo.Commit(release, fakegithub.Change{Files: adding("flawed").Files, Message: "Fix the thing"})
	w.repo.Revert(release, first, `[release/1.0] Revert "Fix the thing" (#90)`)

	w.closed(w.mergedAsking(fix())).ended(0, statuses{release: "created"})
}

func TestAHandMadeBackportIsKnownHoweverItWasPicked(t *testing.T) {
	for name, c := range map[string]struct {
		method fakegithub.MergeMethod
		own    bool  // the pull request's commits, rather than those that landed
		picked []int // the second commit is on the target already
		want   string
	}{
		"own commits of a squash":   {fakegithub.Squash, true, []int{0, 1, 2}, "present"},
		"own commits of a rebase":   {fakegithub.Rebase, true, []int{0, 2}, "present"},
		"all that is not empty":     {fakegithub.Rebase, false, []int{0, 2}, "present"},
		"only the one that clashes": {fakegithub.Rebase, false, []int{0}, "created"},
	} {
		t.Run(name, func(t *testing.T) {
			w := newWorld(t)
			pull := mergedBy(c.method, w.open(fix(), adding("there"), adding("last")))
			commits := pull.Snapshot().Landed
			if c.own {
				commits = pull.Snapshot().Commits
			}
			w.repo.Commit(release, adding("there"))
			for _, i := range c.picked {
				change := []fakegithub.Change{edit("a.txt", changed{3: "adapted"}), {}, adding("last")}[i]
				change.Message = "By hand\n\n(cherry picked from commit " + commits[i] + ")"
				w.repo.Commit(release, change)
			}

			assert.Equal(t, w.dispatch(pull, release).result().Status, c.want)
		})
	}
}

func TestAnEmptyDraftThatWasMergedUnfilledBroughtNothing(t *testing.T) {
	w := newWorld(t)
	pull := w.mergedAsking(fix())
	w.dispatch(pull, release, with{"cherry_pick": "false"})
	mergedBy(fakegithub.MergeCommit, w.backport())

	w.closed(pull).ended(0, statuses{release: "skipped"})
	w.dispatch(pull, release).ended(0, statuses{release: "created"})
}

func TestAPullRequestThatOnlyMentionsTheOriginalIsNotItsBackport(t *testing.T) {
	for body, want := range map[string]string{"Backport of #7, which needs #1": "created", "Backport of #1, after #7": "present"} {
		t.Run(body, func(t *testing.T) {
			w := newWorld(t)
			pull := w.merged(fix())
			spec := fakegithub.PullSpec{Base: release, Head: "backport-1-to-" + release, Body: body, Changes: []fakegithub.Change{adding("other")}}
			mergedBy(fakegithub.Squash, w.repo.Open(spec))

			w.dispatch(pull, release).ended(0, statuses{release: want})
		})
	}
}

func TestABranchThatHeadsAnotherPullRequestIsNotMoved(t *testing.T) {
	w := newWorld(t)
	pull := w.merged(fix())
	w.leaveBranchOnly(pull)
	branch := "backport-1-to-" + release
	w.repo.Open(fakegithub.PullSpec{Base: newer, Head: branch})
	tip := w.repo.SHA(branch)
	w.repo.Commit(release, adding("only-for-1.0"))

	assertContains(t, w.dispatch(pull, release).ended(1, statuses{release: "failed"}).result().Reason, "#2", newer)
	assert.Equal(t, w.repo.SHA(branch), tip)
}

func TestABackportIsRememberedThroughADisableAndANewBranchName(t *testing.T) {
	w := newWorld(t)
	pull, _ := w.backportedFix()
	w.say(pull, "/backport disable "+release)

	w.dispatch(pull, release, with{"branch_name": "bp/{number}/{target}"}).ended(0, statuses{release: "exists"})
}
