package release

import (
	"context"
	"fmt"
	"slices"
	"time"

	"github.com/org/backport-action/internal/change/source"
	"github.com/org/backport-action/internal/forge"
	"github.com/org/backport-action/internal/git"
	"github.com/org/backport-action/internal/markdown"
)

const (
	// clockSlack allows for commits whose dates are not quite those of their pushes.
	clockSlack = 24 * time.Hour
	// listLag is how long after a merge a list may still lack the pull request.
	listLag = 5 * time.Minute
	// maxLookups bounds the pull requests that are read one by one, for each of the two reasons to.
	maxLookups = 10
)

// firstFork returns where the oldest target left the base.
func (r *reading) firstFork() git.Hash {
	first, found := git.Hash(""), false
	for i, b := range r.family.Branches {
		if r.branches[i].reported && (!found || r.family.Base.Place(b.Fork) < r.family.Base.Place(first)) {
			first, found = b.Fork, true
		}
	}
	return first
}

func (r *reading) listPulls(ctx context.Context) error {
	closed, err := r.closedInto(ctx, r.base, r.family.Base, r.firstFork())
	if err != nil {
		return err
	}
	r.merged = slices.DeleteFunc(closed, func(p forge.Pull) bool { return !p.Merged() })
	r.addJustMerged(ctx)
	for i, b := range r.branches {
		// In this order, one that is closed meanwhile is in both lists, and not in neither.
		open, err := r.GitHub.OpenInto(ctx, b.In(r.home), b.Branch)
		if err != nil {
			return cannotList(b.Target, err)
		}
		closed, err := r.closedInto(ctx, b.Target, r.family.Branches[i].History, r.family.Branches[i].Fork)
		if err != nil {
			return err
		}
		r.into = append(r.into, slices.DeleteFunc(append(closed, open...), func(p forge.Pull) bool { return p.Base.Name != b.Branch }))
	}
	return nil
}

// closedInto lists at least the pull requests that were closed after a commit of the branch.
func (r *reading) closedInto(ctx context.Context, into forge.Target, history *source.History, after git.Hash) ([]forge.Pull, error) {
	start, _ := history.Commit(after)
	old := func(p forge.Pull) bool { return p.UpdatedAt.Before(start.Committer.When.Add(-clockSlack)) }
	// A commit's date can be anything, so history has the last word.
	misdated := func(p forge.Pull) bool {
		return old(p) && p.Merged() && history.Place(p.MergeCommit) > history.Place(after)
	}
	doing, count := "Listing the pull requests into "+markdown.Code(into.String()), 0
	r.Progress(doing)
	var short error
	pulls, err := r.GitHub.ClosedInto(ctx, into.In(r.home), into.Branch, func(page []forge.Pull) bool {
		count += len(page)
		r.Progress(fmt.Sprintf("%s: %d", doing, count))
		if len(page) > 0 && old(page[len(page)-1]) && !slices.ContainsFunc(page, misdated) {
			return false
		}
		short = r.calls.allow()
		return short == nil
	})
	if err != nil {
		return nil, cannotList(into, err)
	}
	return pulls, short
}

func cannotList(into forge.Target, err error) error {
	return fmt.Errorf("cannot list the pull requests into %s: %w", markdown.Code(into.String()), err)
}

// addJustMerged reads those that the base's newest commits name, and that the list has yet to show.
func (r *reading) addJustMerged(ctx context.Context) {
	commits := r.family.Base.After(r.firstFork())
	for _, commit := range commits[max(0, len(commits)-maxLookups):] {
		number := forge.MergeNumber(commit.Subject())
		if number == 0 || r.Now().Sub(commit.Committer.When) > listLag ||
			slices.ContainsFunc(r.merged, func(p forge.Pull) bool { return p.Number == number }) {
			continue
		}
		if pull, merged := r.calls.lookUp(ctx, r.home, number, r.base.Branch); merged {
			r.merged = append(r.merged, pull)
		}
	}
}

// since reports whether a pull request was merged after a branch left the base. Dates must do if the base
// lacks its commit, because it was rewritten or has moved on since it was read.
func (r *reading) since(pull forge.Pull, fork git.Hash) bool {
	base := r.family.Base
	if base.Has(pull.MergeCommit) {
		return base.Place(pull.MergeCommit) > base.Place(fork)
	}
	left, _ := base.Commit(fork)
	return pull.MergedAt.After(left.Committer.When)
}

// findArrivals works out what each pull request landed.
func (r *reading) findArrivals(ctx context.Context) error {
	r.Progress("Fetching the pull requests' commits")
	fork := r.firstFork()
	wanted := slices.DeleteFunc(slices.Clone(r.merged), func(p forge.Pull) bool { return !r.since(p, fork) })
	if err := r.family.FetchHeads(ctx, wanted, r.into); err != nil {
		return cannotFetch(err)
	}
	for _, arrival := range r.family.Base.Arrivals(r.merged) {
		if r.since(arrival.Pull, fork) {
			r.originals = append(r.originals, r.newChange(arrival))
		}
	}
	return nil
}

func (r *reading) newChange(arrival source.Arrival) *change {
	c := &change{Arrival: arrival, on: make([]standing, len(r.branches))}
	for i, b := range r.family.Branches {
		c.on[i].since = r.since(c.Pull, b.Fork)
	}
	return c
}
