package template

import (
	"fmt"
	"regexp"
	"slices"
	"strings"
)

var (
	// likeOurs are ${title}, {{title}} and {{{ title }}}.
	likeOurs = regexp.MustCompile(`\$?\{\{\{? *([A-Za-z_]\w*) *\}\}\}?|\$\{([A-Za-z_]\w*)\}`)
	// foreign are the placeholders that can hold code, and so cannot be read as ours.
	foreign = regexp.MustCompile(`<%.*?%>|\{\{[^{}]*\w[^{}]*\}\}|\$\{[^{}]+\}|\{%.*?%\}`)
)

// inOurStyle rewrites the placeholders that differ from ours only in their brackets.
func inOurStyle(text string) string { return likeOurs.ReplaceAllString(text, "{$1$2}") }

// equivalents give our field by a word in another tool's name for it. The first that fits counts.
var equivalents = []struct {
	word  string
	field Field
}{
	{"title", Title}, {"message", Subject}, {"subject", Subject}, {"description", Body}, {"body", Body},
	{"author", Author}, {"merged_by", Merger}, {"number", Number}, {"url", URL},
	{"source", Base}, {"target", Target}, {"destination", Target},
	{"base", Target}, // to tibdex, it is the base of the backport
}

// ours returns the advice to write our field for another tool's, or "" if none of those allowed is like it.
func ours(name string, allowed []Field) string {
	for _, e := range equivalents {
		if strings.Contains(strings.ToLower(name), e.word) && slices.Contains(allowed, e.field) {
			return fmt.Sprintf(". Write %s for it", e.field)
		}
	}
	return ""
}

// Foreign returns a sentence about each placeholder in another tool's syntax, which is left as it is.
func Foreign(t Template) []string {
	var sentences []string
	for _, name := range foreign.FindAllString(t.text, -1) {
		advice := ours(name, pullFields)
		if advice == "" {
			advice = ". Ours are " + list(pullFields)
		}
		sentences = append(sentences, name+" is another tool's placeholder, and is not filled in"+advice)
	}
	return sentences
}

func list(fields []Field) string { return strings.Trim(fmt.Sprint(fields), "[]") }
