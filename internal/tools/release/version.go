package main

import (
	"fmt"
	"regexp"
	"slices"
	"strconv"
)

// A version is a semantic version with a leading v, as Go modules spell it. It has no build
// metadata, because an image's tag cannot hold a "+".
type version struct {
	numbers    [3]int
	preRelease string // with its hyphen
}

const (
	numberPattern     = `(0|[1-9]\d{0,8})`
	identifierPattern = `(?:0|[1-9]\d*|\d*[A-Za-z-][0-9A-Za-z-]*)`
)

var versionPattern = regexp.MustCompile(`^v` + numberPattern + `\.` + numberPattern + `\.` + numberPattern +
	`(-` + identifierPattern + `(?:\.` + identifierPattern + `)*)?$`)

func parseVersion(text string) (version, error) {
	match := versionPattern.FindStringSubmatch(text)
	if match == nil {
		return version{}, fmt.Errorf("%q is not a version such as v1.2.3 or v1.2.3-rc.1", text)
	}
	v := version{preRelease: match[4]}
	for i := range v.numbers {
		v.numbers[i], _ = strconv.Atoi(match[i+1]) // the pattern allows only numbers that fit
	}
	return v, nil
}

func (v version) String() string {
	return fmt.Sprintf("v%d.%d.%d%s", v.numbers[0], v.numbers[1], v.numbers[2], v.preRelease)
}

func (v version) majorTag() string { return fmt.Sprintf("v%d", v.numbers[0]) }

func (v version) stable() bool { return v.preRelease == "" }

// leads reports whether v is stable, and none of the others is stable and newer.
func (v version) leads(others []version) bool {
	return v.stable() && !slices.ContainsFunc(others, func(other version) bool {
		return other.stable() && slices.Compare(other.numbers[:], v.numbers[:]) > 0
	})
}

func (v version) leadsItsMajor(others []version) bool {
	return v.leads(slices.DeleteFunc(slices.Clone(others), func(other version) bool { return other.majorTag() != v.majorTag() }))
}
