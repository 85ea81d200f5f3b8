package follow

import (
	"math/rand/v2"
	"slices"
	"time"

	"github.com/org/backport-action/internal/ask/target"
	"github.com/org/backport-action/internal/forge"
)

// An urgency is how soon a sweep that is short of calls comes to a lead.
type urgency int

const (
	unserved urgency = iota // asked for, with no sign that any run has served it
	ended                   // its backport was merged or closed, or it was reverted, perhaps unseen
	soaked                  // its soak has ended lately
	routine                 // it soaks, is open, waits or has failed: most likely nothing has changed
)

func urgencyOf(lead Lead, soak time.Duration, now time.Time) urgency {
	open := slices.ContainsFunc(lead.backports, forge.IsOpen)
	waited := now.Sub(lead.Pull.MergedAt.Add(soak))
	switch {
	case lead.recent && !lead.unfinished && len(lead.backports) == 0:
		return unserved
	case lead.reverted || len(lead.backports) > 0 && !open:
		return ended
	case soak > 0 && lead.Pull.HasLabel(forge.LabelPending) && waited >= 0 && waited < target.LookBack:
		return soaked
	}
	return routine
}

// inTurns orders the leads of a sweep that may not reach the end. New requests and ended soaks keep their
// order, since serving one takes it out of its group. No sweep knows where the last one stopped, so each
// starts the other groups at a place that its time draws.
func inTurns(oldestFirst []Lead, soak time.Duration, now time.Time) []Lead {
	var groups [routine + 1][]Lead
	for _, lead := range oldestFirst {
		u := urgencyOf(lead, soak, now)
		groups[u] = append(groups[u], lead)
	}
	random := rand.New(rand.NewPCG(uint64(now.UnixNano()), 0)) //nolint:gosec // it guards nothing
	for _, u := range []urgency{ended, routine} {
		if group := groups[u]; len(group) > 0 {
			start := random.IntN(len(group))
			groups[u] = slices.Concat(group[start:], group[:start])
		}
	}
	return slices.Concat(groups[:]...)
}
