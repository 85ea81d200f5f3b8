package branch

import (
	"context"
	"errors"
	"strings"
	"testing"
	"time"

	"gotest.tools/v3/assert"

	"github.com/org/backport-action/internal/change/seal"
	"github.com/org/backport-action/internal/fault"
	"github.com/org/backport-action/internal/forge"
	"github.com/org/backport-action/internal/git"
)

// A remote has branches that move only from the commit that a push expects. Their commits can be read
// only once they have been fetched.
type remote struct {
	*store
	t          *testing.T
	tips       map[string]git.Hash
	fetched    map[git.Hash]bool
	pulls      []forge.Pull // from the branch
	closed     []forge.Pull // into the target
	listed     []git.Commit // of any pull request
	open       *forge.Pull  // the backport
	outage     error        // of GitHub's API
	refused    string       // a branch that a rule protects
	pushes     int
	beforePush func()
}

func newRemote(t *testing.T) *remote {
	t.Helper()
	return &remote{
		store: newStore(), t: t, tips: map[string]git.Hash{}, fetched: map[git.Hash]bool{}, beforePush: func() {},
	}
}

func (r *remote) Push(_ context.Context, _ git.Repo, updates []git.Update) []error {
	r.pushes++
	r.beforePush()
	errs := make([]error, len(updates))
	for i, update := range updates {
		switch {
		case update.Branch == r.refused:
			errs[i] = &fault.Fault{Cause: fault.BranchRule}
		case r.tips[update.Branch] != update.From:
			errs[i] = &fault.Fault{Cause: fault.Stale}
		default:
			r.tips[update.Branch] = update.To
		}
	}
	return errs
}

func (r *remote) Branches(_ context.Context, _ git.Repo, prefix string) (found []forge.Branch, err error) {
	for name, tip := range r.tips {
		if strings.HasPrefix(name, prefix) {
			found = append(found, forge.Branch{Name: name, Tip: tip})
		}
	}
	return found, r.outage
}

func (r *remote) PullsFrom(context.Context, git.Repo, string) ([]forge.Pull, error) {
	return r.pulls, r.outage
}

func (r *remote) ClosedSince(context.Context, git.Repo, string, time.Time) ([]forge.Pull, error) {
	return r.closed, r.outage
}

func (r *remote) PullCommits(context.Context, forge.Pull) ([]git.Commit, error) { return r.listed, nil }

// Pick names a merge's tree after its two sides.
func (r *remote) Pick(_ context.Context, change git.Change, onto git.Tree, _ git.Rules) (git.Pick, error) {
	return git.Pick{Tree: git.Tree{Hash: change.New + " and " + onto.Hash}}, nil
}

func (r *remote) Fetch(_ context.Context, _ git.Repo, depth int, tips ...git.Hash) error {
	for commit := r.commits[tips[0]]; depth > 0 && commit.Parents != nil; depth-- {
		r.fetched[commit.Hash], commit = true, r.commits[commit.Parents[0]]
	}
	return nil
}

func (r *remote) Commit(hash git.Hash) (git.Commit, bool) {
	if !r.fetched[hash] {
		return git.Commit{}, false
	}
	return r.commits[hash], true
}

func (r *remote) build(to Branch, parent git.Hash, kind seal.Kind, trees ...git.Hash) Built {
	r.t.Helper()
	built, err := r.builder().Build(r.t.Context(), to, parent, kind, picksOf(trees...))
	assert.NilError(r.t, err)
	return built
}

// left puts an earlier run's commits on the branch.
func (r *remote) left(parent git.Hash, kind seal.Kind, trees ...git.Hash) Built {
	r.t.Helper()
	built := r.build(ours, parent, kind, trees...)
	r.tips[ours.Name] = built.Tip()
	return built
}

func (r *remote) commitByHand() {
	r.commits["by hand"] = git.Commit{Hash: "by hand", Parents: []git.Hash{r.tips[ours.Name]}}
	r.tips[ours.Name] = "by hand"
}

func (r *remote) pusher() Pusher { return Pusher{Remote: r, Inspector: Inspector{GitHub: r, Git: r}} }

// push pushes a clean pick of the trees onto "target".
func (r *remote) push(trees ...git.Hash) (Built, Pushed) {
	r.t.Helper()
	built := r.build(ours, "target", seal.Clean, trees...)
	findOpen := func(context.Context) (*forge.Pull, error) { return r.open, nil }
	return built, r.pusher().PushAll(r.t.Context(), []Push{{Branch: ours, Built: built, FindOpen: findOpen}})[0]
}

func TestNewBranchesShareOnePushForEachRepositoryAndFailAlone(t *testing.T) {
	r := newRemote(t)
	r.refused = "b"
	var pushes []Push
	for _, b := range []Branch{{Repo: widget, Name: "a"}, {Name: "elsewhere"}, {Repo: widget, Name: "b"}} {
		pushes = append(pushes, Push{Branch: b, Built: r.build(b, "target", seal.Clean, "fix")})
	}

	pushed := r.pusher().PushAll(t.Context(), pushes)

	assert.Equal(t, r.pushes, 2)
	assert.DeepEqual(t, r.tips, map[string]git.Hash{"a": pushes[0].Built.Tip(), "elsewhere": pushes[1].Built.Tip()})
	assert.DeepEqual(t, pushed[:2], []Pushed{{Built: pushes[0].Built}, {Built: pushes[1].Built}})
	assert.ErrorContains(t, pushed[2].Err, "cannot push `b`: a branch rule")
}

func TestAnEarlierRunsCommitsStayIfTheyAreTheSameWork(t *testing.T) {
	for _, trees := range [][]git.Hash{{"1"}, {"1", "2"}, {"1", "2", "3", "4", "5", "6", "7", "8", "9"}} {
		r := newRemote(t)
		earlier := r.left("target", seal.Clean, trees...)

		_, pushed := r.push(trees...)

		assert.DeepEqual(t, pushed, Pushed{Built: earlier})
		assert.Equal(t, r.tips[ours.Name], earlier.Tip())
	}
}

func TestAnEarlierRunsOtherWorkIsReplaced(t *testing.T) {
	for name, leave := range map[string]func(*remote){
		"other files":        func(r *remote) { r.left("target", seal.Clean, "other") },
		"more commits":       func(r *remote) { r.left("target", seal.Clean, "first", "fix") },
		"on an older target": func(r *remote) { r.left("older", seal.Clean, "fix") },
		"of another kind":    func(r *remote) { r.left("target", seal.Adapted, "fix") },
	} {
		t.Run(name, func(t *testing.T) {
			r := newRemote(t)
			leave(r)

			built, pushed := r.push("fix")

			assert.DeepEqual(t, pushed, Pushed{Built: built})
			assert.Equal(t, r.tips[ours.Name], built.Tip())
		})
	}
}

func TestCommitsThatTheActionDidNotMakeForTheBranchAreNeverOverwritten(t *testing.T) {
	for name, leave := range map[string]func(*remote){
		"a person's":         (*remote).commitByHand,
		"a person's on ours": func(r *remote) { r.left("target", seal.Clean, "fix"); r.commitByHand() },
		"made for another original": func(r *remote) {
			other := ours
			other.Original.Number = 2
			r.tips[ours.Name] = r.build(other, "target", seal.Clean, "fix").Tip()
		},
	} {
		t.Run(name, func(t *testing.T) {
			r := newRemote(t)
			leave(r)
			before := r.tips[ours.Name]

			_, pushed := r.push("fix")

			_, taken := errors.AsType[TakenError](pushed.Err)
			assert.Check(t, taken && fault.CauseOf(pushed.Err) == fault.BranchTaken, "%v", pushed.Err)
			assert.Equal(t, r.tips[ours.Name], before)
		})
	}
}

func TestAnUpdatedBranchIsReplacedOnceItsBackportHasEnded(t *testing.T) {
	for name, c := range map[string]struct {
		tree, closedAt git.Hash
		replaced       bool
	}{
		"git's own merge":             {"old and moved", "update", true},
		"a merge with more in it":     {"more", "update", false},
		"a merge since it was closed": {"old and moved", "earlier", false},
	} {
		t.Run(name, func(t *testing.T) {
			r := newRemote(t)
			left := r.left("older", seal.Clean, "old")
			update := git.Commit{Hash: "update", Tree: c.tree, Parents: []git.Hash{left.Tip(), "moved"}}
			r.commits["moved"], r.fetched["moved"] = git.Commit{Hash: "moved", Tree: "moved"}, true
			r.commits[update.Hash], r.tips[ours.Name], r.listed = update, update.Hash, []git.Commit{left.Commits[0], update}
			r.closed = []forge.Pull{{Number: 2, Repo: ours.Repo, Head: forge.Branch{Name: ours.Name, Tip: c.closedAt}}}

			built, pushed := r.push("fix")

			assert.Equal(t, pushed.Err == nil, c.replaced, "%v", pushed.Err)
			assert.Equal(t, r.tips[ours.Name] == built.Tip(), c.replaced)
		})
	}
}

func TestACommitThatAPersonPushesDuringTheTakeoverIsKept(t *testing.T) {
	r := newRemote(t)
	r.left("target", seal.Clean, "other")
	r.beforePush = func() {
		if r.pushes == 2 {
			r.commitByHand()
		}
	}

	_, pushed := r.push("fix")

	assert.Equal(t, fault.CauseOf(pushed.Err), fault.BranchTaken)
	assert.Equal(t, r.tips[ours.Name], git.Hash("by hand"))
}

func TestTheBranchIsLeftToARacingRunThatHasOpenedItsBackport(t *testing.T) {
	for name, atPush := range map[string]int{"before the first push": 1, "as its commits are replaced": 2} {
		t.Run(name, func(t *testing.T) {
			r := newRemote(t)
			theirs, backport := r.left("target", seal.Conflict, "markers"), &forge.Pull{Number: 2}
			r.beforePush = func() {
				if r.pushes == atPush {
					r.open = backport
				}
			}

			_, pushed := r.push("fix")

			assert.NilError(t, pushed.Err)
			assert.Equal(t, r.tips[ours.Name], theirs.Tip())
			if atPush == 1 { // later, GitHub's refusal of a second pull request reveals it
				assert.Equal(t, pushed.Open, backport)
			}
		})
	}
}

func TestTheHeadOfABackportThatNowGoesElsewhereIsNotReplaced(t *testing.T) {
	head, elsewhere := forge.Branch{Name: ours.Name}, forge.Branch{Name: "next"}
	for name, c := range map[string]struct {
		pull forge.Pull
		want fault.Cause
	}{
		"open":        {forge.Pull{Open: true, Head: head, Base: elsewhere}, fault.BranchTaken},
		"closed":      {forge.Pull{Head: head, Base: elsewhere}, ""},
		"from a fork": {forge.Pull{Open: true, Fork: true, Head: head, Base: elsewhere}, ""},
	} {
		t.Run(name, func(t *testing.T) {
			r := newRemote(t)
			earlier := r.left("target", seal.Clean, "other")
			r.pulls = []forge.Pull{c.pull}

			_, pushed := r.push("fix")

			assert.Equal(t, fault.CauseOf(pushed.Err), c.want)
			assert.Equal(t, r.tips[ours.Name] == earlier.Tip(), c.want != "")
		})
	}
}

func TestABranchThatCannotBeLookedAtIsLeftAlone(t *testing.T) {
	r := newRemote(t)
	earlier := r.left("target", seal.Clean, "other")
	r.outage = &fault.Fault{Cause: fault.Unavailable}

	_, pushed := r.push("fix")

	assert.ErrorContains(t, pushed.Err, "cannot look at the branch `backport-1`")
	assert.Equal(t, r.tips[ours.Name], earlier.Tip())
}

func TestABranchThatKeepsMovingIsGivenUp(t *testing.T) {
	r := newRemote(t)
	r.beforePush = func() { r.left("target", seal.Clean, "other") }

	_, pushed := r.push("fix")

	assert.Equal(t, fault.CauseOf(pushed.Err), fault.Stale)
	assert.Equal(t, r.pushes, 4)
}

func TestABranchWhoseNameOnlyStartsTheSameIsNotOurs(t *testing.T) {
	r := newRemote(t)
	r.tips[ours.Name+"0"] = "by hand"

	tip, err := r.pusher().Inspector.OwnTip(t.Context(), ours)

	assert.NilError(t, err)
	assert.DeepEqual(t, tip, git.Commit{})
}
