package inputs

import (
	"fmt"
	"math/rand/v2"
	"reflect"
	"strings"
	"testing"
	"time"

	"gotest.tools/v3/assert"
	"gotest.tools/v3/assert/cmp"
)

func TestADurationIsTheSumOfItsPartsHoweverTheyAreSpelled(t *testing.T) {
	units := map[time.Duration][]string{
		7 * 24 * time.Hour: {"w", "week", "Weeks"}, 24 * time.Hour: {"d", "D", "day", "days"},
		time.Hour: {"h", "hrs", "hours"}, time.Minute: {"m", "min", "Minutes"},
	}
	random := rand.New(rand.NewPCG(1, 2))
	oneOf := func(choices ...string) string { return choices[random.IntN(len(choices))] }
	for range 500 {
		var parts []string
		var want time.Duration
		for _, unit := range []time.Duration{7 * 24 * time.Hour, 24 * time.Hour, time.Hour, time.Minute}[random.IntN(4):] {
			count := random.IntN(50)
			parts, want = append(parts, fmt.Sprint(count, oneOf("", " ", "\u00a0"), oneOf(units[unit]...))), want+time.Duration(count)*unit
		}
		text := strings.Join(parts, oneOf("", " ", ", ", " and "))
		var got duration
		assert.NilError(t, got.EnvDecode(text), text)
		assert.Equal(t, got, duration{length: want}, text)
	}
}

func TestWhatMayHaveBeenMeantOtherwiseGetsAWarning(t *testing.T) {
	in := given{"soak": "1M", "pull_title": "<%= title %>"}.mustParse(t)

	assert.Equal(t, in.Settings.Soak, time.Minute)
	assert.Assert(t, cmp.Len(in.Warnings, 2))
	assert.Check(t, cmp.Regexp("`soak`.*minutes, not months", in.Warnings[0]))
	assert.Check(t, cmp.Regexp("`pull_title`.*Write {title}", in.Warnings[1]))
	assert.Check(t, cmp.Len(given{}.mustParse(t).Warnings, 0))
}

func TestEveryListTakesYAMLAndJSON(t *testing.T) {
	for name, items := range map[string][]string{
		"pr": {"#1", "2"}, "target": {"a", "1.10"}, "maintained": {"*-lts", "b"}, "target_repos": {"acme/a", "acme/b"},
		"labels": {"needs review", "[x]"}, "reviewers": {"{merger}", "@acme/core"}, "assignees": {"{author}", "mia"},
		"command": {"/pick", "@bot backport"}, "conflict_rules": {"*.lock: target", "a.txt: union"},
		"branch_aliases": {"all: release/*", "{major}.{minor}: v{major}.{minor}"},
	} {
		want := given{name: strings.Join(items, "\n")}.mustParse(t)
		for _, text := range []string{"[" + strings.Join(items, ", ") + "]", `["` + strings.Join(items, `","`) + `"]`, "- " + strings.Join(items, "\n- ")} {
			assert.Check(t, reflect.DeepEqual(given{name: text}.mustParse(t), want), "%s: %s", name, text)
		}
	}
}

func TestAListOfBranchesTakesComments(t *testing.T) {
	for _, name := range []string{"target", "default_target", "maintained"} {
		assert.Check(t, reflect.DeepEqual(given{name: "# v1\nv2.[^0]* # current"}.mustParse(t), given{name: "v2.[^0]*"}.mustParse(t)), name)
	}
}

func TestABadHabitIsRefusedWithTheReason(t *testing.T) {
	for _, c := range [][3]string{
		{"soak", "1 month", "weeks"}, {"soak", "500ms", "weeks"}, {"title_pattern", "^fix", "`maintained`"},
		{"branch_aliases", "all", "a colon"}, {"branch_aliases", "a: b c: d", "line of its own"}, {"branch_aliases", "v*: main", "cannot be a glob"},
		{"branch_aliases", "v{major}: {major}.{minor}", "lacks"}, {"branch_aliases", "{version}: main", "{major}"},
		{"branch_aliases", `^v(\d+)$: release/$1`, "regular expression"}, {"branch_aliases", "{lts: main}", "plainly"},
		{"maintained", "^release/.*$", "regular expression"}, {"maintained", "release/.*", "regular expression"},
		{"maintained", "release/{1.0,1.1}", "braces"}, {"maintained", "# release/1.0", "takes branches"},
		{"maintained", "v*\n!v1", "out of a glob"}, {"target", "v* !v1", "out of a glob"}, {"branch_aliases", "all: v* !v1", "out of a glob"},
		{"command", "/backport /pick", "commas"}, {"copy_reviewers", "some", "approved"}, {"reviewers", "{owner}", "{merger}"},
	} {
		_, err := given{c[0]: c[1]}.parse()
		assert.ErrorContains(t, err, "`"+c[0]+"`")
		assert.ErrorContains(t, err, c[2])
	}
}

func TestEveryChoiceThatTheShellOffersIsTaken(t *testing.T) {
	for _, input := range Definitions {
		for _, choice := range input.Choices {
			_, err := given{input.Name: choice}.parse()
			assert.Check(t, err)
		}
	}
}

func TestABranchNameNeedsTheTargetOnlyForSeveral(t *testing.T) {
	given{"pr": "1", "target": "a", "branch_name": "fix-{number}"}.mustParse(t)
	_, err := given{"pr": "1", "target": "a b", "branch_name": "fix-{number}"}.parse()
	assert.ErrorContains(t, err, "must hold {target}")
}
