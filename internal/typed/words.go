package typed

import (
	"regexp"
	"slices"
	"strings"
	"unicode"
)

var wordsInSpan = regexp.MustCompile("(^|\\s)`([^`\\s][^`]*\\s[^`]*[^`\\s])`($|[\\s.,])")

// Words splits a list on commas and white space, and removes the quotes, backticks and full stop
// that people put round a name. No branch can end with a full stop.
func Words(list string) []string {
	list = wordsInSpan.ReplaceAllString(PlainSpaces(list), "$1$2$3")
	words := strings.FieldsFunc(list, func(r rune) bool { return r == ',' || r == '，' || unicode.IsSpace(r) })
	for i, word := range words {
		words[i] = Unquote(strings.TrimSuffix(word, "."))
	}
	return slices.DeleteFunc(words, func(word string) bool { return word == "" })
}

// Unquote removes the pairs of quotes or backticks that enclose all of a text.
func Unquote(text string) string {
	for _, quotes := range [][2]string{{"`", "`"}, {`"`, `"`}, {"'", "'"}, {"“", "”"}, {"‘", "’"}} {
		if inner, opened := strings.CutPrefix(text, quotes[0]); opened {
			if inner, closed := strings.CutSuffix(inner, quotes[1]); closed && !strings.Contains(inner, quotes[1]) {
				return Unquote(inner)
			}
		}
	}
	return text
}
