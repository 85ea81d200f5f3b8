package template

import (
	"regexp"
	"testing"

	"gotest.tools/v3/assert"
)

func TestABadTemplateIsRefusedWithTheReason(t *testing.T) {
	for _, c := range []struct {
		parse      func(string) (Template, error)
		text, says string
	}{
		{ParseText, "{nope}", "{nope} is unknown here; the names are {number} {title}"},
		{ParseText, "[{target}] { title }", "{ title } is unknown"},
		{ParseText, "{Title}", "{Title} is unknown"},
		{ParseText, "{milestone}", "{milestone} is unknown"},
		{ParseLogin, "{backport_number}", "{backport_number} is unknown"},
		{ParseBranch, "{number}-{target}-{backport_number}", "{backport_number} is unknown"},
		{ParseBranch, "fix-{target}", "must hold {number}"},
		{ParseBranch, "{number} to {target}", "git allows"},
		{ParseBranch, "refs/tags/{number}-{target}", "git allows"},
		{ParseMilestone, "release", "must hold {milestone}, {major}, {minor} or {patch}"},
		{ParseMilestone, "{target}", "the names are {milestone} {major} {minor}"},
		{ParseMilestone, "{major}..{minor}", "git allows"},
	} {
		_, err := c.parse(c.text)

		assert.ErrorContains(t, err, c.says, c.text)
	}
}

func TestFieldsAreFilledEverywhereInOnePass(t *testing.T) {
	values := Values{Number: "1", Title: "Fix {target} $1", Target: "stable", BackportNumber: "2", Major: "24"}
	for _, c := range []struct {
		parse      func(string) (Template, error)
		text, want string
	}{
		{ParseText, "{title}, {title} (#{backport_number})", "Fix {target} $1, Fix {target} $1 (#2)"},
		{ParseText, `{} {1} {"a": {number}}`, `{} {1} {"a": 1}`},
		{ParseLogin, "{author}", ""},
		{ParseBranch, "refs/heads/{target}/{number}", "stable/1"},
		{ParseMilestone, "origin/v{major}", "v24"},
	} {
		parsed, err := c.parse(c.text)

		assert.NilError(t, err)
		assert.Equal(t, Fill(parsed, values), c.want)
	}
}

func TestThePrefixEndsAtTheFirstField(t *testing.T) {
	assert.Equal(t, Prefix(Template{"release/{major}.{minor}"}), "release/")
	assert.Equal(t, Prefix(Template{"{milestone}-lts"}), "")
}

func TestReplacingRewritesTheTemplateAndNotItsValues(t *testing.T) {
	replaced := Replace(Template{"old {title}"}, regexp.MustCompile("old"), "{title}")

	assert.Equal(t, Uses(replaced, Title), 2)
	assert.Equal(t, Fill(replaced, Values{Title: "old"}), "old old")
}

func TestAPatternMatchesOnlyWholeFillings(t *testing.T) {
	pattern := Pattern(Template{"fix.{number}+{title}.end"}, Values{Number: `\d+`})

	for name, want := range map[string]bool{
		"fix.12+any/thing.end": true, "fix.12+.end": true,
		"fix.x+a.end": false, "fix-12+a.end": false, "fix.12+a-end": false,
		"my-fix.12+a.end": false, "fix.12+a.ending": false,
	} {
		assert.Check(t, pattern.MatchString(name) == want, name)
	}
}
