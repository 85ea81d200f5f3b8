package backport

import (
	"context"
	"fmt"
	"slices"

	"github.com/org/backport-action/internal/markdown"
)

// Disabling turns requests into ones that take a target back. A target that is gone or out of
// reach is no error here, if it had been asked for.
func (t *TargetFinder) Disabling(requests []Request, pull Pull, record Record) []Request {
	for i, request := range requests {
		requests[i].Disable = true
		labelled := slices.ContainsFunc(pull.Labels, func(label string) bool { return t.settings.labelNames(label, request.Target) })
		if labelled || record.Find(request.Target).Status != "" {
			requests[i].Err = nil
		}
	}
	return requests
}

// disable removes a target's request labels. Its result stops whatever else names the target.
func (r *run) disable(ctx context.Context, j *job) error {
	names := r.Settings.labelNames
	if j.Source == sourceLabel { // the command named no target, so labels with globs go too
		names = r.Settings.labelCovers
	}
	labels := slices.DeleteFunc(slices.Clone(r.pull.Labels), func(label string) bool {
		return !names(label, j.Target) && !r.Settings.labelNames(label, j.written)
	})

	// A request to stop must never be remembered as a backport to retry.
	j.result.Mistyped = true
	if j.Err != nil {
		return j.Err
	}
	for _, label := range labels {
		if r.Settings.DryRun {
			break
		}
		if err := r.GitHub.RemoveLabel(ctx, r.pull, label); err != nil {
			return fmt.Errorf("cannot remove the label %s: %w", markdown.Code(label), err)
		}
	}
	j.result.Mistyped = false

	reason := fmt.Sprintf("Disabled by %s. Comment %s to ask again.", r.event.Actor.Login, markdown.Code("/backport "+j.Target.String()))
	if j.recorded.Number != 0 {
		reason += fmt.Sprintf(" %s is left as it is.", j.repo.Reference(j.recorded.Number, r.pull.Repo))
	}
	j.finish(StatusSkipped, causeDisabled, reason)
	return nil
}

// stillDisabled relies on disable having removed the target's labels: one that is there now is a new request.
func (r *run) stillDisabled(j *job) bool {
	return j.recorded.Disabled() && !slices.ContainsFunc(r.pull.Labels, func(label string) bool { return r.Settings.labelNames(label, j.Target) })
}
