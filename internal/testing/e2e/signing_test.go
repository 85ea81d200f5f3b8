package e2e

import (
	"crypto/ed25519"
	"encoding/pem"
	"maps"
	"net/http"
	"strings"
	"testing"
	"time"

	"golang.org/x/crypto/ssh"
	"gotest.tools/v3/assert"

	"github.com/org/backport-action/internal/app"
	"github.com/org/backport-action/internal/testing/fakegithub"
	"github.com/org/backport-action/internal/testing/fakerunner"
)

const robotAddress = "robot@example.com"

func requireSignatures(repo *fakegithub.Repo, branches string) {
	repo.Configure(fakegithub.Settings{Signatures: fakegithub.Signatures{RequiredOn: branches, KeyHolders: []string{robotAddress}}})
}

// withNewKey signs as the robot.
func withNewKey(t *testing.T) with {
	t.Helper()
	_, private, err := ed25519.GenerateKey(nil)
	assert.NilError(t, err)
	block, err := ssh.MarshalPrivateKey(private, "")
	assert.NilError(t, err)
	return with{"signing_key": string(pem.EncodeToMemory(block)), "committer": "Robot <" + robotAddress + ">"}
}

func withEachSigner(t *testing.T, test func(w *world, signing with)) {
	t.Helper()
	t.Run("by GitHub", func(t *testing.T) { test(newWorld(t, release), with{"sign": "true"}) })
	t.Run("with a key", func(t *testing.T) {
		w := newWorld(t, release)
		requireSignatures(w.repo, release)
		test(w, withNewKey(t))
	})
}

func (w *world) assertVerified(want bool) {
	w.t.Helper()
	for _, sha := range w.backport().Snapshot().Commits {
		assert.Equal(w.t, w.repo.Verified(sha), want)
	}
	assertNoScratchRef(w.t, w.repo)
}

func assertNoScratchRef(t *testing.T, repo *fakegithub.Repo) {
	t.Helper()
	assert.Equal(t, repo.Git("for-each-ref", "refs/backport-action"), "")
}

func TestGitHubSignsWhereARuleAsksForIt(t *testing.T) {
	for name, rule := range map[string]fakegithub.Signatures{
		"on the target":                {RequiredOn: "release/*"},
		"on the backport's branch":     {RequiredOn: "backport-*"},
		"that only a refusal tells of": {RequiredOn: "*", Classic: true},
	} {
		t.Run(name, func(t *testing.T) {
			w := newWorld(t, release)
			w.repo.Configure(fakegithub.Settings{Signatures: rule})
			pull := mergedBy(fakegithub.Rebase, w.open(fix(), adding("more")))

			run := w.dispatch(pull, release, mergingItself).ended(0, statuses{release: "created"})

			w.assertVerified(true)
			assert.Equal(t, len(run.annotations("warning")), 0, run.log)
			originals := w.repo.Log(release + "..main")
			for i, commit := range commitsOf(w.backport()) {
				assert.Equal(t, commit.Tree, originals[i].Tree)
				assertContains(t, commit.Message, "\n\nCo-authored-by: "+originals[i].Author.Name, "\nBackport-of: #1")
			}
			squash := w.backport().Snapshot().AutoMerge.Body
			assert.Assert(t, strings.Count(squash, "Co-authored-by") == 1 && !strings.Contains(squash, "Backport-seal"), squash)
		})
	}
}

func TestAKeySignsAndIsNeverShown(t *testing.T) {
	w := newWorld(t, release)
	requireSignatures(w.repo, "*")
	pull, signing := mergedBy(fakegithub.Rebase, w.open(fix(), adding("more"))), withNewKey(t)

	run := w.dispatch(pull, release, signing).ended(0, statuses{release: "created"})

	w.assertVerified(true)
	assert.Equal(t, commitsOf(w.backport())[1].Author, w.repo.Log("main")[2].Author)
	assert.Equal(t, len(run.annotations("warning")), 0, run.log)

	lines := strings.Split(strings.TrimSpace(signing["signing_key"]), "\n")
	step := w.dispatchStep(pull, release, with{"signing_key": strings.Join(lines[1:], "\n")})
	var log strings.Builder
	step.host.Stdout = &log
	assert.Equal(t, app.Run(t.Context(), step.host), 1)
	assertContains(t, log.String(), "`signing_key`", "BEGIN")
	for _, line := range lines[1:] {
		assertContains(t, log.String(), "::add-mask::"+line+"\n")
	}
	assert.Assert(t, !strings.Contains(run.log+run.summary+maskCommand.ReplaceAllString(log.String(), ""), lines[1]))
}

func TestATerminalTakesTheKeyFromItsEnvironment(t *testing.T) {
	w := newWorld(t, release)
	requireSignatures(w.repo, "*")
	w.merged(fix())
	shell := w.userShell("GH_TOKEN="+fakegithub.Token, "BACKPORT_SIGNING_KEY="+withNewKey(t)["signing_key"])

	shell.enter("--repo acme/widget --pr 1 --target "+release+" --committer Robot<"+robotAddress+">", 0)

	w.assertVerified(true)
	assert.Equal(t, only(t, commitsOf(w.backport())).Committer.Name, "Robot")
}

func TestWithoutAVerifiedSignatureTheRemedyIsNamed(t *testing.T) {
	strangersKey := with{"signing_key": withNewKey(t)["signing_key"]}
	for name, c := range map[string]struct {
		rule           string
		inputs         with
		status, remedy string
	}{
		"auto warns":                {"release/*", nil, "created", "`signing_key`"},
		"auto is refused":           {"*", nil, "failed", "`signing_key`"},
		"true fails":                {"", with{"sign": "true"}, "failed", "`signing_key`"},
		"false is refused":          {"*", with{"sign": "false"}, "failed", "`sign`"},
		"an unknown key warns":      {"release/*", strangersKey, "created", "`committer`"},
		"an unknown key is refused": {"*", strangersKey, "failed", "`committer`"},
	} {
		t.Run(name, func(t *testing.T) {
			w := newWorld(t, release)
			requireSignatures(w.repo, c.rule)
			inputs := with{"pr": number(w.merged(fix())), "target": release}
			maps.Copy(inputs, c.inputs)
			personal := w.hub.AddToken(fakegithub.Identity{Login: "person"})

			run := w.prepare(fakerunner.WorkflowDispatch(w.repo, "main"), inputs, personal).run(t.Context())

			assert.Equal(t, run.result().Status, c.status, run.log)
			if c.status == "created" {
				assertContains(t, only(t, run.annotations("warning")), c.remedy)
				w.assertVerified(false)
				return
			}
			assertContains(t, run.result().Reason, c.remedy)
			assert.DeepEqual(t, w.repo.Branches(), []string{"main", release})
			assertNoScratchRef(t, w.repo)
		})
	}
}

func TestRulesThatCannotBeReadAskForNothing(t *testing.T) {
	for _, status := range []int{http.StatusForbidden, http.StatusNotFound} {
		t.Run(http.StatusText(status), func(t *testing.T) {
			w := newWorld(t, release)
			w.hub.SetFaultHook(func(r fakegithub.Request) fakegithub.Fault {
				if strings.Contains(r.Path, "/rules/") {
					return fakegithub.Respond(status, http.Header{}, `{"message": "No"}`)
				}
				return fakegithub.NoFault
			})

			run := w.dispatch(w.merged(fix()), release).ended(0, statuses{release: "created"})

			w.assertVerified(false)
			assert.Assert(t, len(run.annotations("warning")) == 0 && run.slept == 0, run.log)
		})
	}
}

func TestADryRunSignsNothing(t *testing.T) {
	w := newWorld(t, release)

	w.dispatch(w.merged(fix()), release, with{"sign": "true", "dry_run": "true"}).ended(0, statuses{release: "clean"})

	assert.Equal(t, len(w.writes()), 0)
}

func TestASignedDraftIsPickedAgainInPlaceAndItsBranchDeleted(t *testing.T) {
	withEachSigner(t, func(w *world, signing with) {
		pull := w.conflicting()
		w.dispatch(pull, release, signing, withDrafts)
		w.assertVerified(true)
		w.repo.Commit(release, edit("a.txt", nil))

		w.dispatch(pull, release, signing, withDrafts).ended(0, statuses{release: "exists"})

		w.assertVerified(true)
		assertHolds(w.t, w.backport(), changed{3: "fixed"})
		assert.Assert(w.t, !w.backport().Snapshot().Draft && hasAutoMerge(w.backport()))

		w.backport().Merge(fakegithub.MergeOptions{})
		w.dispatch(pull, release, signing).ended(0, statuses{release: "present"})
		assert.DeepEqual(w.t, w.repo.Branches(), []string{"main", release})
	})
}

func TestASignedEmptyCommitDoesNotBringTheChange(t *testing.T) {
	withEachSigner(t, func(w *world, signing with) {
		pull := w.merged(fix())
		w.dispatch(pull, release, signing, with{"cherry_pick": "false"}).ended(0, statuses{release: "created"})
		w.assertVerified(true)
		w.backport().Merge(fakegithub.MergeOptions{})

		w.dispatch(pull, release, signing).ended(0, statuses{release: "created"})
	})
}

func TestALeftBranchIsKeptOnlyIfItIsSignedAndCurrent(t *testing.T) {
	withEachSigner(t, func(w *world, signing with) {
		const head = "backport-1-to-" + release
		pull := mergedBy(fakegithub.Rebase, w.open(fix(), adding("more")))
		leave := func(inputs with) string {
			w.dispatch(pull, release, inputs).ended(1, statuses{release: "failed"})
			return w.repo.SHA(head)
		}
		w.repo.Configure(fakegithub.Settings{NoPullsByActions: true})
		unsigned, signed := leave(nil), leave(signing)
		w.hub.Advance(time.Minute)
		assert.Assert(w.t, signed != unsigned && leave(signing) == signed)

		w.repo.Commit(release, adding("unsigned"))
		requireSignatures(w.repo, "*")
		w.dispatch(pull, release, signing).ended(0, statuses{release: "created"})

		w.assertVerified(true)
		assert.Equal(w.t, commitsOf(w.backport())[0].Parents[0], w.repo.SHA(release))
	})
}

var signedStory = faultStory{
	setUp: func(w *world) *fakegithub.Pull {
		requireSignatures(w.repo, "*")
		return w.mergedWithReview()
	},
	first: "created",
	check: func(w *world, pull *fakegithub.Pull) {
		assertOneWholeBackport(w, pull)
		w.assertVerified(true)
	},
}

func TestASigningRunKilledAtAnyWriteLeavesNoScratchRef(t *testing.T) {
	signedStory.isFinishedAfterAKill(t, onlyWrites)
}

func TestEachWriteOfSigningMayLoseItsAnswer(t *testing.T) {
	signs := func(site faultSite) bool { return site.write && strings.Contains(site.kind, "git") }
	signedStory.survives(t, signs, 0, fakegithub.DropAfter)
}
