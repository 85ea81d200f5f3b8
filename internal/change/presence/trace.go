package presence

import (
	"slices"

	"github.com/org/backport-action/internal/change/source"
	"github.com/org/backport-action/internal/forge"
	"github.com/org/backport-action/internal/git"
)

// A trace follows one change through a branch's commits, oldest first: copies bring it, reverts take it
// away, and a revert of a revert brings it back.
type trace struct {
	change change
	// inherited means that the branch has the merged commit itself, before those that are followed.
	inherited bool

	// A revert of any of these commits or pull requests takes the change away.
	carriers    []git.Commit
	carrierRefs []forge.Ref

	ancestry ancestry

	copied  map[git.Hash]bool // the parts that have a copy
	pieces  []statement       // the commits that hold a part, or all
	held    *git.Commit       // the commit by which the branch got all of the change, if it did
	reverts []statement       // those that were not undone
}

func newTrace(c change) *trace {
	pull := c.landing.Pull
	t := &trace{change: c, copied: map[git.Hash]bool{}, carrierRefs: slices.Clone(c.refs)}
	t.carriers = append(c.landing.Steps.Commits(), git.Commit{Hash: pull.Head.Tip})
	t.carriedBy(pull)
	return t
}

// carriedBy makes a revert of that merged pull request count.
func (t *trace) carriedBy(pull forge.Pull) {
	t.carriers = append(t.carriers, git.Commit{Hash: pull.MergeCommit, Message: pull.Title})
	t.carrierRefs = append(t.carrierRefs, forge.RefTo(pull.Repo, pull.Number))
}

// follow takes the commits that are known to be whole copies, whatever their messages say.
func (t *trace) follow(commits []statement, known map[git.Hash]bool) *trace {
	if t.ancestry.commits == nil { // an Index has set that of the whole branch
		t.ancestry = ancestryOf(commits)
	}
	for _, s := range commits {
		switch {
		case t.followRevert(s):
		case s.partials > t.change.partials, known[s.Hash] && t.mergesPartial(s):
		case known[s.Hash]:
			t.holdKnown(s)
		case s.reverts.any() && !t.change.isRevert && s.targets == 0:
		default:
			t.followCopy(s)
		}
	}
	return t
}

func (t *trace) followCopy(s statement) {
	c := t.change
	if namesHash(s.copies.hashes, c.merged.Hash) {
		t.hold(s)
		return
	}
	// A commit that names some of the original's commits counts for those only.
	named := t.markParts(s, func(p part) bool { return p.is(s) })
	if t.markSquashes(s) || named {
		return
	}
	switch {
	case shareRef(s.copies.pulls, c.refs):
		t.hold(s)
	case len(s.copies.pulls) > 0, s.targets > 0: // it is another's backport, however alike they look
	case t.markFirstLike(s):
	case sameAuthorship(s.Commit, c.merged):
		t.hold(s)
	case s.words != "" && slices.Contains(c.subjects, s.words) && t.numbersOriginal(s):
		t.hold(s)
	}
}

// numbersOriginal compares bare numbers too: in another repository, a picked subject keeps its "(#1)".
func (t *trace) numbersOriginal(s statement) bool {
	return slices.ContainsFunc(s.numbers, func(ref forge.Ref) bool { return ref.Number == t.change.refs[0].Number })
}

// markParts notes a copy of each part that matches, and reports whether any did.
func (t *trace) markParts(s statement, matches func(part) bool) bool {
	found := false
	for _, v := range t.change.versions {
		for _, p := range v.parts {
			if matches(p) {
				t.copied[p.Hash], found = true, true
			}
		}
	}
	if found {
		t.addPiece(s)
	}
	return found
}

// markSquashes is markParts for a part that squashes several commits, which may be copied one by one.
func (t *trace) markSquashes(s statement) bool {
	found := false
	for _, p := range t.change.versions[0].parts {
		if !slices.ContainsFunc(p.squashes, s.isOrCopies) {
			continue
		}
		pieces := append(slices.Clone(t.pieces), s)
		lacking := func(hash string) bool {
			return !slices.ContainsFunc(pieces, func(piece statement) bool { return piece.isOrCopies(hash) })
		}
		t.copied[p.Hash], found = !slices.ContainsFunc(p.squashes, lacking), true
	}
	if found {
		t.addPiece(s)
	}
	return found
}

// markFirstLike notes a copy of one part with the commit's author, date and subject. Several may have the same.
func (t *trace) markFirstLike(s statement) bool {
	for _, v := range slices.Backward(t.change.versions) {
		like := slices.DeleteFunc(slices.Clone(v.parts), func(p part) bool { return !sameAuthorship(s.Commit, p.Commit) })
		if len(like) == 0 {
			continue
		}
		first := like[max(0, slices.IndexFunc(like, func(p part) bool { return !t.copied[p.Hash] }))]
		return t.markParts(s, func(p part) bool { return p.Hash == first.Hash })
	}
	return false
}

func (t *trace) addPiece(s statement) {
	for _, v := range t.change.versions {
		if len(v.parts) > 0 && !slices.ContainsFunc(v.parts, func(p part) bool { return !t.copied[p.Hash] }) {
			t.hold(s)
			return
		}
	}
	t.pieces, t.carriers = append(t.pieces, s), append(t.carriers, s.Commit)
}

func (t *trace) hold(s statement) {
	t.pieces, t.carriers, t.held, t.reverts = append(t.pieces, s), append(t.carriers, s.Commit), &s.Commit, nil
	// A squashed backport ends its subject with its own number, which its revert will name.
	if number := forge.SquashNumber(s.Subject()); number != 0 {
		t.carrierRefs = append(t.carrierRefs, forge.RefTo(s.repo, number))
	}
}

// holdKnown takes a commit that is known to bring the change, such as the one that merged a backport.
func (t *trace) holdKnown(s statement) {
	anothers := len(s.copies.pulls) > 0 && !shareRef(s.copies.pulls, t.change.refs)
	if t.holder() != nil && anothers && len(s.Parents) == 1 {
		// It ends a rebased backport of several originals, and its revert leaves this one in place.
		t.carriers = slices.DeleteFunc(t.carriers, func(c git.Commit) bool { return c.Hash == s.Hash })
		t.pieces = append(t.pieces, statement{Commit: s.Commit, repo: s.repo})
		return
	}
	if t.holder() == nil { // then it is in those commits of a merge that name nothing else
		for hash := range t.ancestry.broughtBy(s.Commit) {
			if brought, known := t.ancestry.commits[hash]; known && len(brought.copies.hashes)+len(brought.copies.pulls) == 0 {
				t.carriers = append(t.carriers, brought.Commit)
			}
		}
	}
	t.hold(s)
}

// followRevert reports whether the commit reverts the change, or one of its reverts.
func (t *trace) followRevert(s statement) bool {
	if !s.reverts.any() {
		return false
	}
	left := slices.DeleteFunc(slices.Clone(t.reverts), func(revert statement) bool { return t.undoesRevert(s, revert) })
	switch {
	case len(left) < len(t.reverts):
		t.pieces, t.carriers, t.reverts = append(t.pieces, s), append(t.carriers, s.Commit), left
		// What it brings back is the whole change, unless the branch only ever had a part.
		if t.held != nil || len(t.pieces) == 1 {
			t.held = &s.Commit
		}
	case t.undoes(s, t.carriers, t.carrierRefs) || !t.change.looseRevert && shareRef(s.reverts.loosePulls, t.carrierRefs),
		t.undoesMerge(s), t.undoesOrigin(s):
		clear(t.copied)
		if t.heldOnlyEarlier() {
			t.pieces, t.held = nil, nil
		} else {
			t.reverts = append(t.reverts, s)
		}
	default:
		return false
	}
	return true
}

// heldOnlyEarlier reports whether all copies are older than the original. Their revert is then the reason
// why it was landed again, and no verdict on it.
func (t *trace) heldOnlyEarlier() bool {
	return !t.inherited && len(t.pieces) > 0 && !slices.ContainsFunc(t.pieces, func(s statement) bool { return !t.change.newerThan(s) })
}

// undoesMerge reports whether s reverts a merge commit by which the branch got the change, or a part of it.
func (t *trace) undoesMerge(s statement) bool {
	return slices.ContainsFunc(t.ancestry.revertedBy(s), func(merge git.Commit) bool {
		brought := t.ancestry.broughtBy(merge)
		return brought[t.change.landing.Pull.MergeCommit] || slices.ContainsFunc(t.pieces, func(p statement) bool { return brought[p.Hash] })
	})
}

// undoesOrigin reports whether s is the copy of a revert of what a piece is a copy of. It then names a
// commit of another branch, which need not be the original's.
func (t *trace) undoesOrigin(s statement) bool {
	hashes := t.revertedHashes(s)
	return slices.ContainsFunc(t.pieces, func(piece statement) bool {
		if len(piece.copies.hashes) == 0 {
			return t.change.newerThan(piece) && s.reverts.quoted != "" && bareSubject(s.reverts.quoted) == bareSubject(piece.Subject())
		}
		return len(piece.copies.hashes) == 1 && slices.ContainsFunc(hashes, piece.isOrCopies)
	})
}

// revertedHashes leaves out those that one of the pull request's own commits reverts: its copies say so too.
func (t *trace) revertedHashes(s statement) []string {
	return slices.DeleteFunc(slices.Clone(s.reverts.hashes), func(hash string) bool { return slices.Contains(t.change.undoes, hash) })
}

// mergesPartial reports whether s is a merge that brings a commit which a person has called a partial pick.
func (t *trace) mergesPartial(s statement) bool {
	for hash := range t.ancestry.broughtBy(s.Commit) {
		if brought, known := t.ancestry.commits[hash]; known && brought.targets == 0 && brought.partials > t.change.partials {
			return true
		}
	}
	return false
}

func (t *trace) undoesRevert(s, revert statement) bool {
	var refs []forge.Ref
	if number := forge.MergeNumber(revert.Subject()); number != 0 {
		refs = append(refs, forge.RefTo(s.repo, number))
	}
	bringsIt := func(merge git.Commit) bool { return t.ancestry.broughtBy(merge)[revert.Hash] }
	if slices.ContainsFunc(t.ancestry.revertedBy(s), bringsIt) {
		return true
	}
	// The merge that brought a revert may be another branch's, so the subject must do.
	quoted := s.reverts.quoted
	return quoted != "" && bareSubject(quoted) == bareSubject(revert.Subject()) || t.undoes(s, []git.Commit{revert.Commit}, refs)
}

// undoes reports whether s says that it reverts one of the commits or pull requests.
func (t *trace) undoes(s statement, commits []git.Commit, refs []forge.Ref) bool {
	r, hashes := s.reverts, t.revertedHashes(s)
	if slices.ContainsFunc(commits, func(c git.Commit) bool { return namesHash(hashes, c.Hash) }) || shareRef(r.pulls, refs) {
		return true
	}
	if r.quotedPulls != nil {
		// Under other words, an earlier number is only a mention, as in "Test the fix (#1) (#5)". So is the last
		// beside another commit's hash: in the copy of a revert, it may be another repository's.
		words := plainSubject(r.quoted)
		sameWords := slices.Contains(t.change.subjects, words) ||
			slices.ContainsFunc(commits, func(c git.Commit) bool { return plainSubject(c.Subject()) == words })
		return sameWords && shareRef(r.quotedPulls, refs) || r.hashes == nil && slices.Contains(refs, r.quotedPulls[len(r.quotedPulls)-1])
	}
	if r.quoted == "" {
		return false
	}
	// Subjects repeat, as when a fix is landed again. One alone counts only if the message names
	// nothing more exact, and the branch had the change to lose.
	sameSubject := func(c git.Commit) bool { return c.Message != "" && bareSubject(c.Subject()) == r.quoted }
	return r.hashes == nil && r.pulls == nil && (t.inherited || len(t.pieces) > 0) && slices.ContainsFunc(commits, sameSubject)
}

// revert returns the commit that took the change off the branch, or nil.
func (t *trace) revert() *git.Commit {
	if len(t.reverts) == 0 {
		return nil
	}
	return &t.reverts[0].Commit
}

// holder returns the commit by which the branch has the change, or nil.
func (t *trace) holder() *git.Commit {
	if len(t.reverts) > 0 {
		return nil
	}
	return t.held
}

// rest returns the landing without the commits that have a copy.
func (t *trace) rest() source.Landing {
	l := t.change.landing
	for _, v := range t.change.versions {
		left := slices.DeleteFunc(slices.Clone(v.steps), func(s source.Step) bool { return t.copied[s.Commit.Hash] })
		if len(left) > 0 && len(left) < len(v.steps) {
			l.Steps = left
			break
		}
	}
	return l
}
