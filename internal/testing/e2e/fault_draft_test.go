package e2e

import (
	"strings"
	"testing"

	"gotest.tools/v3/assert"

	"github.com/org/backport-action/internal/testing/fakegithub"
)

func TestAConflictDraftIsCompletedAfterAKill(t *testing.T) {
	for _, kind := range []string{"POST pulls", "PATCH issues 2"} {
		t.Run(kind, func(t *testing.T) {
			w := newWorld(t, release)
			w.repo.Commit(release, itsOwn())
			w.mergedAsking(fix())
			w.killAt(faultSite{kind: kind}, w.sweepStep(withDrafts))

			w.sweep(withDrafts).ended(0, statuses{release: "exists"})

			assertLabelledWith(t, w.backport(), "backport", "backport-conflict")
			assert.DeepEqual(t, w.backport().Snapshot().Assignees, []string{fakegithub.Author})
			w.assertSettled(withDrafts)
		})
	}
}

func TestSettlingIsNotOfferedForADraftThatAPersonHasPushedTo(t *testing.T) {
	w := newWorld(t, release)
	pull := w.touching()
	w.dispatch(pull, release, withDrafts).ended(0, statuses{release: "conflict"})
	w.backport().AddCommits(adding("by-hand"))

	assert.Assert(t, !w.sweep(withDrafts).result().Resolvable)

	assert.Assert(t, !strings.Contains(only(t, said(pull)), "--resolve"))
}
