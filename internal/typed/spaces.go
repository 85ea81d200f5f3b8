// Package typed reads words and lists as people type or paste them. Its functions are pure.
package typed

import (
	"regexp"
	"strings"
	"unicode"
)

var (
	// Editors put a zero-width space after a slash or a full stop so that a line can break there.
	breakInName = regexp.MustCompile("([/.:_-])[\u200b\ufeff]+|[\u200b\ufeff]+([/.])")
	// Joiners belong to a word only among letters of other scripts, and among emoji.
	strayFormat = regexp.MustCompile(`(^|[[:ascii:]])\p{Cf}+|\p{Cf}+([[:ascii:]]|$)`)
)

// PlainSpaces turns every odd space into a plain one, and drops the invisible characters that are not spaces.
// Line breaks stay.
func PlainSpaces(text string) string {
	text = strings.Map(func(r rune) rune {
		if r != '\n' && (unicode.IsSpace(r) || strings.ContainsRune("\u200b\ufeff\u180e\u2800\u3164", r)) {
			return ' '
		}
		return r
	}, breakInName.ReplaceAllString(text, "$1$2"))
	return strayFormat.ReplaceAllString(text, "$1$2")
}
