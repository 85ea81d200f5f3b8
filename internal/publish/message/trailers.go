package message

import (
	"regexp"
	"slices"
	"strings"

	"github.com/org/backport-action/internal/markdown"
)

// A message is a commit message taken apart, so that trailers can be added and combined.
type message struct {
	prose    string
	origin   string   // the "(cherry picked from commit …)" line that we add
	trailers []string // each with its continuation lines
}

var (
	trailerLine = regexp.MustCompile(`^[A-Za-z0-9-]+[ \t]*:`)
	// A link has the form of a trailer, but nobody means it as one.
	linkLine = regexp.MustCompile(`^[A-Za-z0-9-]+://`)
	// Git reads no trailers below this line, which starts with the reader's comment character.
	scissorsLine = regexp.MustCompile(`(?m)^\S+ -{24} >8 -{24}\r?$`)
)

const spaces = " \t\r\n"

func isBlank(line string) bool { return strings.Trim(line, spaces) == "" }

// parse finds the closing trailer block by git's rules. Lines in it that are not trailers stay with the prose.
func parse(text string) message {
	text = strings.TrimRight(strings.TrimLeft(text, "\r\n"), spaces)
	lines := strings.Split(text, "\n")
	start, end := lastParagraph(lines)
	trailers, others := splitTrailers(lines[start:end])
	if start == 0 || len(trailers) == 0 { // the first paragraph is the subject
		return message{prose: text}
	}
	join := func(lines []string) string {
		return strings.TrimRight(strings.TrimLeft(strings.Join(lines, "\n"), "\r\n"), spaces)
	}
	prose := markdown.Paragraphs(join(lines[:start]), join(others), join(lines[end:]))
	return message{prose: prose, trailers: trailers}
}

// lastParagraph passes over what git ignores at the end: comments, and an old git's list of conflicts.
func lastParagraph(lines []string) (start, end int) {
	var inConflicts bool
	for i, line := range lines {
		switch {
		case line == "Conflicts:":
			inConflicts = true
		case isBlank(line), line[0] == '#', inConflicts && line[0] == '\t':
		default:
			end, inConflicts = i+1, false
		}
	}
	for start = end; start > 0 && !isBlank(lines[start-1]); {
		start--
	}
	return start, end
}

// splitTrailers returns no trailers if git would not take the paragraph for a trailer block.
func splitTrailers(paragraph []string) (trailers, others []string) {
	var accepted, nonTrailers int
	var byGit bool
	var continued *[]string // where an indented line belongs
	for _, line := range paragraph {
		line = strings.TrimSuffix(line, "\r")
		picked := strings.HasPrefix(line, "(cherry picked from commit ")
		byGit = byGit || picked || strings.HasPrefix(line, "Signed-off-by: ")
		switch {
		case picked || linkLine.MatchString(line):
			others, continued = append(others, line), &others
			accepted++
		case trailerLine.MatchString(line):
			trailers, continued = append(trailers, line), &trailers
			accepted++
		case continued != nil && strings.TrimLeft(line, " \t") != line:
			(*continued)[len(*continued)-1] += "\n" + line
		default:
			others, continued = append(others, line), nil
			if line[0] != '#' {
				nonTrailers++
			}
		}
	}
	// Git allows other lines in the block if it wrote one of its lines, and a quarter are trailers.
	if nonTrailers > 0 && (!byGit || 3*accepted < nonTrailers) {
		return nil, paragraph
	}
	return trailers, others
}

// String indents a scissors line, and keeps every other line as it is.
func (m message) String() string {
	seen := map[string]bool{}
	trailers := slices.DeleteFunc(slices.Clone(m.trailers), func(trailer string) bool {
		key, value, _ := strings.Cut(trailer, ":")
		normal := strings.ToLower(strings.TrimSpace(key)) + ":" + strings.Join(strings.Fields(value), " ")
		repeated := seen[normal]
		seen[normal] = true
		return repeated
	})
	text := markdown.Paragraphs(m.prose, m.origin, strings.Join(trailers, "\n")) + "\n"
	return scissorsLine.ReplaceAllString(text, " $0")
}
