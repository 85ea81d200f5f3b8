package e2e

import (
	"fmt"
	"net/http"
	"slices"
	"strings"
	"testing"

	"gotest.tools/v3/assert"

	"github.com/org/backport-action/internal/testing/fakegithub"
)

// mergedStates squashes a pull request for each state of a.txt in turn, and returns the last.
func (w *world) mergedStates(states ...changed) *fakegithub.Pull {
	var last int
	w.repo.Bulk(func(b *fakegithub.Bulk) {
		for i, state := range states {
			last = b.Squashed(fakegithub.PullSpec{Title: fmt.Sprint("Step ", i+1), Changes: []fakegithub.Change{edit("a.txt", state)}})
		}
	})
	return w.repo.Pull(last)
}

// needingFirst returns #3, which needs #1. #2 changes the same file elsewhere.
func (w *world) needingFirst() *fakegithub.Pull {
	return w.mergedStates(changed{3: "first"}, changed{3: "first", 25: "elsewhere"}, changed{3: "second", 25: "elsewhere"})
}

// assertNeeds asks for a backport to release, and returns the comment on its conflict.
func (w *world) assertNeeds(pull *fakegithub.Pull, want ...int) string {
	w.t.Helper()
	run := w.dispatch(pull, release).ended(1, statuses{release: "conflict"})
	assert.DeepEqual(w.t, run.result().Prerequisites, want)
	assert.Equal(w.t, len(run.annotations("warning")), 0, run.log)
	_, text, _ := strings.Cut(only(w.t, said(pull)), "-->")
	return text
}

func TestAPrerequisiteIsAWholePullRequestHoweverItWasMerged(t *testing.T) {
	for method, commits := range map[fakegithub.MergeMethod]int{fakegithub.Squash: 1, fakegithub.Rebase: 3, fakegithub.MergeCommit: 3} {
		t.Run(string(method), func(t *testing.T) {
			w := newWorld(t)
			w.open(fakegithub.Write("before", "1\n"), edit("a.txt", changed{3: "first"}), fakegithub.Write("after", "2\n")).Merge(fakegithub.MergeOptions{Method: method})
			pull := w.mergedStates(changed{3: "first", 25: "elsewhere"}, changed{3: "second", 25: "elsewhere"})

			comment := w.assertNeeds(pull, 1)
			assertContains(t, comment, "needs #1 first", "`/backport --with-prerequisites release/1.0`")
			assert.Assert(t, !strings.Contains(comment, "#2"), comment)

			w.say(pull, "/backport --with-prerequisites "+release, with{"auto_merge": "squash"}).ended(0, statuses{release: "created"})

			b := w.backport().Snapshot()
			assert.Equal(t, w.repo.File(b.Head, "a.txt"), lines("a.txt", changed{3: "second"}))
			assert.Equal(t, w.repo.File(b.Head, "before")+w.repo.File(b.Head, "after"), "1\n2\n")
			assert.Equal(t, w.repo.Git("log", "--format=%(trailers:key=Backport-of,valueonly,separator=%x2C)", release+".."+b.Head), "#3"+strings.Repeat("\n#1", commits))
			assertContains(t, b.Body, "also includes #1")
			assert.Equal(t, b.AutoMerge, fakegithub.AutoMerge{})
			assert.Equal(t, len(pull.Snapshot().Labels), 0)
		})
	}
}

func TestThePrerequisitesInputIncludesThemOrSwitchesTheSearchOff(t *testing.T) {
	w := newWorld(t)
	pull := w.needingFirst()

	off := w.dispatch(pull, release, with{"prerequisites": "off"}).ended(1, statuses{release: "conflict"})
	assert.Assert(t, off.result().Prerequisites == nil && !strings.Contains(only(t, said(pull)), "/pull/1"))

	included := w.dispatch(pull, release, with{"prerequisites": "include"}).ended(0, statuses{release: "created"})
	assert.DeepEqual(t, included.result().Prerequisites, []int{1})
	assertContains(t, only(t, said(pull)), "It includes #1")
}

func TestADraftOffersItsPrerequisites(t *testing.T) {
	w := newWorld(t)
	pull, drafts := w.needingFirst(), with{"on_conflict": "draft"}
	w.dispatch(pull, release, drafts).ended(0, statuses{release: "conflict"})
	assertContains(t, only(t, said(pull)), "--with-prerequisites")

	run := w.say(pull, "/backport --with-prerequisites "+release, drafts).ended(0, statuses{release: "exists"})

	assert.Assert(t, !w.backport().Snapshot().Draft)
	assert.Equal(t, w.repo.File(run.result().Branch, "a.txt"), lines("a.txt", changed{3: "second"}))
}

func TestWhatTheTargetHasIsNotProposedUntilItIsReverted(t *testing.T) {
	// The target's copy is adapted, except where the patch is the only sign.
	for sign, copyOf := range map[string]func(sha string) (message, line string){
		"trailer": func(string) (string, string) { return "Adapted\n\nBackport-of: #1", "adapted" },
		"cherry-pick line": func(sha string) (string, string) {
			return "Adapted\n\n(cherry picked from commit " + sha + ")", "adapted"
		},
		"subject":    func(string) (string, string) { return "[1.0] Step 1 (#1) (#77)", "adapted" },
		"same patch": func(string) (string, string) { return "Nothing to go by", "first" },
	} {
		t.Run(sign, func(t *testing.T) {
			w := newWorld(t)
			pull := w.mergedStates(changed{3: "first"}, changed{3: "second"})
			message, line := copyOf(w.repo.Pull(1).Snapshot().MergeSHA)
			copied := w.repo.Commit(release, fakegithub.Change{Files: edit("a.txt", changed{3: line}).Files, Message: message})
			w.repo.Commit(release, edit("a.txt", changed{3: "its own"}))

			comment := w.assertNeeds(pull)
			assert.Assert(t, !strings.Contains(comment, "#1"), comment)

			w.repo.CreateBranch(release, copied)
			w.repo.Revert(release, copied, "")
			w.assertNeeds(pull, 1)
		})
	}
}

func TestTheSearchFollowsRenamesAndMissingFiles(t *testing.T) {
	type history = []fakegithub.Change
	move := func(from, to string) fakegithub.Change {
		return fakegithub.Change{Files: fakegithub.Files{to: fakegithub.RenamedFrom(from)}}
	}
	write := func(path, name, line string) fakegithub.Change {
		return fakegithub.Write(path, lines(name, changed{3: line}))
	}
	for name, c := range map[string]struct {
		target, main history
		want         []int
	}{
		"file renamed on main":       {nil, history{fix(), move("a.txt", "z.txt"), write("z.txt", "a.txt", "again")}, []int{1}},
		"file renamed on the target": {history{move("a.txt", "z.txt")}, history{fix(), write("a.txt", "a.txt", "again")}, []int{1}},
		"file renamed by the fix": {nil, history{fix(), {Files: fakegithub.Files{
			"a.txt": fakegithub.Deleted(), "z.txt": fakegithub.Text(lines("a.txt", changed{3: "again"})),
		}}}, []int{1}},
		"folder renamed":               {nil, history{write("src/c.txt", "src/c.txt", "1"), move("src", "lib"), write("lib/c.txt", "src/c.txt", "2")}, []int{1}},
		"new file in a renamed folder": {nil, history{move("src", "lib"), fakegithub.Write("lib/new", "new\n")}, []int{1}},
		"missing file":                 {nil, history{write("new", "new", "1"), fix(), write("new", "new", "2")}, []int{1}},
		"missing file, changed since":  {nil, history{write("new", "new", "1"), write("new", "new", "2"), write("new", "new", "3")}, []int{1, 2}},
		"deleted file, added again":    {nil, history{{Files: fakegithub.Files{"a.txt": fakegithub.Deleted()}}, fakegithub.Write("a.txt", "anew\n")}, []int{1}},
		"binary file":                  {nil, history{fakegithub.Write("a.txt", "\x001"), fakegithub.Write("a.txt", "\x002")}, []int{1}},
	} {
		t.Run(name, func(t *testing.T) {
			w := newWorld(t)
			var last int
			w.repo.Bulk(func(b *fakegithub.Bulk) {
				for _, change := range c.target {
					b.Commit(release, change)
				}
				for _, change := range c.main {
					last = b.Squashed(fakegithub.PullSpec{Changes: history{change}})
				}
			})

			w.assertNeeds(w.repo.Pull(last), c.want...)
		})
	}
}

func TestACommitWithoutAPullRequestIsProvenToo(t *testing.T) {
	w := newWorld(t)
	pushed := w.repo.Commit("main", fakegithub.Change{Files: edit("a.txt", changed{3: "pushed"}).Files, Message: "Close an issue (#404)"})

	assertContains(t, w.assertNeeds(w.merged(fix())), "With it, this applies cleanly", pushed)
}

func TestAChangeElsewhereInTheFileIsNotBlamed(t *testing.T) {
	w := newWorld(t)
	w.repo.Commit(release, edit("a.txt", changed{3: "its own"}))

	comment := w.assertNeeds(w.mergedStates(changed{25: "elsewhere"}, changed{25: "elsewhere", 3: "fixed"}))

	assertContains(t, comment, "No missing change explains it")
}

// conflictSibling returns another repository with no common history, as a target, and the input that allows it.
func (w *world) conflictSibling() (*fakegithub.Repo, string, with) {
	other := w.hub.NewRepo("acme/gadget", "master")
	other.Commit("master", fakegithub.Change{Files: edit("a.txt", nil).Files, Message: "Its own first pull request (#1)"})
	other.Commit("master", fakegithub.Change{Files: edit("a.txt", changed{15: "gadget"}).Files, Message: "Unrelated (#1)"})
	return other, "acme/gadget:master", with{"target_repos": "acme/gadget"}
}

func TestPrerequisitesReachAnotherRepository(t *testing.T) {
	w := newWorld(t)
	other, target, allowed := w.conflictSibling()
	pull := w.needingFirst()

	run := w.dispatch(pull, target, allowed).ended(1, statuses{target: "conflict"})
	assert.DeepEqual(t, run.result().Prerequisites, []int{1})
	assertContains(t, only(t, said(pull)), "/backport --with-prerequisites "+target)
	w.say(pull, "/backport --with-prerequisites "+target, allowed).ended(0, statuses{target: "created"})

	b := only(t, other.OpenedByAPI())
	assert.Equal(t, other.File(b.Snapshot().Head, "a.txt"), lines("a.txt", changed{3: "second", 15: "gadget"}))
	assertContains(t, b.Snapshot().Body, "also includes acme/widget#1")
	assertContains(t, commitsOf(b)[0].Message, "Backport-of: acme/widget#1")
}

func TestAFailedSearchLeavesAPlainConflict(t *testing.T) {
	w := newWorld(t)
	pull := w.needingFirst()
	first := w.repo.Pull(1).Snapshot().MergeSHA
	w.hub.SetFaultHook(func(r fakegithub.Request) fakegithub.Fault {
		if strings.HasSuffix(r.Path, "/pulls/1") || strings.Contains(r.Path, "/commits/"+first) {
			return fakegithub.Respond(http.StatusInternalServerError, nil, "{}")
		}
		return fakegithub.NoFault
	})

	run := w.dispatch(pull, release, with{"prerequisites": "include"}).ended(1, statuses{release: "conflict"})

	assert.Assert(t, run.result().Prerequisites == nil)
	assertContains(t, only(t, run.annotations("warning")), "search for prerequisites failed")
	comment := only(t, said(pull))
	assertContains(t, comment, "git cherry-pick")
	assert.Assert(t, !strings.Contains(comment, "No missing change"), comment)
}

func TestHistoryIsFetchedOnlyAfterAConflictAndInBatches(t *testing.T) {
	w := newWorld(t)
	states := []changed{{3: "first"}}
	for i := range 200 {
		states = append(states, changed{3: "first", 25: fmt.Sprint("busy ", i)})
	}
	conflicting := w.mergedStates(append(states, changed{3: "second", 25: "busy 199"})...)
	unrelated := w.repo.Git("rev-parse", w.repo.Commit("main", fakegithub.Write("unrelated", "never needed\n"))+":unrelated")
	clean := w.merged(edit("b.txt", changed{3: "fixed"}))
	traffic := func(mode string) (requests, bytes int) {
		w.dispatch(clean, release, with{"prerequisites": mode, "dry_run": "true"}).ended(0, statuses{release: "clean"})
		for _, r := range w.hub.Requests() {
			if r.Git {
				bytes += r.BytesOut
			}
		}
		return len(w.hub.Requests()), bytes
	}

	without, _ := traffic("off")
	requests, bytes := traffic("include")
	assert.Equal(t, requests, without)
	assert.Assert(t, bytes < 8000, "%d bytes are more than a few commits", bytes)

	w.assertNeeds(conflicting, 1)
	assert.Assert(t, len(w.gitRequests()) < 40, "%d git requests", len(w.gitRequests()))
	assert.Assert(t, !slices.Contains(w.hub.FetchedBlobs(), unrelated))
}

func TestTheSweepRetriesAConflictOnceItsPrerequisiteHasLanded(t *testing.T) {
	w := newWorld(t)
	pull := w.needingFirst()
	w.assertNeeds(pull, 1)

	w.sweep().ended(0, statuses{release: "conflict"})
	assert.Equal(t, len(w.writes()), 0)

	w.dispatch(w.repo.Pull(1), release)
	w.backport().Merge(fakegithub.MergeOptions{})
	run := w.sweep().ended(0, statuses{release: "created"})

	assert.DeepEqual(t, run.inTurn(), []string{"#1 present", "#3 created"})
	assert.Equal(t, w.repo.File(run.results[1].Branch, "a.txt"), lines("a.txt", changed{3: "second"}))
	assert.Equal(t, len(pull.Snapshot().Labels), 0)
	assert.Assert(t, !strings.Contains(only(t, said(pull)), "--with-prerequisites"))
}

func TestTargetsShareWhatTheSearchLooksUp(t *testing.T) {
	w := newWorld(t)

	run := w.dispatch(w.needingFirst(), release+" "+newer).ended(1, statuses{release: "conflict", newer: "conflict"})

	assert.DeepEqual(t, run.results[1].Prerequisites, []int{1})
	only(t, w.requests(func(r fakegithub.Request) bool { return strings.HasSuffix(r.Path, "/pulls/1") }))
}
