package prereq

import (
	"context"
	"slices"

	"github.com/org/backport-action/internal/change/pick"
	"github.com/org/backport-action/internal/change/presence"
	"github.com/org/backport-action/internal/change/source"
	"github.com/org/backport-action/internal/forge"
	"github.com/org/backport-action/internal/git"
)

// A Progress is how far an earlier change is on its way to a target.
type Progress int

// The stages.
const (
	NotAsked Progress = iota
	// Asked means that it will come once a person has acted, or a run that has not happened yet.
	Asked
	// Coming means that its backport is open, or that it waits for something that will pass by itself.
	Coming
)

// A Place is where one change is in a Queue.
type Place struct {
	Progress Progress
	Backport forge.Pull // without a Number unless one is open
}

// Awaited is an earlier change that a pick waits for.
type Awaited struct {
	Prerequisite
	Backport int // the open one, or 0
}

// Queue tells which changes are on their way to one target.
type Queue interface {
	// Numbers lists, cheaply, every pull request that may be. With 0, so may any lone commit.
	Numbers(ctx context.Context) (map[int]bool, error)
	// Pulls returns the merged pull requests of those numbers, perhaps as a list gives them, and whether it could read all.
	Pulls(ctx context.Context, numbers []int) (merged []forge.Pull, all bool, err error)
	Place(ctx context.Context, l source.Landing) (Place, error)
	// ChangeOf returns what an open backport changes.
	ChangeOf(ctx context.Context, backport forge.Pull) (git.Change, error)
}

// An Order asks whether a pick that is not whole and clean would be so after earlier changes.
type Order struct {
	Landing source.Landing
	Target  presence.Branch
	Onto    git.Tree
	Queue   Queue
	// Least is how far a change must be on its way to be waited for.
	Least Progress
	// WithoutRules is for a pick that only needed conflict_rules: it waits if it would then need none.
	WithoutRules bool
}

// Awaited returns the earlier changes, oldest first, that are on their way and after which the pick is
// whole and clean. None of them can be left out. It returns nil if there are no such.
func (f *Finder) Awaited(ctx context.Context, o Order) ([]Awaited, error) {
	numbers, err := o.Queue.Numbers(ctx)
	if own := o.Landing.Pull; !own.Lone() {
		delete(numbers, own.Number)
	}
	if err != nil || len(numbers) == 0 {
		return nil, err
	}
	chain, err := f.chainFor(ctx, o, numbers)
	if err != nil {
		return nil, err
	}
	for i := len(chain) - 1; i >= 0 && len(chain) > 1; i-- {
		shorter := slices.Delete(slices.Clone(chain), i, i+1)
		fits, err := f.fitsAfter(ctx, o, shorter)
		if err != nil {
			return nil, err
		}
		if fits {
			chain = shorter
		}
	}
	var awaited []Awaited
	for _, q := range chain {
		awaited = append(awaited, Awaited{q.prerequisite(), q.Backport.Number})
	}
	return awaited, nil
}

// chainFor returns queued changes, oldest first, after which the pick fits, or nil.
func (f *Finder) chainFor(ctx context.Context, o Order, numbers map[int]bool) ([]queued, error) {
	l, err := f.newLocator(ctx, o, numbers)
	if err != nil {
		return nil, err
	}
	onLine, err := l.onLine(ctx)
	if err != nil {
		return nil, err
	}
	// The others are dearer to find. That pays only where the pick would look like success without them.
	if chain, err := f.fitting(ctx, o, onLine); chain != nil || err != nil || o.Least != Asked {
		return chain, err
	}
	offLine, err := l.offLine(ctx)
	if err != nil || len(offLine) == 0 {
		return nil, err
	}
	return f.fitting(ctx, o, append(offLine, onLine...))
}

func (f *Finder) fitsAfter(ctx context.Context, o Order, chain []queued) (bool, error) {
	before := pick.Series{Tree: o.Onto}
	for _, q := range chain {
		tree, _, err := f.arrive(ctx, o.Queue, q, before.Tree)
		if err != nil {
			return false, err
		}
		before.Tree = tree
	}
	after, err := f.Picker.Apply(ctx, before, o.Landing)
	if err != nil || o.WithoutRules && len(after.Settled) > 0 {
		return false, err
	}
	return pick.Whole(ctx, f.Git, o.Landing, before, after)
}

// fitting returns changes of the chain after which the pick fits, or nil. One that may never arrive must
// not hide the others, so it also tries parts of the chain, without the changes that conflict.
func (f *Finder) fitting(ctx context.Context, o Order, chain []queued) ([]queued, error) {
	if len(chain) == 0 {
		return nil, nil
	}
	if fits, err := f.fitsAfter(ctx, o, chain); fits || err != nil {
		return chain, err
	}
	for _, some := range partsOf(chain, o.Least == Asked) {
		some, err := f.withoutConflicting(ctx, o, some)
		if err != nil {
			return nil, err
		}
		if len(some) == 0 || len(some) == len(chain) {
			continue
		}
		if fits, err := f.fitsAfter(ctx, o, some); fits || err != nil {
			return some, err
		}
	}
	return nil, nil
}

// maxShortened bounds how many of its newest changes a chain is tried without.
const maxShortened = 5

// partsOf returns the chain, its changes whose backports are open, and if thorough also its beginnings.
func partsOf(chain []queued, thorough bool) [][]queued {
	if len(chain) == 1 {
		return nil
	}
	parts := [][]queued{chain}
	if open := slices.DeleteFunc(slices.Clone(chain), func(q queued) bool { return q.Backport.Number == 0 }); len(open) < len(chain) {
		parts = append(parts, open)
	}
	for end := len(chain) - 1; thorough && end >= max(1, len(chain)-maxShortened); end-- {
		parts = append(parts, chain[:end])
	}
	return parts
}

// withoutConflicting returns the changes that arrive cleanly in their turn.
func (f *Finder) withoutConflicting(ctx context.Context, o Order, chain []queued) ([]queued, error) {
	var kept []queued
	onto := o.Onto
	for _, q := range chain {
		tree, clean, err := f.arrive(ctx, o.Queue, q, onto)
		if err != nil {
			return nil, err
		}
		if clean {
			kept, onto = append(kept, q), tree
		}
	}
	return kept, nil
}

// arrive returns the tree as it will be once a queued change is there. If its pick conflicts, its open
// backport tells how that was resolved. Else the markers stay, so that its other files still count.
func (f *Finder) arrive(ctx context.Context, queue Queue, q queued, onto git.Tree) (_ git.Tree, clean bool, _ error) {
	if err := f.Picker.Prefetch(ctx, q.landing, onto); err != nil {
		return git.Tree{}, false, err
	}
	picked, err := f.Picker.ApplyWithMarkers(ctx, pick.Series{Tree: onto}, q.landing)
	if err != nil || picked.Clean() || q.Backport.Number == 0 {
		return picked.Tree, picked.Clean(), err
	}
	change, err := queue.ChangeOf(ctx, q.Backport)
	if err != nil {
		return git.Tree{}, false, err
	}
	resolved, err := f.Picker.Git.Pick(ctx, change, onto, f.Picker.Rules)
	return resolved.Tree, len(resolved.Conflicts) == 0, err
}
