package backport

import (
	"fmt"
	"regexp"
	"slices"
	"strings"
)

// A message is a commit message taken apart, so that trailers can be added and combined.
type message struct {
	prose    string
	origin   string   // the "(cherry picked from commit …)" line that we add
	trailers []string // each with its continuation lines
}

const trailerOriginal = "Backport-of"

var (
	// "https://…" has the form of a trailer, but nobody means it as one.
	trailerLine   = regexp.MustCompile(`^[A-Za-z0-9-]+[ \t]*:(?:$|[^/]|/[^/])`)
	pickedLine    = regexp.MustCompile(`(?m)^[ \t]*\(cherry[ -]picked from commit ([0-9a-f]{7,64})\)`)
	paragraphGaps = regexp.MustCompile(`\n[ \t\r]*\n`)
)

// parseMessage finds the closing trailer block by git's rules. Lines in it that are not trailers stay with the prose.
func parseMessage(text string) message {
	text = strings.TrimRight(strings.TrimLeft(text, "\r\n"), " \t\r\n")
	gaps := paragraphGaps.FindAllStringIndex(text, -1)
	if len(gaps) == 0 {
		return message{prose: text}
	}
	gap := gaps[len(gaps)-1]
	head, block := strings.TrimRight(text[:gap[0]], "\r\n"), strings.TrimLeft(text[gap[1]:], "\r\n")

	var trailers, others []string
	var strangers int
	var byGit, continues bool
	for line := range strings.SplitSeq(block, "\n") {
		line = strings.TrimSuffix(line, "\r")
		picked := pickedLine.MatchString(line)
		byGit = byGit || picked || strings.HasPrefix(line, "Signed-off-by: ")
		switch {
		case trailerLine.MatchString(line):
			trailers, continues = append(trailers, line), true
		case continues && !picked && strings.TrimLeft(line, " \t") != line:
			trailers[len(trailers)-1] += "\n" + line
		default:
			others, continues = append(others, line), false
			if !picked && !strings.HasPrefix(line, "#") {
				strangers++
			}
		}
	}
	// Git allows other lines in the block if it wrote one of its lines, and a quarter are trailers.
	if len(trailers) == 0 || strangers > 0 && (!byGit || 3*len(trailers) < strangers) {
		return message{prose: text}
	}
	return message{prose: paragraphs(head, strings.Join(others, "\n")), trailers: trailers}
}

func (m message) String() string {
	seen := map[string]bool{}
	trailers := slices.DeleteFunc(slices.Clone(m.trailers), func(trailer string) bool {
		key, value, _ := strings.Cut(trailer, ":")
		normal := strings.ToLower(strings.TrimSpace(key)) + ":" + strings.Join(strings.Fields(value), " ")
		repeated := seen[normal]
		seen[normal] = true
		return repeated
	})
	return paragraphs(m.prose, m.origin, strings.Join(trailers, "\n")) + "\n"
}

func paragraphs(parts ...string) string {
	return strings.Join(slices.DeleteFunc(parts, func(part string) bool { return part == "" }), "\n\n")
}

// combine makes one message of several commits, as a squash does, without losing a trailer.
func combine(commits []Commit) message {
	var combined message
	for _, commit := range commits {
		m := parseMessage(commit.Message)
		if len(commits) > 1 {
			m.prose = "* " + m.prose
		}
		combined.prose = paragraphs(combined.prose, m.prose)
		combined.trailers = append(combined.trailers, m.trailers...)
	}
	return combined
}

// squashBody is the message below the headline for a squash of a backport's commits. GitHub makes
// whoever opened the backport the author, so the real authors become co-authors.
func squashBody(commits []Commit) string {
	m := combine(commits)
	if len(commits) == 1 {
		_, m.prose, _ = strings.Cut(m.prose, "\n")
		m.prose = strings.TrimLeft(m.prose, "\r\n")
	}
	var authors []string
	for _, commit := range commits {
		authors = append(authors, "Co-authored-by: "+commit.Author.Who)
	}
	m.trailers = append(authors, m.trailers...)
	return strings.TrimSpace(m.String())
}

// squashHeadline ends the title with the backport's number, once.
func squashHeadline(title string, number int) string {
	suffix := fmt.Sprintf("(#%d)", number)
	return strings.Join(append(strings.Fields(strings.ReplaceAll(title, suffix, "")), suffix), " ")
}
