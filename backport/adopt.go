package backport

import (
	"context"
	"slices"
)

// adopt ends a job whose backport is open, and completes what the run that opened it left undone.
func (r *run) adopt(ctx context.Context, j *job, backport Pull) {
	j.link(backport)
	j.result.Conflict, j.result.Prerequisites = nil, nil
	j.finish(StatusExists, "", "")
	// The record is written after the extras, so a backport that it knows lacks only what it lists.
	var undone []string
	if j.recorded.Number == backport.Number {
		// What was said of it holds, except for conflicts once it is no longer a draft.
		if j.recorded.Status != StatusFailed && j.recorded.Status != StatusSkipped && (j.recorded.Conflict == nil || backport.Draft) {
			j.result.Reason, j.result.Conflict, j.result.Prerequisites = j.recorded.Reason, j.recorded.Conflict, j.recorded.Prerequisites
		}
		if undone = j.recorded.Undone; len(undone) == 0 {
			return
		}
	}
	if r.Settings.DryRun {
		return
	}
	e, err := r.inspect(ctx, backport)
	if err != nil {
		j.warn("cannot check whether the backport is complete", err)
		for _, extra := range allExtras {
			if undone == nil || slices.Contains(undone, extra.name) {
				j.result.Undone = append(j.result.Undone, extra.name)
			}
		}
		return
	}
	if e.makeup == makeupConflict {
		j.result.Reason = "It was opened with conflicts, which a person must resolve."
	}
	if e.makeup != "" {
		r.addExtras(ctx, j, e, undone)
	}
}

// inspect leaves the makeup empty if a person has pushed to the backport.
func (r *run) inspect(ctx context.Context, backport Pull) (e extras, err error) {
	e.backport = backport
	if e.makeup, err = r.makeupOf(ctx, backport); err == nil {
		err = r.Git.Fetch(ctx, r.pull.Repo, 1, r.pull.MergeCommit) // for {subject}
	}
	if err == nil && e.makeup != "" {
		e.events, err = r.GitHub.Events(ctx, backport)
	}
	return e, err
}
