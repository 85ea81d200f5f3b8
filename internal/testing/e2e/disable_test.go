package e2e

import (
	"strings"
	"testing"

	"gotest.tools/v3/assert"

	"github.com/org/backport-action/internal/testing/fakegithub"
)

func TestDisableRemovesTheLabelsThatItNames(t *testing.T) {
	w := newWorld(t)
	w.addLongTermRepo()
	labels := []string{"bug", "Backport " + release, "backport=" + release, "backport=widget-lts:master", "backport=gone", "backport=v*", "backport=banned:x"}
	w.repo.CreateBranch("v1", "main")
	for words, removed := range map[string][]string{
		release:                  labels[1:3],
		":" + release:            labels[1:3],
		"widget " + release:      labels[1:3],
		"widget-lts master":      labels[3:4],
		"acme/widget-lts:master": labels[3:4],
		"widget-lts":             labels[3:4],
		"gone":                   labels[4:5],
		"v*":                     labels[5:6],
		"banned:x":               labels[6:],
		"":                       labels[1:],
	} {
		pull := w.repo.Open(fakegithub.PullSpec{Labels: labels, Changes: []fakegithub.Change{fix()}})

		run := w.say(pull, "/backport disable "+words, withLongTermRepo)

		assert.Equal(t, run.code, 0, run.log)
		assert.DeepEqual(t, sorted(append(pull.Snapshot().Labels, removed...)), sorted(labels))
		assert.Equal(t, len(w.gitRequests()), 0)
	}
}

func TestDisableStopsATargetWhateverNamedIt(t *testing.T) {
	for name, spec := range map[string]fakegithub.PullSpec{"a milestone": {Milestone: "1.0"}, "a glob": {Labels: []string{"backport release/*"}}} {
		t.Run(name, func(t *testing.T) {
			w := newWorld(t)
			w.repo.AddMilestones("1.1")
			spec.Changes = []fakegithub.Change{fix()}
			pull := w.repo.Open(spec)
			w.say(pull, "/backport disable "+release, withMilestones).ended(0, statuses{release: "skipped"})

			w.pushOf(pull.Merge(fakegithub.MergeOptions{}), withMilestones).ended(0, statuses{release: "skipped", newer: "created"})
			w.sweep(withMilestones).ended(0, statuses{release: "skipped", newer: "exists"})
			w.closed(pull, with{"pr": number(pull), "target": release}).ended(0, statuses{release: "skipped"})

			w.say(pull, "/backport "+release, withMilestones).ended(0, statuses{release: "created"})
		})
	}
}

func TestANewLabelAsksForADisabledTargetAgain(t *testing.T) {
	w := newWorld(t)
	pull := w.mergedAsking(fix())
	w.say(pull, "/backport disable").ended(0, statuses{release: "skipped"})
	w.assertIdle(w.sweep())
	w.label(pull, "backport "+release).ended(0, statuses{release: "created"})
}

func TestDisableEndsTheRetriesOfAConflict(t *testing.T) {
	for _, words := range []string{release, ""} {
		t.Run(words, func(t *testing.T) {
			w := newWorld(t)
			pull := w.conflicting()
			w.dispatch(pull, release).ended(1, statuses{release: "conflict"})
			w.repo.DeleteBranch(release)

			w.say(pull, "/backport disable "+words).ended(0, statuses{release: "skipped"})

			assertLabelledWith(t, pull)
			w.assertIdle(w.sweep())
		})
	}
}

func TestABareDisableSaysThatAMilestoneStillCounts(t *testing.T) {
	w := newWorld(t)
	pull := w.repo.Open(fakegithub.PullSpec{Milestone: "1.1", Changes: []fakegithub.Change{fix()}})
	w.say(pull, "/backport disable", withMilestones).ended(0, statuses{})
	assertContains(t, only(t, said(pull)), "`/backport disable "+newer+"`")
}

func TestTheLastCommandForATargetCounts(t *testing.T) {
	w := newWorld(t)
	pull := w.open(fix())
	w.say(pull, "/backport release/*\n/backport disable "+release).ended(0, statuses{release: "skipped", newer: "waiting"})
	assertLabelledWith(t, pull, "backport="+newer)
}

func TestADisableThatFailsNeverBecomesARequest(t *testing.T) {
	w := newWorld(t)
	pull := w.mergedAsking(fix())
	w.hub.SetFaultHook(func(r fakegithub.Request) fakegithub.Fault {
		if strings.Contains(r.Path, "/labels/") {
			return fakegithub.BadGateway
		}
		return fakegithub.NoFault
	})
	w.say(pull, "/backport disable").ended(1, statuses{release: "failed"})
	assertLabelledWith(t, pull, "backport "+release)
}
