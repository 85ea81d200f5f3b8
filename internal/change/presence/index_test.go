package presence

import (
	"fmt"
	"maps"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"gotest.tools/v3/assert"

	"github.com/org/backport-action/internal/change/source"
	"github.com/org/backport-action/internal/git"
)

// randomBranch has merges, and messages that copy or revert the original and each other.
func randomBranch(random *rand.Rand) []git.Commit {
	commits := make([]git.Commit, 2+random.IntN(8))
	hash := func(i int) string { return strings.Repeat(fmt.Sprint(i), 40) }
	for i := range commits {
		earlier := random.IntN(max(i, 1))
		named := []string{first, second, first[:7], merge, hash(earlier)}[random.IntN(5)]
		number, quoted := []int{1, 10 + earlier}[random.IntN(2)], []string{"Fix it", "First", commits[earlier].Subject()}[random.IntN(3)]
		messages := []string{
			"Unrelated", "First", "Second", "Fix it (#1)", "Copy\n\nBackport-of: #1",
			"Copy\n\n(cherry picked from commit " + named + ")", "Partial backport of #1",
			fmt.Sprintf("Merge pull request #%d from acme/topic", 10+i), fmt.Sprintf("Other (#%d)", 10+i),
			"Undo\n\nThis reverts commit " + named + ".", `Revert "` + quoted + `"`, `Reapply "` + quoted + `"`,
			fmt.Sprint("Undo\n\nReverts #", number), fmt.Sprintf("revert: It (#%d)", number),
		}
		commits[i] = git.Commit{Hash: git.Hash(hash(i)), Message: messages[random.IntN(len(messages))], Parents: []git.Hash{"root"}}
		if random.IntN(2) == 0 {
			commits[i].Author = mia
		}
		if i > 0 {
			commits[i].Parents = []git.Hash{git.Hash(hash(earlier))}
		}
		if i > 0 && random.IntN(3) == 0 {
			commits[i].Parents = append(commits[i].Parents, git.Hash(hash(i-1)))
		}
	}
	return commits
}

func TestTheIndexFindsAllThatAScanWouldFollow(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	verdicts := map[string]int{}
	for range 1000 {
		statements := readAll(randomBranch(random), widget)
		index := catalogOf(statements)
		known := map[git.Hash]bool{statements[random.IntN(len(statements))].Hash: random.IntN(4) == 0}
		for _, l := range []source.Landing{squashed("Fix it (#1)"), rebased()} {
			scan, indexed := newTrace(changeOf(l, nil)), newTrace(changeOf(l, nil))
			scan.inherited = random.IntN(3) == 0
			indexed.inherited, indexed.ancestry = scan.inherited, index.ancestry

			scan.follow(statements, known)
			indexed.follow(index.about(indexed, known, func(git.Hash) bool { return true }), known)

			assert.Equal(t, fmt.Sprint(indexed.holder(), indexed.revert()), fmt.Sprint(scan.holder(), scan.revert()))
			assert.Equal(t, len(indexed.pieces), len(scan.pieces))
			verdicts[fmt.Sprint(scan.holder() != nil, scan.revert() != nil)]++
		}
	}
	assert.Equal(t, len(verdicts), 3, "the branches must have, lack and revert the change: %v", verdicts)
}

func TestAMergeBringsWhatItsFirstParentLacks(t *testing.T) {
	random := rand.New(rand.NewPCG(3, 4))
	for range 300 {
		commits := randomBranch(random)
		a := ancestryOf(readAll(commits, widget))
		var reach func(git.Hash) []git.Hash
		reach = func(hash git.Hash) []git.Hash {
			reached := []git.Hash{hash}
			for _, parent := range a.parents(hash) {
				reached = append(reached, reach(parent)...)
			}
			return reached
		}
		for _, m := range a.merges {
			had := reach(m.Parents[0])
			want := slices.DeleteFunc(reach(m.Parents[1]), func(hash git.Hash) bool { return slices.Contains(had, hash) })
			assert.DeepEqual(t, slices.Sorted(maps.Keys(a.broughtBy(m.Commit))), slices.Compact(slices.Sorted(slices.Values(want))))
		}
	}
}
