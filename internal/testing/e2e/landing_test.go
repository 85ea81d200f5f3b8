package e2e

import (
	"fmt"
	"net/http"
	"strings"
	"testing"
	"time"

	"gotest.tools/v3/assert"

	"github.com/org/backport-action/internal/testing/fakegithub"
)

var everyMergeMethod = []fakegithub.MergeMethod{fakegithub.Squash, fakegithub.Rebase, fakegithub.MergeCommit}

// adding is a commit that adds one file, and is named after it.
func adding(name string) fakegithub.Change {
	return fakegithub.Change{Files: fakegithub.Files{name: fakegithub.Text(name + "\n")}, Message: "Add " + name}
}

func mergedBy(method fakegithub.MergeMethod, pull *fakegithub.Pull) *fakegithub.Pull {
	return pull.Merge(fakegithub.MergeOptions{Method: method})
}

// assertBrings backports a pull request. Each of want lists the files of one commit.
func (w *world) assertBrings(pull *fakegithub.Pull, want ...string) {
	w.t.Helper()
	branch := w.dispatch(pull, release).ended(0, statuses{release: "created"}).result().Branch
	var got []string
	for commit := range strings.SplitSeq(w.repo.Git("log", "--reverse", "--name-only", "--format=%x00", release+".."+branch), "\x00") {
		got = append(got, strings.Join(strings.Fields(commit), " "))
	}
	assert.DeepEqual(w.t, got[1:], want)
}

func TestEachMergeMethodBringsWhatItLanded(t *testing.T) {
	for method, want := range map[fakegithub.MergeMethod][]string{
		fakegithub.Squash: {"one two"}, fakegithub.Rebase: {"one", "two"}, fakegithub.MergeCommit: {"one", "two"},
	} {
		t.Run(string(method), func(t *testing.T) {
			w := newWorld(t)
			// The empty commit makes the count too high, and the recorded base is older than the neighbour.
			pull := w.repo.Open(fakegithub.PullSpec{ForkDeleted: true, Changes: []fakegithub.Change{adding("one"), {}, adding("two")}})
			w.merged(adding("before"))
			mergedBy(method, pull)
			w.merged(adding("after"))

			w.assertBrings(pull, want...)
		})
	}
}

func TestAStackedPullRequestLeavesOutWhatLandedEarlier(t *testing.T) {
	for _, lower := range everyMergeMethod {
		for _, upper := range everyMergeMethod {
			t.Run(fmt.Sprintf("%s then %s", lower, upper), func(t *testing.T) {
				w := newWorld(t)
				first := w.open(adding("lower"))
				second := w.repo.Open(fakegithub.PullSpec{StackedOn: first, Changes: []fakegithub.Change{adding("upper")}})
				mergedBy(lower, first)

				w.assertBrings(mergedBy(upper, second), "upper")
			})
		}
	}
}

func TestStackedRebasesAreToldApartWhileTheLookUpLags(t *testing.T) {
	w := newWorld(t)
	first := w.open(adding("lower"))
	second := w.repo.Open(fakegithub.PullSpec{StackedOn: first, Changes: []fakegithub.Change{adding("upper"), adding("top")}})
	mergedBy(fakegithub.Rebase, first)
	mergedBy(fakegithub.Rebase, second)
	w.repo.Configure(fakegithub.Settings{CommitPullsLag: 100})

	w.assertBrings(second, "upper", "top")
}

func TestAHeadThatMergedItsBaseBringsNothingOfTheBase(t *testing.T) {
	for method, want := range map[fakegithub.MergeMethod][]string{
		fakegithub.Squash: {"one two"}, fakegithub.Rebase: {"one", "two"}, fakegithub.MergeCommit: {"one two"},
	} {
		t.Run(string(method), func(t *testing.T) {
			w := newWorld(t)
			pull := w.open(adding("one"))
			w.repo.Commit("main", adding("direct"))
			pull.MergeBaseIntoHead(nil)
			pull.AddCommits(adding("two"))

			w.assertBrings(mergedBy(method, pull), want...)
		})
	}
}

// GitHub then reports the base's tip, which is somebody else's change, as the merge commit.
func TestARebaseThatDroppedEveryCommitBringsNothing(t *testing.T) {
	for name, neighbour := range map[string]func(*world){
		"after a pull request": func(w *world) { w.merged(adding("stranger")) },
		"after a direct push":  func(w *world) { w.repo.Commit("main", adding("stranger")) },
	} {
		t.Run(name, func(t *testing.T) {
			w := newWorld(t)
			pull := w.open(fakegithub.Change{Message: "Run the checks again"})
			neighbour(w)

			run := w.dispatch(mergedBy(fakegithub.Rebase, pull), release).ended(0, statuses{release: "present"})

			assertContains(t, run.result().Reason, "empty")
			assert.Equal(t, len(w.repo.OpenedByAPI()), 0)
		})
	}
}

func TestACommitThatIsEmptyOnTheTargetIsDropped(t *testing.T) {
	w := newWorld(t)
	w.repo.Commit(release, adding("two"))

	w.assertBrings(mergedBy(fakegithub.Rebase, w.open(adding("one"), adding("two"), adding("three"))), "one", "three")
}

func TestAHeadThatIsGoneIsDoneWithout(t *testing.T) {
	w := newWorld(t)
	pull := w.repo.Open(fakegithub.PullSpec{ForkDeleted: true, Changes: []fakegithub.Change{adding("one"), {}, adding("two")}})
	w.repo.Commit("main", adding("before"))
	mergedBy(fakegithub.Rebase, pull)
	w.repo.Git("update-ref", "-d", "refs/pull/1/head")
	w.repo.Git("gc", "--quiet", "--prune=now")

	w.repo.Configure(fakegithub.Settings{CommitPullsLag: 100})
	assertContains(t, w.dispatch(pull, release).ended(1, statuses{release: "failed"}).result().Reason, "Ask again")

	w.repo.Configure(fakegithub.Settings{})
	w.assertBrings(pull, "one", "two")
}

func TestMoreCommitsThanGitHubListsAreAllBrought(t *testing.T) {
	w := newWorld(t)
	// Empty commits cost no pick, and still push the last change past the end of GitHub's list.
	changes := make([]fakegithub.Change, 260)
	for i := range changes {
		changes[i].Date = w.hub.Now().Add(-time.Hour)
	}
	changes[0], changes[255], changes[259] = adding("first"), adding("late"), adding("last")
	rebased, merged := w.open(changes...), w.open(append(changes[1:255:255], adding("merged"))...)

	w.assertBrings(mergedBy(fakegithub.Rebase, rebased), "first", "late", "last")
	w.assertBrings(mergedBy(fakegithub.MergeCommit, merged), "merged")
}

func TestALookUpThatDoesNotKnowTheCommitYetIsOnlyLag(t *testing.T) {
	w := newWorld(t)
	pull := w.open(adding("one")).Merge(fakegithub.MergeOptions{Message: "A subject without a number"})
	w.hub.SetFaultHook(func(r fakegithub.Request) fakegithub.Fault {
		if strings.Contains(r.Path, "/commits/") {
			return fakegithub.Respond(http.StatusUnprocessableEntity, nil, `{"message": "No commit found for SHA"}`)
		}
		return fakegithub.NoFault
	})

	w.assertBrings(pull, "one")
}
