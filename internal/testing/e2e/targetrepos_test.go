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

func TestAnOutageInAnotherRepositoryFailsOnlyItsOwnTarget(t *testing.T) {
	triggers := map[string]func(*world, *fakegithub.Pull) outcome{
		"dispatch": func(w *world, p *fakegithub.Pull) outcome {
			return w.dispatch(p, longTermMaster+" "+release, withLongTermRepo)
		},
		"command": func(w *world, p *fakegithub.Pull) outcome {
			return w.say(p, "/backport "+longTermMaster+" "+release, withLongTermRepo)
		},
		"push":  func(w *world, p *fakegithub.Pull) outcome { return w.pushOf(p, withLongTermRepo) },
		"sweep": func(w *world, _ *fakegithub.Pull) outcome { return w.sweep(withLongTermRepo) },
	}
	for name, trigger := range triggers {
		for _, down := range []string{"widget-lts", "widget-lts/pulls", "widget-lts/commits", "widget-lts.git"} {
			t.Run(name+" "+down, func(t *testing.T) {
				w := newWorld(t)
				w.addLongTermRepo()
				pull := w.repo.Open(fakegithub.PullSpec{
					Labels: []string{"backport=" + longTermMaster, "backport=" + release}, Changes: []fakegithub.Change{fix()},
				}).Merge(fakegithub.MergeOptions{})
				w.hub.SetFaultHook(func(r fakegithub.Request) fakegithub.Fault {
					if strings.Contains(r.Path, down) {
						return fakegithub.BadGateway
					}
					return fakegithub.NoFault
				})

				trigger(w, pull).ended(1, statuses{release: "created", longTermMaster: "failed"})
			})
		}
	}
}

func TestCopiedWordsCloseNoIssueOfAnotherRepository(t *testing.T) {
	w := newWorld(t)
	lts := w.addLongTermRepo()
	change := fix()
	change.Message = "Fix #7\n\nCloses GH-8"
	pull := w.repo.Open(fakegithub.PullSpec{Title: "Fixes #7", Changes: []fakegithub.Change{change}}).Merge(fakegithub.MergeOptions{})

	w.dispatch(pull, longTermMaster, withLongTermRepo, with{"pull_title": "{title}: {subject}", "auto_merge": "squash"})

	b := only(t, lts.OpenedByAPI()).Snapshot()
	assert.Equal(t, b.Title, "Fixes acme/widget#7: Fix acme/widget#7 (acme/widget#1)")
	assertContains(t, b.AutoMerge.Body, "Closes acme/widget#8")
}
