package fakegithub

import (
	"slices"
	"strings"
)

// mapSlice never returns nil, which JSON would show as null instead of [].
func mapSlice[A, B any](items []A, convert func(A) B) []B {
	out := make([]B, len(items))
	for i, item := range items {
		out[i] = convert(item)
	}
	return out
}

func filter[T any](items []T, keep func(T) bool) []T {
	return slices.DeleteFunc(slices.Clone(items), func(item T) bool { return !keep(item) })
}

// nameSet is an ordered set of labels, logins or teams: case does not matter.
type nameSet []string

func (s nameSet) index(name string) int {
	return slices.IndexFunc(s, func(have string) bool { return strings.EqualFold(have, name) })
}

// add reports whether the name is new.
func (s *nameSet) add(name string) bool {
	if s.index(name) >= 0 {
		return false
	}
	*s = append(*s, name)
	return true
}

// remove returns the name as the set spelled it, or "" if it was absent.
func (s *nameSet) remove(name string) string {
	i := s.index(name)
	if i < 0 {
		return ""
	}
	name = (*s)[i]
	*s = slices.Delete(*s, i, i+1)
	return name
}

// list returns a copy that is nil when empty, for easy comparison.
func (s nameSet) list() []string { return append([]string(nil), s...) }
