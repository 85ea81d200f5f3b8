package presence

import (
	"slices"

	"github.com/org/backport-action/internal/forge"
	"github.com/org/backport-action/internal/git"
)

// An ancestry tells which of a branch's commits came with which merge.
type ancestry struct {
	commits map[git.Hash]*statement
	merges  []mergeCommit

	generations map[git.Hash]int // filled as needed
}

type mergeCommit struct {
	git.Commit
	pull forge.Ref // that its subject names
}

func ancestryOf(commits []statement) ancestry {
	a := ancestry{commits: make(map[git.Hash]*statement, len(commits)), generations: map[git.Hash]int{}}
	for i, s := range commits {
		a.commits[s.Hash] = &commits[i]
		if len(s.Parents) > 1 {
			a.merges = append(a.merges, mergeCommit{s.Commit, forge.RefTo(s.repo, forge.MergeNumber(s.Subject()))})
		}
	}
	return a
}

// revertedBy returns the merges that s says it reverts.
func (a ancestry) revertedBy(s statement) []git.Commit {
	var reverted []git.Commit
	for _, m := range a.merges {
		if namesHash(s.reverts.hashes, m.Hash) || slices.Contains(s.reverts.pulls, m.pull) {
			reverted = append(reverted, m.Commit)
		}
	}
	return reverted
}

// broughtBy returns the commits that a merge has and its first parent lacks. Beyond the known commits,
// it sees only their parents. It returns nil for a commit that is no merge.
func (a ancestry) broughtBy(merge git.Commit) map[git.Hash]bool {
	if len(merge.Parents) < 2 {
		return nil
	}
	// Children are visited before their parents, so the walk can end where the two sides meet.
	const first, others = 1, 2
	sides, pending, undecided := map[git.Hash]int{}, map[int][]git.Hash{}, 0
	mark := func(hashes []git.Hash, side int) {
		for _, hash := range hashes {
			before := sides[hash]
			sides[hash] |= side
			switch {
			case before == 0:
				pending[a.generation(hash)] = append(pending[a.generation(hash)], hash)
				if side == others {
					undecided++
				}
			case before == others && sides[hash] != others:
				undecided--
			}
		}
	}
	mark(merge.Parents[:1], first)
	mark(merge.Parents[1:], others)
	brought := map[git.Hash]bool{}
	for generation := a.above(merge.Parents) - 1; undecided > 0; generation-- {
		for _, hash := range pending[generation] {
			if sides[hash] == others {
				brought[hash] = true
				undecided--
			}
			mark(a.parents(hash), sides[hash])
		}
	}
	return brought
}

// generation is higher for a commit than for each of its ancestors.
func (a ancestry) generation(hash git.Hash) int {
	generation, known := a.generations[hash]
	if !known {
		generation = a.above(a.parents(hash))
		a.generations[hash] = generation
	}
	return generation
}

// above returns the generation of a commit with those parents.
func (a ancestry) above(parents []git.Hash) int {
	generation := 0
	for _, parent := range parents {
		generation = max(generation, a.generation(parent)+1)
	}
	return generation
}

func (a ancestry) parents(hash git.Hash) []git.Hash {
	if s, known := a.commits[hash]; known {
		return s.Parents
	}
	return nil
}
