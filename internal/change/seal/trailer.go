package seal

import (
	"crypto/sha256"
	"fmt"
	"regexp"
	"strings"

	"github.com/org/backport-action/internal/forge"
	"github.com/org/backport-action/internal/git"
)

// trailerKey starts the seal of a commit that GitHub makes, since its API takes no headers.
const trailerKey = "Backport-seal"

var trailerLine = regexp.MustCompile(`(?m)^` + trailerKey + `: v2 (\w+) [0-9a-f]{32}$`)

// Trailer returns the line that seals a commit which GitHub is to make. GitHub chooses the people and the
// dates, and may tidy white space, so the digest leaves those out.
func Trailer(commit git.Commit, original forge.Pull, branch string, kind Kind) string {
	digest := sha256.Sum256(fmt.Appendf(nil, "%s\n%s\n%s\n%s\n%s\n%s",
		nameOf(original), branch, kind, commit.Tree, commit.Parents, strings.Join(strings.Fields(commit.Message), " ")))
	return fmt.Sprintf("%s: v2 %s %x", trailerKey, kind, digest[:16])
}

// readTrailer counts only a commit that GitHub has signed: a person's copy keeps the message, but not that.
func readTrailer(commit git.Commit, original forge.Pull, branch string) Kind {
	found := trailerLine.FindAllStringSubmatchIndex(commit.Message, -1)
	if len(found) == 0 || commit.Signed == "" || !strings.HasPrefix(commit.Committer.Who, "GitHub ") {
		return None
	}
	text, at := commit.Message, found[len(found)-1]
	line, kind := text[at[0]:at[1]], Kind(text[at[2]:at[3]])
	commit.Message = text[:at[0]] + text[at[1]:]
	if line != Trailer(commit, original, branch, kind) {
		return None
	}
	return kind
}

// WithoutTrailer returns a message without its seal, which fits one parent only.
func WithoutTrailer(message string) string {
	var kept strings.Builder
	for line := range strings.Lines(message) {
		if !trailerLine.MatchString(line) {
			kept.WriteString(line)
		}
	}
	return kept.String()
}
