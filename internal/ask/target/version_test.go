package target

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"testing"

	"gotest.tools/v3/assert"
)

func TestVersionsSortAsReleasesDo(t *testing.T) {
	for _, ascending := range [][]string{
		{"release/next", "release/1.2", "release/1.9", "release/1.10", "release/1.10.1", "release/2.x", "release/10.0"},
		{"v1.0-beta3", "v1.0-rc2", "v1.0-rc10", "v1.0"},
		{"23.03", "23.09", "24.03"},
		{"REL_9_6_STABLE", "REL_10_STABLE", "REL_17_STABLE"},
		{"jdk8u", "jdk11u", "jdk21u"},
		{"k8s-1.9", "k8s-1.30"},
		{"1.99999999999999999999", "1.100000000000000000000"},
	} {
		for i := range len(ascending) - 1 {
			assert.Assert(t, CompareVersions(ascending[i], ascending[i+1]) < 0, "%s, %s", ascending[i], ascending[i+1])
		}
	}
}

func TestVersionsSortByTheirNumbers(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	for range 2000 {
		a, b := []int{random.IntN(12), random.IntN(120)}, []int{random.IntN(12), random.IntN(120)}
		got := parseVersion(fmt.Sprintf("release/v%d.%d", a[0], a[1])).compare(parseVersion(fmt.Sprintf("Version %d.%02d", b[0], b[1])))
		assert.Equal(t, got, slices.Compare(a, b), "%v, %v", a, b)
	}
}

func TestAnyNamesHaveOneOrder(t *testing.T) {
	random := rand.New(rand.NewPCG(3, 4))
	name := func() string { return jumbleOfName(random, "1", "2", "10", "0", ".", ".", "-", "_", "rc", "x") }
	for range 5000 {
		checkVersionOrder(t, name(), name(), name())
	}
}

func FuzzCompareVersions(f *testing.F) {
	f.Add("release/1.9", "release/1.10", "release/1.10-rc1")
	f.Add("", "01", "1")
	f.Fuzz(checkVersionOrder)
}

// checkVersionOrder holds the order to be total: else the highest version would depend on how GitHub lists them.
func checkVersionOrder(t *testing.T, a, b, c string) {
	t.Helper()
	assert.Equal(t, CompareVersions(a, b), -CompareVersions(b, a), "%q, %q", a, b)
	assert.Equal(t, CompareVersions(a, b) == 0, a == b, "%q, %q", a, b)
	if CompareVersions(a, b) == CompareVersions(b, c) {
		assert.Equal(t, CompareVersions(a, c), CompareVersions(a, b), "%q, %q, %q", a, b, c)
	}
}

func jumbleOfName(random *rand.Rand, pieces ...string) (name string) {
	for range random.IntN(7) {
		name += pieces[random.IntN(len(pieces))]
	}
	return name
}
