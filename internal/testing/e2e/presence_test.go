package e2e

import (
	"maps"
	"slices"
	"strings"
	"testing"

	"gotest.tools/v3/assert"

	"github.com/org/backport-action/internal/testing/fakegithub"
)

// adapted is a copy in another file. The original still applies beside it, so only what it says can tell.
func adapted(message string) fakegithub.Change {
	return saying(message, edit("b.txt", changed{3: "fixed, as this branch needs it"}))
}

func pickedFrom(sha string) string { return "(cherry picked from commit " + sha + ")" }

// byHand opens a pull request with an adapted copy, whose commit says nothing.
func (w *world) byHand(target string, spec fakegithub.PullSpec) *fakegithub.Pull {
	spec.Base, spec.Changes = target, []fakegithub.Change{adapted("Adapt it")}
	return w.repo.Open(spec)
}

// quietly is a squash whose message says nothing.
var quietly = fakegithub.MergeOptions{Message: "Adapt it"}

// onEachBranch gives each case a branch of its name, and asks for all of them in one run.
func onEachBranch[C any](t *testing.T, cases map[string]C, arrange func(*world, string, C)) (*world, outcome) {
	t.Helper()
	branches := slices.Sorted(maps.Keys(cases))
	w := newWorld(t, branches...)
	original := w.merged(fix())
	for _, branch := range branches {
		arrange(w, branch, cases[branch])
	}
	return w, w.dispatch(original, strings.Join(branches, " "), with{"auto_merge": "squash"})
}

func allOf[C any](cases map[string]C, status string) statuses {
	want := statuses{}
	for branch := range cases {
		want[branch] = status
	}
	return want
}

func TestEachKindOfEvidenceMakesAChangePresentAndIsNamed(t *testing.T) {
	commit := func(w *world, branch string, change fakegithub.Change) string {
		return w.repo.Commit(branch, change)[:7]
	}
	merge := func(w *world, branch string, spec fakegithub.PullSpec) string {
		return "#" + number(w.byHand(branch, spec).Merge(quietly))
	}
	// Each returns what the reason must name.
	type evidence = func(w *world, branch string, original fakegithub.Commit) string
	cases := map[string]evidence{
		"branched-later": func(w *world, branch string, original fakegithub.Commit) string {
			w.repo.CreateBranch(branch, original.SHA)
			return ""
		},
		"merged-the-base": func(w *world, branch string, original fakegithub.Commit) string {
			own := w.repo.Commit(branch, adapted("Its own"))
			merge := w.repo.Git("commit-tree", "-p", own, "-p", original.SHA, "-m", "Merge main", own+"^{tree}")
			w.repo.CreateBranch(branch, merge)
			return ""
		},
		"cherry-pick-line": func(w *world, branch string, original fakegithub.Commit) string {
			return commit(w, branch, adapted("Adapt it\n\n"+pickedFrom(original.SHA)))
		},
		"abbreviated": func(w *world, branch string, original fakegithub.Commit) string {
			return commit(w, branch, adapted("Adapt it\n\n[ Upstream commit "+original.SHA[:7]+" ]"))
		},
		"commit-names-it": func(w *world, branch string, _ fakegithub.Commit) string {
			return commit(w, branch, adapted("Adapt it (backport #1)"))
		},
		"subject": func(w *world, branch string, _ fakegithub.Commit) string {
			return commit(w, branch, adapted("[1.0] Fix the thing (GH-1) (#90)"))
		},
		"pull-title": func(w *world, branch string, _ fakegithub.Commit) string {
			return merge(w, branch, fakegithub.PullSpec{Title: "[1.0] Cherry-pick of #1"})
		},
		"pull-description": func(w *world, branch string, _ fakegithub.Commit) string {
			return merge(w, branch, fakegithub.PullSpec{Body: "Backport of " + w.repo.Pull(1).Snapshot().URL})
		},
		"pull-branch": func(w *world, branch string, _ fakegithub.Commit) string {
			return merge(w, branch, fakegithub.PullSpec{Head: "backport-1-to-" + branch})
		},
		"same-patch": func(w *world, branch string, _ fakegithub.Commit) string {
			w.repo.Commit(branch, fix())
			return ""
		},
		"same-patch-changed-since": func(w *world, branch string, _ fakegithub.Commit) string {
			name := commit(w, branch, fix())
			w.repo.Commit(branch, edit("a.txt", changed{3: "improved"}))
			return name
		},
	}
	names := map[string]string{}

	w, run := onEachBranch(t, cases, func(w *world, branch string, leave evidence) {
		names[branch] = leave(w, branch, w.repo.Log("main^!")[0])
	})

	for _, result := range run.ended(0, allOf(cases, "present")).results {
		assert.Check(t, result.Reason != "" && strings.Contains(result.Reason, names[result.Target]), "%+v", result)
	}
	assert.Equal(t, len(w.repo.OpenedByAPI()), 0)
	assertMentions(t, w.repo.Pull(1))
}

func TestACopyIsKnownByItsAuthorDateAndSubject(t *testing.T) {
	w := newWorld(t)
	original := w.open(saying("Mend it", fix())).Merge(fakegithub.MergeOptions{Method: fakegithub.Rebase})
	landed := w.repo.Log("main^!")[0]
	copied := adapted("Mend it")
	copied.Author, copied.Committer = landed.Author, fakegithub.Person{Name: "Mia", Email: "mia@example.com"}
	w.repo.Commit(newer, copied)
	copied.Date = landed.AuthorDate
	w.repo.Commit(release, copied)

	w.dispatch(original, "release/*").ended(0, statuses{release: "present", newer: "created"})
}

func TestAMentionIsNoEvidence(t *testing.T) {
	cases := map[string]string{
		"fixes":     "Mend more\n\nFixes: HASH",
		"follow-up": "Follow-up to #1\n\nFor the reason, see #1.",
		"partial":   "Take the tests\n\nThis is a partial backport.\n\n" + pickedFrom("HASH"),
		"revert":    "Revert \"Fix the thing (#1)\"\n\nThis reverts commit " + strings.Repeat("1", 40) + ".",
	}

	_, run := onEachBranch(t, cases, func(w *world, branch, message string) {
		w.repo.Commit(branch, adapted(strings.ReplaceAll(message, "HASH", w.repo.SHA("main"))))
	})

	run.ended(0, allOf(cases, "created"))
}

func TestTheReasonNamesTheFilesThatACopyLeavesOut(t *testing.T) {
	w := newWorld(t)
	original := w.merged(fix(), fakegithub.Write("notes/1.md", "Fixed.\n"))
	w.repo.Commit(release, saying("Mend it\n\nBackport-of: #1", fix()))

	reason := w.dispatch(original, release).ended(0, statuses{release: "present"}).result().Reason

	assertContains(t, reason, "notes/1.md")
	assert.Assert(t, !strings.Contains(reason, "a.txt"), reason)
}

func TestForcePicksInSpiteOfWhatAMessageSays(t *testing.T) {
	w := newWorld(t)
	original := w.merged(fix())
	w.repo.CreateBranch(newer, w.repo.Commit(release, adapted("Something else\n\nBackport-of: #1")))

	w.dispatch(original, release, with{"force": "true"}).ended(0, statuses{release: "created"})
	w.say(original, "/backport --force "+newer).ended(0, statuses{newer: "created"})
	w.say(original, "/backport --force "+newer).ended(0, statuses{newer: "exists"})

	for _, backport := range w.repo.OpenedByAPI() {
		assertHolds(t, backport, changed{3: "fixed"})
	}
}

func TestForceOpensNothingForAnEmptyPick(t *testing.T) {
	w := newWorld(t)
	original := w.merged(fix())
	w.repo.Commit(release, saying("Mend it\n\nBackport-of: #1", fix()))

	w.dispatch(original, release, with{"force": "true"}).ended(0, statuses{release: "present"})
}

func TestACopyOfOneCommitCountsForThatOneOnly(t *testing.T) {
	for _, method := range []fakegithub.MergeMethod{fakegithub.Rebase, fakegithub.MergeCommit} {
		t.Run(string(method), func(t *testing.T) {
			w := newWorld(t)
			original := w.open(fix(), adding("second")).Merge(fakegithub.MergeOptions{Method: method})
			commits := original.Snapshot().Commits
			if method == fakegithub.Rebase {
				commits = original.Snapshot().Landed
			}
			w.repo.CreateBranch(newer,
				w.repo.Commit(release, adapted("Adapt it\n\n"+pickedFrom(commits[0])+"\n\nBackport-of: #1")))
			w.repo.Commit(newer, saying("Adapt more\n\n"+pickedFrom(commits[1]), adding("renamed")))

			w.dispatch(original, "release/*").ended(0, statuses{release: "created", newer: "present"})

			assert.Equal(t, w.repo.Git("diff", "--name-only", release, w.backport().Snapshot().HeadSHA), "second")
		})
	}
}

func TestACopyThatWasRevertedIsSkippedUntilAPersonAsks(t *testing.T) {
	w := newWorld(t)
	original := w.landed("Fix the thing", fix())
	w.reverts(release, w.repo.Commit(release, adapted("Adapt it\n\nBackport of #1")))

	w.closed(original).gave("#1 skipped")
	assertRow(t, original, "skipped", "revert")

	w.say(original, "/backport").gave("#1 created")
}

func TestAnEmptyDraftThatWasMergedUnfilledIsNoEvidence(t *testing.T) {
	for _, method := range landingMethods {
		t.Run(string(method), func(t *testing.T) {
			w := newWorld(t)
			original := w.merged(fix())
			w.dispatch(original, "release/*", with{"cherry_pick": "false"})
			for i, draft := range w.repo.OpenedByAPI() {
				if i == 1 {
					w.repo.Commit(draft.Snapshot().Base, adding("meanwhile"))
					draft.MergeBaseIntoHead(nil)
				}
				draft.Merge(fakegithub.MergeOptions{Method: method})
				w.closed(draft, withDoneLabel).gave()
			}
			assertLabelledWith(t, original)

			w.dispatch(original, "release/*").ended(0, statuses{release: "created", newer: "created"})
		})
	}
}

func TestABranchThatIsCutAgainHasLostItsBackports(t *testing.T) {
	w := newWorld(t)
	original, backport := w.oldBackport()
	w.hears(byPullEvent, w.squashes(backport)).gave("#1 present")
	w.repo.CreateBranch(release, newer)

	again := w.dispatch(original, release).gave("#1 created").result().Number

	assertHolds(t, w.repo.Pull(again), changed{3: "fixed"})
}

func TestAStrangersPullRequestHoldsNothingBack(t *testing.T) {
	cases := map[string]func(*fakegithub.Pull){
		"open":   func(*fakegithub.Pull) {},
		"merged": func(pull *fakegithub.Pull) { pull.Merge(quietly) },
		"closed": func(pull *fakegithub.Pull) { pull.Close(fakegithub.CloseOptions{}) },
	}
	w := newWorld(t, slices.Collect(maps.Keys(cases))...)
	original := w.openFor(slices.Collect(maps.Keys(cases)), "Fix the thing", fix()).Merge(fakegithub.MergeOptions{})
	for branch, end := range cases {
		end(w.byHand(branch, fakegithub.PullSpec{Title: "Backport of #1", Author: "stranger", Fork: true}))
	}

	w.closed(original).ended(0, allOf(cases, "created"))
}

func TestAnOutsidersBackportOfTheirOwnChangeCounts(t *testing.T) {
	w := newWorld(t)
	spec := fakegithub.PullSpec{Author: "outsider", Fork: true, Changes: []fakegithub.Change{fix()}}
	original := w.repo.Open(spec).Merge(fakegithub.MergeOptions{})
	spec.Title = "Backport of #1"
	w.byHand(release, spec)

	w.dispatch(original, release).gave("#1 exists")
}

func TestAnOpenBackportByAnybodyElseExistsAndIsLeftAlone(t *testing.T) {
	cases := map[string]fakegithub.PullSpec{
		"title":       {Title: "Mend it (backport #1)"},
		"description": {Body: "For the release.\n\nbackport of #1"},
		"branch":      {Head: "backport-1-to-branch"},
		"fork":        {Title: "Backport of #1", Author: "rev2", Fork: true},
		"bot":         {Title: "Backport of #1", Author: "other-tool[bot]"},
	}
	before := map[string]fakegithub.PullSnapshot{}

	w, run := onEachBranch(t, cases, func(w *world, branch string, spec fakegithub.PullSpec) {
		before[branch] = w.byHand(branch, spec).Snapshot()
	})

	for _, result := range run.ended(0, allOf(cases, "exists")).results {
		pull := w.repo.Pull(result.Number)
		assert.Equal(t, pull.Snapshot().HeadSHA, before[result.Target].HeadSHA)
		assert.Assert(t, pull.Number == before[result.Target].Number && !hasAutoMerge(pull), result.Target)
	}
}

func TestAClosedBackportByAWriterIsRespected(t *testing.T) {
	w := newWorld(t)
	original := w.landed("Fix the thing", fix())
	w.closes(w.byHand(release, fakegithub.PullSpec{Title: "Backport of #1"}))

	w.closed(original).gave("#1 skipped")

	assertRow(t, original, "skipped", "closed")
}

func TestTheDescriptionThatOurBackportCopiedIsNoEvidence(t *testing.T) {
	w := newWorld(t)
	first := w.merged(fix())
	second := w.repo.Open(fakegithub.PullSpec{
		Body: "Backport of #1 needs this.", Changes: []fakegithub.Change{adding("second")},
	}).Merge(fakegithub.MergeOptions{})
	merged := w.dispatch(second, "release/*").resultOf(second, newer).Number
	w.repo.Pull(merged).Merge(fakegithub.MergeOptions{})

	w.dispatch(first, "release/*").ended(0, statuses{release: "created", newer: "created"})
}

// backportedToNewer returns the usual fix, and its merged backport to newer, to which a person has added a file.
func (w *world) backportedToNewer() (original, backport *fakegithub.Pull) {
	w.t.Helper()
	original = w.merged(fix())
	backport = w.repo.Pull(w.dispatch(original, newer).result().Number)
	backport.AddCommits(adding("by-hand"))
	return original, backport.Merge(fakegithub.MergeOptions{})
}

func TestABackportOfABackportIsTheOriginalsToo(t *testing.T) {
	w := newWorld(t)
	original, middle := w.backportedToNewer()

	last := w.repo.Pull(w.dispatch(middle, release).gave("#2 created").result().Number)
	assert.Equal(t, w.repo.Tree(last.Snapshot().HeadSHA), w.repo.Tree(newer), "what was asked for is picked")
	assert.Equal(t, w.dispatch(original, release).gave("#1 exists").result().Number, last.Number)

	last.AddCommits(edit("a.txt", changed{3: "adapted"}))
	last.Merge(fakegithub.MergeOptions{})
	w.dispatch(original, release).gave("#1 present")
}

func TestTheOriginalsBackportServesItsBackportsToo(t *testing.T) {
	w := newWorld(t)
	original, middle := w.backportedToNewer()
	direct := w.repo.Pull(w.dispatch(original, release).gave("#1 created").result().Number)

	assert.Equal(t, w.dispatch(middle, release).gave("#2 exists").result().Number, direct.Number)

	direct.Merge(fakegithub.MergeOptions{})
	w.dispatch(middle, release).gave("#2 present")
}

func TestAChangeThatTheTargetHasIsNoPrerequisite(t *testing.T) {
	w := newWorld(t)
	w.merged(fix())
	second := w.merged(edit("a.txt", changed{3: "fixed again"}))
	w.repo.Commit(release, adapted("[1.0] Fix the thing (#1) (#90)"))

	run := w.dispatch(second, "release/*").ended(1, statuses{release: "conflict", newer: "conflict"})

	assert.Equal(t, len(run.resultOf(second, release).Prerequisites), 0)
	assert.DeepEqual(t, run.resultOf(second, newer).Prerequisites, []int{1})
}

func TestAPullRequestThatNamedTheOriginalByMistakeIsForgotten(t *testing.T) {
	w := newWorld(t)
	original := w.landed("Fix the thing", fix())
	other := w.byHand(release, fakegithub.PullSpec{Title: "Backport of #1", Head: "patch-1"})
	w.closed(original).gave("#1 exists")

	other.By(fakegithub.Maintainer).EditTitle("Backport of #77")
	other.Merge(quietly)

	w.sweep().gave("#1 created")
}

func TestTheBranchOfAPersonsBackportMayBeUsedForSomethingElse(t *testing.T) {
	w := newWorld(t)
	original := w.landed("Fix the thing", fix())
	declined := w.byHand(release, fakegithub.PullSpec{Title: "Backport of #1", Head: "patch-1"})
	w.closed(original).gave("#1 exists")
	w.closes(declined)
	w.repo.DeleteBranch("patch-1")

	w.byHand(release, fakegithub.PullSpec{Title: "Something else", Head: "patch-1"}).Merge(quietly)

	w.dispatch(original, release).gave("#1 created")
}

func TestAPullRequestWithTheOriginalsTitleAndNumberIsFollowed(t *testing.T) {
	w := newWorld(t)
	pull := w.landed("Fix it", fix())
	theirs := w.repo.Open(fakegithub.PullSpec{Title: "[1.0] Fix it (#1)", Base: release, Changes: []fakegithub.Change{fix()}})
	w.repo.Open(fakegithub.PullSpec{Title: "Mend the build (#777)", Base: release, Changes: []fakegithub.Change{adding("build")}})

	w.closed(pull).ended(0, statuses{release: "exists"})
	w.hub.Advance(aMonth)
	theirs.Merge(fakegithub.MergeOptions{Method: fakegithub.Rebase})

	run := w.sweep().gave("#1 present")
	assert.Equal(t, len(run.annotations("warning"))+len(w.repo.OpenedByAPI()), 0)
}
