package pull

import (
	"regexp"
	"strings"
	"unicode"

	"github.com/org/backport-action/internal/template"
)

// withoutOwnWords takes from a title what the template put round it, if it was put there for the branch base.
// A backport of a backport then has one prefix, and not one for each branch that it has been through.
func withoutOwnWords(t template.Template, base, title string) string {
	const word, number = `\S+?`, `\d+`
	expressions := template.Values{
		template.Target: regexp.QuoteMeta(base), template.Number: number, template.BackportNumber: number,
		template.Base: word, template.Author: word, template.URL: word,
	}
	expression := func(part template.Template) string {
		whole := template.Pattern(part, expressions).String()
		return whole[len("^") : len(whole)-len("$")]
	}
	prefix, suffix := template.Around(t, template.Title, template.Subject)
	rest := title
	// A prefix such as "{author}: " would match any title that starts with "docs: ".
	if template.Has(prefix, template.Target) || strings.ContainsFunc(template.Fill(prefix, nil), unicode.IsLetter) {
		rest = regexp.MustCompile("(?i)^"+expression(prefix)).ReplaceAllString(rest, "")
	}
	if template.Has(suffix, template.Target) { // a squash adds its number after that
		rest = regexp.MustCompile("(?i)"+expression(suffix)+`((?: \(#\d+\))*)$`).ReplaceAllString(rest, "$1")
	}
	if strings.TrimSpace(rest) == "" {
		return title
	}
	return rest
}
