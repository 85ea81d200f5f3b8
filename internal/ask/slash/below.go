package slash

import (
	"regexp"
	"slices"
	"strings"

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

// continuation returns the branches on the lines below a command, and the first word of what follows them.
// A line counts if it holds only names of releases. Below a command with branches, a blank line ends the list.
func continuation(below []markdown.Line, hasBranches bool) (branches []string, next string) {
	for _, line := range below {
		if fence.MatchString(line.Text) {
			continue
		}
		words := slices.DeleteFunc(wordsOf(line), func(word string) bool { return word == "and" })
		if len(words) == 0 || hasBranches && line.AfterBlank {
			break
		}
		if !line.Prose || slices.ContainsFunc(words, func(word string) bool { return !looksLikeRelease(word) }) {
			return branches, strings.TrimRight(words[0], "?")
		}
		branches = append(branches, words...)
	}
	return branches, ""
}
