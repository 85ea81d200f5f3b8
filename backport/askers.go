package backport

import (
	"cmp"
	"context"
	"fmt"
	"slices"

	"github.com/org/backport-action/internal/ask/target"
	"github.com/org/backport-action/internal/fault"
	"github.com/org/backport-action/internal/forge"
)

// accessChecker tells who can write to a repository.
type accessChecker interface {
	CanWrite(ctx context.Context, repo Repo, login string) (bool, error)
}

// askers finds out who is behind a request.
type askers struct {
	github accessChecker
	naming target.Naming
	events func() ([]Event, error) // the original's
}

// mayMerge fails if auto-merge would change a release with no writer involved: the triage role can set
// labels and milestones. What was set before the merge was there for whoever merged to see.
func (a askers) mayMerge(ctx context.Context, t task) error {
	if t.Ask.Anew { // a writer asked in person
		return nil
	}
	if t.via == ViaInput { // the workflow may turn any label or comment into a request
		if err := a.requireWriter(ctx, t.event.Actor); err != nil {
			return err
		}
	}
	events, err := a.events()
	if err != nil {
		return err
	}
	request, late := lastRequest(a.naming, t, events)
	switch {
	case !late:
		return nil
	case request.Actor.Bot && t.Ask.By != "": // our own label, which kept that person's request through the soak
		return a.requireWriter(ctx, User{Login: t.Ask.By})
	}
	return a.requireWriter(ctx, request.Actor)
}

func (a askers) requireWriter(ctx context.Context, asker User) error {
	if asker.Bot {
		return nil
	}
	if writer, err := a.github.CanWrite(ctx, a.naming.Repo, asker.Login); writer || err != nil {
		return err
	}
	return fault.New(fault.Refused, cmp.Or(asker.Login, "someone whose account is gone")+
		", who has no write access, asked for it after the merge. Review and merge it by hand")
}

// labelledAgain returns the writer who has set the task's label since a backport was closed, or "".
func (a askers) labelledAgain(ctx context.Context, t task, closed Pull) (string, error) {
	asks := func(e Event) bool { return e.Kind == forge.EventLabeled && a.naming.AsksFor(e, t.Target) }
	labelled := slices.ContainsFunc(t.original.Labels, func(l string) bool { return a.naming.LabelCovers(l, t.Target) })
	if !labelled || !t.via.automatic() {
		return "", nil
	}
	request := t.event
	if !asks(request) { // its event may have been lost
		events, err := a.events()
		if err != nil {
			return "", fmt.Errorf("cannot read who set its label: %w", err)
		}
		later := slices.DeleteFunc(slices.Clone(events), func(e Event) bool { return !asks(e) || !e.At.After(closed.ClosedAt) })
		if len(later) == 0 {
			return "", nil
		}
		request = later[len(later)-1]
	}
	if request.Actor.Bot { // a bot that keeps labels in step would undo every close
		return "", nil
	}
	if writer, err := a.github.CanWrite(ctx, a.naming.Repo, request.Actor.Login); !writer {
		return "", err
	}
	return request.Actor.Login, nil
}

// contact returns the person who labelled the original for the task's target, else who merged it, else "".
func (a askers) contact(t task) string {
	events, _ := a.events() // without them, whoever merged it will do
	people := []User{t.original.MergedBy}
	for _, event := range events {
		if a.naming.AsksFor(event, t.Target) {
			people = append(people, event.Actor)
		}
	}
	for _, person := range slices.Backward(people) {
		if !person.Bot && person.Login != "" {
			return person.Login
		}
	}
	return ""
}

// lastRequest finds the label or milestone behind a task, and whether it was set after the merge.
func lastRequest(naming target.Naming, t task, events []Event) (request Event, late bool) {
	asks := func(event Event) bool {
		return naming.AsksFor(event, t.Target) && (event.Kind == forge.EventMilestoned) == (t.Source == target.ByMilestone)
	}
	if asks(t.event) && !t.event.At.IsZero() { // GitHub's list may not have it yet
		return t.event, true
	}
	merge := slices.IndexFunc(events, func(event Event) bool { return event.Kind == forge.EventMerged })
	for i, event := range slices.Backward(events) {
		switch {
		case !asks(event):
		case merge < 0 && t.via == ViaEvent && !naming.Asks(t.event): // the merge's own run, before the merge is listed
			return event, event.At.After(t.original.MergedAt)
		default: // times have whole seconds, so the order decides a tie
			return event, i > merge && !event.At.Before(t.original.MergedAt)
		}
	}
	return Event{}, false
}
