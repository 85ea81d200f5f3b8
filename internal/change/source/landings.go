package source

import (
	"cmp"
	"slices"

	"github.com/org/backport-action/internal/forge"
	"github.com/org/backport-action/internal/git"
)

// An Arrival is a landing that was worked out from history alone, with no request and no file.
// That is exact enough to recognise copies, and not to pick. Where history leaves doubt it has the
// more commits, so that a part never passes for the whole.
type Arrival struct {
	Landing
	// Brought are the commits that the branch got by it, oldest first.
	Brought []git.Commit
	// Own are the pull request's commits as its author pushed them, if they are known.
	Own []git.Commit
}

// Own returns the commits that a pull request into the branch has, or had when it was merged, oldest
// first. It reports false if they were not all fetched.
func (h *History) Own(pull forge.Pull) (own []git.Commit, whole bool) { return h.own(pull, nil) }

// own stops at the commits in below, which are the heads of a stack's lower members.
func (h *History) own(pull forge.Pull, below []git.Hash) (own []git.Commit, whole bool) {
	before := len(h.order)
	if merged, _ := h.graph.Commit(pull.MergeCommit); pull.Merged() && h.Has(merged.Hash) && len(merged.Parents) > 0 {
		before = h.Place(merged.Parents[0])
	}
	seen := map[git.Hash]bool{}
	var visit func(git.Hash) bool
	visit = func(hash git.Hash) bool {
		if seen[hash] || h.Has(hash) && h.Place(hash) <= before || slices.Contains(below, hash) {
			return true
		}
		seen[hash] = true
		commit, fetched := h.graph.Commit(hash)
		if !fetched || len(seen) > MaxCommits || slices.ContainsFunc(commit.Parents, func(p git.Hash) bool { return !visit(p) }) {
			return false
		}
		own = append(own, commit)
		return true
	}
	if !visit(pull.Head.Tip) {
		return nil, false
	}
	return own, true
}

// Arrivals returns what merged pull requests landed on the branch, oldest first. It needs all of those
// that were merged in their time, since one ends where the next begins. One whose merged commit the
// branch does not have comes last, and has only its Pull.
func (h *History) Arrivals(pulls []forge.Pull) []Arrival {
	place := func(p forge.Pull) int { return cmp.Or(h.Place(p.MergeCommit), len(h.order)+1) }
	pulls = slices.SortedFunc(slices.Values(pulls), func(a, b forge.Pull) int {
		return cmp.Or(place(a)-place(b), a.MergedAt.Compare(b.MergedAt), a.Stack.Position-b.Stack.Position, a.Number-b.Number)
	})
	ends, stacks := map[git.Hash]int{}, map[int][]git.Hash{}
	arrivals := make([]Arrival, len(pulls))
	for i, pull := range pulls {
		merged, _ := h.graph.Commit(pull.MergeCommit)
		if ends[merged.Hash] == 0 || forge.MergeNumber(merged.Subject()) == pull.Number {
			ends[merged.Hash] = pull.Number
		}
		arrivals[i].Pull = pull
	}
	for i, pull := range pulls {
		if h.Has(pull.MergeCommit) {
			arrivals[i] = h.arrival(pull, ends, stacks[pull.Stack.Number])
		}
		if pull.Stack.Number != 0 {
			stacks[pull.Stack.Number] = append(stacks[pull.Stack.Number], pull.Head.Tip)
		}
	}
	return arrivals
}

// arrival takes the pull request that each merged commit belongs to.
func (h *History) arrival(pull forge.Pull, ends map[git.Hash]int, below []git.Hash) Arrival {
	merged, _ := h.graph.Commit(pull.MergeCommit)
	if len(merged.Parents) == 0 {
		return Arrival{Landing: Landing{Pull: pull}}
	}
	named := forge.MergeNumber(merged.Subject()) == pull.Number
	byMerge := len(merged.Parents) > 1 && merged.Hash != pull.Head.Tip
	if _, fetched := h.graph.Commit(pull.Head.Tip); byMerge && !fetched && ends[merged.Hash] == pull.Number {
		pull.Head.Tip = merged.Parents[1]
	}
	own, whole := h.own(pull, below)
	if pull.Commits = len(own); !whole {
		pull.Commits = MaxCommits
	}
	if byMerge {
		return h.arrivalByMerge(pull, merged, own, named)
	}
	if ends[merged.Hash] != pull.Number { // a rebase dropped every commit
		return Arrival{Landing: Landing{Pull: pull, Before: merged, After: merged}, Own: own}
	}

	// A squash has one commit. A rebase or a fast-forward goes back at most to the change before it.
	line := []git.Commit{merged}
	belongs := func(earlier git.Commit) bool {
		switch {
		case len(earlier.Parents) != 1 || ends[earlier.Hash] != 0 || earlier.Hash == pull.Base.Tip:
			return false
		case merged.Hash == pull.Head.Tip:
			return !named
		case whole:
			return len(line) < len(own)
		}
		return !named && committedTogether(merged, earlier)
	}
	for len(line) < MaxCommits {
		earlier, _ := h.graph.Commit(line[len(line)-1].Parents[0])
		if !belongs(earlier) {
			break
		}
		line = append(line, earlier)
	}
	if merged.Hash == pull.Head.Tip {
		pull.Commits = max(pull.Commits, len(line))
	} else if whole {
		line = line[:max(1, countCopies(line, own))]
	}
	l := LandingOf(h.graph, pull, line)
	return Arrival{l, l.Steps.Commits(), own}
}

func (h *History) arrivalByMerge(pull forge.Pull, merge git.Commit, own []git.Commit, named bool) Arrival {
	a := Arrival{LandingOf(h.graph, pull, []git.Commit{merge}), append(slices.Clone(own), merge), own}
	if len(own) == 0 || slices.ContainsFunc(own, func(c git.Commit) bool { return len(c.Parents) != 1 }) {
		return a
	}
	line := slices.Clone(own)
	slices.Reverse(line)
	commits := LandingOf(h.graph, pull, line)
	// A larger merge may have brought its commits: another pull request's, or its stack's.
	if len(merge.Parents) > 2 || pull.Stack.Position > 1 || merge.Parents[1] != pull.Head.Tip && (!named || pull.Stack.Number != 0) {
		return Arrival{commits, own, own}
	}
	a.Steps = commits.Steps
	return a
}

// ArrivalOf returns a single commit as a change of its own. Its subject may name its pull request.
func (h *History) ArrivalOf(commit git.Commit) Arrival {
	pull := forge.Pull{Repo: h.Repo, Number: forge.MergeNumber(commit.Subject()), Title: commit.Subject(), MergeCommit: commit.Hash}
	l := Landing{Pull: pull, After: commit, Steps: Steps{{Commit: commit}}}
	if len(commit.Parents) > 0 {
		l = LandingOf(h.graph, pull, []git.Commit{commit})
	}
	return Arrival{Landing: l, Brought: []git.Commit{commit}}
}
