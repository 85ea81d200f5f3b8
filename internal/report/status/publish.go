package status

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"time"

	"github.com/org/backport-action/backport"
	"github.com/org/backport-action/internal/fault"
	"github.com/org/backport-action/internal/forge"
	"github.com/org/backport-action/internal/report/render"
)

const (
	// racePause outlasts the gap between a racing run's read and its write.
	racePause = 2 * time.Second
	// A sweep may edit hundreds of comments, and no burst of events stands behind it.
	sweepPause = 500 * time.Millisecond
	maxRounds  = 10
	// lagPauses is how often a run waits for GitHub to list its comment, and so a racing run's too.
	lagPauses = 3
)

// Publish records a batch's results on its pull request, and answers the mistyped ones. It reports
// whether the status comment holds them, even if something else failed.
func (t Thread) Publish(ctx context.Context, batch backport.Batch, results []backport.Result) (recorded bool, err error) {
	first, err := t.first()
	if err != nil {
		return false, err
	}
	var replyErr error
	mistyped := slices.DeleteFunc(slices.Clone(results), func(r backport.Result) bool { return !r.Mistyped })
	if len(mistyped) > 0 {
		replyErr = t.Reply(ctx, t.store.Links.Mistakes(batch.Event.Actor.Login, mistyped))
	}
	change := revise(first.merged, t.store.Started, batch, results)
	change.pause = racePause
	if batch.Via == backport.ViaSweep || batch.Via == backport.ViaFollow {
		change.pause = sweepPause
	}
	final, commentErr := t.store.writeComment(ctx, batch.Pull, first, change)
	if commentErr != nil {
		commentErr = fmt.Errorf("cannot write the status comment of #%d: %w", batch.Pull.Number, commentErr)
	}
	locked := fault.CauseOf(commentErr) == fault.Locked
	labelErr := t.store.setLabels(ctx, batch.Pull, final, change, commentErr == nil || locked)
	if locked { // the labels are all that is left, so their failure is the one that counts
		labelErr = errors.Join(labelErr, t.store.keepAsLabels(ctx, batch.Pull, results))
		return false, errors.Join(labelErr, commentErr)
	}
	return commentErr == nil, errors.Join(replyErr, commentErr, labelErr)
}

// writeComment ends with one comment that holds the change and every other run's rows.
//
// GitHub cannot edit a comment on the condition that it is unchanged. So each round reads all status
// comments, merges their rows into the newest, and reads again, until there is nothing left to write.
func (s *Store) writeComment(ctx context.Context, pull forge.Pull, now snapshot, change revision) (state, error) {
	wanted := change.apply(now.merged)
	if wanted.equal(now.merged) && len(now.statuses) < 2 {
		return wanted, nil
	}
	for round := range maxRounds {
		// A first comment overwrites nothing, so it needs no fresh look.
		if round > 0 || len(now.statuses) > 0 {
			var err error
			now, err = s.read(ctx, pull)
			// While the list lacks our comment, it may lack the first comment of a racing run too.
			for pauses := 0; err == nil && now.lagging && len(now.statuses) < 2 && pauses < lagPauses; pauses++ {
				if err = s.Sleep(ctx, change.pause); err == nil {
					now, err = s.read(ctx, pull)
				}
			}
			if err != nil {
				return wanted, err
			}
		}
		wanted = change.apply(now.merged)
		if len(wanted.Rows) == 0 {
			return wanted, s.delete(ctx, pull, now.statuses)
		}
		if wanted.equal(now.newest) {
			return wanted, s.delete(ctx, pull, now.statuses[:len(now.statuses)-1])
		}
		if err := s.write(ctx, pull, now, wanted, change.pause); err != nil {
			return wanted, err
		}
	}
	return wanted, &fault.Fault{Cause: fault.Stale, Detail: "other runs keep rewriting it"}
}

func (s *Store) write(ctx context.Context, pull forge.Pull, now snapshot, wanted state, pause time.Duration) error {
	marker := wanted.marker() + "\n"
	body := marker + s.Links.Comment(pull.Author, wanted.record(pull.Number), maxComment-len(marker))
	// An edit notifies nobody.
	before, after := now.merged.record(pull.Number), wanted.record(pull.Number)
	news := slices.ContainsFunc(after, func(r backport.Result) bool {
		old := before.Find(r.Target)
		calledBefore := r.SameProblem(old) && render.Calls(old, before)
		return render.Calls(r, after) && !calledBefore
	})
	// A slow run's edit could overwrite a disable, but not a comment that it has not seen.
	disables := slices.ContainsFunc(after, func(r backport.Result) bool { return r.Disables > before.Find(r.Target).Disables })
	if len(now.statuses) == 0 || news || disables {
		if err := s.post(ctx, pull, body); fault.CauseOf(err) != fault.Locked || len(now.statuses) == 0 {
			return err
		}
	}
	old := now.statuses[len(now.statuses)-1]
	switch err := s.GitHub.EditComment(ctx, pull, old, body); fault.CauseOf(err) {
	case "":
		edited := forge.Comment{ID: old.ID, Author: old.Author, Body: body}
		s.written = append(s.written, entry{pull: pull.Number, before: old, after: edited})
		return s.Sleep(ctx, pause)
	case fault.Stale:
		return nil
	case fault.Permission, fault.NotFound: // another token's, or deleted just now
		if fault.CauseOf(err) == fault.NotFound {
			s.written = append(s.written, entry{pull: pull.Number, before: old})
		}
		return s.post(ctx, pull, body)
	default:
		return err
	}
}

// delete leaves another token's comment if it must. Its rows are older, so they change nothing.
func (s *Store) delete(ctx context.Context, pull forge.Pull, comments []forge.Comment) error {
	for _, comment := range comments {
		err := s.GitHub.DeleteComment(ctx, s.Links.Repo, comment.ID)
		if err == nil {
			s.written = append(s.written, entry{pull: pull.Number, before: comment})
		} else if cause := fault.CauseOf(err); cause != fault.Permission && cause != fault.Locked {
			s.Warn(fault.Explain(fmt.Errorf("cannot delete an outdated status comment: %w", err)))
		}
	}
	return ctx.Err()
}
