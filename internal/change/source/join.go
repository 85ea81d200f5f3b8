package source

import (
	"slices"

	"github.com/org/backport-action/internal/forge"
)

// Join returns l with the steps of older landings before its own, so that they are picked as one. All
// but its Steps are still l's.
func Join(older []Landing, l Landing) Landing {
	var steps Steps
	for _, from := range append(slices.Clone(older), l) {
		for _, step := range from.Steps {
			step.From = &from
			steps = append(steps, step)
		}
	}
	l.Steps = steps
	return l
}

// Joined reports whether l is made of several landings.
func (l Landing) Joined() bool { return len(l.Steps) > 0 && l.Steps[0].From != nil }

// Holds reports whether an original is one of those that l was joined from.
func (l Landing) Holds(original forge.Pull) bool {
	return slices.ContainsFunc(l.Steps, func(s Step) bool { return s.From != nil && forge.IDOf(s.From.Pull) == forge.IDOf(original) })
}
