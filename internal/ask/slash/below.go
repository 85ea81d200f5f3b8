package slash

import (
	"regexp"
	"slices"
	"strings"

	"github.com/org/backport-action/internal/git"
	"github.com/org/backport-action/internal/markdown"
	"github.com/org/backport-action/internal/typed"
)

var (
	listMark = regexp.MustCompile(`^([-*+•]|\d+[.)]) +`)
	fence    = regexp.MustCompile("^(```|~~~)[^`]*$")
	// A release's branch can be told from prose: release/1.0, 8.x, v2, stable/*.
	releaseName = regexp.MustCompile(`^(\w[\w./:-]*)?(\d\.[\dx*]|/[\w.-]*[\d*])[\w./*-]*$|^v\d+$`)
)

// wordsOf returns those of a line that may go on with a command.
func wordsOf(line markdown.Line) []string {
	words := typed.Words(markdown.WithoutEmphasis(listMark.ReplaceAllString(plain(line.Text), "")))
	if len(words) > 1 && isFiller(words[0]) {
		return words[1:]
	}
	return words
}

func looksLikeRelease(word string) bool {
	return releaseName.MatchString(typed.Unquote(strings.TrimRight(word, "?"))) && !strings.Contains(word, "://")
}

// continuation returns the branches on the lines below a command, and the lines that follow them.
// A line counts if it holds only names of releases. Below a command with branches, a blank line ends the list.
func continuation(below []markdown.Line, hasBranches bool) (branches []string, rest []markdown.Line) {
	for i, line := range below {
		if fence.MatchString(line.Text) {
			continue
		}
		words := slices.DeleteFunc(wordsOf(line), func(word string) bool { return word == "and" })
		prose := len(words) == 0 || slices.ContainsFunc(words, func(word string) bool { return !looksLikeRelease(word) })
		if !line.Prose || prose || hasBranches && line.AfterBlank {
			return branches, below[i:]
		}
		branches = append(branches, words...)
	}
	return branches, nil
}

// firstWord returns "" if there is none.
func firstWord(lines []markdown.Line) string {
	if len(lines) == 0 {
		return ""
	}
	return strings.TrimRight(append(wordsOf(lines[0]), "")[0], "?")
}

// mostSuspects bounds the look-ups that the text below a command can cost.
const mostSuspects = 5

// suspects returns the words in the rest of a comment that may have been meant as more targets. A command
// that names none would go to the default, so all the text counts. Else only the next line does, unless it is a sentence.
func suspects(rest []markdown.Line, named []string) []string {
	if len(named) > 0 && len(rest) > 0 {
		if len(wordsOf(rest[0])) > 2 && !listMark.MatchString(plain(rest[0].Text)) {
			return nil
		}
		rest = rest[:1]
	}
	var found []string
	add := func(word string) {
		if git.ValidBranch(word) && !slices.Contains(found, word) && !slices.Contains(named, word) && len(found) < mostSuspects {
			found = append(found, word)
		}
	}
	add(firstWord(rest))
	for _, line := range rest {
		for _, word := range wordsOf(line) {
			if word = strings.Trim(word, "()?!:;."); line.Prose && looksLikeRelease(word) {
				add(word)
			}
		}
	}
	return found
}
