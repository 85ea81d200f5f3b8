package forge

import (
	"cmp"
	"fmt"
	"regexp"
	"strconv"
	"strings"

	"github.com/org/backport-action/internal/git"
)

// A Ref names a pull request. Make one with [RefTo]; then two that name the same are equal.
type Ref struct {
	repo   string // in lower case
	Number int
}

// RefTo returns the Ref of a pull request.
func RefTo(repo git.Repo, number int) Ref { return Ref{strings.ToLower(repo.String()), number} }

// In reports whether the pull request is one of repo.
func (r Ref) In(repo git.Repo) bool { return r == RefTo(repo, r.Number) }

// RefPattern matches "#12" and "owner/name#12", for use in a larger expression. It captures nothing.
const RefPattern = `(?:[\w.-]+/[\w.-]+)?#\d+`

// LinkPattern is RefPattern with "GH-12" and the URL of a pull request.
const LinkPattern = `(?:` + RefPattern + `|GH-\d+|https?://[^\s/]+/[\w.-]+/[\w.-]+/pull/\d+(?:/\w*)?)`

var (
	anyRef       = regexp.MustCompile(`([\w.-]+/[\w.-]+)?(?:#|/pull/|\bGH-)(\d+)`)
	closingRefs  = regexp.MustCompile(`(?: \((?:#|GH-)\d+\))+$`)
	mergeSubject = regexp.MustCompile(`^Merge pull request #(\d+)`)
	codeOrBare   = regexp.MustCompile("(?s)```.*?```|`[^`\n]*`|(?:^|[\\s(\\[,:])(?:#|(?i:GH-))\\d+\\b")
	bareMark     = regexp.MustCompile(`#|(?i:GH-)`)
)

// Refs returns, in order, each "#12", "GH-12", "owner/name#12" and URL of a pull request in a text written in repo.
func Refs(text string, repo git.Repo) []Ref {
	var refs []Ref
	for _, m := range anyRef.FindAllStringSubmatch(text, -1) {
		number, _ := strconv.Atoi(m[2]) // one that is too large names no pull request
		refs = append(refs, Ref{strings.ToLower(cmp.Or(m[1], repo.String())), number})
	}
	return refs
}

// SplitSubject cuts "Fix it (#1) (#2)" into "Fix it" and " (#1) (#2)". Each squash adds such a number.
func SplitSubject(subject string) (words, numbers string) {
	numbers = closingRefs.FindString(subject)
	return strings.TrimSuffix(subject, numbers), numbers
}

// SquashNumber returns the number that a squashed commit's subject ends with, or 0.
func SquashNumber(subject string) int {
	_, numbers := SplitSubject(subject)
	refs := append([]Ref{{}}, Refs(numbers, git.Repo{})...)
	return refs[len(refs)-1].Number
}

// MergeNumber returns the pull request that GitHub's default subject for a merge or a squash names, or 0.
func MergeNumber(subject string) int {
	if refs := Refs(mergeSubject.FindString(subject), git.Repo{}); refs != nil {
		return refs[0].Number
	}
	return SquashNumber(subject)
}

// QualifyRefs turns each "#12" and "GH-12" outside code into "owner/name#12". In another repository, a copied
// "Fixes #12" would link and close the wrong issue.
func QualifyRefs(text string, repo git.Repo) string {
	return codeOrBare.ReplaceAllStringFunc(text, func(match string) string {
		if match[0] == '`' {
			return match
		}
		return bareMark.ReplaceAllLiteralString(match, repo.String()+"#")
	})
}

var wholeRef = regexp.MustCompile(`(?i)^(?:#?(\d+)|([^#/]+/[^#/]+)#(\d+)|(?:https?://)?(.+?)/([^/]+/[^/]+)/pull/(\d+)(?:[/?#].*)?)$`)

// ParseNumber reads a word that must name a pull request of repo: 12, #12, owner/name#12, or its URL on the server.
func ParseNumber(word, serverURL string, repo git.Repo) (int, bool) {
	m := wholeRef.FindStringSubmatch(word)
	if m == nil {
		return 0, false
	}
	_, server, _ := strings.Cut(serverURL, "://")
	onServer := m[4] == "" || HasName([]string{server, "www." + server}, m[4])
	inRepo := strings.EqualFold(cmp.Or(m[2], m[5], repo.String()), repo.String())
	number, err := strconv.ParseInt(m[1]+m[3]+m[6], 10, 32)
	return int(number), onServer && inRepo && err == nil && number > 0
}

// DescribeCommit names a commit of repo for readers in from, with its pull request if its subject has one.
func DescribeCommit(commit git.Commit, repo, from git.Repo) string {
	name := commit.Hash.Short()
	if !repo.Is(from) {
		name += " of " + repo.String()
	}
	if number := SquashNumber(commit.Subject()); number != 0 {
		return fmt.Sprintf("%s (%s)", name, repo.Reference(number, from))
	}
	return name
}
