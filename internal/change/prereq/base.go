package prereq

import (
	"cmp"
	"context"
	"path"
	"slices"
	"strings"

	"github.com/org/backport-action/internal/change/source"
	"github.com/org/backport-action/internal/forge"
	"github.com/org/backport-action/internal/git"
	"github.com/org/backport-action/internal/markdown"
)

// A baseLine is what the base has gained since the target left it. A position counts back along its
// first-parent line, from just before the original.
type baseLine struct {
	steps     source.Steps // by position
	edits     [][]git.Edit // by position
	positions map[git.Hash]int
	byPath    map[string][]editAt // newest first
	// movesTo has, for a directory, the commits that add a file in it and delete one outside it.
	movesTo map[string][]int
}

func readBaseLine(ctx context.Context, g Git, steps source.Steps) (baseLine, error) {
	edits, err := g.Edits(ctx, steps.Changes()...)
	base := baseLine{
		steps: steps, edits: edits,
		positions: map[git.Hash]int{}, byPath: map[string][]editAt{}, movesTo: map[string][]int{},
	}
	for i, step := range steps {
		base.positions[step.Commit.Hash] = i
	}
	for position := range edits {
		deletes := slices.ContainsFunc(edits[position], isDeletion)
		for i, edit := range edits[position] {
			base.byPath[edit.Path] = append(base.byPath[edit.Path], editAt{&edits[position][i], position, deletes})
		}
		for dir := range filledFromOutside(edits[position]) {
			base.movesTo[dir] = append(base.movesTo[dir], position)
		}
	}
	return base, err
}

// filledFromOutside returns the directories in which the edits add a file, while they delete one elsewhere.
func filledFromOutside(edits []git.Edit) map[string]bool {
	var deleted []string
	for _, edit := range edits {
		if isDeletion(edit) {
			deleted = append(deleted, edit.Path)
		}
	}
	if len(deleted) == 0 {
		return nil
	}
	// A directory that holds the first and the last holds all of them.
	first, last := slices.Min(deleted), slices.Max(deleted)
	dirs := map[string]bool{}
	for _, edit := range edits {
		for dir := path.Dir(edit.Path); edit.Old == (git.Entry{}) && dir != "." && dir != "/"; dir = path.Dir(dir) {
			if strings.HasPrefix(first, dir+"/") && strings.HasPrefix(last, dir+"/") {
				break
			}
			dirs[dir] = true
		}
	}
	return dirs
}

// An editAt is what the commit at a position did to one file.
type editAt struct {
	edit     *git.Edit
	position int
	deletes  bool // the commit deletes some file, so an addition may be a rename
}

// nextEdit returns the newest edit to a file at or before a position.
func (b baseLine) nextEdit(file string, position int) (editAt, bool) {
	edits := b.byPath[file]
	i, _ := slices.BinarySearchFunc(edits, position, func(e editAt, position int) int { return e.position - position })
	if i == len(edits) {
		return editAt{}, false
	}
	return edits[i], true
}

// endOf returns the position of a pull request's last commit. Below a member of a stack that one merge commit
// landed, the line runs through the heads of the lower members.
func (b baseLine) endOf(pull forge.Pull) (position int, onLine bool) {
	position, onLine = b.positions[pull.MergeCommit]
	if !onLine && pull.Stack.Number != 0 {
		position, onLine = b.positions[pull.Head.Tip]
	}
	return position, onLine
}

// before returns the position of the commit before a candidate.
func (b baseLine) before(c *candidate) int {
	switch {
	case c.member == 1:
		return c.newest + 1
	case c.member > 1: // the same commit landed the members below it
		return c.newest
	}
	if position, ok := b.positions[c.landing.Before.Hash]; ok {
		return position
	}
	return len(b.steps)
}

// A candidate is a whole pull request of the base, or a lone commit.
type candidate struct {
	landing source.Landing
	newest  int // the position of its last commit
	// member is its place, from 1, in a stack whose members one merge commit landed. Else it is 0.
	member int
}

func oldestFirst(a, b *candidate) int { return cmp.Or(b.newest-a.newest, a.member-b.member) }

// number returns that of the pull request, or 0 for a lone commit.
func (c *candidate) number() int { return c.landing.Pull.Number }

func (c *candidate) prerequisite() Prerequisite {
	if last := c.landing.After; c.number() == 0 {
		return Prerequisite{Commit: last.Hash, Title: markdown.Shorten(last.Subject(), 100)}
	}
	return Prerequisite{Number: c.number(), Title: markdown.Shorten(c.landing.Pull.Title, 100)}
}
