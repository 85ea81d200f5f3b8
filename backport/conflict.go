package backport

import (
	"slices"

	"github.com/org/backport-action/internal/change/pick"
	"github.com/org/backport-action/internal/change/source"
)

// A Conflict is what a person needs in order to take over.
type Conflict struct {
	Files []ConflictedFile `json:"files"`
	// Omitted counts the files that were left out of a stored list to keep it small.
	Omitted int `json:"omitted,omitempty"`
	// Drafted means that a draft holds the conflict, or would in a dry run.
	Drafted bool `json:"drafted,omitempty"`

	// Resolvable means that the changes only touch, so the action can settle it.
	Resolvable bool `json:"resolvable,omitempty"`

	// Picks are the commits to cherry-pick by hand, in order.
	Picks []Hash `json:"picks,omitempty"`
	// Range means that Picks holds only the first and the last of a long line.
	Range bool `json:"range,omitempty"`
	// Mainline means that a pick is a merge, to be taken against its first parent.
	Mainline bool `json:"mainline,omitempty"`

	// Suspects are the likeliest missing changes, when none could be proven.
	Suspects []Prerequisite `json:"suspects,omitempty"`
	// NothingMissing means that the search ran to its end, and found no missing change to these lines.
	NothingMissing bool `json:"nothingMissing,omitempty"`
}

// conflictOf says which commits of a landing lead a person to the conflict at which a pick stopped.
func conflictOf(l source.Landing, stopped pick.Series) *Conflict {
	const longList = 10
	c := &Conflict{Files: stopped.Conflicts}
	for _, step := range l.Steps {
		c.Mainline = c.Mainline || len(step.Commit.Parents) > 1
		// Git would stop at an empty pick, before it got to the conflict.
		if !slices.Contains(stopped.Dropped, step.Commit.Hash) && step.Change.Old != step.Change.New {
			c.Picks = append(c.Picks, step.Commit.Hash)
		}
	}
	if len(c.Picks) > longList && len(c.Picks) == len(l.Steps) && !l.Joined() {
		c.Picks, c.Range = []Hash{c.Picks[0], c.Picks[len(c.Picks)-1]}, true
	}
	return c
}
