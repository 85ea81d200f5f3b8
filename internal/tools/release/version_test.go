package main

import (
	"testing"

	"gotest.tools/v3/assert"
	is "gotest.tools/v3/assert/cmp"
)

func TestWhatGoOrARegistryWouldRefuseIsNoVersion(t *testing.T) {
	for _, text := range []string{
		"", "v1", "v1.2", "1.2.3", "V1.2.3", "v1.2.3.4", "v01.2.3", "v1.2.3-", "v1.2.3-rc..1", "v1.2.3-rc.01",
		"v1.2.3+build", "v1.2.3 ", "v1.2.3\n",
	} {
		_, err := parseVersion(text)
		assert.Check(t, is.ErrorContains(err, "such as v1.2.3"), "%q", text)
	}
}

func TestAVersionLeadsIfNoStableOneIsNewer(t *testing.T) {
	released := []version{"v1.9.0", "v1.10.0", "v1.11.0-rc.1", "v2.0.0", "v3.0.0-0"}
	for _, c := range []struct {
		text, majorTag    string
		leads, leadsMajor bool
	}{
		{"v0.1.0", "v0", false, true},
		{"v1.9.1", "v1", false, false},
		{"v1.10.0", "v1", false, true},
		{"v2.0.1", "v2", true, true},
		{"v10.0.0", "v10", true, true},
		{"v4.0.0-beta-2.0a", "v4", false, false},
	} {
		t.Run(c.text, func(t *testing.T) {
			v, err := parseVersion(c.text)

			assert.NilError(t, err)
			assert.Equal(t, v.String(), c.text)
			assert.Equal(t, v.majorTag(), c.majorTag)
			assert.Equal(t, v.leads(released), c.leads)
			assert.Equal(t, v.leadsItsMajor(released), c.leadsMajor)
		})
	}
}
