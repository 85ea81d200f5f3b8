package status

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"time"

	"github.com/org/backport-action/backport"
	"github.com/org/backport-action/githubx"
	"github.com/org/backport-action/internal/report/render"
)

const (
	// racePause outlasts the gap between a racing run's read and its write.
	racePause = 2 * time.Second
	// A sweep may edit hundreds of comments, and no burst of events stands behind it.
	sweepPause = 500 * time.Millisecond
	maxRounds  = 10
)

// A revision is what one run wants to change in the state.
type revision struct {
	rows      []row
	withdrawn []row
	pause     time.Duration // after an edit, before checking it
}

func (r revision) apply(s state) state {
	s = s.with(r.rows)
	s.Rows = slices.DeleteFunc(s.Rows, func(current row) bool {
		return slices.ContainsFunc(r.withdrawn, func(old row) bool { return old.Target.Is(current.Target) && old.At == current.At })
	})
	return s.fitted()
}

// Publish records a batch's results on its pull request, which Load must have read.
// It reports whether the status comment holds them, even if something else failed.
func (b *Board) Publish(ctx context.Context, batch backport.Batch, results []backport.Result) (recorded bool, err error) {
	if b.DryRun {
		return false, nil
	}
	var replyErr error
	if mistyped := slices.DeleteFunc(slices.Clone(results), func(r backport.Result) bool { return !r.Mistyped }); len(mistyped) > 0 {
		replyErr = b.Reply(ctx, batch.Pull, render.Mistakes(batch.Event.Actor.Login, mistyped))
	}
	change := b.revise(batch, results)
	final, commentErr := b.writeComment(ctx, batch.Pull, change)
	if commentErr != nil {
		commentErr = fmt.Errorf("cannot write the status comment of #%d: %w", batch.Pull.Number, commentErr)
	}
	b.loaded = snapshot{}
	return commentErr == nil, errors.Join(replyErr, commentErr, b.setLabels(ctx, batch.Pull, final, change, commentErr == nil))
}

// revise leaves out the results that the comment has already, so that repeating a run writes nothing.
func (b *Board) revise(batch backport.Batch, results []backport.Result) revision {
	seen := b.loaded.merged
	change := revision{pause: racePause}
	if batch.Via == backport.ViaSweep {
		change.pause = sweepPause
	}
	for _, result := range results {
		recorded := seen.find(result.Target)
		// While someone works on a conflict, the instructions for it stay.
		if result.Mistyped || result.AtWork() && recorded.Stuck() {
			continue
		}
		at := max(b.Started.UnixMilli(), recorded.At+1)
		// A racing run that opened the backport knows more than one that came upon it, such as its conflicts.
		if result.Status == backport.StatusExists && result.Number != recorded.Number {
			at = recorded.At + 1
		}
		if result.Status == backport.StatusCreated { // to every later reader, it exists
			result.Status = backport.StatusExists
		}
		r := row{withFewerFiles(result, storedFiles), recorded.At}
		if !(state{[]row{r}}).equal(state{[]row{recorded}}) {
			r.At = at
			change.rows = append(change.rows, r)
		}
	}
	for _, target := range batch.Withdrawn(seen.record(batch.Pull.Number)) {
		switch recorded := seen.find(target); {
		case slices.ContainsFunc(results, func(r backport.Result) bool { return r.Target.Is(target) }):
		case recorded.Status == backport.StatusWaiting: // it was promised, so it must not just vanish
			change.rows = append(change.rows, row{backport.Result{
				Target: target, Status: backport.StatusSkipped, Reason: "No label or milestone asks for it any more.",
			}, recorded.At + 1})
		default:
			change.withdrawn = append(change.withdrawn, recorded)
		}
	}
	return change
}

// writeComment ends with one comment that holds the change and every other run's rows.
//
// GitHub cannot edit a comment on the condition that it is unchanged. So each round reads all status
// comments, merges their rows into the newest, and reads again, until there is nothing left to write.
func (b *Board) writeComment(ctx context.Context, pull backport.Pull, change revision) (state, error) {
	now := b.loaded
	wanted := change.apply(now.merged)
	if wanted.equal(now.merged) && len(now.statuses) < 2 {
		return wanted, nil
	}
	for round := range maxRounds {
		// A first comment overwrites nothing, so it needs no fresh look.
		if round > 0 || len(now.statuses) > 0 {
			var err error
			if now, err = b.read(ctx, pull); err != nil {
				return wanted, err
			}
		}
		wanted = change.apply(now.merged)
		if len(wanted.Rows) == 0 {
			return wanted, b.delete(ctx, now.statuses)
		}
		if wanted.equal(now.newest) {
			return wanted, b.delete(ctx, now.statuses[:len(now.statuses)-1])
		}
		if err := b.write(ctx, pull, now, wanted, change.pause); err != nil {
			return wanted, err
		}
	}
	return wanted, &backport.Fault{Cause: backport.CauseStale, Detail: "other runs keep rewriting it"}
}

func (b *Board) write(ctx context.Context, pull backport.Pull, now snapshot, wanted state, pause time.Duration) error {
	marker := wanted.marker() + "\n"
	body := marker + b.Site.Comment(pull.Author, wanted.record(pull.Number), maxComment-len(marker))
	// An edit notifies nobody.
	news := slices.ContainsFunc(wanted.Rows, func(r row) bool { return r.NeedsPerson() && !r.SameProblem(now.merged.find(r.Target).Result) })
	if len(now.statuses) == 0 || news {
		return b.GitHub.PostComment(ctx, pull, body)
	}
	switch err := b.GitHub.EditComment(ctx, pull, now.statuses[len(now.statuses)-1], body); backport.CauseOf(err) {
	case "":
		return b.Sleep(ctx, pause)
	case backport.CauseStale:
		return nil
	case backport.CausePermission, backport.CauseNotFound: // another token's, or deleted just now
		return b.GitHub.PostComment(ctx, pull, body)
	default:
		return err
	}
}

// delete leaves another token's comment if it must. Its rows are older, so they change nothing.
func (b *Board) delete(ctx context.Context, comments []githubx.Comment) error {
	for _, comment := range comments {
		if err := b.GitHub.DeleteComment(ctx, b.Site.Repo, comment.ID); err != nil && backport.CauseOf(err) != backport.CausePermission {
			b.Warn(backport.Explain(fmt.Errorf("cannot delete an outdated status comment: %w", err)))
		}
	}
	return ctx.Err()
}

// setLabels keeps the labels by which the sweep finds unfinished work.
func (b *Board) setLabels(ctx context.Context, pull backport.Pull, final state, change revision, recorded bool) error {
	var errs []error
	for _, label := range []struct {
		name    string
		applies func(row) bool
	}{{backport.LabelFailed, row.Stuck}, {backport.LabelPending, row.Pending}} {
		var err error
		switch wanted := slices.ContainsFunc(final.Rows, label.applies); {
		// A racing run may have removed it since the pull request was read.
		case wanted && (!pull.HasLabel(label.name) || slices.ContainsFunc(change.rows, label.applies)):
			err = b.GitHub.AddLabels(ctx, pull, []string{label.name})
		case !wanted && recorded && pull.HasLabel(label.name):
			err = b.removeLabel(ctx, pull, label.name, label.applies)
		}
		if err != nil {
			errs = append(errs, fmt.Errorf("cannot update the label `%s` of #%d: %w", label.name, pull.Number, err))
		}
	}
	return errors.Join(errs...)
}

// removeLabel puts the label back if a racing run has come to need it, or the sweep would never find that run's target.
func (b *Board) removeLabel(ctx context.Context, pull backport.Pull, name string, applies func(row) bool) error {
	if err := b.GitHub.RemoveLabel(ctx, pull, name); err != nil {
		return err
	}
	now, err := b.read(ctx, pull)
	if err != nil || !slices.ContainsFunc(now.newest.Rows, applies) {
		return err
	}
	return b.GitHub.AddLabels(ctx, pull, []string{name})
}
