package local

import (
	"context"
	"fmt"

	"github.com/org/backport-action/internal/local/clone"
	"github.com/org/backport-action/internal/markdown"
)

// Continue goes on with a job, and returns what Start does.
func (r *Resolver) Continue(ctx context.Context, job *Job) (string, error) {
	if err := r.refuseGivenUp(ctx, job); err != nil {
		return "", thenRun(job.wayOn(), err)
	}
	if err := r.returnTo(ctx, job); err != nil {
		return "", thenRun(job.wayOn(), err)
	}
	return r.run(ctx, job)
}

func (j *Job) wayOn() string {
	return fmt.Sprintf("What is done so far is on the branch %s. Go on with %s, or give up with %s.",
		markdown.Code(j.Branch), continueCommand, abortCommand)
}

// refuseGivenUp fails if nothing of the job is left, as after git cherry-pick --abort.
func (r *Resolver) refuseGivenUp(ctx context.Context, job *Job) error {
	now, err := look(ctx, r.Clone)
	if err != nil {
		return err
	}
	tip, err := r.Clone.Tip(ctx, job.Branch)
	atPick := now.head.Branch == job.Branch && (now.sequence.Picking() || !now.status.Clean())
	notYetPicked := tip == job.Start && job.At == job.Start && job.Phase != stopped
	if err != nil || atPick || notYetPicked || job.begun(tip) {
		return err
	}
	return stopf("nothing of %s is picked: the pick was aborted, stashed or skipped, or never began. "+
		"Start again with %s, or tidy up with %s", job, job.startCommand(), abortCommand)
}

// returnTo checks out the job's branch, if the person has left it.
func (r *Resolver) returnTo(ctx context.Context, job *Job) error {
	now, err := look(ctx, r.Clone)
	if err != nil || now.head.Branch == job.Branch {
		return err
	}
	if job.owns(now.sequence) && now.sequence.Current == "" { // git checkout keeps the list of picks
		if err := r.Clone.ForgetList(ctx); err != nil {
			return err
		}
	}
	if err := r.requireClean(ctx); err != nil {
		return err
	}
	job.Home = now.head
	if job.Phase == stopped { // leaving a pick is not skipping it
		job.Phase = idle
	}
	if err := job.save(ctx, r.Clone); err != nil {
		return err
	}
	return r.Clone.Switch(ctx, clone.Place{Branch: job.Branch})
}

// run takes a job whose branch is checked out as far as it can go.
func (r *Resolver) run(ctx context.Context, job *Job) (url string, err error) {
	job.Flags = r.Flags
	if err = r.pickAll(ctx, job); err == nil {
		url, err = r.publish(ctx, job)
	}
	return url, thenRun(job.wayOn(), err)
}
