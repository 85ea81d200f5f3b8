package e2e

import (
	"strings"
	"testing"

	"gotest.tools/v3/assert"

	"github.com/org/backport-action/internal/testing/fakegithub"
	"github.com/org/backport-action/internal/testing/fakerunner"
)

func TestThePreviewTellsEachTargetAndFollowsPushes(t *testing.T) {
	w := newWorld(t)
	w.repo.Commit(release, edit("a.txt", changed{3: "release"}))
	pull := w.repo.Open(fakegithub.PullSpec{Changes: []fakegithub.Change{fix(), edit("b.txt", changed{3: "fixed"})}, Labels: []string{"backport " + newer}})
	branches := w.repo.Branches()

	run := w.label(pull, "backport "+release, with{"on_conflict": "draft"}).ended(0, statuses{release: "waiting", newer: "waiting"})

	for _, result := range run.results {
		assert.DeepEqual(t, result.Conflicts, map[string][]string{release: {"a.txt"}}[result.Target])
	}
	assertContains(t, only(t, said(pull)), "would apply cleanly", "would conflict", "`a.txt`: both changed")
	assert.DeepEqual(t, w.repo.Branches(), branches)
	assert.Equal(t, len(pull.Snapshot().Labels), 2)

	first := only(t, pull.Comments()).ID
	pull.AddCommits(edit("a.txt", nil))
	w.run(fakerunner.PullRequest(pull, fakerunner.Activity{Action: "synchronize"})).ended(0, statuses{release: "waiting", newer: "waiting"})

	edited := only(t, pull.Comments())
	assert.Assert(t, edited.ID == first && !strings.Contains(edited.Body, "would conflict"), edited.Body)
}

func TestThePreviewLeavesOutWhatTheBaseGained(t *testing.T) {
	w := newWorld(t)
	w.repo.Commit(release, edit("b.txt", changed{3: "release"}))
	pull := w.open(fix())
	w.repo.Commit("main", edit("b.txt", changed{3: "main"}))
	pull.MergeBaseIntoHead(nil)
	w.repo.Commit("main", edit("b.txt", changed{3: "main again"}))

	run := w.label(pull, "backport "+release).ended(0, statuses{release: "waiting"})

	assertContains(t, run.result().Reason, "would apply cleanly")
}

func TestThePreviewKnowsTheRules(t *testing.T) {
	for rule, want := range map[string]string{"union": "`conflict_rules` settle", "target": "would change nothing"} {
		t.Run(rule, func(t *testing.T) {
			w := newWorld(t)
			w.repo.Commit(release, edit("a.txt", changed{3: "release"}))

			run := w.label(w.open(fix()), "backport "+release, with{"conflict_rules": "a.txt: " + rule}).ended(0, statuses{release: "waiting"})

			assertContains(t, run.result().Reason, want)
		})
	}
}

func TestThePreviewReachesAnotherRepository(t *testing.T) {
	w := newWorld(t)
	other, target, allowed := w.conflictSibling()
	other.Commit("master", edit("a.txt", changed{3: "gadget"}))

	run := w.say(w.open(fix()), "/backport "+target, allowed).ended(0, statuses{target: "waiting"})

	assert.DeepEqual(t, run.result().Conflicts, []string{"a.txt"})
}

func TestAPreviewThatCannotBeMadeIsGreen(t *testing.T) {
	w := newWorld(t)
	w.hub.SetFaultHook(func(r fakegithub.Request) fakegithub.Fault {
		if r.Git {
			return fakegithub.BadGateway
		}
		return fakegithub.NoFault
	})

	run := w.label(w.open(fix()), "backport "+release).ended(0, statuses{release: "waiting"})

	assertContains(t, only(t, run.annotations("warning")), "No preview")
}
