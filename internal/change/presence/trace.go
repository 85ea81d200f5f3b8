package presence

import (
	"regexp"
	"slices"
	"strings"

	"github.com/org/backport-action/internal/forge"
	"github.com/org/backport-action/internal/git"
)

// A trace follows one pull request's change through a branch's commit messages: copies bring it,
// reverts take it away, and a revert of a revert brings it back.
type trace struct {
	pull    forge.Pull
	repo    git.Repo     // where the branch is
	landed  []git.Commit // what the pull request landed, as far as is known
	copies  []git.Commit // commits that hold the change or a part of it, the landed ones too
	numbers []forge.Ref  // pull requests that hold it, the original first
	picked  map[git.Hash]bool
	// inherited means that the branch has the merged commit itself, before those that are followed.
	inherited bool

	held    *git.Commit  // the commit by which the branch got all of the change, if it did
	reverts []git.Commit // those that still stand
}

var (
	originalTrailer = regexp.MustCompile(`(?mi)^[ \t]*Backport-of:[ \t]*(` + forge.RefPattern + `)[ \t\r]*$`)
	pickedLine      = regexp.MustCompile(`(?m)^[ \t]*\(cherry[ -]picked from commit ([0-9a-f]{7,64})\)`)
	revertedCommit  = regexp.MustCompile(`(?i)This reverts commit ([0-9a-f]{7,64})`)
	revertedPull    = regexp.MustCompile(`(?mi)^[ \t]*(?:This )?Reverts:? ` + forge.RefPattern)
	revertSubject   = regexp.MustCompile(`^(?:\[[^\]]*\] )*((?i:Revert|Reapply)):? "(.*)"$`)
	looseRevert     = regexp.MustCompile(`^(?:\[[^\]]*\] )*(?i:revert)(?:\([^)]*\))?!?:? [^"]`)
)

func newTrace(pull forge.Pull, landed []git.Commit, repo git.Repo) *trace {
	t := &trace{pull: pull, repo: repo, landed: landed, picked: map[git.Hash]bool{}}
	t.copies = append(t.copies, landed...)
	t.copies = append(t.copies, git.Commit{Hash: pull.Head.Tip})
	t.alias(pull)
	return t
}

// alias makes a revert of that merged pull request count.
func (t *trace) alias(pull forge.Pull) {
	t.copies = append(t.copies, git.Commit{Hash: pull.MergeCommit, Message: pull.Title})
	t.numbers = append(t.numbers, forge.RefTo(pull.Repo, pull.Number))
}

// follow takes commits oldest first. A commit for which isCopy holds counts as a whole copy,
// whatever its message says; isCopy may be nil.
func (t *trace) follow(commits []git.Commit, isCopy func(git.Commit) bool) *trace {
	for _, commit := range commits {
		standing := slices.DeleteFunc(slices.Clone(t.reverts), func(revert git.Commit) bool { return t.undoesRevert(commit, revert) })
		switch {
		case len(standing) < len(t.reverts):
			t.copies, t.held, t.reverts = append(t.copies, commit), &commit, standing
		case t.undoes(commit, t.copies, t.numbers) || t.revertsByNumber(commit):
			t.reverts = append(t.reverts, commit)
			clear(t.picked)
		case t.copiesWhole(commit) || isCopy != nil && isCopy(commit):
			t.copies, t.held, t.reverts = append(t.copies, commit), &commit, nil
			// A squashed backport ends its subject with its own number, which its revert will name.
			if number := forge.SquashNumber(commit.Subject()); number != 0 {
				t.numbers = append(t.numbers, forge.RefTo(t.repo, number))
			}
		}
	}
	return t
}

// revert returns the commit that took the change off the branch, or nil if none stands.
func (t *trace) revert() *git.Commit {
	if len(t.reverts) == 0 {
		return nil
	}
	return &t.reverts[0]
}

// holder returns the commit by which the branch has the change, or nil.
func (t *trace) holder() *git.Commit {
	if len(t.reverts) > 0 {
		return nil
	}
	return t.held
}

// copiesWhole reports whether, with this commit, the branch has been given the whole change.
func (t *trace) copiesWhole(commit git.Commit) bool {
	if t.namedBy(commit) {
		return true
	}
	completes := false
	for _, m := range pickedLine.FindAllStringSubmatch(commit.Message, -1) {
		i := slices.IndexFunc(t.landed, func(c git.Commit) bool { return strings.HasPrefix(string(c.Hash), m[1]) })
		if i < 0 {
			completes = completes || strings.HasPrefix(string(t.pull.MergeCommit), m[1]) ||
				t.pull.Commits == 1 && strings.HasPrefix(string(t.pull.Head.Tip), m[1])
			continue
		}
		t.copies, t.picked[t.landed[i].Hash] = append(t.copies, commit), true
		completes = completes || len(t.picked) == len(t.landed)
	}
	return completes
}

// namedBy reports whether the commit has our trailer for the pull request.
func (t *trace) namedBy(commit git.Commit) bool {
	return t.names(t.numbers[:1], originalTrailer.FindAllString(commit.Message, -1)...)
}

func (t *trace) undoesRevert(commit, revert git.Commit) bool {
	var numbers []forge.Ref
	if number := forge.SquashNumber(revert.Subject()); number != 0 {
		numbers = append(numbers, forge.RefTo(t.repo, number))
	}
	// A revert that came by a merge commit is undone by that merge's hash, so the subject must do.
	quoted := revertedSubject(commit)
	return quoted != "" && bareSubject(quoted) == bareSubject(revert.Subject()) || t.undoes(commit, []git.Commit{revert}, numbers)
}

// revertedSubject returns the subject that a revert quotes, or "". Git words the revert of a revert as "Reapply".
func revertedSubject(commit git.Commit) string {
	m := revertSubject.FindStringSubmatch(bareSubject(commit.Subject()))
	switch {
	case m == nil:
		return ""
	case strings.EqualFold(m[1], "Reapply"):
		return `Revert "` + m[2] + `"`
	}
	return m[2]
}

// revertsByNumber takes a subject such as "revert: Fix it (#1) (#2)", unless the pull request is worded
// that way itself: then so are its copies.
func (t *trace) revertsByNumber(commit git.Commit) bool {
	wordedSo := func(c git.Commit) bool { return looseRevert.MatchString(c.Subject()) }
	return wordedSo(commit) && !slices.ContainsFunc(t.copies, wordedSo) && t.names(t.numbers, commit.Subject())
}

// revertsItself reports whether one of the pull request's own commits reverts that hash. Its copies say so too.
func (t *trace) revertsItself(hash string) bool {
	return slices.ContainsFunc(t.landed, func(c git.Commit) bool { return strings.Contains(c.Message, "This reverts commit "+hash) })
}

// undoes reports whether commit says that it reverts one of the commits or pull requests.
func (t *trace) undoes(commit git.Commit, commits []git.Commit, numbers []forge.Ref) bool {
	hashes := revertedCommit.FindAllStringSubmatch(commit.Message, -1)
	for _, m := range hashes {
		hash := strings.ToLower(m[1])
		if slices.ContainsFunc(commits, func(c git.Commit) bool { return strings.HasPrefix(string(c.Hash), hash) }) && !t.revertsItself(hash) {
			return true
		}
	}
	pulls := revertedPull.FindAllString(commit.Message, -1)
	if t.names(numbers, pulls...) {
		return true
	}
	quoted := revertedSubject(commit)
	if quoted == "" {
		return false
	}
	if _, named := forge.SplitSubject(quoted); named != "" {
		return t.names(numbers, named)
	}
	// Subjects repeat, as when a fix is landed again. One alone counts only if the message names
	// nothing more exact, and the branch had the change to lose.
	return hashes == nil && pulls == nil && (t.inherited || t.held != nil || len(t.picked) > 0) &&
		slices.ContainsFunc(commits, func(c git.Commit) bool { return c.Message != "" && bareSubject(c.Subject()) == quoted })
}

// names reports whether one of the texts refers to one of the pull requests.
func (t *trace) names(pulls []forge.Ref, texts ...string) bool {
	refs := forge.Refs(strings.Join(texts, "\n"), t.repo)
	return slices.ContainsFunc(refs, func(ref forge.Ref) bool { return slices.Contains(pulls, ref) })
}

func bareSubject(subject string) string {
	words, _ := forge.SplitSubject(subject)
	return words
}
