package presence

import (
	"slices"

	"github.com/org/backport-action/internal/forge"
	"github.com/org/backport-action/internal/git"
)

// An ancestry tells which of a branch's commits came with which merge.
type ancestry struct {
	commits map[git.Hash]statement
	merges  []mergeCommit
}

type mergeCommit struct {
	git.Commit
	pull forge.Ref // that its subject names
}

func ancestryOf(commits []statement) ancestry {
	a := ancestry{commits: make(map[git.Hash]statement, len(commits))}
	for _, s := range commits {
		a.commits[s.Hash] = s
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
	return a.reach(merge.Parents[1:], a.reach(merge.Parents[:1], nil))
}

func (a ancestry) reach(from []git.Hash, except map[git.Hash]bool) map[git.Hash]bool {
	reached := map[git.Hash]bool{}
	for next := slices.Clone(from); len(next) > 0; next = next[1:] {
		if hash := next[0]; !reached[hash] && !except[hash] {
			reached[hash] = true
			next = append(next, a.commits[hash].Parents...)
		}
	}
	return reached
}
