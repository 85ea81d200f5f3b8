package backport

import (
	"fmt"
	"regexp"
	"slices"
	"strings"
)

// A trace follows one pull request's change through a branch's commit messages: copies bring it,
// reverts take it away, and a revert of a revert brings it back.
type trace struct {
	pull    Pull
	repo    Repo     // where the branch is
	landed  []Commit // what the pull request landed, as far as is known
	copies  []Commit // commits that hold the change or a part of it, the landed ones too
	numbers []string // pull requests that hold it, as "owner/name#1"
	picked  map[Hash]bool
	// inherited means that the branch has the merged commit itself, before those that are followed.
	inherited bool

	held    *Commit  // the commit by which the branch got all of the change, if it did
	reverts []Commit // those that still stand
}

var (
	originalTrailer = regexp.MustCompile(`(?mi)^[ \t]*` + trailerOriginal + `:[ \t]*(\S*#\d+)[ \t\r]*$`)
	revertedCommit  = regexp.MustCompile(`(?i)This reverts commit ([0-9a-f]{7,64})`)
	revertedPull    = regexp.MustCompile(`(?mi)^[ \t]*(?:This )?Reverts:? ((?:[\w.-]+/[\w.-]+)?#\d+)`)
	revertSubject   = regexp.MustCompile(`^(?:\[[^\]]*\] )*((?i:Revert|Reapply)):? "(.*)"(?: \(#\d+\))*$`)
	looseRevert     = regexp.MustCompile(`^(?:\[[^\]]*\] )*(?i:revert)(?:\([^)]*\))?!?:? [^"]`)
	anyReference    = regexp.MustCompile(`(?:[\w.-]+/[\w.-]+)?#\d+`)
	bareReference   = regexp.MustCompile(`#\d+`)
	subjectNumbers  = regexp.MustCompile(`(?: \(#\d+\))+$`)
)

func newTrace(pull Pull, landed []Commit, repo Repo) *trace {
	t := &trace{pull: pull, repo: repo, landed: landed, picked: map[Hash]bool{}}
	t.copies = append(t.copies, landed...)
	t.copies = append(t.copies, Commit{Hash: pull.Head.Tip})
	t.alias(pull)
	return t
}

// alias makes a revert of that merged pull request count.
func (t *trace) alias(pull Pull) {
	t.copies = append(t.copies, Commit{Hash: pull.MergeCommit, Message: pull.Title})
	t.numbers = append(t.numbers, t.qualify(pull.Repo.Reference(pull.Number, t.repo)))
}

// follow takes commits oldest first. A commit for which isCopy holds counts as a whole copy,
// whatever its message says; isCopy may be nil.
func (t *trace) follow(commits []Commit, isCopy func(Commit) bool) *trace {
	for _, commit := range commits {
		standing := slices.DeleteFunc(slices.Clone(t.reverts), func(revert Commit) bool { return t.undoesRevert(commit, revert) })
		switch {
		case len(standing) < len(t.reverts):
			t.copies, t.held, t.reverts = append(t.copies, commit), &commit, standing
		case t.undoes(commit, t.copies, t.numbers) || t.revertsByNumber(commit):
			t.reverts = append(t.reverts, commit)
			clear(t.picked)
		case t.copiesWhole(commit) || isCopy != nil && isCopy(commit):
			t.copies, t.held, t.reverts = append(t.copies, commit), &commit, nil
			// A squashed backport ends its subject with its own number, which its revert will name.
			if number := lastNumber(commit.Subject()); number != "" {
				t.numbers = append(t.numbers, t.qualify(number))
			}
		}
	}
	return t
}

// revert returns the commit that took the change off the branch, or nil if none stands.
func (t *trace) revert() *Commit {
	if len(t.reverts) == 0 {
		return nil
	}
	return &t.reverts[0]
}

// holder returns the commit by which the branch has the change, or nil.
func (t *trace) holder() *Commit {
	if len(t.reverts) > 0 {
		return nil
	}
	return t.held
}

// copiesWhole reports whether, with this commit, the branch has been given the whole change.
func (t *trace) copiesWhole(commit Commit) bool {
	if t.namedBy(commit) {
		return true
	}
	completes := false
	for _, m := range pickedLine.FindAllStringSubmatch(commit.Message, -1) {
		i := slices.IndexFunc(t.landed, func(c Commit) bool { return strings.HasPrefix(string(c.Hash), m[1]) })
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
func (t *trace) namedBy(commit Commit) bool {
	return slices.ContainsFunc(originalTrailer.FindAllStringSubmatch(commit.Message, -1), func(m []string) bool {
		return t.qualify(m[1]) == t.numbers[0]
	})
}

func (t *trace) undoesRevert(commit, revert Commit) bool {
	var numbers []string
	if number := lastNumber(revert.Subject()); number != "" {
		numbers = append(numbers, t.qualify(number))
	}
	// A revert that came by a merge commit is undone by that merge's hash, so the subject must do.
	quoted := revertedSubject(commit)
	return quoted != "" && bareSubject(quoted) == bareSubject(revert.Subject()) || t.undoes(commit, []Commit{revert}, numbers)
}

// revertedSubject returns the subject that a revert quotes, or "". Git words the revert of a revert as "Reapply".
func revertedSubject(commit Commit) string {
	m := revertSubject.FindStringSubmatch(commit.Subject())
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
func (t *trace) revertsByNumber(commit Commit) bool {
	wordedSo := func(c Commit) bool { return looseRevert.MatchString(c.Subject()) }
	return wordedSo(commit) && !slices.ContainsFunc(t.copies, wordedSo) &&
		slices.ContainsFunc(anyReference.FindAllString(commit.Subject(), -1), func(number string) bool { return slices.Contains(t.numbers, t.qualify(number)) })
}

// revertsItself reports whether one of the pull request's own commits reverts that hash. Its copies say so too.
func (t *trace) revertsItself(hash string) bool {
	return slices.ContainsFunc(t.landed, func(c Commit) bool { return strings.Contains(c.Message, "This reverts commit "+hash) })
}

// undoes reports whether commit says that it reverts one of the commits or pull requests.
func (t *trace) undoes(commit Commit, commits []Commit, numbers []string) bool {
	hashes := revertedCommit.FindAllStringSubmatch(commit.Message, -1)
	for _, m := range hashes {
		hash := strings.ToLower(m[1])
		if slices.ContainsFunc(commits, func(c Commit) bool { return strings.HasPrefix(string(c.Hash), hash) }) && !t.revertsItself(hash) {
			return true
		}
	}
	pulls := revertedPull.FindAllStringSubmatch(commit.Message, -1)
	if slices.ContainsFunc(pulls, func(m []string) bool { return slices.Contains(numbers, t.qualify(m[1])) }) {
		return true
	}
	quoted := revertedSubject(commit)
	if quoted == "" {
		return false
	}
	if named := closingNumbers(quoted); named != nil {
		return slices.ContainsFunc(named, func(number string) bool { return slices.Contains(numbers, t.qualify(number)) })
	}
	// Subjects repeat, as when a fix is landed again. One alone counts only if the message names
	// nothing more exact, and the branch had the change to lose.
	return hashes == nil && pulls == nil && (t.inherited || t.held != nil || len(t.picked) > 0) &&
		slices.ContainsFunc(commits, func(c Commit) bool { return c.Message != "" && bareSubject(c.Subject()) == quoted })
}

func (t *trace) qualify(reference string) string {
	if strings.HasPrefix(reference, "#") {
		reference = t.repo.String() + reference
	}
	return strings.ToLower(reference)
}

func bareSubject(subject string) string { return subjectNumbers.ReplaceAllString(subject, "") }

// closingNumbers returns "#1" and "#2" for "Fix it (#1) (#2)".
func closingNumbers(subject string) []string {
	return bareReference.FindAllString(subjectNumbers.FindString(subject), -1)
}

// lastNumber returns the pull request that a squashed commit's subject ends with, or "".
func lastNumber(subject string) string {
	numbers := append([]string{""}, closingNumbers(subject)...)
	return numbers[len(numbers)-1]
}

// describe names a commit of repo for readers in from, with its pull request if its subject has one.
func describe(commit Commit, repo, from Repo) string {
	name, prefix := commit.Hash.Short(), ""
	if !repo.Is(from) {
		prefix = repo.String()
		name += " of " + prefix
	}
	if number := lastNumber(commit.Subject()); number != "" {
		return fmt.Sprintf("%s (%s%s)", name, prefix, number)
	}
	return name
}
