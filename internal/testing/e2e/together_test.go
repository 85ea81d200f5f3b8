package e2e

import (
	"slices"
	"strings"
	"testing"
	"time"

	"gotest.tools/v3/assert"

	"github.com/org/backport-action/internal/testing/fakegithub"
)

// inTurnOnALine merges pull requests that each rewrite line 3 of a.txt.
func (w *world) inTurnOnALine(texts ...string) []*fakegithub.Pull {
	var pulls []*fakegithub.Pull
	for _, text := range texts {
		spec := fakegithub.PullSpec{Title: "Write " + text, Changes: []fakegithub.Change{edit("a.txt", changed{3: text})}}
		pulls = append(pulls, w.repo.Open(spec).Merge(fakegithub.MergeOptions{}))
	}
	return pulls
}

func (w *world) together(pulls string, inputs ...with) outcome {
	w.t.Helper()
	return w.dispatchCommits("", append([]with{{"pr": pulls, "together": "true"}}, inputs...)...)
}

func (o outcome) endedInTurn(code int, want ...string) outcome {
	o.t.Helper()
	assert.Assert(o.t, o.code == code && slices.Equal(o.statusesInTurn(), want), "exit %d with %v\n%s", o.code, o.statusesInTurn(), o.log)
	return o
}

func originalsIn(backport *fakegithub.Pull) []string {
	var originals []string
	for _, commit := range commitsOf(backport) {
		_, original, _ := strings.Cut(commit.Message, "Backport-of: ")
		originals = append(originals, strings.TrimSpace(original))
	}
	return originals
}

func TestPullRequestsGoTogetherToTheirEnd(t *testing.T) {
	w := newWorld(t, release)
	pulls, done := w.inTurnOnALine("one", "two"), with{"done_label": "done"}
	w.together("2 1", with{"dry_run": "true"}).endedInTurn(0, "clean", "clean")

	run := w.together("2 1").endedInTurn(0, "created", "created")

	b := w.backport()
	assert.Equal(t, run.outputs["created"], number(b))
	assert.Equal(t, b.Snapshot().Title, "[release/1.0] Write two")
	assert.DeepEqual(t, originalsIn(b), []string{"#1", "#2"})
	assertContains(t, only(t, said(pulls[0])), "🟢 open", "#3", "together with #2")
	w.together("1 2").endedInTurn(0, "exists", "exists")
	w.dispatch(pulls[0], release).endedInTurn(0, "exists")
	assertLabelledWith(t, b, "backport")

	b.Merge(fakegithub.MergeOptions{})
	w.sweep(done)
	for _, pull := range pulls {
		assertContains(t, only(t, said(pull)), "merged")
		assertLabelledWith(t, pull, "done")
	}
}

func TestWhatTheTargetHasIsLeftOutOfAGroup(t *testing.T) {
	w := newWorld(t, release)
	w.inTurnOnALine("one")
	commit := w.pushed(adding("pushed"), "Add it")
	w.merged(adding("other"))
	w.dispatch(w.merged(adding("newest")), release)
	w.backport().Merge(fakegithub.MergeOptions{})

	w.together("1 2 3", with{"commit": commit}).endedInTurn(0, "created", "created", "present", "created")

	assert.DeepEqual(t, originalsIn(w.repo.OpenedByAPI()[1]), []string{"#1", commit, "#2"})
}

func TestIfOneConflictsAllDoAndTheSweepKeepsThemTogether(t *testing.T) {
	w := newWorld(t, release)
	first := w.merged(adding("first"))
	second := w.conflicting()

	w.together("1 2").endedInTurn(1, "conflict", "conflict")
	assertContains(t, only(t, said(second)), "@maintainer", first.Snapshot().MergeSHA[:12]+" "+second.Snapshot().MergeSHA[:12])
	w.repo.Commit(release, adding("elsewhere"))
	w.sweep().endedInTurn(0, "conflict", "conflict")

	w.repo.Commit(release, edit("a.txt", nil))
	w.sweep()
	w.sweep()
	assert.DeepEqual(t, originalsIn(w.backport()), []string{"#1", "#2"})
	assertLabelledWith(t, first)
}

func TestAGroupSharesItsDraftAndItsClose(t *testing.T) {
	w := newWorld(t, release)
	w.conflicting()
	w.merged(adding("second"))

	w.together("1 2", with{"on_conflict": "draft"}).endedInTurn(0, "conflict", "conflict")
	assert.DeepEqual(t, originalsIn(w.backport()), []string{"#1", "#2"})

	w.backport().Close(fakegithub.CloseOptions{})
	w.repo.Commit(release, edit("a.txt", nil))
	w.sweep().endedInTurn(0, "skipped", "skipped")
}

func TestAGroupThatIsPickedAgainLosesNone(t *testing.T) {
	w := newWorld(t, release)
	w.merged(fix())
	w.merged(edit("b.txt", changed{3: "fixed"}))
	w.together("1 2")
	w.repo.Commit(release, edit("b.txt", changed{4: "release"}))

	w.sweep(applying)

	assert.DeepEqual(t, originalsIn(w.backport()), []string{"#1", "#2"})
	assert.Equal(t, w.repo.File(w.backport().Snapshot().Head, "b.txt"), lines("b.txt", changed{3: "fixed", 4: "release"}))
}

func TestAChangeNeverGoesWithoutItsUndoing(t *testing.T) {
	w := newWorld(t, release)
	w.inTurnOnALine("bad", "a.txt 3")
	w.together("1 2").endedInTurn(0, "created", "created")
	assert.DeepEqual(t, originalsIn(w.backport()), []string{"#1", "#2"})
}

func TestNoneOfAGroupGoesIfOneIsNotMerged(t *testing.T) {
	w := newWorld(t, release)
	w.merged(fix())
	w.open(adding("open"))

	assertContains(t, w.together("1 2").endedInTurn(1, "failed", "failed").results[0].Reason, "#2 cannot be backported")
	assert.Equal(t, len(w.repo.OpenedByAPI()), 0)
}

func TestAGroupWaitsForTheSoakOfItsNewest(t *testing.T) {
	w := newWorld(t, release)
	soak := with{"soak": "1d"}
	w.merged(fix())
	w.hub.Advance(30 * time.Hour)
	w.merged(adding("young"))

	w.together("1 2", soak).endedInTurn(0, "waiting", "waiting")
	w.sweep(soak).endedInTurn(0, "waiting", "waiting")
	w.hub.Advance(25 * time.Hour)
	w.sweep(soak)

	assert.DeepEqual(t, originalsIn(w.backport()), []string{"#1", "#2"})
}

func TestAGroupThatAPersonResolvesGetsNoSecondBackport(t *testing.T) {
	w := newWorld(t, release)
	w.merged(adding("first"))
	w.conflicting()
	w.together("1 2")
	w.repo.Open(fakegithub.PullSpec{Title: "Backport of #2", Base: release, Changes: []fakegithub.Change{adding("first"), fix()}})

	w.sweep()
	w.sweep().endedInTurn(0, "exists")

	assert.Equal(t, len(w.repo.OpenedByAPI()), 0)
}

func TestAGroupWhoseNewestIsARevertIsOneBackport(t *testing.T) {
	w := newWorld(t, release)
	original := w.merged(fix())
	w.merged(adding("other"))
	w.openRevert(original).Merge(fakegithub.MergeOptions{})

	w.together("1 2 3").endedInTurn(0, "created", "created", "created")

	assert.DeepEqual(t, w.brought(), []string{"other"})
}

func TestAGroupThatHoldsARevertedChangeSaysSoAndIsNotMergedUnseen(t *testing.T) {
	w := newWorld(t, release)
	original := w.merged(fix())
	w.merged(adding("other"))
	w.openRevert(original).Merge(fakegithub.MergeOptions{})

	w.together("1 2", mergingItself).endedInTurn(0, "created", "created")

	assertContains(t, w.backport().Snapshot().Body, "reverted on its base: #1 by "+w.repo.SHA("main")[:12])
	assert.Assert(t, !hasAutoMerge(w.backport()))
}

func TestTheRevertOfOneStopsAGroupAndLosesNoOther(t *testing.T) {
	t.Parallel()
	for i, name := range []string{"older", "newest"} {
		t.Run(name, func(t *testing.T) {
			inEachWay(t, pushOrSweep, func(t *testing.T, w *world, how way) {
				pulls := []*fakegithub.Pull{w.merged(fix()), w.merged(adding("other"))}
				w.together("1 2", mergingItself)
				w.hub.Advance(72 * time.Hour)

				w.hears(how, w.reverts("main", pulls[i].Snapshot().MergeSHA), mergingItself)

				assert.Assert(t, w.backport().Snapshot().Open && !hasAutoMerge(w.backport()))
				assertContains(t, only(t, said(w.backport())), "#"+number(pulls[i])+" was reverted")
			})
		})
	}
}

func TestAGroupStaysOpenIfOnlyItsNewestArrivesAnotherWay(t *testing.T) {
	w := newWorld(t, release)
	w.merged(adding("older"))
	newest := w.merged(fix())
	w.together("1 2", mergingItself)
	w.repo.Commit(release, saying("Fix\n\n(cherry picked from commit "+newest.Snapshot().MergeSHA+")", fix()))

	w.sweep(mergingItself).endedInTurn(0, "present", "exists")

	assert.Assert(t, w.backport().Snapshot().Open && !hasAutoMerge(w.backport()))
	assertContains(t, only(t, said(w.backport())), "stays open for the other changes")
}

func TestEveryRowOfAGroupTellsThatItsDraftIsResolved(t *testing.T) {
	inEachWay(t, []way{byPullEvent, bySweep}, func(t *testing.T, w *world, how way) {
		older := w.conflicting()
		w.merged(adding("second"))
		w.together("1 2", with{"on_conflict": "draft"})
		w.backport().AddCommits(fix())

		w.hears(how, newsOf(w.backport(), "synchronize")).endedInTurn(0, "exists", "exists")

		assertContains(t, only(t, said(older)), "🟢 open")
	})
}

func TestAGroupLooksAgainAtEachOfItsOriginals(t *testing.T) {
	t.Parallel()
	for command, want := range map[string][]string{"/backport disable " + release: {"other"}, "/backport " + release: {"a.txt", "other"}} {
		t.Run(command, func(t *testing.T) {
			w := newWorld(t, release)
			older := w.merged(fix())
			group := w.dispatchStep(w.merged(adding("other")), release, with{"pr": "1 2", "together": "true"})
			w.say(older, "/backport "+release, with{"soak": "1h"})
			w.hub.Advance(2 * time.Hour)

			w.overtake(pushArrives, group, w.commandStep(older, command))
			w.sweep()

			assert.DeepEqual(t, w.brought(), want)
		})
	}
}

func TestACommandOnTheNewestDoesNotUndoAnOlderOnesDisable(t *testing.T) {
	w := newWorld(t, release)
	older, newest := w.merged(fix()), w.merged(adding("other"))
	w.together("1 2", with{"soak": "1d"})
	w.say(older, "/backport disable "+release)

	w.say(newest, "/backport --now "+release)

	assert.DeepEqual(t, w.brought(), []string{"other"})
}

func TestWhatOnlyTheOlderOnesHoldIsNotCalledPresent(t *testing.T) {
	w := newWorld(t, release)
	first, second := w.open(fix(), adding("first")), w.open(fix())
	first.Merge(fakegithub.MergeOptions{})
	w.repo.Commit("main", edit("a.txt", nil))
	second.Merge(fakegithub.MergeOptions{})

	w.together("1 2").endedInTurn(0, "created", "skipped")
}

func TestADryRunOfAGroupsDraftIsOneDraft(t *testing.T) {
	w := newWorld(t, release)
	w.merged(adding("first"))
	w.conflicting()

	run := w.together("1 2", with{"on_conflict": "draft", "dry_run": "true"}).endedInTurn(0, "conflict", "conflict")

	assertContains(t, run.results[0].Reason, "goes together with #2")
}

func TestTheRestOfAGroupStaysTogetherWhenItsNewestDropsOut(t *testing.T) {
	w := newWorld(t, release)
	w.merged(adding("first"))
	w.merged(adding("second"))
	newest := w.conflicting()
	w.together("1 2 3")
	w.say(newest, "/backport disable "+release)

	w.sweep()
	w.repo.Commit(release, adding("elsewhere"))
	w.sweep()

	assert.DeepEqual(t, originalsIn(w.backport()), []string{"#1", "#2"})
}

func TestAGroupsDraftIsLeftAsItIsOnceOneIsDisabled(t *testing.T) {
	w := newWorld(t, release)
	older := w.merged(adding("older"))
	newest := w.conflicting()
	w.together("1 2", with{"on_conflict": "draft"})
	before := w.backport().Snapshot().HeadSHA
	w.say(older, "/backport disable "+release)
	w.repo.Commit(release, edit("a.txt", nil))

	w.sweep(mergingItself)

	assert.Equal(t, w.backport().Snapshot().HeadSHA, before)
	assertContains(t, only(t, said(newest)), "must resolve the draft")
}

func TestAStaleGroupWithADisabledOneSaysHowToGoOn(t *testing.T) {
	w := newWorld(t, release)
	older, newest := w.merged(adding("older")), w.merged(fix())
	w.together("1 2")
	w.say(older, "/backport disable "+release)
	w.repo.Commit(release, edit("a.txt", changed{4: "release"}))

	w.sweep(applying)

	assert.DeepEqual(t, originalsIn(w.backport()), []string{"#1", "#2"})
	assertContains(t, only(t, said(newest)), "holds #1, which was disabled", "close it and comment")
	w.backport().Close(fakegithub.CloseOptions{})
	w.say(newest, "/backport "+release, applying)
	assert.DeepEqual(t, originalsIn(w.repo.OpenedByAPI()[1]), []string{"#2"})
}
