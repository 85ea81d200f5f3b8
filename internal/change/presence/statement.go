package presence

import (
	"regexp"
	"slices"
	"strings"

	"github.com/org/backport-action/internal/forge"
	"github.com/org/backport-action/internal/git"
)

// A statement is a commit with what its message says of other changes.
type statement struct {
	git.Commit
	repo     git.Repo
	copies   claims
	partials int
	reverts  reversal
	// words and numbers are those of a subject such as "[1.0] Fix it (#1) (#9)".
	words   string
	numbers []forge.Ref
	// targets counts the branches in its Backported-to trailers. With any, the action wrote the message.
	targets int
}

// originalPattern matches what [forge.NameOf] gives.
const originalPattern = `(?:` + forge.RefPattern + `|(?:[\w.-]+/[\w.-]+@)?[0-9a-f]{12})`

var (
	targetTrailer = regexp.MustCompile(`(?m)^[ \t]*Backported-to: (\S+)`)
	// A squash may take the description as its message. Ours copies the original's below this.
	ownOpening  = regexp.MustCompile("(?m)^Backport of " + originalPattern + " to `[^\n]*`\\.\\s+---\\s")
	placeholder = regexp.MustCompile(`(?m)^(?:\* )?Backport ` + originalPattern + ` to \S+ by hand\s*$`)
)

// read takes a commit of repo. In a message that the action made, or that squashes one of its backports,
// the prose is the original's, and says nothing about this commit.
func read(commit git.Commit, repo git.Repo, squashesOurs bool) statement {
	subject, text := commit.Subject(), commit.Message
	_, numbers := forge.SplitSubject(subject)
	s := statement{
		Commit: commit, repo: repo, partials: countPartials(text), reverts: reversalOf(subject, text, repo),
		words: plainSubject(subject), numbers: forge.Refs(numbers, repo),
	}
	s.targets = len(slices.Compact(slices.Sorted(slices.Values(targetTrailer.FindAllString(text, -1)))))
	opening := ownOpening.FindStringIndex(text)
	switch {
	case placeholder.MatchString(subject): // an empty commit, to be filled by hand
	case s.targets > 0 || squashesOurs:
		s.copies = ownClaimsIn(strings.Split(text, "\n"), repo)
	case opening != nil:
		s.copies = claimsIn("", strings.Split(text[:opening[1]], "\n"), repo)
	default:
		_, rest, _ := strings.Cut(strings.TrimLeft(text, "\r\n"), "\n")
		s.copies = claimsIn(subject, strings.Split(rest, "\n"), repo)
	}
	return s
}

func readAll(commits []git.Commit, repo git.Repo) []statement {
	statements := make([]statement, len(commits))
	for i, commit := range commits {
		statements[i] = read(commit, repo, false)
	}
	return statements
}

// A Mention is what a text names by hash or by number.
type Mention struct {
	Hashes []string // perhaps abbreviated
	Pulls  []forge.Ref
}

// Copied returns what a commit of repo says that it is a copy of.
func Copied(commit git.Commit, repo git.Repo) Mention {
	s := read(commit, repo, false)
	return Mention{s.copies.hashes, s.copies.pulls}
}
