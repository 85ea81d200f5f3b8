package e2e

import (
	"strings"
	"testing"

	"gotest.tools/v3/assert"

	"github.com/org/backport-action/internal/testing/fakegithub"
)

var (
	applying    = with{"auto_resolve": "apply", "auto_merge": "squash"}
	settledText = lines("a.txt", changed{3: "fixed", 4: "release"})
)

// touching returns a merged fix of the line above one that release has changed.
func (w *world) touching(more ...fakegithub.Change) *fakegithub.Pull {
	w.repo.Commit(release, edit("a.txt", changed{4: "release"}))
	return w.merged(append(more, fix())...)
}

func (w *world) assertSettledBackport() {
	w.t.Helper()
	b := w.backport().Snapshot()
	assert.Equal(w.t, w.repo.File(b.Head, "a.txt"), settledText)
	assertLabelledWith(w.t, w.backport(), "backport", "backport-adapted")
	assert.Assert(w.t, !b.Draft && b.AutoMerge == fakegithub.AutoMerge{})
	assertContains(w.t, b.Body, "`a.txt`", "```diff", "\n+fixed\n release\n")
}

func TestAConflictThatOnlyTouchesIsSettledOnRequest(t *testing.T) {
	w := newWorld(t, release)
	pull := w.touching()

	assert.Assert(t, w.dispatch(pull, release).ended(1, statuses{release: "conflict"}).result().Resolvable)
	assertContains(t, only(t, said(pull)), "`/backport --resolve "+release+"`")

	run := w.say(pull, "/backport --resolve "+release, with{"auto_merge": "squash"}).ended(0, statuses{release: "created"})
	assert.DeepEqual(t, run.result().Resolved, []string{"a.txt"})
	w.assertSettledBackport()
	assertLabelledWith(t, pull)
	assert.DeepEqual(t, w.dispatch(pull, release).ended(0, statuses{release: "exists"}).result().Resolved, []string{"a.txt"})
	w.assertSettledBackport()
}

func TestWithAutoResolveOffNothingIsOfferedUntilItIsTurnedOn(t *testing.T) {
	w := newWorld(t, release)
	pull := w.touching()
	assert.Assert(t, !w.dispatch(pull, release, with{"auto_resolve": "off"}).ended(1, statuses{release: "conflict"}).result().Resolvable)

	w.sweep(applying).ended(0, statuses{release: "created"})
	w.assertSettledBackport()
}

func TestResolveReplacesOurUntouchedDraft(t *testing.T) {
	w := newWorld(t, release)
	pull, drafting := w.touching(), with{"on_conflict": "draft"}
	assert.Assert(t, w.dispatch(pull, release, drafting).ended(0, statuses{release: "conflict"}).result().Resolvable)

	run := w.say(pull, "/backport --resolve "+release, drafting).ended(0, statuses{release: "exists"})

	assertContains(t, run.result().Reason, "It was picked again. The action settled")
	w.assertSettledBackport()
	assert.Assert(t, !strings.Contains(w.backport().Snapshot().Body, "This has conflicts"))
}

func TestADraftHasMarkersOnlyWhereTheSidesClash(t *testing.T) {
	w := newWorld(t, release)
	w.repo.Commit(release, edit("b.txt", changed{4: "release", 20: "clash"}))
	pull := w.touching(edit("b.txt", changed{3: "fixed", 20: "main"}))

	run := w.dispatch(pull, release, applying, with{"on_conflict": "draft"}).ended(0, statuses{release: "conflict"})

	assert.DeepEqual(t, run.result().Conflicts, []string{"b.txt"})
	assert.DeepEqual(t, run.result().Resolved, []string{"a.txt", "b.txt"})
	head := w.backport().Snapshot().Head
	assert.Equal(t, w.repo.File(head, "a.txt"), settledText)
	assert.Equal(t, w.repo.File(head, "b.txt"),
		lines("b.txt", changed{3: "fixed", 4: "release", 20: "<<<<<<< TARGET\nclash\n=======\nmain\n>>>>>>> SOURCE"}))
}

func TestASettledBackportNamesItsPrerequisiteAndIsCleanOnceThatArrives(t *testing.T) {
	w := newWorld(t, release)
	earlier := w.merged(edit("a.txt", changed{4: "earlier"}))
	pull := w.merged(edit("a.txt", changed{3: "fixed", 4: "earlier"}))

	w.dispatch(pull, release, applying).ended(0, statuses{release: "created"})
	b := w.backport()
	assert.Equal(t, w.repo.File(b.Snapshot().Head, "a.txt"), lines("a.txt", changed{3: "fixed"}))
	assertContains(t, b.Snapshot().Body, "cleanly after #"+number(earlier))

	w.repo.Commit(release, edit("a.txt", changed{4: "earlier"}))
	w.sweep(applying)
	assertLabelledWith(t, b, "backport")
	assert.Assert(t, strings.HasPrefix(b.Snapshot().Body, "Backport of"), b.Snapshot().Body)
}

func TestIncludedPrerequisitesComeBeforeSettling(t *testing.T) {
	w := newWorld(t, release)
	w.merged(edit("a.txt", changed{4: "earlier"}))
	pull := w.merged(edit("a.txt", changed{3: "fixed", 4: "earlier"}))

	run := w.dispatch(pull, release, applying, with{"prerequisites": "include"}).ended(0, statuses{release: "created"})

	assert.Equal(t, len(run.result().Resolved), 0)
	assert.Equal(t, len(commitsOf(w.backport())), 2)
}

func TestThePreviewOffersToSettleAndTheMergeDoesIt(t *testing.T) {
	w := newWorld(t, release)
	w.repo.Commit(release, edit("a.txt", changed{4: "release"}))
	pull := w.open(fix())

	assert.Assert(t, w.say(pull, "/backport "+release).ended(0, statuses{release: "waiting"}).result().Resolvable)
	assertContains(t, only(t, said(pull)), "`/backport --resolve "+release+"`")
	w.say(pull, "/backport --resolve "+release).ended(0, statuses{release: "waiting"})

	w.pushOf(pull.Merge(fakegithub.MergeOptions{})).ended(0, statuses{release: "created"})
	w.assertSettledBackport()
}

func TestAUnionRuleBringsAnEntryWithoutItsNeighbours(t *testing.T) {
	w := newWorld(t, release)
	w.merged(edit("a.txt", changed{3: "a feature\na.txt 3"}))
	pull := w.merged(edit("a.txt", changed{3: "the fix\na feature\na.txt 3"}))

	w.dispatch(pull, release, with{"conflict_rules": "a.txt: union"}).ended(0, statuses{release: "created"})

	assert.Equal(t, w.repo.File(w.backport().Snapshot().Head, "a.txt"), lines("a.txt", changed{3: "the fix\na.txt 3"}))
}

func TestAnUnknownNameInAnyCommitKeepsAConflictUnsettled(t *testing.T) {
	w := newWorld(t, release)
	w.repo.Commit(release, edit("a.txt", changed{4: "release"}))
	w.merged(edit("b.txt", changed{1: "retryLimit := 3"}))
	pull := w.open(fix(), edit("b.txt", changed{1: "retryLimit := 3", 20: "check(retryLimit)"})).
		Merge(fakegithub.MergeOptions{Method: fakegithub.Rebase})

	run := w.dispatch(pull, release, applying, with{"on_conflict": "draft"}).ended(0, statuses{release: "conflict"})

	assert.DeepEqual(t, run.result().Conflicts, []string{"a.txt"})
}

func TestCommitsThatCancelOutOnceSettledOpenNoBackport(t *testing.T) {
	w := newWorld(t)
	w.repo.Commit(release, edit("a.txt", changed{4: "release"}))
	pull := w.open(fix(), undoFix()).Merge(fakegithub.MergeOptions{Method: fakegithub.Rebase})

	w.dispatch(pull, release, applying).ended(0, statuses{release: "present"})

	assert.Equal(t, len(w.repo.OpenedByAPI()), 0)
}
