package main

import (
	"math/rand/v2"
	"testing"

	"gotest.tools/v3/assert"
	is "gotest.tools/v3/assert/cmp"
)

func TestWhatGoOrARegistryWouldRefuseIsNoVersion(t *testing.T) {
	for _, text := range []string{
		"", "v1", "v1.2", "1.2.3", "V1.2.3", "v1.2.3.4", "v01.2.3", "v1.2.3-", "v1.2.3-rc..1", "v1.2.3-rc.01",
		"v1.2.3+build", "v1.2.3 ", "v1.2.3\n", "v99999999999999999999.0.0",
	} {
		_, err := parseVersion(text)
		assert.Check(t, is.ErrorContains(err, "such as v1.2.3"), "%q", text)
	}
}

func TestAVersionReadsBackAsItWasWritten(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	preReleases := []string{"", "-0", "-rc.1", "-beta-2.0a"}
	for range 200 {
		want := version{[3]int{random.IntN(3), random.IntN(200), random.IntN(1e9)}, preReleases[random.IntN(len(preReleases))]}
		got, err := parseVersion(want.String())
		assert.NilError(t, err)
		assert.Equal(t, got, want)
	}
}
