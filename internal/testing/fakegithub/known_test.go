package fakegithub

import (
	"slices"
	"testing"
	"time"

	"gotest.tools/v3/assert"
)

// tangledWorld has plain lines, a merge, an empty commit and an empty tree.
func tangledWorld(t *testing.T) (*Repo, []Commit) {
	t.Helper()
	_, repo := newWorld(t)
	pull := repo.Open(PullSpec{Changes: []Change{editLine(1, "one"), editLine(1, "two")}})
	repo.Commit("main", Change{
		Message: "\nNothing \n\n\nat all\n\n", Author: Person{"Zoë", "zoe@example.com"},
		Date: time.Date(2020, 1, 2, 3, 4, 5, 6, time.FixedZone("", 90*60)),
	})
	pull.Merge(MergeOptions{Method: MergeCommit})
	repo.Commit("main", Write("src/c.txt", "c\n"))
	repo.Commit("release", Change{Files: Files{"a.txt": Deleted(), "b.txt": Deleted()}})
	return repo, repo.mustLog("--all")
}

func TestKnownCommitsAreAsGitReadsThem(t *testing.T) {
	repo, commits := tangledWorld(t)
	for _, want := range commits {
		got, _ := repo.known.get(want.SHA)
		assert.DeepEqual(t, got, want)
	}
}

func TestKnownCommitsCompareAsGitDoes(t *testing.T) {
	repo, commits := tangledWorld(t)
	answered := 0
	for _, base := range commits {
		for _, head := range commits {
			got, ok := repo.known.diverge(base.SHA, head.SHA)
			if !ok {
				continue
			}
			answered++
			want, err := repo.compareWithGit(base.SHA, head.SHA)
			assert.NilError(t, err)
			assert.Assert(t, got.mergeBase == want.mergeBase && got.behind == want.behind &&
				slices.Equal(got.ahead, want.ahead), "%+v, but git says %+v", got, want)
		}
	}
	assert.Equal(t, answered, 5*5+2*2, "the pairs before the merge, and those from it on")
}
