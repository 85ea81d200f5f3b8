package prereq

import (
	"context"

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
}

func readBaseLine(ctx context.Context, g Git, steps source.Steps) (baseLine, error) {
	edits, err := g.Edits(ctx, steps.Changes()...)
	base := baseLine{steps: steps, edits: edits, positions: map[git.Hash]int{}}
	for i, step := range steps {
		base.positions[step.Commit.Hash] = i
	}
	return base, err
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
	if position, ok := b.positions[c.landing.Before.Hash]; ok {
		return position
	}
	return len(b.steps)
}

// A candidate is a whole pull request of the base, or a lone commit.
type candidate struct {
	landing source.Landing
	newest  int // the position of its last commit
}

// number returns that of the pull request, or 0 for a lone commit.
func (c *candidate) number() int { return c.landing.Pull.Number }

func (c *candidate) prerequisite() Prerequisite {
	if last := c.landing.After; c.number() == 0 {
		return Prerequisite{Commit: last.Hash, Title: markdown.Shorten(last.Subject(), 100)}
	}
	return Prerequisite{Number: c.number(), Title: markdown.Shorten(c.landing.Pull.Title, 100)}
}
