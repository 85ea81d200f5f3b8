package e2e

import (
	"fmt"
	"strings"
	"testing"

	"gotest.tools/v3/assert"

	"github.com/org/backport-action/internal/testing/fakegithub"
	"github.com/org/backport-action/internal/testing/fakerunner"
)

func pushingTo(fork *fakegithub.Repo) with { return with{"push_repo": fork.Name} }

// moveOn leaves a fork behind by so many commits of the target.
func (w *world) moveOn(commits int) {
	w.repo.Bulk(func(b *fakegithub.Bulk) {
		for i := range commits {
			b.Commit(release, fakegithub.Write("log", fmt.Sprintln(i, commits)))
		}
	})
}

func TestABackportLivesItsWholeLifeInAForkThatIsBehind(t *testing.T) {
	for name, c := range map[string]struct{ owner, sign string }{
		"of another owner": {"robot", "false"}, "of the same owner, signed": {"acme", "true"},
	} {
		t.Run(name, func(t *testing.T) {
			w := newWorld(t, release)
			fork := w.repo.ForkAs(c.owner, "copy")
			inputs, forkTip := with{"push_repo": fork.Name, "sign": c.sign, "on_conflict": "draft"}, fork.SHA(release)
			w.moveOn(40)
			pull := w.conflicting()

			w.dispatch(pull, release, inputs).ended(0, statuses{release: "conflict"})

			b := w.backport().Snapshot()
			assert.Assert(t, len(b.Commits) == 1 && fork.SHA(b.Head) == b.HeadSHA && !strings.Contains(b.Body, "<!--"), b.Body)
			assert.DeepEqual(t, w.repo.Branches(), []string{"main", release})

			w.moveOn(2)
			w.repo.Commit(release, edit("a.txt", nil))
			w.sweep(inputs).ended(0, statuses{release: "exists"})
			assert.Equal(t, fork.File(b.Head, "a.txt"), lines("a.txt", changed{3: "fixed"}))
			w.assertVerified(c.sign == "true")

			w.dispatch(pull, release, inputs).ended(0, statuses{release: "exists"})
			w.backport().Merge(fakegithub.MergeOptions{})
			w.sweep(inputs).ended(0, statuses{release: "present"})
			assert.DeepEqual(t, fork.Branches(), []string{"main", release})
			assert.Equal(t, fork.SHA(release), forkTip)
			assertNoScratchRef(t, fork)
		})
	}
}

func TestAForksBranchIsTakenOverOnlyIfItIsOurs(t *testing.T) {
	w := newWorld(t)
	fork := w.repo.Fork("robot")
	pull := w.merged(fix())
	fork.CreateBranch("backport-1-to-"+newer, newer)
	w.repo.Configure(fakegithub.Settings{NoPullsByActions: true})
	w.dispatch(pull, release, pushingTo(fork)).ended(1, statuses{release: "failed"})
	w.repo.Configure(fakegithub.Settings{})
	w.moveOn(3)

	w.dispatch(pull, "release/*", pushingTo(fork)).ended(1, statuses{release: "created", newer: "failed"})

	assert.Equal(t, len(w.backport().Snapshot().Commits), 1)
	assert.Equal(t, fork.SHA("backport-1-to-"+newer), w.repo.SHA(newer))
}

func TestABackportFromBeforePushRepoStaysWhereItIs(t *testing.T) {
	w := newWorld(t, release)
	fork := w.repo.Fork("robot")
	pull := w.conflicting()
	w.dispatch(pull, release, withDrafts)
	w.repo.Commit(release, edit("a.txt", nil))

	w.dispatch(pull, release, withDrafts, pushingTo(fork)).ended(0, statuses{release: "exists"})

	assertHolds(t, w.backport(), changed{3: "fixed"})
	assert.DeepEqual(t, fork.Branches(), []string{"main", release})
}

func TestNothingIsPushedToARepositoryThatIsNoFork(t *testing.T) {
	w := newWorld(t, release)
	other, pull := w.hub.NewRepo("robot/other", "main"), w.merged(fix())

	for _, name := range []string{other.Name, "robot/missing"} {
		run := w.dispatch(pull, release, with{"push_repo": name}).ended(1, statuses{release: "failed"})

		assertContains(t, run.result().Reason, "`push_repo`", name)
		assert.Equal(t, len(w.gitRequests()), 0)
	}
}

func TestAPullRequestFromAForkIsFoundAfterItsAnswerWasLost(t *testing.T) {
	w := newWorld(t, release)
	fork := w.repo.ForkAs("acme", "copy")
	spent := w.failAt(faultSite{kind: "POST pulls"}, fakegithub.DropAfter)

	w.dispatch(w.merged(fix()), release, pushingTo(fork)).ended(0, statuses{release: "created"})

	assert.Assert(t, spent())
	assert.DeepEqual(t, w.backport().Snapshot().Labels, []string{"backport"})
}

func TestTheOwnerOfAForkOpensADraftToMaintainers(t *testing.T) {
	w := newWorld(t, release)
	fork, pull := w.repo.Fork("robot"), w.conflicting()
	inputs := with{"pr": number(pull), "target": release, "push_repo": fork.Name, "on_conflict": "draft"}

	w.prepare(fakerunner.WorkflowDispatch(w.repo, "main"), inputs, w.hub.AddToken(fakegithub.Identity{Login: "robot"})).run(t.Context())

	assert.Assert(t, w.backport().Snapshot().MaintainersMayPush)
}

func TestResolveUpdatesADraftInAFork(t *testing.T) {
	w := newWorld(t, release)
	fork := w.repo.Fork("robot")
	w.dispatch(w.conflicting(), release, pushingTo(fork), withDrafts).ended(0, statuses{release: "conflict"})
	r := w.resolver(w.repo)
	r.enter(resolveIt, 1)
	r.mend("a.txt")

	r.enter(goOn, 0)

	assert.Assert(t, !w.backport().Snapshot().Draft)
	assert.Equal(t, fork.File(ourBranch, "a.txt"), mended("a.txt"))
}

func TestAForkThatCannotNegotiateGetsTheFilesThatItLacks(t *testing.T) {
	w := newWorld(t, release)
	fork := w.repo.Fork("robot")
	w.moveOn(3)
	w.hub.SetFaultHook(func(r fakegithub.Request) fakegithub.Fault {
		if r.Path == "/robot/widget.git/git-upload-pack" {
			return fakegithub.BadGateway
		}
		return fakegithub.NoFault
	})

	w.dispatch(w.merged(fix()), release, pushingTo(fork)).ended(0, statuses{release: "created"})

	assert.Equal(t, fork.File(ourBranch, "a.txt"), lines("a.txt", changed{3: "fixed"}))
}

func TestABackportThatWasUpdatedAndClosedIsMadeAnew(t *testing.T) {
	t.Parallel()
	for _, owner := range []string{"robot", "acme"} {
		t.Run(owner, func(t *testing.T) {
			w := newWorld(t, release)
			inputs, pull := pushingTo(w.repo.ForkAs(owner, "copy")), w.merged(fix())
			w.dispatch(pull, release, inputs)
			w.moveOn(1)
			w.backport().MergeBaseIntoHead(nil)
			w.backport().Close(fakegithub.CloseOptions{})

			w.dispatch(pull, release, inputs).ended(0, statuses{release: "created"})

			assert.Equal(t, len(w.repo.OpenedByAPI()[1].Snapshot().Commits), 1)
		})
	}
}
