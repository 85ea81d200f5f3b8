package local

import (
	"context"
	"fmt"

	"github.com/org/backport-action/internal/git"
	"github.com/org/backport-action/internal/local/clone"
	"github.com/org/backport-action/internal/markdown"
)

// pickAll returns nil once every step is dealt with. Each round goes by what git says, so it does not
// matter who ran git last, or whether that run was cut short.
func (r *Resolver) pickAll(ctx context.Context, job *Job) error {
	for {
		now, err := look(ctx, r.Clone)
		if err != nil {
			return err
		}
		if !job.owns(now.sequence) {
			return refuseOther(now.sequence)
		}
		if err := job.noteHandWork(ctx, r.Clone, now.head.Commit); err != nil {
			return err
		}
		atStop := job.Phase == stopped && now.head.Commit == job.At
		switch current := job.stepOf(now.sequence.Current); {
		case current >= 0 && (!atStop || current != job.Next):
			err = r.meetStop(ctx, job, current, now.status)
		case current >= 0, atStop && !now.status.Clean(): // git reset and git stash forget the pick, but keep its changes
			err = r.commit(ctx, job, now.status)
		case !now.status.Clean() && job.Phase == picking:
			return stopf("the work tree has changes, in %s, perhaps from a pick that was cut short. "+
				"Put them aside with `git stash --include-untracked`, and run %s", listed(changed(now.status)), continueCommand)
		case !now.status.Clean():
			return stopf("the work tree has changes, in %s. Commit them, with `git commit --amend` if they belong to "+
				"the last pick, or run `git stash`. Then run %s", listed(changed(now.status)), continueCommand)
		case atStop && !now.sequence.Picking():
			err = r.meetEndedPick(ctx, job)
		default:
			var done bool
			if done, err = r.pickMore(ctx, job, now); done {
				return err
			}
		}
		if err != nil {
			return err
		}
	}
}

// pickMore runs git until it stops. It keeps git's list where there is one, so that git cherry-pick --abort
// always goes back to the target.
func (r *Resolver) pickMore(ctx context.Context, job *Job, now situation) (done bool, _ error) {
	next, err := job.nextStep(ctx, r.Clone, now.head.Commit)
	if err != nil {
		return false, err
	}
	first := job.stepOf(now.sequence.First)
	next, end := max(next, first), len(job.Steps)
	if first < 0 && next == end {
		return true, job.mark(ctx, r.Clone, end, idle)
	}
	// Git would overwrite an ignored file. At any other it fails, and its own --continue then passes over the commit.
	if paths, err := r.Clone.UntrackedOf(ctx, job.standIns()[next:]...); err != nil {
		return false, err
	} else if len(paths) > 0 {
		return false, stopf("the pick would overwrite files that git does not track here: %s. Move them away, and run %s. To give up, run %s",
			listed(paths), continueCommand, abortCommand)
	}
	if first < 0 {
		job.PickedFrom = now.head.Commit
	}
	if err := job.mark(ctx, r.Clone, next, picking); err != nil {
		return false, err
	}
	if first == next { // git would pass over it
		end = next + 1
	}
	if first >= 0 && first < next {
		err = r.Clone.PickRest(ctx)
	} else {
		err = r.Clone.Pick(ctx, job.standIns()[next:end]...)
	}
	if err != nil {
		return false, r.unlessConflict(ctx, job, err)
	}
	return false, job.mark(ctx, r.Clone, end, idle)
}

// unlessConflict returns nil if git stopped at a conflict or at an empty pick, which the next round deals with.
func (r *Resolver) unlessConflict(ctx context.Context, job *Job, pickErr error) error {
	now, err := look(ctx, r.Clone)
	current := job.stepOf(now.sequence.Current)
	switch {
	case err != nil:
		return err
	case current < 0:
		return fmt.Errorf("cannot pick: %w", pickErr)
	case len(now.status.Unmerged) == 0 && len(now.status.Staged) > 0: // signing failed, or rerere has staged its guess
		return fmt.Errorf("%s is staged, but not committed: %w", job.Steps[current].Source.Short(), pickErr)
	}
	return job.mark(ctx, r.Clone, current, picking)
}

// meetStop settles what it can of a pick that git has stopped at, and gives the person the turn.
func (r *Resolver) meetStop(ctx context.Context, job *Job, current int, status clone.Status) error {
	if err := job.mark(ctx, r.Clone, current, stopped); err != nil || len(status.Unmerged) == 0 {
		return err
	}
	return r.settle(ctx, job, status.Unmerged)
}

// meetEndedPick decides about a pick that has ended without a commit. Only git cherry-pick --skip leaves it out:
// after git stash, git reset or git's --abort, the backport would lack it.
func (r *Resolver) meetEndedPick(ctx context.Context, job *Job) error {
	move, err := r.Clone.LastMove(ctx)
	if err != nil {
		return err
	}
	s := &job.Steps[job.Next]
	// Git's --skip and --abort both reset to a hash, and to the same one if the pick began here.
	byCherryPick := move == "reset: moving to "+string(job.At)
	maybeSkipped := byCherryPick || move == ""
	if byCherryPick && job.PickedFrom != job.At || maybeSkipped && s.Doubted {
		return job.mark(ctx, r.Clone, job.Next+1, idle)
	}
	if s.Doubted = maybeSkipped; s.Doubted {
		r.Log.Warning(fmt.Sprintf("Git does not show whether %s was skipped or aborted, so it is picked again. "+
			"If you skip it now, %s leaves it out.", s.Source.Short(), continueCommand))
	} else {
		r.Log.Warning(fmt.Sprintf("The pick of %s was reset or stashed, so it is picked again.", s.Source.Short()))
	}
	return job.mark(ctx, r.Clone, job.Next, idle)
}

// commit ends the step that the job has stopped at, if its conflicts are resolved.
func (r *Resolver) commit(ctx context.Context, job *Job, status clone.Status) error {
	s := &job.Steps[job.Next]
	switch {
	case len(status.Unmerged) > 0:
		return r.askForHelp(job, status.Unmerged)
	case len(status.Unstaged) > 0:
		return stopf("some changes are not staged, in %s. Run `git add` or `git restore` on them, and then %s",
			listed(status.Unstaged), continueCommand)
	}
	if paths, err := r.Clone.UntrackedOf(ctx, s.StandIn); err != nil { // git reset unstages the files that a pick adds
		return err
	} else if len(paths) > 0 {
		return stopf("some of the commit's files are not tracked: %s. `git add` or delete them, and run %s", listed(paths), continueCommand)
	}
	if paths, err := r.markedFiles(ctx, job); err != nil {
		return err
	} else if len(paths) > 0 {
		return stopf("conflict markers are left in %s. Remove them, `git add` the files, and run %s", listed(paths), continueCommand)
	}
	if s.Empty = len(status.Staged) == 0; s.Empty {
		r.Log.Info(fmt.Sprintf("%s: %s changes nothing here, and is dropped", job, s.Source.Short()))
		if err := r.Clone.DropPick(ctx); err != nil {
			return err
		}
	} else if err := r.Clone.CommitAs(ctx, s.StandIn); err != nil {
		return fmt.Errorf("cannot commit: %w", err)
	}
	return job.mark(ctx, r.Clone, job.Next+1, idle)
}

func (r *Resolver) askForHelp(job *Job, files []clone.Unmerged) error {
	r.Log.Info(fmt.Sprintf("%s: commit %d of %d, %s, conflicts in:", job, job.Next+1, len(job.Steps), job.Steps[job.Next].Source.Short()))
	for _, file := range files {
		r.Log.Info(fmt.Sprintf("  %s: %s", markdown.Code(file.Path), kindOf(file)))
	}
	if len(job.Steps) > 1 || job.ByHand {
		r.Log.Info("To leave this commit out, run `git cherry-pick --skip` before you go on.")
	}
	return stopf("resolve the conflicts, `git add` the files, and run %s. To give up, run %s", continueCommand, abortCommand)
}

// kindOf tells what the index shows of a conflict.
func kindOf(file clone.Unmerged) git.ConflictKind {
	var absent git.Entry
	switch base, target, source := file.Base != absent, file.Target != absent, file.Source != absent; {
	case target && source && base:
		return git.BothChanged
	case target && source:
		return git.BothAdded
	case source && base:
		return git.DeletedOnTarget
	case target && base:
		return git.DeletedBySource
	}
	return git.Renamed
}
