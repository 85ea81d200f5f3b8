package githubx

import (
	"testing"
	"time"

	"gotest.tools/v3/assert"

	"github.com/org/backport-action/internal/fault"
	"github.com/org/backport-action/internal/forge"
	"github.com/org/backport-action/internal/testing/fakegithub"
)

// pushed returns a pull request to open, from a new branch.
func (r *rig) pushed(branch string) forge.NewPull {
	r.stored.Repo.CreateBranch(branch, r.stored.Snapshot().Head)
	return forge.NewPull{Head: branch, Base: "main", Title: "Again"}
}

func (r *rig) waited() (sum time.Duration) {
	for _, pause := range r.pauses {
		sum += pause
	}
	return sum
}

func TestOnlySomeRefusalsAreLag(t *testing.T) {
	for refusal, want := range map[string]lag{
		"Validation Failed: head is invalid":                                    unknownHead,
		"Validation Failed: base is invalid":                                    noLag,
		"Could not resolve to a node with the global id of 'PR_kwDO'.":          unknownPull,
		"Could not resolve to a node with the global id of 'T_kwDO'.":           noLag,
		"Could not resolve to a node with the global id of 'MDQ6VGVhbTEyMw=='.": noLag,
		"Pull request is in unstable status":                                    unstable,
		"Pull request is in clean status":                                       noLag,
	} {
		assert.Equal(t, lagIn(refusal), want, refusal)
	}
}

func TestTheWritesForOnePullRequestShareFifteenSeconds(t *testing.T) {
	r := newRig(t)
	r.stored.Repo.Configure(fakegithub.Settings{HeadLag: 2, NewPullLag: 100})

	opened, err := r.CreatePull(t.Context(), widget, r.pushed("one"))
	assert.NilError(t, err)

	assert.Equal(t, fault.CauseOf(r.AddLabels(t.Context(), opened, []string{"a"})), fault.Lagging)
	assert.Equal(t, fault.CauseOf(r.EditPull(t.Context(), opened, "Title", "")), fault.Lagging)
	assert.Equal(t, r.waited(), 15*time.Second)
}

func TestAStatusThatStaysUnstableIsWaitedForOnce(t *testing.T) {
	r := newRig(t)
	for _, branch := range []string{"one", "two"} {
		r.stored.Repo.Configure(fakegithub.Settings{HeadLag: 1, UnstableLag: 100})
		opened, err := r.CreatePull(t.Context(), widget, r.pushed(branch))
		assert.NilError(t, err)

		assert.Equal(t, fault.CauseOf(r.EnableAutoMerge(t.Context(), opened, forge.AutoMerge{Method: forge.Squash})), fault.Lagging)
	}
	assert.Equal(t, r.waited(), 16*time.Second)
}

func TestAnOldPullRequestThatIsMissingIsNotWaitedFor(t *testing.T) {
	r := newRig(t)

	err := r.AddLabels(t.Context(), forge.Pull{Repo: widget, Number: 404}, []string{"a"})

	assert.Equal(t, fault.CauseOf(err), fault.NotFound)
	assert.Equal(t, len(r.pauses), 0)
}

func TestAPullRequestWhoseAnswerWasLostIsFoundOnceItIsListed(t *testing.T) {
	r := newRig(t)
	r.stored.Repo.Configure(fakegithub.Settings{PullsLag: 3})
	r.failNext(fakegithub.BadGatewayAfter)

	opened, err := r.CreatePull(t.Context(), widget, r.pushed("one"))

	assert.NilError(t, err)
	assert.Equal(t, opened.Number, 2)
}

func TestSomeoneElsesPullRequestIsListedByTheTimeItIsReported(t *testing.T) {
	r := newRig(t)
	r.stored.Repo.Configure(fakegithub.Settings{PullsLag: 2})
	pull := r.pushed("one")
	_, err := r.CreatePull(t.Context(), widget, pull)
	assert.NilError(t, err)

	_, err = r.CreatePull(t.Context(), widget, pull)

	assert.Equal(t, fault.CauseOf(err), fault.PullExists)
	listed, err := r.PullsFrom(t.Context(), widget, "one")
	assert.NilError(t, err)
	assert.Equal(t, len(listed), 1)
}
