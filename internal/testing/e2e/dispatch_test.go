package e2e

import (
	"testing"

	"gotest.tools/v3/assert"

	"github.com/org/backport-action/internal/testing/fakegithub"
)

func TestDispatchOpensABackport(t *testing.T) {
	w := newWorld(t)
	pull := w.repo.Open(fakegithub.PullSpec{
		Title: "Fix the thing", Body: "Why it broke.", Changes: []fakegithub.Change{fix()},
		Reviews: []fakegithub.Review{{Login: "rev1", State: "APPROVED"}}, Reviewers: []string{"rev2"},
	}).Merge(fakegithub.MergeOptions{Method: fakegithub.Squash})

	run := w.dispatch(pull, release).ended(0, statuses{release: "created"})

	b := w.backport().Snapshot()
	assert.Equal(t, b.Title, "[release/1.0] Fix the thing")
	assert.Equal(t, b.Body, "Backport of #1 to `release/1.0`.\n\n---\n\nWhy it broke.")
	assert.Equal(t, b.Head, "backport-1-to-release/1.0")
	assert.DeepEqual(t, sorted(b.Reviewers), []string{"rev1", "rev2"})
	assert.DeepEqual(t, b.Assignees, []string{fakegithub.Author})
	assert.DeepEqual(t, b.Labels, []string{"backport"})
	assert.Equal(t, w.repo.File(b.Head, "a.txt"), lines("a.txt", changed{3: "fixed"}))
	assert.Equal(t, len(commitsOf(w.backport())), 1)
	assert.Equal(t, run.outputs["created"], "2")
	assertContains(t, only(t, said(pull)), release, "#2")
}
