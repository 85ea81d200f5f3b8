package e2e

import (
	"net/http"
	"slices"
	"strings"
	"testing"

	"gotest.tools/v3/assert"

	"github.com/org/backport-action/internal/testing/fakegithub"
)

// handMade opens a person's backport of #1.
func (w *world) handMade(changes ...fakegithub.Change) *fakegithub.Pull {
	return w.repo.Open(fakegithub.PullSpec{Title: "Backport of #1", Base: release, Changes: changes})
}

func smuggled() fakegithub.Change { return edit("src/c.txt", changed{7: "smuggled in"}) }

func pushTo(pull *fakegithub.Pull, changes ...fakegithub.Change) news {
	pull.AddCommits(changes...)
	return newsOf(pull, "synchronize")
}

// noticesOn returns the action's comments on a backport, without its comparison.
func noticesOn(backport *fakegithub.Pull) []string {
	return slices.DeleteFunc(said(backport), func(body string) bool { return strings.HasPrefix(body, "<!-- backport-action:comparison") })
}

// foundSame asserts the verdict in the results of a green run.
func (o outcome) foundSame(want bool) {
	o.t.Helper()
	same := o.gave("#1 exists").result().Same
	assert.Assert(o.t, same != nil && *same == want, "want same: %t\n%s", want, o.log)
}

func TestAReviewerSeesOnlyWhatDiffersUntilNothingDoes(t *testing.T) {
	inEachWay(t, eventOrSweep, func(t *testing.T, w *world, how way) {
		w.repo.Commit(release, edit("a.txt", changed{4: "other context"}))
		original := w.merged(fix())
		backport := w.handMade(edit("a.txt", changed{3: "fixed", 4: "other context"}), smuggled())

		w.hears(how, newsOf(backport, "opened")).foundSame(false)

		assertLabelledWith(t, backport, "backport-adapted")
		assertRow(t, original, "open", "differs")
		assertContains(t, only(t, said(backport)), "`src/c.txt`", "+smuggled in")
		assert.Assert(t, !strings.Contains(only(t, said(backport)), "a.txt"))
		w.assertSettled()
		assert.Equal(t, len(w.gitRequests()), 0)

		w.hears(how, pushTo(backport, edit("src/c.txt", nil))).foundSame(true)

		assertLabelledWith(t, backport)
		assertRow(t, original, "open", "the same change")
		assertContains(t, only(t, said(backport)), "The same change as #1")
		w.assertSettled()
	})
}

func TestAFaithfulBackportFromAForkGetsNoComment(t *testing.T) {
	w := newWorld(t)
	moved := fakegithub.Files{"a.txt": fakegithub.Deleted(), "old/name.txt": fakegithub.Text(lines("a.txt", changed{20: "old"}))}
	w.repo.Commit(release, fakegithub.Change{Files: moved})
	rest := fakegithub.Change{Files: fakegithub.Files{
		"renamed.txt": fakegithub.RenamedFrom("b.txt"), "logo.png": fakegithub.Bytes([]byte{0, 1}), "run": fakegithub.Executable("true"),
	}}
	w.merged(fix(), rest)
	backport := w.repo.Open(fakegithub.PullSpec{Title: "Backport of #1", Base: release, Fork: true, Changes: []fakegithub.Change{
		rest, fakegithub.Write("old/name.txt", lines("a.txt", changed{3: "fixed", 20: "old"})),
	}})

	w.sweep().foundSame(true)

	assert.Equal(t, len(said(backport)), 0)
	assertLabelledWith(t, backport)
}

func TestWhatHasNoLinesIsComparedToo(t *testing.T) {
	w := newWorld(t)
	w.merged(fakegithub.Change{Files: fakegithub.Files{
		"logo.png": fakegithub.Bytes([]byte{0, 1}), "run": fakegithub.Executable("true\n"), "end": fakegithub.Text("last\n"),
		"link": fakegithub.Symlink("a.txt"), "module": fakegithub.Submodule(strings.Repeat("1", 40)), "new.txt": fakegithub.RenamedFrom("b.txt"),
	}})
	backport := w.handMade(fakegithub.Change{Files: fakegithub.Files{
		"logo.png": fakegithub.Bytes([]byte{0, 2}), "run": fakegithub.Text("true\n"), "end": fakegithub.Text("last"),
		"link": fakegithub.Symlink("src"), "module": fakegithub.Submodule(strings.Repeat("2", 40)), "other.txt": fakegithub.RenamedFrom("b.txt"),
	}})

	w.hears(byPullEvent, newsOf(backport, "opened")).foundSame(false)

	assertContains(t, only(t, said(backport)), "6 files", "`logo.png`", "executable", "No newline", "+src", "222222222222", "to `other.txt`")
}

func TestOurBackportIsComparedOnceAPersonHasPushedToIt(t *testing.T) {
	w := newWorld(t)
	_, backport := w.oldBackport()
	ours := backport.Snapshot()
	w.repo.Commit(release, adding("more"))
	backport.MergeBaseIntoHead(nil)

	assert.Assert(t, w.hears(byPullEvent, newsOf(backport, "synchronize")).gave("#1 exists").result().Same == nil)
	w.hears(byPullEvent, pushTo(backport, smuggled())).foundSame(false)
	assertLabelledWith(t, backport, append(ours.Labels, "backport-adapted")...)
}

func TestASettledBackportKeepsItsLabelAndIsNotComparedWhileUntouched(t *testing.T) {
	w := newWorld(t)
	w.repo.Commit(release, edit("a.txt", changed{4: "next to it"}))
	w.dispatch(w.merged(fix()), release, with{"auto_resolve": "apply"}).gave("#1 created")
	backport := w.backport()
	w.repo.Commit(release, adding("more"))
	backport.MergeBaseIntoHead(nil)

	run := w.hears(byPullEvent, newsOf(backport, "synchronize")).gave("#1 exists")

	assert.Assert(t, run.result().Same == nil && hasLabel(backport, "backport-adapted") && len(said(backport)) == 0)
}

func TestUpdatingTheBranchIsNoChange(t *testing.T) {
	w := newWorld(t)
	w.merged(fix())
	backport := w.handMade(fix(), smuggled())
	w.hears(byPullEvent, newsOf(backport, "opened")).foundSame(false)
	comment := only(t, said(backport))
	backport.By(fakegithub.Maintainer).Unlabel("backport-adapted")
	w.repo.Commit(release, edit("a.txt", changed{20: "later"}))
	backport.MergeBaseIntoHead(nil)

	w.hears(byPullEvent, newsOf(backport, "synchronize")).foundSame(false)

	assert.Equal(t, only(t, said(backport)), comment)
	assertLabelledWith(t, backport)
}

func TestEachOfTwoOpenBackportsIsCompared(t *testing.T) {
	w := newWorld(t)
	w.merged(fix())
	first, second := w.handMade(fix()), w.handMade(fix())
	w.sweep().foundSame(true)

	w.hears(byPullEvent, pushTo(first, smuggled())).foundSame(true)

	assertLabelledWith(t, first, "backport-adapted")
	assertLabelledWith(t, second)
	w.assertSettled()
}

func TestADryRunComparesAndWritesNothing(t *testing.T) {
	w := newWorld(t)
	original := w.merged(fix())
	w.handMade(smuggled())

	w.dispatch(original, release, with{"dry_run": "true"}).foundSame(false)

	assert.Equal(t, len(w.writes()), 0, "%v", w.writes())
}

func TestAFailedComparisonIsAWarningAndIsTriedAgain(t *testing.T) {
	for name, fails := range map[string]func(fakegithub.Request) bool{
		"reading":    func(r fakegithub.Request) bool { return r.Git },
		"labelling":  func(r fakegithub.Request) bool { return r.Write && strings.HasSuffix(r.Path, "/issues/2/labels") },
		"commenting": func(r fakegithub.Request) bool { return r.Write && strings.HasSuffix(r.Path, "/issues/2/comments") },
	} {
		t.Run(name, func(t *testing.T) {
			w := newWorld(t)
			w.merged(fix())
			backport := w.handMade(fix(), smuggled())
			w.hub.SetFaultHook(func(r fakegithub.Request) (fault fakegithub.Fault) {
				if fails(r) {
					fault = fakegithub.Respond(http.StatusBadGateway, nil, "")
				}
				return fault
			})
			run := w.hears(byPullEvent, newsOf(backport, "opened")).gave("#1 exists")
			assertContains(t, only(t, run.annotations("warning")), "#2", "with the original")
			w.hub.SetFaultHook(nil)

			w.sweep().foundSame(false)

			assertContains(t, only(t, said(backport)), "+smuggled in")
			assertLabelledWith(t, backport, "backport-adapted")
			w.assertSettled()
		})
	}
}

func TestOnlyOneTrustedComparisonIsKept(t *testing.T) {
	w := newWorld(t)
	w.merged(fix())
	backport := w.handMade(fix(), smuggled())
	const old = "<!-- backport-action:comparison #1 same -->\nAll is well."
	for _, login := range []string{fakegithub.ActionsBot, fakegithub.ActionsBot, "stranger"} {
		backport.By(login).Comment(old)
	}

	w.sweep().foundSame(false)

	assertContains(t, only(t, said(backport)), "<!-- backport-action:comparison #1 differs -->\n", "+smuggled in")
	assert.Equal(t, backport.Comments()[1].Body, old)
}
