package target

import (
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
	"unicode/utf8"

	"gotest.tools/v3/assert"

	"github.com/org/backport-action/internal/fault"
	"github.com/org/backport-action/internal/forge"
	"github.com/org/backport-action/internal/git"
	"github.com/org/backport-action/internal/template"
)

func namingWithTargetRepos() Naming {
	return Naming{Repo: git.Repo{Owner: "acme", Name: "widget"}, TargetRepos: []git.Repo{{Owner: "vendor", Name: "lts"}, {Owner: "acme", Name: "lts"}, {Owner: "vendor", Name: "port"}}}
}

func TestTargetNamesAreReadInEveryForm(t *testing.T) {
	for text, want := range map[string]string{
		"release/1.0":            "release/1.0",
		"refs/heads/release/1.0": "release/1.0",
		"origin/release/*":       "release/*",
		"refs/heads/origin/a":    "origin/a",
		":a":                     "a",
		"Widget:a":               "a",
		"ACME/widget:a":          "a",
		"lts:a":                  "acme/lts:a",
		"vendor/LTS:origin/a":    "vendor/lts:a",
		"port:a":                 "vendor/port:a",
	} {
		target, err := namingWithTargetRepos().Parse(text)
		assert.NilError(t, err, text)
		assert.Equal(t, target.String(), want)
	}
}

func TestTargetNamesOutsideTargetReposAreRefused(t *testing.T) {
	for _, text := range []string{"other:a", "acme/port:a", "other/widget:a", "https://host/acme/lts:a"} {
		target, err := namingWithTargetRepos().Parse(text)
		assert.ErrorContains(t, err, "`target_repos`", text)
		assert.Equal(t, target.String(), text)
	}
}

func TestBranchGlobsStopAtASlash(t *testing.T) {
	for _, c := range []struct {
		pattern, name string
		want          bool
	}{
		{"release/*", "release/1.0", true},
		{"release/*", "release/1.0/fix", false},
		{"release/**", "release/1.0/fix", true},
		{"v[12].?", "v2.0", true},
		{"{a,b}*", "a1", false},
		{"v[", "v[", false},
	} {
		assert.Equal(t, matchBranch(c.pattern, c.name), c.want, "%+v", c)
	}
}

func TestTheNearestNamesComeFirst(t *testing.T) {
	names := []string{"main", "release/1.0", "release/1.1", "release/2.0", "v1.0"}
	assert.DeepEqual(t, nearest("relaese/1.1", names), []string{"release/1.1", "release/1.0", "release/2.0"})
	assert.Equal(t, nearest("2.0", names)[0], "release/2.0")
}

func TestAnyTargetNameKeepsTheRules(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	name := func() string {
		return jumbleOfName(random, "acme/", "vendor/", "lts", "LTS:", "widget:", "port:", ":", "/", "a", "*", "?", "[", "]", "{", "\\", "origin/", "é")
	}
	for range 5000 {
		checkTargetName(t, name(), name())
	}
}

func FuzzParseTarget(f *testing.F) {
	f.Add("release/*", "release/1.0")
	f.Add("vendor/lts:refs/heads/a", "a")
	f.Add("other:a:b", "")
	f.Fuzz(checkTargetName)
}

func checkTargetName(t *testing.T, text, branch string) {
	t.Helper()
	s := namingWithTargetRepos()
	target, err := s.Parse(text)
	if err != nil {
		assert.Equal(t, fault.CauseOf(err), fault.NoRepo)
		return
	}
	assert.Assert(t, target.Repo == git.Repo{} || slices.Contains(s.TargetRepos, target.Repo), "%q reaches %s", text, target.Repo)
	assert.Assert(t, strings.HasSuffix(text, target.Branch), "%q gives %q", text, target.Branch)

	// Only branches with this prefix are listed, so a match without it would be missed.
	if utf8.ValidString(text+" "+branch) && git.ValidBranch(branch) && matchBranch(target.Branch, branch) {
		assert.Assert(t, strings.HasPrefix(branch, literalPrefix(target.Branch)), "%q matches %q", target.Branch, branch)
	}
	// A request that is kept as a label, or in the record, comes back the same.
	if git.ValidBranch(target.Branch) && target.Branch == strings.TrimSpace(git.TrimRefPrefix(target.Branch)) {
		labelled, _ := s.labelled(s.RequestLabel(target))
		assert.Equal(t, labelled, target)
		recorded, _ := s.Parse(target.String())
		assert.Equal(t, recorded, target)
	}
}

func TestAHashOfDigitsInABranchsNameIsNoNumber(t *testing.T) {
	for head, want := range map[string]int{"backport-12-to-v1": 12, "backport-325458121754-to-v1": 0, "backport-x-to-v1": 0} {
		pull := forge.Pull{Head: forge.Branch{Name: head}, Base: forge.Branch{Name: "v1"}}
		assert.Equal(t, NumberInHead(must(template.ParseBranch("backport-{number}-to-{target}")), pull), want)
	}
}
