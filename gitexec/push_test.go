package gitexec

import (
	"testing"
	"time"

	"gotest.tools/v3/assert"

	"github.com/org/backport-action/backport"
	"github.com/org/backport-action/internal/testing/fakegithub"
)

func (w *world) push(update backport.Update) error {
	return w.git.Push(w.t.Context(), widget, []backport.Update{update})[0]
}

// newPushWorld returns a world with one fetched commit on main, and a child of it that the remote lacks.
func newPushWorld(t *testing.T) (w *world, base, child backport.Hash) {
	t.Helper()
	w = newWorld(t)
	base = w.commit(files{"a": text("a", nil)})
	w.fetch(1, base)
	return w, base, w.child(base, "A child")
}

func (w *world) child(parent backport.Hash, message string) backport.Hash {
	w.t.Helper()
	bot := backport.Signature{Who: "Bot <bot@example.com>", When: time.Unix(1700000000, 0)}
	hash, err := w.git.WriteCommit(w.t.Context(), backport.Commit{
		Tree: w.fetched(parent).Tree, Parents: []backport.Hash{parent}, Author: bot, Committer: bot, Message: message,
	})
	assert.NilError(w.t, err)
	return hash
}

func TestPushCreatesReplacesAndDeletesABranch(t *testing.T) {
	t.Parallel()
	w, base, first := newPushWorld(t)
	second := w.child(base, "Another child")

	assert.NilError(t, w.push(backport.Update{Branch: "new", To: first}))
	assert.Equal(t, w.tip("new"), first)

	assert.NilError(t, w.push(backport.Update{Branch: "new", From: first, To: second}))
	assert.Equal(t, w.tip("new"), second)

	assert.NilError(t, w.push(backport.Update{Branch: "new", From: second}))
	assert.DeepEqual(t, w.remote.Branches(), []string{"main"})
	w.assertDownloaded()
}

func TestPushSparesEachBranchThatIsNotWhereItWasExpected(t *testing.T) {
	t.Parallel()
	w, base, child := newPushWorld(t)
	stale := []backport.Update{
		{Branch: "exists", To: child},
		{Branch: "moved", From: child, To: w.child(base, "Another child")},
		{Branch: "moved-before-deletion", From: child},
	}
	for _, update := range stale {
		w.remote.CreateBranch(update.Branch, "main")
	}

	outcomes := w.git.Push(t.Context(), widget, append([]backport.Update{{Branch: "new", To: child}}, stale...))

	assert.NilError(t, outcomes[0])
	assert.Equal(t, w.tip("new"), child)
	for i, update := range stale {
		assert.Equal(t, backport.CauseOf(outcomes[i+1]), backport.CauseStale, update.Branch)
		assert.Equal(t, w.tip(update.Branch), base)
	}
}

func TestPushDownloadsNoFilesWhenTheTargetHasMoved(t *testing.T) {
	t.Parallel()
	w, _, child := newPushWorld(t)
	w.commit(files{"b": text("b", nil)})

	assert.NilError(t, w.push(backport.Update{Branch: "new", To: child}))

	assert.Equal(t, w.tip("new"), child)
	w.assertDownloaded()
}

func TestAPushWhoseAnswerWasLostSucceeds(t *testing.T) {
	t.Parallel()
	w, _, child := newPushWorld(t)
	w.hub.SetFaultHook(func(request fakegithub.Request) fakegithub.Fault {
		if request.Write {
			return fakegithub.BadGatewayAfter
		}
		return fakegithub.NoFault
	})

	assert.NilError(t, w.push(backport.Update{Branch: "new", To: child}))

	assert.Equal(t, w.tip("new"), child)
	assert.Equal(t, len(w.pauses), 1)
}

func TestARefusedPushHasItsCauseAndTheRemotesWords(t *testing.T) {
	t.Parallel()
	w, _, child := newPushWorld(t)
	for words, want := range map[string]backport.Cause{
		"GH013: Repository rule violations found":                backport.CauseBranchRule,
		"refusing to update ci.yml without workflows permission": backport.CauseWorkflowFiles,
		"not on a Friday": backport.CauseRefused,
	} {
		w.remote.Configure(fakegithub.Settings{PushRefusal: words})

		err := w.push(backport.Update{Branch: "new", To: child})

		assert.Equal(t, backport.CauseOf(err), want)
		assert.ErrorContains(t, err, words)
	}
	assert.DeepEqual(t, w.remote.Branches(), []string{"main"})
	assert.Equal(t, len(w.pauses), 0)
}

func TestALastingTimeoutOverWorkflowFilesNamesATokenThatHelps(t *testing.T) {
	t.Parallel()
	w, _, child := newPushWorld(t)
	const words = "Unable to determine if workflow can be created or updated due to timeout"
	w.remote.Configure(fakegithub.Settings{PushRefusal: words})

	err := w.push(backport.Update{Branch: "new", To: child})

	assert.Equal(t, backport.CauseOf(err), backport.CauseUnavailable)
	assert.ErrorContains(t, err, words)
	assert.ErrorContains(t, err, "token that has the `workflows` permission")
	assert.Equal(t, len(w.pauses), 4)
}

func TestATokenThatCannotWriteFailsEveryUpdate(t *testing.T) {
	t.Parallel()
	w := newWorld(t)
	tip := w.commit(nil)
	options := w.options()
	options.Token = w.hub.AddToken(fakegithub.Identity{Login: "reader", ReadOnly: true})
	w.connect(options)
	w.fetch(1, tip)

	outcomes := w.git.Push(t.Context(), widget, []backport.Update{{Branch: "a", To: tip}, {Branch: "b", To: tip}})

	assert.Equal(t, backport.CauseOf(outcomes[0]), backport.CausePermission)
	assert.Equal(t, backport.CauseOf(outcomes[1]), backport.CausePermission)
	assert.DeepEqual(t, w.remote.Branches(), []string{"main"})
}

func TestBranchesThatAHookRefusedTogetherAreTriedOneByOne(t *testing.T) {
	t.Parallel()
	w, _, child := newPushWorld(t)
	w.remote.Configure(fakegithub.Settings{PushRefusal: "GH006: Protected branch", PushRefusalTimes: 2})

	outcomes := w.git.Push(t.Context(), widget, []backport.Update{{Branch: "a", To: child}, {Branch: "b", To: child}})

	assert.Equal(t, backport.CauseOf(outcomes[0]), backport.CauseBranchRule)
	assert.NilError(t, outcomes[1])
	assert.DeepEqual(t, w.remote.Branches(), []string{"b", "main"})
}

func TestARejectionGetsItsCauseFromTheWordsAboutItsBranch(t *testing.T) {
	t.Parallel()
	const declined = "[remote rejected] (failed to update ref)"
	for _, c := range []struct {
		summary, stderr string
		want            backport.Cause
	}{
		{"[rejected] (stale info)", "remote: GH006: Protected branch update failed", backport.CauseStale},
		{declined, "remote: error: cannot lock ref 'refs/heads/a': is at 1 but expected 2", backport.CauseStale},
		{declined, "remote: error: 'refs/heads/a' exists; cannot create 'refs/heads/a/b'", backport.CauseRefused},
		{declined, "remote: fatal error in commit_refs", backport.CauseUnavailable},
		{"[remote failure] (remote failed to report status)", "", backport.CauseUnavailable},
	} {
		assert.Equal(t, rejection(c.summary, c.stderr).Cause, c.want, "%s %s", c.summary, c.stderr)
	}
}
