package trigger

import (
	"context"
	"fmt"
	"slices"

	"github.com/org/backport-action/internal/ask/follow"
	"github.com/org/backport-action/internal/fault"
)

// followUpKey is that of the notice that a revert or a fix may need a backport. It is stored.
const followUpKey = "follow-up"

// sweep serves the schedule.
func (t *Triggers) sweep(ctx context.Context) (Plan, error) {
	round, err := t.Follower.Sweep(ctx)
	originals := slices.Concat(t.leadsOf(round), t.followUpsOf(round))
	return Plan{Originals: originals, Order: idsOf(round.Order), Open: round.Open}, err
}

func (t *Triggers) leadsOf(round follow.Round) []Original {
	var originals []Original
	for _, lead := range round.Leads {
		read := func(ctx context.Context, thread Thread) (Work, error) {
			return Work{Batch: t.Follower.Batch(ctx, round, lead, thread.Record)}, nil
		}
		originals = append(originals, Original{lead.Pull.Number, read})
	}
	return originals
}

// followUpsOf must come after whatever serves the same pull requests' own targets.
func (t *Triggers) followUpsOf(round follow.Round) []Original {
	var originals []Original
	for _, followUp := range round.FollowUps {
		read := func(ctx context.Context, thread Thread) (Work, error) {
			work, err := t.noticeFor(ctx, round, followUp, thread)
			if err != nil && fault.CauseOf(err) != fault.RateLimit { // the sweep tries again
				t.Log.Warning(fault.Warning(fmt.Sprintf("cannot tell whether #%d needs a backport", followUp.Number), err))
				return Work{}, nil
			}
			return work, err
		}
		originals = append(originals, Original{followUp.Number, read})
	}
	return originals
}

func (t *Triggers) noticeFor(ctx context.Context, round follow.Round, followUp follow.Sequel, thread Thread) (Work, error) {
	if told, err := thread.Noticed(ctx, followUpKey); told || err != nil {
		return Work{}, err
	}
	record, _ := thread.Record() // Noticed has read it
	gaps, merger, err := t.Follower.Gaps(ctx, round, followUp, record)
	if len(gaps) == 0 {
		return Work{}, err
	}
	return Work{Notice: &Notice{Key: followUpKey, To: merger, Gaps: gaps}}, nil
}
