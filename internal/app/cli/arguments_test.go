package cli

import (
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/spf13/pflag"
	"gotest.tools/v3/assert"
)

func parseLine(t *testing.T, line []string) (*flags, error) {
	t.Helper()
	f := addFlags(pflag.NewFlagSet("", pflag.ContinueOnError))
	assert.NilError(t, f.set.Parse(line))
	return f, f.takeArguments(f.set.Args(), line)
}

func TestPlainArgumentsAreTheFlagsWhereverOtherFlagsStand(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	some := func(least int, choices ...string) (words []string) {
		for range least + random.IntN(3) {
			words = append(words, choices[random.IntN(len(choices))])
		}
		return words
	}
	for range 200 {
		pulls := some(1, "12", "#3", "4,5", "acme/widget#6", "https://example.com/acme/widget/pull/7")
		branches := some(0, "release/1.0", "8.19", "release/*", "lts:main", "status")
		line := slices.Concat(pulls, branches)
		for _, flag := range some(0, "--dry-run", "--json", "--labels=a") {
			line = slices.Insert(line, random.IntN(len(line)+1), flag)
		}

		f, err := parseLine(t, line)

		assert.NilError(t, err, line)
		assert.Equal(t, f.input("pr")+"|"+f.input("target"), strings.Join(pulls, "\n")+"|"+strings.Join(branches, "\n"))
	}
}

func TestAnArgumentThatMayBelongToAFlagIsRefused(t *testing.T) {
	for line, says := range map[string]string{
		"12 a --dry-run false":            "`false` belongs to no flag",
		"12 --draft 1 a":                  "`1` belongs to no flag",
		"12 a --copy-reviewers approved":  "`approved` belongs to no flag",
		"--pr 12 13":                      "`13` belongs to no flag",
		"12 --target a b":                 "`b` belongs to no flag",
		"12 a —dry-run":                   "two plain hyphens",
		"12 a --labels --dry-run":         "`--labels` needs a value",
		"--pr 12 --target --dry-run=true": "`--target` needs a value",
		"12 disable a":                    "only a comment",
		"release/1.0 12":                  "The pull request comes first",
	} {
		_, err := parseLine(t, strings.Fields(line))
		assert.ErrorContains(t, err, says, line)
	}
}
