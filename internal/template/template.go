// Package template reads and fills the {name} templates of the inputs. It has functions rather than
// methods, because package backport exports Template, and every method would be promised for ever.
package template

import (
	"cmp"
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/org/backport-action/internal/git"
)

// A Template is text with {names} to fill in. The zero Template is empty.
type Template struct {
	text string
}

// A Field is a name in a template, braces included.
type Field string

// The fields.
const (
	Number         Field = "{number}"
	Title          Field = "{title}"
	Body           Field = "{body}"
	Author         Field = "{author}"
	URL            Field = "{url}"
	Subject        Field = "{subject}"
	Base           Field = "{base}"
	Target         Field = "{target}"
	BackportNumber Field = "{backport_number}"
	Milestone      Field = "{milestone}"
	Major          Field = "{major}"
	Minor          Field = "{minor}"
	Patch          Field = "{patch}"
	Merger         Field = "{merger}"
)

var (
	fieldPattern = regexp.MustCompile(`\{ *[A-Za-z_][\w-]* *\}`) // with spaces, so that "{ title }" is refused
	pullFields   = []Field{Number, Title, Body, Author, URL, Subject, Base, Target}
)

// ParseText reads the template of a title or body.
func ParseText(text string) (Template, error) {
	return parse(text, append(slices.Clone(pullFields), BackportNumber))
}

// ParseLogin reads the template of one assignee or reviewer.
func ParseLogin(text string) (Template, error) {
	return parse(text, append(slices.Clone(pullFields), Merger))
}

// ParseBranch reads the template of the backport's branch.
func ParseBranch(text string) (Template, error) {
	t, err := parse(strings.TrimPrefix(text, "refs/heads/"), pullFields)
	if err != nil {
		return Template{}, err
	}
	if others := Foreign(t); len(others) > 0 {
		return Template{}, errors.New(others[0])
	}
	if !Has(t, Number) {
		return Template{}, fmt.Errorf("it must hold %s, and for several targets %s, so that each backport has its own branch",
			Number, Target)
	}
	return t, checkBranch(t)
}

// ParseLabel reads the template of a label that names a target.
func ParseLabel(text string) (Template, error) { return parse(text, []Field{Target}) }

// ParseVersion reads a name that may hold the numbers of a version.
func ParseVersion(text string) (Template, error) { return parse(text, []Field{Major, Minor, Patch}) }

// ParseMilestone reads the template that turns a milestone into a branch.
func ParseMilestone(text string) (Template, error) {
	t, err := parse(git.TrimRefPrefix(text), []Field{Milestone, Major, Minor, Patch})
	if err != nil {
		return Template{}, err
	}
	if !fieldPattern.MatchString(t.text) {
		return Template{}, fmt.Errorf("it must hold %s, %s, %s or %s", Milestone, Major, Minor, Patch)
	}
	return t, checkBranch(t)
}

func parse(text string, allowed []Field) (Template, error) {
	text = inOurStyle(text)
	for _, name := range fieldPattern.FindAllString(text, -1) {
		if !slices.Contains(allowed, Field(name)) {
			return Template{}, fmt.Errorf("%s is unknown here; the names are %s%s", name, list(allowed), ours(name, allowed))
		}
	}
	return Template{text}, nil
}

func checkBranch(t Template) error {
	name := fieldPattern.ReplaceAllString(t.text, "x")
	if !git.ValidBranch(name) || strings.HasPrefix(name, "refs/") {
		return fmt.Errorf("it must give a name that git allows for a branch: no spaces, and none of %s",
			`~ ^ : ? * [ \ ..`)
	}
	return nil
}

// Values are what the fields stand for. A field without a value is left out.
type Values map[Field]string

// Fill works in one pass, so that braces in a value stay as they are.
func Fill(t Template, values Values) string {
	return fieldPattern.ReplaceAllStringFunc(t.text, func(name string) string { return values[Field(name)] })
}

// Uses counts how often a field occurs.
func Uses(t Template, name Field) int { return strings.Count(t.text, string(name)) }

// Has reports whether a field occurs.
func Has(t Template, name Field) bool { return Uses(t, name) > 0 }

// Replace rewrites the template's own text, as [regexp.Regexp.ReplaceAllString] does.
func Replace(t Template, old *regexp.Regexp, replacement string) Template {
	return Template{old.ReplaceAllString(t.text, replacement)}
}

// Prefix returns what every filling starts with.
func Prefix(t Template) string { return fieldPattern.Split(t.text, 2)[0] }

// Around returns what comes before and after the first of the fields. If none occurs, both are empty.
func Around(t Template, fields ...Field) (before, after Template) {
	for _, at := range fieldPattern.FindAllStringIndex(t.text, -1) {
		if slices.Contains(fields, Field(t.text[at[0]:at[1]])) {
			return Template{t.text[:at[0]]}, Template{t.text[at[1]:]}
		}
	}
	return Template{}, Template{}
}

// Pattern matches the fillings in which each field matches its expression. A field without one matches anything.
func Pattern(t Template, expressions Values) *regexp.Regexp {
	literals := fieldPattern.Split(strings.ToValidUTF8(t.text, ""), -1)
	var pattern strings.Builder
	for i, name := range fieldPattern.FindAllString(t.text, -1) {
		pattern.WriteString(regexp.QuoteMeta(literals[i]) + cmp.Or(expressions[Field(name)], ".*"))
	}
	return regexp.MustCompile("^" + pattern.String() + regexp.QuoteMeta(literals[len(literals)-1]) + "$")
}
