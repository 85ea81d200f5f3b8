package release

import (
	"context"
	"slices"

	"golang.org/x/sync/errgroup"
)

const (
	// callsPerTarget is the most that a report spends on what is not asked for.
	callsPerTarget = 60
	maxRecent      = 20
)

// readRecent spends spare calls on the status comments of the absent originals that were updated last. No list
// shows that one was disabled, since that removes its label, or that a pick by hand was empty.
func (r *reading) readRecent(ctx context.Context, read map[*change]bool) {
	targets := len(slices.DeleteFunc(slices.Clone(r.branches), func(b branch) bool { return !b.reported }))
	spare := min(maxRecent, (callsPerTarget*targets-r.meter.Calls())/2) // a comment's author may cost another
	if left, known := r.GitHub.Remaining(); spare <= 0 || known && left < reserve+2*spare || r.calls.failure() != nil {
		return
	}
	recent := slices.DeleteFunc(slices.Clone(r.originals), func(c *change) bool {
		return read[c] || !slices.ContainsFunc(c.on, standing.absent)
	})
	slices.SortStableFunc(recent, func(a, b *change) int { return b.Pull.UpdatedAt.Compare(a.Pull.UpdatedAt) })
	recent = recent[:min(len(recent), spare)]

	var group errgroup.Group
	group.SetLimit(Readers)
	for _, c := range recent {
		group.Go(func() error {
			c.record, _ = r.Records(ctx, c.Pull.Number) // without it, the original is judged like any older one
			return nil
		})
	}
	_ = group.Wait()
	for _, c := range recent {
		for i, s := range c.on {
			if s.absent() {
				r.applyRow(ctx, c, i)
			}
		}
	}
}

func (s standing) absent() bool { return s.since && !s.has && s.open == nil }
