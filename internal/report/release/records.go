package release

import (
	"context"
	"fmt"
	"regexp"
	"slices"
	"sync"

	"golang.org/x/sync/errgroup"

	"github.com/org/backport-action/backport"
	"github.com/org/backport-action/internal/change/presence"
	"github.com/org/backport-action/internal/fault"
	"github.com/org/backport-action/internal/forge"
)

// Readers is how many status comments are read at once.
const Readers = 4

// readRecords reads the status comments of the originals that are asked for and not there, and then those of
// the reverts that a target needs.
func (r *reading) readRecords(ctx context.Context) error {
	absent := slices.DeleteFunc(slices.Clone(r.originals), func(c *change) bool { return !slices.ContainsFunc(c.on, standing.needsRow) })
	r.readEach(ctx, absent)
	read := map[*change]bool{}
	for _, c := range absent {
		read[c] = true
		for i := range r.branches {
			if c.on[i].needsRow() {
				r.applyRow(ctx, c, i)
			}
		}
	}
	var reverts []*change
	for _, c := range r.originals {
		for i, b := range r.branches {
			if revert := c.revertedBy; revert != nil && !read[revert] && b.reported && c.on[i].since && c.heldBy(i) && revert.on[i].open == nil {
				read[revert], reverts = true, append(reverts, revert)
			}
		}
	}
	r.readEach(ctx, reverts)
	r.readRecent(ctx, read)
	return ctx.Err()
}

func (s standing) needsRow() bool {
	if s.has {
		return s.since && s.likeness && s.stateLabel
	}
	return s.since && s.open == nil && (s.own || s.stateLabel || s.backported || s.closedWith != nil)
}

func (r *reading) readEach(ctx context.Context, changes []*change) {
	var (
		group errgroup.Group
		mu    sync.Mutex
		done  int
	)
	group.SetLimit(Readers)
	for _, c := range changes {
		group.Go(func() error {
			err := r.calls.allow()
			if err == nil {
				c.record, err = r.Records(ctx, c.Pull.Number)
			}
			if c.unread = err != nil; c.unread {
				r.calls.fail(err)
			}
			mu.Lock()
			defer mu.Unlock()
			done++
			r.Progress(fmt.Sprintf("Reading status comments: %d of %d", done, len(changes)))
			return nil
		})
	}
	_ = group.Wait() // the ration has the errors
}

var shortHash = regexp.MustCompile(`\b[0-9a-f]{12}\b`)

// applyRow adds what only a pick could show, and what a person has asked since a backport was closed.
func (r *reading) applyRow(ctx context.Context, c *change, i int) {
	s, target, history := &c.on[i], r.branches[i].Target, r.family.Branches[i]
	row := c.record.Find(target)
	if with := s.closedWith; with != nil && with.Number == row.Number {
		s.closed, s.backported = with, true
	}
	// A row speaks of the branch as it was, so it holds only while the branch has gone forward from there.
	holds := row.Status == backport.StatusPresent && s.revert == nil && (row.Seen.Tip == "" || history.Has(row.Seen.Tip))
	switch {
	case s.has:
		s.has = row.Cause != fault.Order
	case holds && row.Cause == "":
		s.has, s.byRow, s.evidence, s.place = true, true, row.Reason, history.Place(row.Seen.Tip)
	case holds && row.Cause == fault.Copied && row.Seen.Tip != "":
		// The pipeline knew a copy by its patch. Only the reason keeps its hash, by which a revert would name it.
		if copied := history.Expand(shortHash.FindString(row.Reason)); copied != "" {
			r.check(ctx, c, presence.OriginalOf(c.Landing, r.Git), i, copied)
		}
	}
	if !s.has && s.own && s.closed != nil && r.branches[i].reported && !c.Pull.UpdatedAt.Before(s.closed.ClosedAt) && r.calls.allow() == nil {
		events, err := r.GitHub.Events(ctx, c.Pull)
		if err != nil {
			r.calls.fail(fmt.Errorf("cannot read the events of #%d: %w", c.Pull.Number, err))
		}
		s.askedAgain = slices.ContainsFunc(events, func(e forge.Event) bool {
			return e.Kind == forge.EventLabeled && e.At.After(s.closed.ClosedAt) && r.Settings.AsksFor(e, target)
		})
	}
}
