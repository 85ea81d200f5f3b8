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
	// StackMerge returns the commit that merged one of those, if it is a member of a stack. Else it returns "".
	StackMerge(ctx context.Context, number int) (git.Hash, error)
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

// A queued change is a candidate that is on its way.
type queued struct {
	*candidate
	Place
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
	chain, err := f.queuedBefore(ctx, o, numbers)
	if err != nil || len(chain) == 0 {
		return nil, err
	}
	chain, err = f.fitting(ctx, o, chain)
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

// queuedBefore returns, oldest first, the queued changes that share a file with the original, or with one of them.
func (f *Finder) queuedBefore(ctx context.Context, o Order, numbers map[int]bool) ([]queued, error) {
	m, err := f.findMissing(ctx, o.Landing, o.Target, orderBudget)
	if err != nil {
		return nil, err
	}
	m.open = f.withOpenBackport(o)
	edits, err := f.Git.Edits(ctx, o.Landing.Steps.Changes()...)
	if err != nil {
		return nil, err
	}
	paths := map[string]bool{}
	addPaths := func(edits ...[]git.Edit) {
		for _, edit := range slices.Concat(edits...) {
			paths[edit.Path] = true
		}
	}
	addPaths(edits...)
	var chain []queued
	placed, mayBeQueued := map[*candidate]bool{}, queuedBySubject(o.Queue, m.base, numbers)
	for position := 0; position < len(m.base.steps) && len(numbers) > 0; position++ {
		if !slices.ContainsFunc(m.base.edits[position], func(e git.Edit) bool { return paths[e.Path] }) {
			continue
		}
		var found []*candidate
		may, err := mayBeQueued(ctx, m.base.steps[position].Commit)
		if may {
			found, err = m.at(ctx, position)
		}
		if err != nil {
			return nil, err
		}
		for _, c := range found {
			if placed[c] || !numbers[c.number()] && !numbers[0] {
				continue
			}
			if placed[c] = true; c.number() != 0 {
				delete(numbers, c.number())
			}
			place, err := o.Queue.Place(ctx, c.landing)
			if err != nil {
				return nil, err
			}
			if place.Progress >= o.Least {
				chain = slices.Insert(chain, 0, queued{c, place})
				addPaths(m.base.edits[c.newest:max(m.base.before(c), c.newest+1)]...)
			}
		}
	}
	return chain, nil
}

// queuedBySubject returns a test that spares most commits of the base a look-up: their subject names a pull
// request that is not queued.
func queuedBySubject(queue Queue, base baseLine, numbers map[int]bool) func(context.Context, git.Commit) (bool, error) {
	var stacks map[git.Hash]bool
	return func(ctx context.Context, commit git.Commit) (_ bool, err error) {
		if named := forge.MergeNumber(commit.Subject()); named == 0 || numbers[named] || numbers[0] {
			return true, nil
		}
		if stacks == nil && len(commit.Parents) > 1 {
			stacks, err = queuedStacks(ctx, queue, base, numbers)
		}
		return stacks[commit.Hash], err
	}
}

// withOpenBackport returns the originals that the target's open pull requests say they are backports of.
func (f *Finder) withOpenBackport(o Order) map[int]bool {
	numbers := map[int]bool{}
	for _, pull := range o.Target.Pulls {
		if pull.Open {
			direct, _ := presence.Originals(pull, o.Landing.Pull.Repo, f.Presence.NumberInHead(pull))
			for _, number := range direct {
				numbers[number] = true
			}
		}
	}
	return numbers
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
