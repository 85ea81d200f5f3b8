package git

import (
	"slices"
)

// A Graph holds the commits that have been fetched so far.
type Graph interface {
	// Commit returns a fetched commit, with all its parents named.
	Commit(hash Hash) (Commit, bool)
}

// An Ancestry is the fetched part of a commit's history, the commit included.
type Ancestry struct {
	Commits []Commit // parents before their children
	has     map[Hash]bool
	cut     []Hash // commits with a parent that was not fetched
}

// AncestryOf returns an empty Ancestry if tip was not fetched.
func AncestryOf(graph Graph, tip Hash) Ancestry {
	a := Ancestry{has: map[Hash]bool{}}
	var visit func(Hash) bool
	visit = func(hash Hash) bool {
		if a.has[hash] {
			return true
		}
		commit, fetched := graph.Commit(hash)
		if !fetched {
			return false
		}
		a.has[hash] = true
		for _, parent := range commit.Parents {
			if !visit(parent) {
				a.cut = append(a.cut, hash)
			}
		}
		a.Commits = append(a.Commits, commit)
		return true
	}
	visit(tip)
	return a
}

// Has reports whether the commit is in the fetched history.
func (a Ancestry) Has(hash Hash) bool { return a.has[hash] }

// Reaches reports whether a was fetched all the way back to other.
func (a Ancestry) Reaches(other Ancestry) bool {
	return !slices.ContainsFunc(a.cut, func(hash Hash) bool { return !other.Has(hash) })
}

// Line returns up to limit commits from tip back, newest first. It stops before a merge, a root,
// or a commit whose parent was not fetched.
func Line(graph Graph, tip Hash, limit int) []Commit {
	var line []Commit
	for len(line) < limit {
		commit, ok := graph.Commit(tip)
		if !ok || len(commit.Parents) != 1 {
			break
		}
		if _, ok := graph.Commit(commit.Parents[0]); !ok {
			break
		}
		line, tip = append(line, commit), commit.Parents[0]
	}
	return line
}
