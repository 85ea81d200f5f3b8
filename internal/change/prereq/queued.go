package prereq

import (
	"context"
	"maps"
	"slices"
	"strings"

	"github.com/org/backport-action/internal/change/presence"
	"github.com/org/backport-action/internal/change/source"
	"github.com/org/backport-action/internal/fault"
	"github.com/org/backport-action/internal/forge"
	"github.com/org/backport-action/internal/git"
)

// A queued change is a candidate that is on its way.
type queued struct {
	*candidate
	Place
}

// A locator finds the queued changes in the base's history, with few look-ups.
//
// Most commits name their pull request in their subject. But a rebased one names none, or an issue, and the
// merge of a stack names one member. So the queued pull requests that no subject names are asked where they are.
type locator struct {
	*missing
	order   Order
	numbers map[int]bool // those not yet found

	asked    bool
	unnamed  []forge.Pull
	complete bool // unnamed has all of them
}

func (f *Finder) newLocator(ctx context.Context, o Order, numbers map[int]bool) (*locator, error) {
	m, err := f.findMissing(ctx, o.Landing, o.Target, orderBudget)
	if err != nil {
		return nil, err
	}
	m.open = map[int]bool{}
	direct, _ := f.Presence.OpenOriginals(o.Target, o.Landing.Pull.Repo)
	for _, number := range direct {
		m.open[number] = true
	}
	return &locator{missing: m, order: o, numbers: numbers}, nil
}

// onLine returns, oldest first, the queued changes that share a file with the original, or with one of them.
func (l *locator) onLine(ctx context.Context) ([]queued, error) {
	edits, err := l.finder.Git.Edits(ctx, l.goal.Steps.Changes()...)
	if err != nil {
		return nil, err
	}
	files := fileSet{}
	files.add(edits...)
	var chain []queued
	placed := map[*candidate]bool{}
	for position := 0; position < len(l.base.steps) && len(l.numbers) > 0; position++ {
		if !files.follow(l.base.edits[position]) {
			continue
		}
		var found []*candidate
		may, err := l.mayBeQueued(ctx, position)
		if may {
			found, err = l.at(ctx, position)
		}
		if err != nil {
			return nil, err
		}
		for _, c := range found {
			if placed[c] || !l.numbers[c.number()] && !l.numbers[0] {
				continue
			}
			if placed[c] = true; c.number() != 0 {
				delete(l.numbers, c.number())
			}
			place, err := l.order.Queue.Place(ctx, c.landing)
			if err != nil {
				return nil, err
			}
			if place.Progress >= l.order.Least {
				chain = slices.Insert(chain, 0, queued{c, place})
				files.add(l.base.edits[c.newest:max(l.base.before(c), c.newest+1)]...)
			}
		}
	}
	return chain, nil
}

func (l *locator) mayBeQueued(ctx context.Context, position int) (bool, error) {
	named := forge.MergeNumber(l.base.steps[position].Commit.Subject())
	if l.numbers[named] || l.numbers[0] {
		return true, nil
	}
	if err := l.ask(ctx); err != nil {
		return false, err
	}
	if named == 0 && !l.complete {
		return true, nil
	}
	// Only the next of them to be merged can have brought the commit.
	var next *forge.Pull
	nextEnd := -1
	for i, pull := range l.unnamed {
		if end, onLine := l.base.endOf(pull); onLine && end <= position && end > nextEnd {
			next, nextEnd = &l.unnamed[i], end
		}
	}
	if next == nil || nextEnd == position {
		return next != nil, nil
	}
	err := l.readWhole(ctx, next)
	return position-nextEnd < next.Commits, err
}

// ask reads the queued pull requests that no subject names, once.
func (l *locator) ask(ctx context.Context) (err error) {
	if l.asked {
		return nil
	}
	unnamed := maps.Clone(l.numbers)
	delete(unnamed, 0)
	for _, step := range l.base.steps {
		delete(unnamed, forge.MergeNumber(step.Commit.Subject()))
	}
	l.asked = true
	l.unnamed, l.complete, err = l.order.Queue.Pulls(ctx, slices.Sorted(maps.Keys(unnamed)))
	return err
}

// readWhole adds what a list leaves out of a pull request, such as its count of commits.
func (l *locator) readWhole(ctx context.Context, pull *forge.Pull) (err error) {
	if pull.Commits == 0 {
		*pull, err = l.finder.GitHub.Pull(ctx, pull.Repo, pull.Number)
	}
	return err
}

// offLine returns the earlier changes with an open backport that are no merge of their own on the base:
// pull requests into another branch, and commits that were asked for by their hash.
func (l *locator) offLine(ctx context.Context) ([]queued, error) {
	landings, err := l.mergedElsewhere(ctx)
	if err != nil {
		return nil, err
	}
	var chain []queued
	for _, landing := range append(landings, l.namedCommits()...) {
		place, err := l.order.Queue.Place(ctx, landing)
		if err != nil {
			return nil, err
		}
		if place.Backport.Number != 0 {
			chain = append(chain, queued{&candidate{landing: landing}, place})
		}
	}
	return chain, nil
}

func (l *locator) mergedElsewhere(ctx context.Context) ([]source.Landing, error) {
	if err := l.ask(ctx); err != nil {
		return nil, err
	}
	own := l.goal.Pull
	var landings []source.Landing
	for _, pull := range l.unnamed {
		if !l.open[pull.Number] || pull.Base.Name == own.Base.Name || pull.MergedAt.After(own.MergedAt) {
			continue
		}
		if err := l.readWhole(ctx, &pull); err != nil {
			return nil, err
		}
		switch landing, err := l.finder.Source.Find(ctx, pull); {
		case err == nil:
			landings = append(landings, landing)
		case fault.CauseOf(err) != fault.Refused:
			return nil, err
		}
	}
	slices.SortStableFunc(landings, func(a, b source.Landing) int { return a.Pull.MergedAt.Compare(b.Pull.MergedAt) })
	return landings, nil
}

// namedCommits returns, oldest first, the base's earlier commits that an open pull request names.
func (l *locator) namedCommits() []source.Landing {
	var hashes []string
	for _, pull := range l.order.Target.Pulls {
		if pull.Open {
			hashes = append(hashes, presence.Commits(pull)...)
		}
	}
	var landings []source.Landing
	for _, commit := range git.AncestryOf(l.finder.Git, l.goal.Before.Hash).Commits {
		named := slices.ContainsFunc(hashes, func(hash string) bool { return strings.HasPrefix(string(commit.Hash), hash) })
		if _, fetched := source.StepOf(l.finder.Git, l.goal.Pull.Repo, commit); named && fetched {
			landings = append(landings, l.alone(commit))
		}
	}
	return landings
}

// A fileSet holds the paths that some files have had.
type fileSet map[string]bool

func (s fileSet) add(edits ...[]git.Edit) {
	for _, edit := range slices.Concat(edits...) {
		s[edit.Path] = true
	}
}

// follow reports whether an earlier commit changed one of the files. If it added one, that may have been
// a rename, so each path that it deleted joins the set.
func (s fileSet) follow(edits []git.Edit) bool {
	if slices.ContainsFunc(edits, func(e git.Edit) bool { return s[e.Path] && e.Old == git.Entry{} }) {
		s.add(slices.DeleteFunc(slices.Clone(edits), func(e git.Edit) bool { return !isDeletion(e) }))
	}
	return slices.ContainsFunc(edits, func(e git.Edit) bool { return s[e.Path] })
}
