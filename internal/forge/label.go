package forge

import (
	"slices"
	"strings"
)

// The state labels, which the action sets. They are never requests, and never copied.
const (
	LabelPending  = "backport-pending"  // on an original that the sweep must come back to
	LabelFailed   = "backport-failed"   // on an original with a target that needs a person
	LabelConflict = "backport-conflict" // on a backport that holds conflicts
	LabelAdapted  = "backport-adapted"  // on a backport that differs from its original
)

// MaxLabelLength is GitHub's limit, in characters.
const MaxLabelLength = 50

// IsStateLabel reports whether label is one of the state labels.
func IsStateLabel(label string) bool {
	return HasName([]string{LabelPending, LabelFailed, LabelConflict, LabelAdapted}, label)
}

// HasName compares labels or logins as GitHub does, without regard to letter case.
func HasName(names []string, name string) bool {
	return slices.ContainsFunc(names, func(n string) bool { return strings.EqualFold(n, name) })
}

// DistinctNames drops empty names, and repeats in any letter case.
func DistinctNames(names []string) []string {
	var kept []string
	for _, name := range names {
		if name != "" && !HasName(kept, name) {
			kept = append(kept, name)
		}
	}
	return kept
}
