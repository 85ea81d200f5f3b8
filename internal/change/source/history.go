package source

import (
	"slices"
	"strings"

	"github.com/org/backport-action/internal/git"
)

// A History is the fetched part of a branch, in the order in which its commits reached it: a merge comes
// after its first parent, and after the commits that it brought.
type History struct {
	Repo git.Repo

	graph   git.Graph
	tip     git.Hash
	order   []git.Hash
	places  map[git.Hash]int
	lastCut int        // the place of the last commit with a parent that was not fetched
	sorted  []git.Hash // filled when first needed
}

// HistoryOf reads what the graph holds now.
func HistoryOf(graph git.Graph, repo git.Repo, tip git.Hash) *History {
	h := &History{Repo: repo, graph: graph, tip: tip, places: map[git.Hash]int{}}
	for _, commit := range git.AncestryOf(graph, tip).Commits {
		h.order = append(h.order, commit.Hash)
		h.places[commit.Hash] = len(h.order)
		if slices.ContainsFunc(commit.Parents, func(parent git.Hash) bool { return !h.Has(parent) }) {
			h.lastCut = len(h.order)
		}
	}
	return h
}

// Place counts from 1. It is 0 for a commit that the branch does not have.
func (h *History) Place(hash git.Hash) int { return h.places[hash] }

// Has reports whether the commit is in the fetched history.
func (h *History) Has(hash git.Hash) bool { return h.places[hash] > 0 }

// Commit implements [git.Graph], also for commits that are not on the branch.
func (h *History) Commit(hash git.Hash) (git.Commit, bool) { return h.graph.Commit(hash) }

// After returns, in order, the commits that came after one. After none, that is all of them.
func (h *History) After(hash git.Hash) []git.Commit {
	var commits []git.Commit
	for _, later := range h.order[h.places[hash]:] {
		commit, _ := h.graph.Commit(later)
		commits = append(commits, commit)
	}
	return commits
}

// Expand returns the branch's commit that starts with a prefix. It returns "" if none does, or several.
func (h *History) Expand(prefix string) git.Hash {
	if h.sorted == nil {
		h.sorted = slices.Sorted(slices.Values(h.order))
	}
	at, _ := slices.BinarySearch(h.sorted, git.Hash(prefix))
	matches := func(i int) bool { return i < len(h.sorted) && strings.HasPrefix(string(h.sorted[i]), prefix) }
	if !matches(at) || matches(at+1) {
		return ""
	}
	return h.sorted[at]
}

// firstParents returns the tip, its first parent, and so on.
func (h *History) firstParents() []git.Hash {
	var line []git.Hash
	for commit, ok := h.graph.Commit(h.tip); ok; commit, ok = h.graph.Commit(commit.Parents[0]) {
		if line = append(line, commit.Hash); len(commit.Parents) == 0 {
			break
		}
	}
	return line
}

// forkFrom returns the commit at which the branch left a base, whatever either has merged of the other
// since. It reports whether all that both have gained after it was fetched. Unrelated branches have no such commit.
func (h *History) forkFrom(base *History) (fork git.Hash, whole bool) {
	onBase := map[git.Hash]bool{}
	for _, hash := range base.firstParents() {
		onBase[hash] = true
	}
	line := h.firstParents()
	if at := slices.IndexFunc(line, func(hash git.Hash) bool { return onBase[hash] }); at >= 0 {
		fork = line[at]
	}
	return fork, h.lastCut <= h.Place(fork) && base.lastCut <= base.Place(fork)
}
