package e2e

import (
	"strings"
	"testing"

	"gotest.tools/v3/assert"

	"github.com/org/backport-action/internal/testing/fakegithub"
)

func TestAConflictThatComesLaterCallsWhoeverAsked(t *testing.T) {
	w := newWorld(t)
	original := w.merged(fix())
	w.sayAs("rev2", original, "/backport "+release).gave("#1 created")

	w.hears(bySweep, w.pushes(itsOwn())).gave()

	assertMentions(t, original, "rev2")
}

func TestAConflictInABotsChangeCallsWhoeverLabelledOrMergedIt(t *testing.T) {
	for want, labeller := range map[string]string{"rev1": "rev1", "rev2": "labeller[bot]"} {
		t.Run(labeller, func(t *testing.T) {
			w := newWorld(t)
			w.repo.Commit(release, itsOwn())
			original := w.repo.Open(fakegithub.PullSpec{Author: "updater[bot]", Changes: []fakegithub.Change{fix()}})
			w.labels(labeller, original)

			w.hears(bySweep, w.merges(original, fakegithub.MergeOptions{By: "rev2"})).gave("#1 conflict")

			assertMentions(t, original, want)
		})
	}
}

func TestTheSameConflictOnSeveralTargetsIsExplainedOnce(t *testing.T) {
	w := newWorld(t)
	w.repo.CreateBranch(newer, w.repo.Commit(release, itsOwn()))
	w.repo.CreateBranch("release/1.2", release)
	original := w.merged(fix())
	w.dispatch(original, release)
	alone := strings.Count(statusText(original), "a.txt")

	w.dispatch(original, "release/*")

	text := statusText(original)
	assert.Equal(t, strings.Count(text, "a.txt"), alone, text)
	assertContains(t, rowFor(original).details, "resolution")
	assert.Assert(t, strings.Count(text, "take over") <= 1, text)
}
