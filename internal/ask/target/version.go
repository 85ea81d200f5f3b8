package target

import (
	"cmp"
	"regexp"
	"slices"
	"strings"

	"github.com/org/backport-action/internal/forge"
)

// A version is the release number in the name of a branch or milestone.
type version struct {
	numbers []string // as written: the 09 of 24.09 is part of a branch's name
	suffix  string   // such as "-rc1"
}

var (
	dottedVersion = regexp.MustCompile(`\d+(\.\d+)+`)
	looseVersion  = regexp.MustCompile(`\d+([_-]\d+)*`)
	digits        = regexp.MustCompile(`\d+`)
)

func parseVersion(name string) version {
	at := dottedVersion.FindStringIndex(name)
	if at == nil {
		at = looseVersion.FindStringIndex(name)
	}
	if at == nil {
		return version{}
	}
	return version{digits.FindAllString(name[at[0]:at[1]], -1), name[at[1]:]}
}

func (v version) known() bool { return len(v.numbers) > 0 }

// compare puts names without a version first, and a pre-release before its release.
func (v version) compare(other version) int {
	if order := slices.CompareFunc(v.numbers, other.numbers, compareNumbers); order != 0 {
		return order
	}
	if v.suffix == "" || other.suffix == "" {
		return cmp.Compare(len(other.suffix), len(v.suffix))
	}
	return cmp.Or( // "-rc2" before "-rc10"
		cmp.Compare(digits.ReplaceAllString(v.suffix, ""), digits.ReplaceAllString(other.suffix, "")),
		slices.CompareFunc(digits.FindAllString(v.suffix, -1), digits.FindAllString(other.suffix, -1), compareNumbers))
}

func compareNumbers(a, b string) int {
	a, b = strings.TrimLeft(a, "0"), strings.TrimLeft(b, "0")
	return cmp.Or(cmp.Compare(len(a), len(b)), cmp.Compare(a, b))
}

// CompareVersions orders names by the release numbers in them.
func CompareVersions(a, b string) int {
	return cmp.Or(parseVersion(a).compare(parseVersion(b)), cmp.Compare(a, b))
}

// Older reports whether both names have a release number, and that of a is the lower.
func Older(a, b string) bool {
	return parseVersion(a).known() && parseVersion(a).compare(parseVersion(b)) < 0
}

// ByNearness orders targets as a resolution is most likely to serve the one given: the higher versions
// from the lowest up, and then the lower ones from the highest down.
func ByNearness(targets []forge.Target, to forge.Target) []forge.Target {
	ascending := slices.SortedFunc(slices.Values(targets), func(a, b forge.Target) int {
		return CompareVersions(a.Branch, b.Branch)
	})
	lower := 0
	for lower < len(ascending) && CompareVersions(ascending[lower].Branch, to.Branch) <= 0 {
		lower++
	}
	slices.Reverse(ascending[:lower])
	return slices.Concat(ascending[lower:], ascending[:lower])
}
