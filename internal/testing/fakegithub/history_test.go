package fakegithub

import (
	"fmt"
	"strings"
	"testing"
	"time"

	"gotest.tools/v3/assert"
	is "gotest.tools/v3/assert/cmp"
)

func TestEveryKindOfFile(t *testing.T) {
	_, repo := newWorld(t)
	const odd = "-d ir/\"é\xff\n\\.txt"
	repo.Commit("main", Change{Files: Files{
		odd: Bytes([]byte{0, 1}), "run": Executable("#!"), "link": Symlink("run"),
		"sub": Submodule(strings.Repeat("1", 40)), "moved": RenamedFrom("a.txt"), "b.txt": Deleted(),
	}})
	assert.Equal(t, repo.File("main", odd), "\x00\x01")
	assert.Equal(t, repo.Git("ls-tree", "--format=%(objectmode) %(path)", "main"),
		"040000 -d ir\n120000 link\n100644 moved\n100755 run\n160000 sub")
	assert.Equal(t, repo.Git("for-each-ref", "--format=%(refname)"), "refs/heads/main\nrefs/heads/release")
}

func TestMergeMethodsOnAMovedBase(t *testing.T) {
	for method, want := range map[MergeMethod]struct {
		landed, parents int
		message         string
	}{
		Squash:      {1, 1, "Fix (#1)\n\n* Fix\n\n* Fix, part 2\n\n* Fix, part 3\n"},
		Rebase:      {2, 1, "Fix, part 3\n"},
		MergeCommit: {1, 2, "Merge pull request #1 from acme/topic-1\n\nFix\n"},
	} {
		t.Run(string(method), func(t *testing.T) {
			_, repo := newWorld(t)
			opened := repo.SHA("main")
			pull := repo.Open(PullSpec{Title: "Fix", Changes: []Change{editLine(1, "fix"), {}, Write("c.txt", "c")}})
			repo.Commit("main", editLine(100, "other"))

			got := pull.Merge(MergeOptions{Method: method}).Snapshot()
			tip := repo.Log("main^!")[0]
			assert.Equal(t, repo.File("main", "a.txt"), Lines("a", 200, map[int]string{1: "fix", 100: "other"}))
			assert.Equal(t, got.MergeSHA, tip.SHA)
			assert.Equal(t, got.BaseSHA, opened)
			assert.Equal(t, len(got.Landed), want.landed)
			assert.Equal(t, len(tip.Parents), want.parents)
			assert.Equal(t, tip.Message, want.message)
			assert.DeepEqual(t, repo.Branches(), []string{"main", "release"})
			assert.Equal(t, repo.SHA("refs/pull/1/head"), got.HeadSHA)
		})
	}
}

func TestStackedPullCarriesTheOthersCommits(t *testing.T) {
	_, repo := newWorld(t)
	first := repo.Open(PullSpec{Changes: []Change{Write("one", "1")}})
	second := repo.Open(PullSpec{StackedOn: first, Changes: []Change{Write("two", "2")}})
	first.Merge(MergeOptions{})
	got := second.Merge(MergeOptions{Method: Rebase}).Snapshot()
	assert.Equal(t, len(got.Commits), 2)
	assert.Equal(t, len(got.Landed), 1)
}

func TestConflictNeedsAResolution(t *testing.T) {
	_, repo := newWorld(t)
	pull := repo.Open(PullSpec{Fork: true, Changes: []Change{Write("b.txt", "mine\n")}})
	repo.Commit("main", Write("b.txt", "theirs\n"))
	assert.Assert(t, is.Panics(func() { pull.Merge(MergeOptions{}) }))

	pull.MergeBaseIntoHead(Files{"b.txt": Text("both\n")})
	pull.AddCommits(Write("c.txt", "c"))
	assert.Equal(t, len(pull.Merge(MergeOptions{}).Snapshot().Commits), 3)
	assert.Equal(t, repo.File("main", "b.txt"), "both\n")
}

func TestRevertKeepsLaterChanges(t *testing.T) {
	_, repo := newWorld(t)
	bad := repo.Commit("main", editLine(1, "bad"))
	repo.Commit("main", Write("b.txt", "later"))
	repo.Revert("main", bad, "")
	assert.Equal(t, repo.Git("diff", "--name-only", "release", "main"), "b.txt")
	assert.Assert(t, is.Contains(repo.Log("main^!")[0].Message, "This reverts commit "+bad+"."))
}

func TestMergeInThePastStillFollowsItsLabels(t *testing.T) {
	hub, repo := newWorld(t)
	at := hub.Now().Add(-72 * time.Hour)
	pull := repo.Open(PullSpec{Labels: []string{"bug"}, Changes: []Change{editLine(1, "x")}}).Merge(MergeOptions{At: at})
	events, _, err := apiClient(t, hub, Token).Issues.ListIssueEvents(t.Context(), owner, name, pull.Number, nil)
	assert.NilError(t, err)
	assert.Assert(t, events[0].GetEvent() == "labeled" && events[0].CreatedAt.Before(at))
	assert.Assert(t, pull.PullPayload().UpdatedAt.Time.Equal(at))
}

func TestBulkHistory(t *testing.T) {
	_, repo := newWorld(t)
	repo.Bulk(func(b *Bulk) {
		for n := range 200 {
			b.Commit("main", Write(fmt.Sprintf("dir%d/file%d", n%10, n), "x"))
		}
		b.CreateBranch("stable", "main")
		for n := range 20 {
			b.Squashed(PullSpec{Changes: []Change{editLine(n+1, "fix"), Write("b.txt", fmt.Sprint(n))}})
		}
	})
	last := repo.Pull(20).Snapshot()
	assert.Equal(t, len(repo.Log("stable..main")), 20)
	assert.Equal(t, last.MergeSHA, repo.SHA("main"))
	assert.Equal(t, repo.Tree(last.HeadSHA), repo.Tree("main"))
}
