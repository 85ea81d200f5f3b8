package trigger

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/org/backport-action/backport"
	"github.com/org/backport-action/internal/fault"
	"github.com/org/backport-action/internal/forge"
)

// followedActions are those that may change what a backport's row should say.
var followedActions = []string{"opened", "reopened", "synchronize", "ready_for_review", "edited", "closed", "unlabeled"}

// pullChanged serves pull_request and pull_request_target. The pull request may be an original, a backport, or both.
func (t *Triggers) pullChanged(ctx context.Context) (Plan, error) {
	p := t.Event.payload
	event := forge.Event{Kind: forge.EventKind(p.Action), Subject: p.Label.Name, Actor: t.Event.sender()}
	withdraws := event.Kind == forge.EventUnlabeled && t.Settings.Asks(forge.Event{Kind: forge.EventLabeled, Subject: event.Subject})
	follows := slices.Contains(followedActions, p.Action) &&
		(event.Kind != forge.EventUnlabeled || strings.EqualFold(event.Subject, forge.LabelConflict))
	if event.Kind == forge.EventLabeled {
		t.Finder.Names().NoteNearMisses(forge.Pull{Number: p.PullRequest.Number, Labels: []string{event.Subject}})
	}
	if !t.Settings.Asks(event) && !withdraws && !follows {
		return Plan{}, nil
	}
	// The payload may be stale: runs can queue for minutes.
	pull, err := t.readPull(ctx, p.PullRequest.Number)
	if err != nil {
		return Plan{}, err
	}
	due := t.Settings.Asks(event) || p.Action == "closed" && pull.Merged() || p.Action == "synchronize" && pull.Open
	asks := (due && t.Finder.MayHaveTargets(pull) || withdraws) && (pull.Open || pull.Merged())
	follows = follows && t.Follower.IsBackport(pull)
	fromFork := t.Event.Name == "pull_request" && !strings.EqualFold(p.PullRequest.Head.Repo.FullName, pull.Repo.String())
	if fromFork {
		if asks || follows {
			t.Log.Notice(fmt.Sprintf("#%d comes from a fork, so this run's token cannot write. "+
				"The `push` of its merge, or the next `schedule`, will do what this run would.", pull.Number))
		}
		return Plan{}, nil
	}

	var plan Plan
	if follows {
		round, err := t.Follower.Changed(ctx, pull)
		if err != nil {
			return Plan{}, err
		}
		plan.Originals = t.leadsOf(round)
	}
	if p.PullRequest.Merged {
		event.At = t.Now()
	}
	if requests := t.ownIf(ctx, asks, pull); len(requests) > 0 || asks && withdraws {
		batch := backport.Batch{Pull: pull, Via: backport.ViaEvent, Event: event, Requests: requests}
		plan.Originals = append(plan.Originals, planOf(pull.Number, Work{Batch: &batch}).Originals...)
	}
	if p.Action == "closed" && pull.Merged() {
		return t.withReverts(ctx, plan, pull), nil
	}
	return plan, nil
}

func (t *Triggers) ownIf(ctx context.Context, asks bool, pull forge.Pull) []backport.Request {
	if !asks {
		return nil
	}
	return t.Finder.Own(ctx, pull)
}

// withReverts adds what a merge reverts or fixes, for a workflow that does not listen to its push.
func (t *Triggers) withReverts(ctx context.Context, plan Plan, merged forge.Pull) Plan {
	round, err := t.Follower.Merged(ctx, merged)
	if err != nil {
		t.Log.Warning(fault.Warning("cannot tell what this merge means for earlier backports", err))
	}
	plan.Originals = slices.Concat(t.leadsOf(round), plan.Originals, t.followUpsOf(round))
	return plan
}
