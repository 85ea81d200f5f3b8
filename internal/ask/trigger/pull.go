package trigger

import (
	"context"
	"fmt"
	"strings"

	"github.com/org/backport-action/backport"
	"github.com/org/backport-action/internal/forge"
)

// pullChanged serves pull_request and pull_request_target.
func (t *Triggers) pullChanged(ctx context.Context) (Plan, error) {
	p := t.Event.payload
	event := forge.Event{Kind: forge.EventKind(p.Action), Subject: p.Label.Name, Actor: t.Event.sender()}
	previews := p.Action == "synchronize"
	if !t.Settings.Asks(event) && !previews && p.Action != "closed" {
		return Plan{}, nil
	}
	// The payload may be stale: runs can queue for minutes.
	pull, err := t.readPull(ctx, p.PullRequest.Number)
	if err != nil {
		return Plan{}, err
	}
	due := pull.Merged() && !previews || pull.Open && p.Action != "closed"
	if !due || !t.Settings.MayHaveTargets(pull) {
		return Plan{}, nil
	}
	if t.Event.Name == "pull_request" && !strings.EqualFold(p.PullRequest.Head.Repo.FullName, pull.Repo.String()) {
		t.Log.Notice(fmt.Sprintf("#%d comes from a fork, so this run's token cannot write. "+
			"The `push` of its merge, or the next `schedule`, will backport it.", pull.Number))
		return Plan{}, nil
	}
	if p.PullRequest.Merged {
		event.At = t.Now()
	}
	requests := t.Finder.Own(ctx, pull)
	if len(requests) == 0 {
		return Plan{}, nil
	}
	batch := backport.Batch{Pull: pull, Via: backport.ViaEvent, Event: event, Requests: requests}
	return planOf(pull.Number, Work{Batch: &batch}), nil
}
