package e2e

import (
	"fmt"
	"slices"
	"strings"
	"testing"
	"time"

	"gotest.tools/v3/assert"

	"github.com/org/backport-action/internal/testing/fakegithub"
	"github.com/org/backport-action/internal/testing/fakerunner"
)

// openAsking opens a pull request that is labelled for release.
func (w *world) openAsking(changes ...fakegithub.Change) *fakegithub.Pull {
	return w.repo.Open(fakegithub.PullSpec{Title: "Fix the thing", Labels: []string{"backport " + release}, Changes: changes})
}

func (w *world) mergedAsking(changes ...fakegithub.Change) *fakegithub.Pull {
	return w.openAsking(changes...).Merge(fakegithub.MergeOptions{})
}

// pushOf is the push that merged a pull request.
func (w *world) pushOf(pull *fakegithub.Pull, inputs ...with) outcome {
	w.t.Helper()
	p := pull.Snapshot()
	return w.run(fakerunner.Push(w.repo, fakerunner.PushSpec{Ref: p.Base, Before: p.Landed[0] + "^", After: p.MergeSHA}), inputs...)
}

// inTurn returns the results in their order, as "#1 created".
func (o outcome) inTurn() []string {
	var results []string
	for _, result := range o.results {
		results = append(results, fmt.Sprintf("#%d %s", result.PR, result.Status))
	}
	return results
}

// assertIdle holds a run to be green and silent, with no git.
func (w *world) assertIdle(run outcome) {
	w.t.Helper()
	run.ended(0, statuses{})
	assert.Equal(w.t, run.summary, "")
	noise := slices.Concat(w.writes(), w.gitRequests(), run.annotations("error"), run.annotations("warning"), run.annotations("notice"))
	assert.Equal(w.t, len(noise), 0, "%v", noise)
}

func TestAPushServesEachMergeOnceOldestFirst(t *testing.T) {
	for name, direct := range map[string]int{"few commits": 0, "more commits than the event lists": 130} {
		t.Run(name, func(t *testing.T) {
			w := newWorld(t)
			before := w.repo.SHA("main")
			first, second := w.openAsking(fakegithub.Write("first", "1\n")), w.openAsking(fix(), fakegithub.Write("second", "2\n"))
			second.Merge(fakegithub.MergeOptions{Method: fakegithub.Rebase})
			w.repo.Bulk(func(b *fakegithub.Bulk) {
				for i := range direct {
					b.Commit("main", fakegithub.Write("direct", fmt.Sprintln(i)))
				}
			})
			first.Merge(fakegithub.MergeOptions{Method: fakegithub.MergeCommit})

			run := w.run(fakerunner.Push(w.repo, fakerunner.PushSpec{Before: before, CutTo20: true}))

			assert.DeepEqual(t, run.inTurn(), []string{"#2 created", "#1 created"})
			assert.Assert(t, len(w.apiCalls()) < 50, "%v", w.apiCalls())
		})
	}
}

func TestAPushWithNoRequestIsIdle(t *testing.T) {
	w := newWorld(t)
	before := w.repo.SHA("main")
	w.merged(fix())
	w.repo.Commit("main", fakegithub.Change{Message: "Mend what broke (#404)"})

	run := w.run(fakerunner.Push(w.repo, fakerunner.PushSpec{Before: before}), with{"target": release, "default_target": release})

	w.assertIdle(run)
	assertContains(t, run.log, "`target` is unused")
	assert.Equal(t, run.slept, 3*time.Second)
}

func TestAPushThatMergesNothingIsIdle(t *testing.T) {
	w := newWorld(t)
	start := w.repo.SHA("main")
	w.mergedAsking(fix())
	w.repo.CreateBranch("release/2.0", "main")
	w.repo.CreateBranch(newer, "main")
	w.repo.Git("tag", "v2", "main")

	for _, push := range []fakerunner.PushSpec{
		{Ref: "release/2.0"},
		{Ref: "gone", Before: "main", Deleted: true},
		{Ref: "refs/tags/v2"},
		{Ref: newer, Before: start},    // it catches up with main
		{Before: "main", After: start}, // forced back
	} {
		w.assertIdle(w.run(fakerunner.Push(w.repo, push)))
	}
}

func TestAPushToAReleaseServesItsOwnMerges(t *testing.T) {
	w := newWorld(t)
	pull := w.repo.Open(fakegithub.PullSpec{Base: newer, Labels: []string{"Backport=" + release}, Changes: []fakegithub.Change{fix()}})
	w.pushOf(pull.Merge(fakegithub.MergeOptions{})).ended(0, statuses{release: "created"})
}

func TestAPushFindsThePullRequestThatGitHubHasNotLinkedYet(t *testing.T) {
	for _, method := range everyMergeMethod {
		t.Run(string(method), func(t *testing.T) {
			w := newWorld(t)
			w.repo.Configure(fakegithub.Settings{CommitPullsLag: 100})
			w.pushOf(w.openAsking(fix()).Merge(fakegithub.MergeOptions{Method: method})).ended(0, statuses{release: "created"})
		})
	}
}

func TestAPushWaitsForAMergeThatIsStillShownAsOpen(t *testing.T) {
	w := newWorld(t)
	w.repo.Configure(fakegithub.Settings{CommitPullsLag: 100})
	pull := w.mergedAsking(fix())
	w.hub.SetFaultHook(func(r fakegithub.Request) fakegithub.Fault {
		switch {
		case r.Ordinal <= 9 && strings.HasSuffix(r.Path, "/pulls/1"):
			return fakegithub.Respond(200, nil, `{"number": 1, "state": "open", "base": {"ref": "main"}}`)
		case r.Ordinal <= 9 && strings.HasSuffix(r.Path, "/pulls"):
			return fakegithub.Respond(200, nil, `[]`)
		}
		return fakegithub.NoFault
	})

	run := w.pushOf(pull).ended(0, statuses{release: "created"})

	assert.Assert(t, run.slept >= 6*time.Second, run.slept)
}

func TestASubjectAloneDoesNotMakeACommitAMerge(t *testing.T) {
	w := newWorld(t)
	w.mergedAsking(fix())
	w.openAsking(fakegithub.Write("new", "n\n"))
	before := w.repo.SHA("main")
	w.repo.Commit("main", fakegithub.Change{Message: "Follow up (#1)"}, fakegithub.Change{Message: "Prepare (#2)"})

	run := w.run(fakerunner.Push(w.repo, fakerunner.PushSpec{Before: before}))

	w.assertIdle(run)
	assert.Equal(t, run.slept, 15*time.Second)
}

func TestAPushThatCannotBeLookedUpIsRed(t *testing.T) {
	w := newWorld(t)
	pull := w.mergedAsking(fix())
	w.hub.SetFaultHook(func(fakegithub.Request) fakegithub.Fault { return fakegithub.BadGateway })
	assertContains(t, w.pushOf(pull).ended(1, statuses{}).log, "pull requests of this push")
}

func TestALateRepeatOfALargePushStillFindsItsPullRequests(t *testing.T) {
	w := newWorld(t)
	before := w.repo.SHA("main")
	for i := range 5 {
		w.mergedAsking(adding(fmt.Sprint(i)))
	}
	push := fakerunner.Push(w.repo, fakerunner.PushSpec{Ref: "refs/heads/main", Before: before, After: w.repo.SHA("main")})
	w.hub.Advance(20 * 24 * time.Hour)

	assert.Equal(t, len(w.run(push, with{"dry_run": "true"}).results), 5)
}

func TestAPushServesEveryMergeCommitThoughTheLastHasTheOldestCommit(t *testing.T) {
	w := newWorld(t)
	before := w.repo.SHA("main")
	older := w.openAsking(adding("older"))
	w.hub.Advance(time.Hour)
	newer := w.openAsking(adding("newer"))
	for _, pull := range []*fakegithub.Pull{newer, older} { // as a merge queue may
		w.hub.Advance(time.Hour)
		pull.Merge(fakegithub.MergeOptions{Method: fakegithub.MergeCommit})
	}

	event := fakerunner.Push(w.repo, fakerunner.PushSpec{Before: before, ByDate: true})

	assert.DeepEqual(t, w.run(event).inTurn(), []string{"#2 created", "#1 created"})
}
