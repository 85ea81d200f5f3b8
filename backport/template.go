package backport

import (
	"cmp"
	"fmt"
	"regexp"
	"slices"
	"strings"
)

// A Template is text with {names} to fill in. The zero Template is empty.
type Template struct {
	text string
}

// field is a name in a template, braces included.
type field string

const (
	fieldNumber         field = "{number}"
	fieldTitle          field = "{title}"
	fieldBody           field = "{body}"
	fieldAuthor         field = "{author}"
	fieldURL            field = "{url}"
	fieldSubject        field = "{subject}"
	fieldBase           field = "{base}"
	fieldTarget         field = "{target}"
	fieldBackportNumber field = "{backport_number}"
	fieldMilestone      field = "{milestone}"
	fieldMajor          field = "{major}"
	fieldMinor          field = "{minor}"
)

var (
	fieldPattern = regexp.MustCompile(`\{ *[A-Za-z_][\w-]* *\}`) // with spaces, so that "{ title }" is refused
	pullFields   = []field{fieldNumber, fieldTitle, fieldBody, fieldAuthor, fieldURL, fieldSubject, fieldBase, fieldTarget}
)

// ParseTextTemplate reads the template of a title or body.
func ParseTextTemplate(text string) (Template, error) {
	return parseTemplate(text, append(slices.Clone(pullFields), fieldBackportNumber))
}

// ParseLoginTemplate reads the template of one assignee.
func ParseLoginTemplate(text string) (Template, error) {
	return parseTemplate(text, pullFields)
}

// ParseBranchTemplate reads the template of the backport's branch.
func ParseBranchTemplate(text string) (Template, error) {
	t, err := parseTemplate(strings.TrimPrefix(text, "refs/heads/"), pullFields)
	if err != nil {
		return Template{}, err
	}
	if !t.has(fieldNumber) || !t.has(fieldTarget) {
		return Template{}, fmt.Errorf("it must hold %s and %s, so that each backport has its own branch", fieldNumber, fieldTarget)
	}
	return t, t.checkBranch()
}

// ParseMilestoneTemplate reads the template that turns a milestone into a branch.
func ParseMilestoneTemplate(text string) (Template, error) {
	t, err := parseTemplate(trimRefPrefix(text), []field{fieldMilestone, fieldMajor, fieldMinor})
	if err != nil {
		return Template{}, err
	}
	if !fieldPattern.MatchString(text) {
		return Template{}, fmt.Errorf("it must hold %s, %s or %s", fieldMilestone, fieldMajor, fieldMinor)
	}
	return t, t.checkBranch()
}

func parseTemplate(text string, allowed []field) (Template, error) {
	for _, name := range fieldPattern.FindAllString(text, -1) {
		if !slices.Contains(allowed, field(name)) {
			return Template{}, fmt.Errorf("%s is unknown here; the names are %s", name, strings.Trim(fmt.Sprint(allowed), "[]"))
		}
	}
	return Template{text}, nil
}

func (t Template) checkBranch() error {
	if name := t.fill(func(field) string { return "x" }); !validBranch(name) || strings.HasPrefix(name, "refs/") {
		return fmt.Errorf("it must give a name that git allows for a branch: no spaces, and none of %s", `~ ^ : ? * [ \ ..`)
	}
	return nil
}

func (t Template) has(name field) bool { return strings.Contains(t.text, string(name)) }

// fill works in one pass, so that braces in a value stay as they are.
func (t Template) fill(value func(field) string) string {
	return fieldPattern.ReplaceAllStringFunc(t.text, func(name string) string { return value(field(name)) })
}

// prefix is what every filling starts with.
func (t Template) prefix() string {
	return fieldPattern.Split(t.text, 2)[0]
}

// pattern matches every filling of the template, and captures {target}.
func (t Template) pattern() *regexp.Regexp {
	fillings := map[field]string{fieldNumber: `\d+`, fieldTarget: "(.+)"}
	literals := fieldPattern.Split(strings.ToValidUTF8(t.text, ""), -1)
	var pattern strings.Builder
	for i, f := range fieldPattern.FindAllString(t.text, -1) {
		pattern.WriteString(regexp.QuoteMeta(literals[i]) + cmp.Or(fillings[field(f)], ".*"))
	}
	return regexp.MustCompile("^" + pattern.String() + regexp.QuoteMeta(literals[len(literals)-1]) + "$")
}
