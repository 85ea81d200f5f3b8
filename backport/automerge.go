package backport

import (
	"cmp"
	"context"
	"fmt"
	"slices"
)

func (r *run) enableAutoMerge(ctx context.Context, j *job, e *extras) error {
	if r.Settings.AutoMerge == "" || r.Settings.Draft || !e.makeup.exact() ||
		e.backport.Draft || e.backport.AutoMerge || e.removed(eventAutoMergeStopped, "") {
		return nil
	}
	if err := r.checkAsker(ctx, j); err != nil {
		return err
	}
	merge := AutoMerge{Method: r.Settings.AutoMerge}
	if merge.Method == squash {
		commits := e.commits
		if commits == nil {
			var err error
			if commits, err = r.GitHub.PullCommits(ctx, e.backport); err != nil {
				return err
			}
		}
		merge.Headline, merge.Body = squashHeadline(e.backport.Title, e.backport.Number), squashBody(commits)
	}
	return r.GitHub.EnableAutoMerge(ctx, e.backport, merge)
}

// checkAsker keeps the triage role, which can set labels and milestones, from changing a release
// with no writer involved. What was set before the merge was there for whoever merged to see.
func (r *run) checkAsker(ctx context.Context, j *job) error {
	if j.Ask.Anew { // a writer asked in person
		return nil
	}
	if r.via == ViaInput { // the workflow may turn any label or comment into a request
		if err := r.checkWriter(ctx, r.event.Actor); err != nil {
			return err
		}
	}
	events, err := r.events()
	if err != nil {
		return err
	}
	request, late := r.lastRequest(j, events)
	switch {
	case !late:
		return nil
	case request.Actor.Bot && j.Ask.By != "": // our own label, which kept that person's request through the soak
		return r.checkWriter(ctx, User{Login: j.Ask.By})
	}
	return r.checkWriter(ctx, request.Actor)
}

func (r *run) checkWriter(ctx context.Context, asker User) error {
	if asker.Bot {
		return nil
	}
	if writer, err := r.GitHub.CanWrite(ctx, r.pull.Repo, asker.Login); writer || err != nil {
		return err
	}
	return refuse(CauseRefused, fmt.Sprintf("%s, who has no write access, asked for it after the merge. Review and merge it by hand",
		cmp.Or(asker.Login, "someone whose account is gone")))
}

// lastRequest finds the label or milestone behind a job, and whether it was set after the merge.
func (r *run) lastRequest(j *job, events []Event) (request Event, late bool) {
	asks := func(event Event) bool {
		return r.Settings.asksFor(event, j.Target) && (event.Kind == eventMilestoned) == (j.Source == sourceMilestone)
	}
	if asks(r.event) && !r.event.At.IsZero() { // GitHub's list may not have it yet
		return r.event, true
	}
	merge := slices.IndexFunc(events, func(event Event) bool { return event.Kind == eventMerged })
	for i, event := range slices.Backward(events) {
		// Times have whole seconds, so the order decides a tie. The merge's own run may not find the merge listed yet.
		switch {
		case !asks(event):
		case merge < 0 && r.via == ViaEvent && !r.Settings.Asks(r.event):
			return event, event.At.After(r.pull.MergedAt)
		default:
			return event, i > merge && !event.At.Before(r.pull.MergedAt)
		}
	}
	return Event{}, false
}
