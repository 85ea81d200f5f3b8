package prereq

import (
	"context"

	"github.com/org/backport-action/internal/change/pick"
	"github.com/org/backport-action/internal/change/presence"
	"github.com/org/backport-action/internal/change/source"
	"github.com/org/backport-action/internal/git"
)

// A Late is a clean pick that may come after changes that followed it on the base.
type Late struct {
	Landing      source.Landing
	BaseTip      git.Hash
	Target       presence.Branch
	Onto, Picked git.Tree // the target's tree, before and after the pick
	Queue        Queue
}

// An Undoing is a later change that a target has, and that a pick would take back.
type Undoing struct {
	Prerequisite
	Whole bool // it leaves nothing of the pick
}

// UndoneBy returns the later change that undid the original on the base and has reached the target first,
// or nil. So it is when a line goes back and forth: the third change applies without the first two.
func (f *Finder) UndoneBy(ctx context.Context, late Late) (*Undoing, error) {
	own := late.Landing.Pull
	if err := f.Source.Git.Fetch(ctx, own.Repo, 1, late.BaseTip); err != nil {
		return nil, err
	}
	fromTip := late.Landing
	fromTip.Before, _ = f.Git.Commit(late.BaseTip)
	m, err := f.findMissing(ctx, fromTip, late.Target, orderBudget)
	if err != nil {
		return nil, err
	}
	end, onLine := m.base.endOf(own)
	edits, err := f.Git.Edits(ctx, late.Landing.Change())
	if err != nil || !onLine {
		return nil, err
	}
	files := fileSet{}
	files.add(edits...)
	// A file such as a changelog has many later changes. Only one that the target may have is worth a look-up.
	named := &locator{missing: m, order: Order{Queue: late.Queue}, numbers: m.target.Named(own.Repo, own.MergedAt)}
	delete(named.numbers, own.Number)
	for position := end; position >= 0; position-- {
		// The original's own commit may have landed later members of its stack too.
		if position == end && own.Stack.Number == 0 || !files.follow(m.base.edits[position]) {
			continue
		}
		worth, err := named.mayBeQueued(ctx, position)
		if worth || position == end {
			_, err = m.at(ctx, position)
		} else if err == nil {
			_, err = m.hasCommit(ctx, position)
		}
		if err != nil {
			return nil, err
		}
		for _, c := range m.had[position] {
			if position == end && c.member <= own.Stack.Position {
				continue
			}
			if undoing, err := f.undoes(ctx, late, c); undoing != nil || err != nil {
				return undoing, err
			}
		}
	}
	return nil, nil
}

// undoes tells by whether a change that the target has would have something to do again after the pick.
func (f *Finder) undoes(ctx context.Context, late Late, later *candidate) (*Undoing, error) {
	before, err := f.Picker.Apply(ctx, pick.Series{Tree: late.Onto}, later.landing)
	if err != nil || !before.Clean() {
		return nil, err
	}
	after, err := f.Picker.Apply(ctx, pick.Series{Tree: late.Picked}, later.landing)
	whole := after.Tree == before.Tree
	if err != nil || !after.Clean() || !whole && (before.Tree != late.Onto || after.Tree == late.Picked) {
		return nil, err
	}
	return &Undoing{later.prerequisite(), whole}, nil
}
