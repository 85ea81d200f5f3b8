package source

import (
	"cmp"
	"testing"
	"time"

	"gotest.tools/v3/assert"

	"github.com/org/backport-action/internal/fault"
	"github.com/org/backport-action/internal/forge"
	"github.com/org/backport-action/internal/git"
)

// A merge is the story of how #1 reached its base.
type merge struct {
	sketch       string
	commits      int
	head, merged git.Hash
	base         git.Hash // as GitHub recorded it; root if empty
	subject      string   // of the merged commit, if not its name
	linked       string   // the commits that GitHub has linked to #1
	also         func(*history)

	want  string
	cause fault.Cause
}

func mergedPull(number int, merged git.Hash) forge.Pull {
	return forge.Pull{Number: number, MergeCommit: merged, MergedAt: mergeTime, Base: forge.Branch{Name: "main"}}
}

// linkedToOther gives the commits to #2, which was merged as the commit named.
func linkedToOther(merged git.Hash, commits string) func(*history) {
	return func(h *history) { h.link(mergedPull(2, merged), commits) }
}

func (m merge) find(t *testing.T) (Landing, error) {
	t.Helper()
	h, pull := newHistory(m.sketch), mergedPull(1, m.merged)
	pull.Commits, pull.Head, pull.Base.Tip = m.commits, forge.Branch{Name: "fix", Tip: m.head}, cmp.Or(m.base, "root")
	h.amend(m.merged, func(c *git.Commit) { c.Message = cmp.Or(m.subject, c.Message) })
	h.link(pull, m.linked)
	if m.also != nil {
		m.also(h)
	}
	return h.finder().Find(t.Context(), pull)
}

func checkMerges(t *testing.T, merges map[string]merge) {
	t.Helper()
	for name, m := range merges {
		t.Run(name, func(t *testing.T) {
			landing, err := m.find(t)

			assert.Equal(t, fault.CauseOf(err), m.cause, "%v", err)
			assert.Equal(t, sketchOf(landing.Steps), m.want)
		})
	}
}

// ownCommits has three commits, of which one is empty, while the base has moved on to before.
const ownCommits = "a root +a; empty a; b empty +b; before root +other; "

func TestEachMergeMethodLandsItsOwnCommits(t *testing.T) {
	checkMerges(t, map[string]merge{
		"squash": {
			sketch: ownCommits + "s before +a +b", commits: 3, head: "b", merged: "s", linked: "s", want: "s +a +b",
		},
		"rebase": {
			sketch: ownCommits + "a' before +a; b' a' +b", commits: 3, head: "b", merged: "b'", linked: "a' b'",
			want: "a' +a; b' +b",
		},
		"merge commit": {
			sketch: ownCommits + "m before b", commits: 3, head: "b", merged: "m", want: "a +a; empty; b +b",
		},
		"fast-forward": {
			sketch: "a root +a; b a +b", commits: 2, head: "b", merged: "b", linked: "a b", want: "a +a; b +b",
		},
	})
}

func TestALandingAsAWholeSpansTheBaseBeforeAndAfterIt(t *testing.T) {
	for merged, sketch := range map[git.Hash]string{"m": "m before b", "b'": "a' before +a; b' a' +b"} {
		landing, err := merge{sketch: ownCommits + sketch, commits: 3, head: "b", merged: merged}.find(t)

		assert.NilError(t, err)
		assert.Equal(t, landing.Change(), git.Change{Old: "other", New: "a b other"})
	}
}

func TestAMergeCommitIsTakenWholeUnlessItsCommitsMakeTheSameChange(t *testing.T) {
	checkMerges(t, map[string]merge{
		"it has an edit of its own": {
			sketch: "a root +a; m root a +slipped-in", commits: 1, head: "a", merged: "m", want: "m +a +slipped-in",
		},
		"a commit had landed earlier": {
			sketch: "a root +a; b a +b; s root +a; m s b", commits: 2, head: "b", merged: "m", want: "m +b",
		},
		"the head merged its base": {
			sketch: "a root +a; x root +x; b a x; m x b", commits: 2, head: "b", merged: "m", want: "m +a",
		},
		"the head is gone": {
			sketch: "a root +a; b a +b; m root b", commits: 2, head: "gone", merged: "m",
			subject: "Merge pull request #1 from ann/fix", want: "m +a +b",
		},
	})
}

func TestAPullRequestThatALargerMergeCarriedInLandsOnlyItself(t *testing.T) {
	checkMerges(t, map[string]merge{
		"with another pull request": {
			sketch: "a root +a; b a +b; x b +x; m root x", commits: 2, head: "b", merged: "m",
			subject: "Merge pull request #2 from ann/next", want: "a +a; b +b",
		},
		"by an octopus": {
			sketch: "a root +a; x root +x; m root a x", commits: 1, head: "a", merged: "m", want: "a +a",
		},
		"after its first commit": {
			sketch: "a root +a; b a +b; x b +x; m a x", commits: 2, head: "b", merged: "m", want: "b +b",
		},
	})
}

func TestARebaseLandsNoneOfItsNeighbours(t *testing.T) {
	checkMerges(t, map[string]merge{
		"one with the same subject, author and date": {
			sketch: ownCommits + "empty' before +twin; a' empty' +a; b' a' +b", commits: 3, head: "b", merged: "b'",
			linked: "a' b'", also: linkedToOther("empty'", "empty'"), want: "a' +a; b' +b",
		},
		"its own commit that was pushed to the base first": {
			sketch: "a root +a; b a +b; b' a +b", commits: 2, head: "b", merged: "b'", linked: "a b'", want: "b' +b",
		},
		"a copy at the recorded base": {
			sketch: "a root +a; b a +b; a' root +a; b' a' +b", commits: 2, head: "b", merged: "b'", base: "a'",
			want: "b' +b",
		},
		"a copy that was committed long before": {
			sketch: "a root +a; b a +b; a' root +a; b' a' +b", commits: 2, head: "b", merged: "b'", want: "b' +b",
			also: func(h *history) {
				h.amend("a'", func(c *git.Commit) { c.Committer.When = mergeTime.Add(-time.Hour) })
			},
		},
	})
}

func TestACommitThatGitHubLinksIsLandedWhateverItsSubject(t *testing.T) {
	checkMerges(t, map[string]merge{
		"reworded": {
			sketch: ownCommits + "reworded before +a; b' reworded +b", commits: 3, head: "b", merged: "b'",
			linked: "reworded b'", want: "reworded +a; b' +b",
		},
		"merged into the head by another pull request": {
			sketch: "a root +a; b a +b", commits: 2, head: "b", merged: "b", linked: "a b", want: "a +a; b +b",
			also: func(h *history) {
				inner := mergedPull(2, "a")
				inner.Base.Name = "fix"
				h.link(inner, "a")
			},
		},
	})
}

func TestStackedRebasesAreToldApart(t *testing.T) {
	const stack = "low root +low; a low +a; b a +b; low' root +low; a' low' +a; b' a' +b"
	checkMerges(t, map[string]merge{
		"by their links": {
			sketch: stack, commits: 3, head: "b", merged: "b'", linked: "low' a' b'", want: "a' +a; b' +b",
			also: linkedToOther("low'", "low'"),
		},
		"by the list of merges while the links lag": {
			sketch: stack, commits: 3, head: "b", merged: "b'", want: "a' +a; b' +b",
			also: func(h *history) {
				h.closed = []forge.Pull{{Number: 3, MergeCommit: "a'"}, mergedPull(2, "low'")} // #3 was not merged
			},
		},
	})
}

func TestLinksThatLagLoseNoCommit(t *testing.T) {
	checkMerges(t, map[string]merge{
		"squash": {sketch: ownCommits + "s before +a +b", commits: 3, head: "b", merged: "s", want: "s +a +b"},
		"rebase": {
			sketch: ownCommits + "a' before +a; b' a' +b", commits: 3, head: "b", merged: "b'", want: "a' +a; b' +b",
		},
		"rebase of one commit": {sketch: "a root +a; a' root +a", commits: 1, head: "a", merged: "a'", want: "a' +a"},
	})
}

func TestWithoutItsHeadARebaseIsKnownOnlyByItsLinks(t *testing.T) {
	const rebased = "before root +other; a' before +a; b' a' +b"
	checkMerges(t, map[string]merge{
		"linked":  {sketch: rebased, commits: 3, head: "gone", merged: "b'", linked: "a' b'", want: "a' +a; b' +b"},
		"lagging": {sketch: rebased, commits: 3, head: "gone", merged: "b'", cause: fault.Unavailable},
	})
}

// GitHub then reports the base's tip, which is somebody else's change, as the merge commit.
func TestARebaseThatDroppedEveryCommitLandsNothing(t *testing.T) {
	checkMerges(t, map[string]merge{
		"after a pull request": {
			sketch: "a root +a; x root +a", commits: 1, head: "a", merged: "x", also: linkedToOther("x", "x"),
		},
		"after a pull request, with both linked": {
			sketch: "a root +a; x root +a", commits: 1, head: "a", merged: "x", linked: "x",
			also: func(h *history) {
				earlier := mergedPull(2, "x")
				earlier.MergedAt = mergeTime.Add(-time.Second)
				h.link(earlier, "x")
			},
		},
		"an empty one, after a push":  {sketch: "a root; x root +x", commits: 1, head: "a", merged: "x"},
		"one that was pushed already": {sketch: "a root +a; w root +a; x w +x", commits: 1, head: "a", merged: "x"},
	})
}

func TestALandingThatCannotBeToldIsRefused(t *testing.T) {
	checkMerges(t, map[string]merge{
		"a fast-forward to a head with a merge in it": {
			sketch: "a root +a; x root +x; m a x; b m +b", commits: 3, head: "b", merged: "b", cause: fault.Refused,
		},
		"a head with a merge in it, carried in": {
			sketch: "a root +a; x root +x; b a x; y b +y; m x y", commits: 2, head: "b", merged: "m",
			cause: fault.Refused,
		},
	})
	_, err := merge{sketch: "a root; x root +x; b a x", commits: 2, head: "b", merged: "x", base: "x"}.find(t)
	assert.ErrorContains(t, err, "cannot be told exactly", "the merged commit may be somebody else's")
}

func TestAnOutageIsNeverTakenForLag(t *testing.T) {
	down := func(h *history) { h.outage = &fault.Fault{Cause: fault.RateLimit} }
	checkMerges(t, map[string]merge{
		"rebase": {
			sketch: ownCommits + "a' before +a; b' a' +b", commits: 3, head: "b", merged: "b'", also: down,
			cause: fault.RateLimit,
		},
		"squash": {
			sketch: "a root +a; s root +a", commits: 1, head: "a", merged: "s", also: down, cause: fault.RateLimit,
		},
		"a squash of one commit that names its number needs no look-up": {
			sketch: "a root +a; s root +a", commits: 1, head: "a", merged: "s", subject: "Fix it (#1)", also: down,
			want: "s +a",
		},
	})
}
