package source

import (
	"context"
	"fmt"
	"slices"
	"testing"

	"gotest.tools/v3/assert"

	"github.com/org/backport-action/internal/fault"
	"github.com/org/backport-action/internal/forge"
	"github.com/org/backport-action/internal/git"
)

// A remote holds commits, and hands them out by depth.
type remote struct {
	all, fetched map[git.Hash]git.Commit
}

// line adds the commits name1 to nameN above a parent, and returns the last.
func (r *remote) line(name string, count int, parent git.Hash) git.Hash {
	if r.all == nil {
		r.all, r.fetched = map[git.Hash]git.Commit{}, map[git.Hash]git.Commit{}
	}
	for i := range count {
		commit := git.Commit{Hash: git.Hash(fmt.Sprint(name, i+1)), Message: fmt.Sprint(name, i+1)}
		if parent != "" {
			commit.Parents = []git.Hash{parent}
		}
		r.all[commit.Hash], parent = commit, commit.Hash
	}
	return parent
}

func (r *remote) Commit(hash git.Hash) (git.Commit, bool) {
	commit, ok := r.fetched[hash]
	return commit, ok
}

func (r *remote) FetchCommits(_ context.Context, _ git.Repo, depth int, tips ...git.Hash) error {
	if slices.ContainsFunc(tips, func(tip git.Hash) bool { return r.all[tip].Hash == "" }) {
		return &fault.Fault{Cause: fault.NotFound}
	}
	for ; depth > 0; depth-- {
		var parents []git.Hash
		for _, tip := range tips {
			r.fetched[tip], parents = r.all[tip], append(parents, r.all[tip].Parents...)
		}
		tips = parents
	}
	return nil
}

func TestAFamilyIsFetchedBackToTheForkAndNotToTheRoot(t *testing.T) {
	r := &remote{}
	base, target := r.line("m", 9000, ""), r.line("r", 3, "m8000")

	f, err := FetchFamily(t.Context(), r, Tip{Hash: base}, []Tip{{Hash: target}})

	assert.NilError(t, err)
	assert.Equal(t, f.Branches[0].Fork, git.Hash("m8000"))
	assert.Equal(t, len(f.Base.After("m8000")), 1000)
	assert.Assert(t, !f.Base.Has("m1"))
}

func TestHeadsAreFetchedThoughSomeAreGoneLongOrOld(t *testing.T) {
	r := &remote{}
	base, target := r.line("m", 2000, ""), r.line("r", 1, "m1990")
	var pulls []forge.Pull
	for _, head := range []git.Hash{r.line("short", 2, "m1995"), "gone", r.line("long", 300, "m1995"), r.line("old", 1, "m100")} {
		pulls = append(pulls, forge.Pull{Head: forge.Branch{Tip: head}})
	}
	f, err := FetchFamily(t.Context(), r, Tip{Hash: base}, []Tip{{Hash: target}})
	assert.NilError(t, err)

	assert.NilError(t, f.FetchHeads(t.Context(), pulls, nil))

	var counts []int
	for _, pull := range pulls {
		own, _ := f.Base.Own(pull)
		counts = append(counts, len(own))
	}
	assert.DeepEqual(t, counts, []int{2, 0, 300, 1})
}

func TestWithoutItsHeadAPullRequestTakesAllCommitsThatMayBeItsOwn(t *testing.T) {
	r := &remote{}
	tip := r.line("m", 5, "")
	r.fetched = r.all
	merged := func(number int, commit git.Hash) forge.Pull {
		return forge.Pull{Number: number, MergeCommit: commit, Head: forge.Branch{Tip: "gone"}}
	}

	arrivals := HistoryOf(r, git.Repo{}, tip).Arrivals([]forge.Pull{merged(3, "elsewhere"), merged(2, "m5"), merged(1, "m2")})

	var landed []string
	for _, a := range arrivals {
		landed = append(landed, fmt.Sprint(a.Pull.Number, ":", len(a.Steps)))
	}
	assert.DeepEqual(t, landed, []string{"1:1", "2:3", "3:0"})
}
