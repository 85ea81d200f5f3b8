package git

import (
	"strings"
	"testing"

	"gotest.tools/v3/assert"
)

// fetched maps each commit to its parents, separated by spaces.
type fetched map[Hash]string

func (f fetched) Commit(hash Hash) (Commit, bool) {
	parents, ok := f[hash]
	commit := Commit{Hash: hash}
	for parent := range strings.FieldsSeq(parents) {
		commit.Parents = append(commit.Parents, Hash(parent))
	}
	return commit, ok
}

func hashesOf(commits []Commit) string {
	var hashes []string
	for _, commit := range commits {
		hashes = append(hashes, string(commit.Hash))
	}
	return strings.Join(hashes, " ")
}

var diamond = fetched{"root": "", "left": "root", "right": "root", "merge": "left right", "a": "merge", "b": "a"}

func TestAnAncestryHoldsEachCommitOnceAfterItsParents(t *testing.T) {
	ancestry := AncestryOf(diamond, "a")

	assert.Equal(t, hashesOf(ancestry.Commits), "root left right merge a")
	assert.Check(t, ancestry.Has("a") && ancestry.Has("right") && !ancestry.Has("b"))
	assert.Equal(t, hashesOf(AncestryOf(diamond, "unfetched").Commits), "")
}

func TestAnAncestryReachesAnotherOnlyIfItIsCutWithinIt(t *testing.T) {
	graph := fetched{
		"fork": "unfetched", "base": "fork", "target": "fork", "root": "",
		"shallow": "unfetched", "merge": "fork shallow",
	}
	for tip, want := range map[Hash]bool{"target": true, "root": true, "shallow": false, "merge": false} {
		assert.Check(t, AncestryOf(graph, tip).Reaches(AncestryOf(graph, "base")) == want, tip)
	}
}

func TestALineHoldsOnlyCommitsThatCanBeComparedWithTheirOneParent(t *testing.T) {
	assert.Equal(t, hashesOf(Line(diamond, "b", 9)), "b a")
	assert.Equal(t, hashesOf(Line(diamond, "b", 1)), "b")
	assert.Equal(t, hashesOf(Line(diamond, "left", 9)), "left")
	assert.Equal(t, hashesOf(Line(diamond, "unfetched", 9)), "")
	assert.Equal(t, hashesOf(Line(fetched{"b": "a", "a": "unfetched"}, "b", 9)), "b")
}
