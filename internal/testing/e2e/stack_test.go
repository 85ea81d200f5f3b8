package e2e

import (
	"fmt"
	"slices"
	"testing"
	"time"

	"gotest.tools/v3/assert"

	"github.com/org/backport-action/internal/testing/fakegithub"
	"github.com/org/backport-action/internal/testing/fakerunner"
)

func layer(changes ...fakegithub.Change) fakegithub.PullSpec {
	return fakegithub.PullSpec{Labels: []string{"backport " + release}, Changes: changes}
}

// brought lists the files that each backport changes.
func (w *world) brought() []string {
	var files []string
	for _, backport := range w.repo.OpenedByAPI() {
		b := backport.Snapshot()
		files = append(files, w.repo.Git("diff", "--name-only", b.Base, b.Head))
	}
	return files
}

func TestAPushBackportsEachMemberOfAStackAlone(t *testing.T) {
	for _, method := range everyMergeMethod {
		for _, retarget := range []bool{false, true} {
			t.Run(fmt.Sprint(method, " retargeted ", retarget), func(t *testing.T) {
				w := newWorld(t)
				file := func(name string) fakegithub.Change {
					change := fakegithub.Write(name, name+"\n")
					change.Message = "Add " + name
					return change
				}
				stack := w.repo.OpenStack(layer(file("low")), layer(file("mid1"), file("mid2")), layer(file("top")))
				before := w.repo.Commit("main", file("meanwhile"))
				stack.Merge(fakegithub.StackMerge{Method: method, Retarget: retarget})

				run := w.run(fakerunner.Push(w.repo, fakerunner.PushSpec{Before: before}))

				assert.DeepEqual(t, run.inTurn(), []string{"#1 created", "#2 created", "#3 created"})
				assert.DeepEqual(t, w.brought(), []string{"low", "mid1\nmid2", "top"})
				assertContains(t, only(t, commitsOf(w.repo.OpenedByAPI()[2])).Message, "Backported-from: main\n")
			})
		}
	}
}

func TestAMemberOfAStackWaitsForTheOneThatItBuildsOn(t *testing.T) {
	w := newWorld(t)
	before := w.repo.SHA("main")
	w.repo.OpenStack(layer(fix()), layer(edit("a.txt", changed{3: "fixed again"}))).
		Merge(fakegithub.StackMerge{Method: fakegithub.MergeCommit})

	assert.DeepEqual(t, w.run(fakerunner.Push(w.repo, fakerunner.PushSpec{Before: before})).inTurn(), []string{"#1 created", "#2 waiting"})
	w.backport().Merge(fakegithub.MergeOptions{})

	assert.DeepEqual(t, w.sweep().inTurn(), []string{"#1 present", "#2 created"})
}

func TestThePreviewOfAStackedPullRequestIsOfItsOwnChange(t *testing.T) {
	w := newWorld(t)
	w.repo.Commit(release, edit("a.txt", changed{3: "release"}))
	stack := w.repo.OpenStack(layer(fix()), layer(edit("b.txt", changed{3: "fixed"})))

	run := w.label(stack.Members[1], "backport "+release).ended(0, statuses{release: "waiting"})

	assertContains(t, run.log, "would apply cleanly")
}

// mergedStack lands one member for each change by one merge commit, on a base that has moved meanwhile.
func (w *world) mergedStack(changes ...fakegithub.Change) []*fakegithub.Pull {
	var specs []fakegithub.PullSpec
	for _, change := range changes {
		specs = append(specs, fakegithub.PullSpec{Changes: []fakegithub.Change{change}})
	}
	stack := w.repo.OpenStack(specs...)
	w.repo.Commit("main", adding("meanwhile"))
	stack.Merge(fakegithub.StackMerge{Method: fakegithub.MergeCommit})
	return stack.Members
}

func TestOnlyTheNeededMembersOfAStackArePrerequisites(t *testing.T) {
	w := newWorld(t)
	w.merged(edit("a.txt", changed{3: "one"}))
	w.mergedStack(edit("a.txt", changed{3: "two"}), adding("middle"), edit("a.txt", changed{3: "three"}), adding("top"))
	pull := w.merged(edit("a.txt", changed{3: "four"}))

	run := w.dispatch(pull, release).ended(1, statuses{release: "conflict"})
	assert.DeepEqual(t, only(t, run.results).Prerequisites, []int{1, 2, 4})

	w.say(pull, "/backport --with-prerequisites "+release).ended(0, statuses{release: "created"})
	assert.DeepEqual(t, w.brought(), []string{"a.txt"})
	assert.Equal(t, len(commitsOf(w.backport())), 4)
}

func TestALaterChangeWaitsForTheOpenBackportOfAStacksMember(t *testing.T) {
	later := map[string]fakegithub.Change{"builds on": edit("a.txt", changed{3: "fixed again"}), "undoes": undoFix()}
	for name, change := range later {
		for member := range 2 {
			t.Run(fmt.Sprint(name, " member ", member+1), func(t *testing.T) {
				w := newWorld(t)
				needed := w.mergedStack(slices.Insert([]fakegithub.Change{adding("other")}, member, fix())...)[member]
				w.dispatch(needed, release).ended(0, statuses{release: "created"})
				w.hub.Advance(72 * time.Hour)

				run := w.dispatch(w.merged(change), release).ended(0, statuses{release: "waiting"})

				assert.DeepEqual(t, only(t, run.results).Prerequisites, []int{needed.Number})
				w.backport().Merge(fakegithub.MergeOptions{})
				assert.Equal(t, w.sweep().inTurn()[1], "#4 created")
			})
		}
	}
}

func TestTheRevertOfAStacksMergeCommitStopsEveryMember(t *testing.T) {
	inEachWay(t, pushOrSweep, func(_ *testing.T, w *world, how way) {
		w.repo.OpenStack(layer(fix()), layer(adding("top"))).Merge(fakegithub.StackMerge{Method: fakegithub.MergeCommit})
		merge := w.repo.SHA("main")
		w.sweep()
		w.hub.Advance(72 * time.Hour)
		w.repo.Commit("main", saying("Take the stack out\n\nThis reverts commit "+merge+".", undoFix()))

		w.hears(how, news{push: fakerunner.PushSpec{Before: merge}}).endedInTurn(0, "skipped", "skipped")
	})
}
