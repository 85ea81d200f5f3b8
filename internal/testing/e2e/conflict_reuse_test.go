package e2e

import (
	"testing"

	"gotest.tools/v3/assert"

	"github.com/org/backport-action/internal/testing/fakegithub"
)

// draftedOnNewer returns a fix that conflicts with both release branches, and its draft for the newer one.
func (w *world) draftedOnNewer() (pull, draft *fakegithub.Pull) {
	w.repo.Commit(newer, edit("a.txt", changed{3: "release"}))
	pull = w.conflicting()
	w.dispatch(pull, newer, with{"on_conflict": "draft"}).ended(0, statuses{newer: "conflict"})
	return pull, w.backport()
}

func resolveDraft(draft *fakegithub.Pull) *fakegithub.Pull {
	draft.AddCommits(edit("a.txt", changed{3: "resolved"}))
	return draft
}

func TestAMergedResolutionServesAnotherBranch(t *testing.T) {
	for _, method := range landingMethods {
		t.Run(string(method), func(t *testing.T) {
			w := newWorld(t)
			pull, draft := w.draftedOnNewer()
			w.dispatch(pull, release).ended(1, statuses{release: "conflict"})
			resolveDraft(draft).Merge(fakegithub.MergeOptions{Method: method})

			w.sweep(with{"auto_merge": "squash"})

			reused := w.repo.OpenedByAPI()[1]
			b := reused.Snapshot()
			assert.Equal(t, w.repo.File(b.Head, "a.txt"), lines("a.txt", changed{3: "resolved"}))
			assertContains(t, b.Body, "reuses the resolution in #2")
			assertContains(t, only(t, commitsOf(reused)).Message, "Backport-of: #1", "Backported-to: "+release)
			assert.Assert(t, b.Base == release && !b.Draft && b.AutoMerge.Method == "", "%+v", b)
		})
	}
}

func TestAnUnfitResolutionIsNotReused(t *testing.T) {
	for name, spoil := range map[string]func(w *world, draft *fakegithub.Pull){
		"still open":        func(_ *world, draft *fakegithub.Pull) { resolveDraft(draft) },
		"merged unresolved": func(_ *world, draft *fakegithub.Pull) { draft.Merge(fakegithub.MergeOptions{}) },
		"merged with markers left": func(_ *world, draft *fakegithub.Pull) {
			draft.AddCommits(edit("b.txt", changed{3: "something else"}))
			draft.Merge(fakegithub.MergeOptions{})
		},
		"reverted": func(w *world, draft *fakegithub.Pull) {
			w.repo.Revert(newer, resolveDraft(draft).Merge(fakegithub.MergeOptions{}).Snapshot().MergeSHA, "")
		},
		"conflicts too": func(w *world, draft *fakegithub.Pull) {
			resolveDraft(draft).Merge(fakegithub.MergeOptions{})
			w.repo.Commit(release, edit("a.txt", changed{3: "different again"}))
		},
	} {
		t.Run(name, func(t *testing.T) {
			w := newWorld(t)
			pull, draft := w.draftedOnNewer()
			spoil(w, draft)

			w.dispatch(pull, release).ended(1, statuses{release: "conflict"})
		})
	}
}

func TestABackportWithPrerequisitesIsNotReusedUnasked(t *testing.T) {
	w := newWorld(t)
	pull := w.needingFirst()
	w.say(pull, "/backport --with-prerequisites "+newer).ended(0, statuses{newer: "created"})
	w.backport().Merge(fakegithub.MergeOptions{})

	w.assertNeeds(pull, 1)
}

func TestACleanPickIsPreferredToAResolution(t *testing.T) {
	w := newWorld(t)
	pull, draft := w.draftedOnNewer()
	resolveDraft(draft).Merge(fakegithub.MergeOptions{})
	w.repo.Commit(release, edit("a.txt", nil))

	run := w.dispatch(pull, release).ended(0, statuses{release: "created"})

	assert.Equal(t, w.repo.File(run.result().Branch, "a.txt"), lines("a.txt", changed{3: "fixed"}))
}
