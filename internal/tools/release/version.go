package main

import (
	"fmt"
	"slices"

	"golang.org/x/mod/semver"
)

// A version is a semantic version with a leading v, as Go modules spell it. It has no build
// metadata, because an image's tag cannot hold a "+".
type version string

func parseVersion(text string) (version, error) {
	// The canonical form has all three numbers, and no build metadata.
	if !semver.IsValid(text) || semver.Canonical(text) != text {
		return "", fmt.Errorf("%q is not a version such as v1.2.3 or v1.2.3-rc.1", text)
	}
	return version(text), nil
}

func (v version) String() string { return string(v) }

func (v version) majorTag() string { return semver.Major(v.String()) }

func (v version) stable() bool { return semver.Prerelease(v.String()) == "" }

// leads reports whether v is stable, and none of the others is stable and newer.
func (v version) leads(others []version) bool {
	return v.stable() && !slices.ContainsFunc(others, func(other version) bool {
		return other.stable() && semver.Compare(other.String(), v.String()) > 0
	})
}

// leadsItsMajor is leads, among the versions with the same major number.
func (v version) leadsItsMajor(others []version) bool {
	otherMajor := func(other version) bool { return other.majorTag() != v.majorTag() }
	return v.leads(slices.DeleteFunc(slices.Clone(others), otherMajor))
}
