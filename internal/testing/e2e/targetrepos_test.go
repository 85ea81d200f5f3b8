package e2e

import (
	"strings"
	"testing"

	"gotest.tools/v3/assert"

	"github.com/org/backport-action/internal/testing/fakegithub"
)

const longTermMaster = "acme/widget-lts:master"

var withLongTermRepo = with{"target_repos": "acme/widget-lts"}

// addLongTermRepo adds acme/widget-lts, which has the first a.txt on master and on old, and no history in common.
func (w *world) addLongTermRepo() *fakegithub.Repo {
	lts := w.hub.NewRepo("acme/widget-lts", "master")
	lts.Commit("master", edit("a.txt", nil))
	lts.CreateBranch("old", "master")
	return lts
}

func TestARepositoryOutsideTargetReposIsNeverContacted(t *testing.T) {
	w := newWorld(t)
	w.addLongTermRepo()
	pull := w.merged(fix())
	for _, ask := range []func() outcome{
		func() outcome { return w.say(pull, "/backport "+longTermMaster) },
		func() outcome { return w.dispatch(pull, longTermMaster) },
		func() outcome { return w.label(pull, "backport="+longTermMaster) },
	} {
		run := ask()
		assert.Equal(t, run.code, 1)
		assertContains(t, run.log, "target_repos")
		for _, request := range w.hub.Requests() {
			assert.Assert(t, !strings.Contains(request.Path, "widget-lts"), request.Path)
		}
	}
}

func TestABackportInAnotherRepositoryNamesItsSource(t *testing.T) {
	w := newWorld(t)
	lts := w.addLongTermRepo()
	pull := w.merged(fix())

	w.dispatch(pull, "widget-lts:master", withLongTermRepo).ended(0, statuses{longTermMaster: "created"})

	backport := only(t, lts.OpenedByAPI())
	assert.Equal(t, lts.File(backport.Snapshot().Head, "a.txt"), lines("a.txt", changed{3: "fixed"}))
	assertContains(t, backport.Snapshot().Body, "acme/widget#1")
	assertContains(t, only(t, commitsOf(backport)).Message, "Backport-of: acme/widget#1")
	w.say(pull, "/backport widget-lts", withLongTermRepo).ended(0, statuses{longTermMaster: "exists"})
	assertContains(t, w.sweep(withLongTermRepo).summary, "acme/widget-lts", "[master] Fix the thing")
	backport.Merge(fakegithub.MergeOptions{})
	w.say(pull, "/backport widget-lts", withLongTermRepo).ended(0, statuses{longTermMaster: "present"})
}

func TestATargetRepoThatCannotBeReadStopsNoSweep(t *testing.T) {
	w := newWorld(t)
	w.mergedAsking(fix())
	run := w.sweep(withLongTermRepo).ended(0, statuses{release: "created"})
	assertContains(t, only(t, run.annotations("warning")), "acme/widget-lts")
}
