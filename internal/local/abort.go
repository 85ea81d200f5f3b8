package local

import (
	"context"
	"fmt"

	"github.com/org/backport-action/internal/local/clone"
	"github.com/org/backport-action/internal/markdown"
)

// Abort puts the work tree and the job's branch back as they were. A branch on which a person has committed
// with git itself stays, with its job. It needs no network.
func Abort(ctx context.Context, c clone.Clone, log Log, job *Job) error {
	return thenRun("To finish giving up, run "+abortCommand+" again.", abort(ctx, c, log, job))
}

func abort(ctx context.Context, c clone.Clone, log Log, job *Job) error {
	if err := leave(ctx, c, job); err != nil {
		return err
	}
	tip, err := c.Tip(ctx, job.Branch)
	if err != nil {
		return err
	}
	if job.begun(tip) {
		if err := job.noteHandWork(ctx, c, tip); err != nil {
			return err
		}
		if job.ByHand {
			log.Info(fmt.Sprintf("%s: given up. The branch %s holds commits of yours, so it stays. Take it up again with %s, "+
				"or delete it with %s.", job, markdown.Code(job.Branch), job.startCommand(), command("git", "branch", "-D", job.Branch)))
			return job.save(ctx, c)
		}
		log.Info(fmt.Sprintf("%s: the picks so far were at %s.", job, tip.Short()))
	}
	switch {
	case job.Home.Branch == job.Branch && job.Before != "":
		err = c.StartBranch(ctx, job.Branch, job.Before)
	case tip != "":
		err = c.MoveBranch(ctx, job.Branch, tip, job.Before)
	}
	if err == nil {
		err = c.SetNote(ctx, job.Branch, "")
	}
	if err != nil {
		return err
	}
	if len(job.Pushed) > 0 {
		log.Warning(fmt.Sprintf("The branch %s may have been pushed. Nothing on GitHub was undone.", markdown.Code(job.Branch)))
	}
	log.Info(fmt.Sprintf("%s: given up. The clone is as it was.", job))
	return nil
}

// leave ends the job's pick, and goes back to where the person was.
func leave(ctx context.Context, c clone.Clone, job *Job) error {
	now, err := look(ctx, c)
	if err != nil {
		return err
	}
	onBranch, ours := now.head.Branch == job.Branch, job.owns(now.sequence)
	atStop := job.Phase == stopped && now.head.Commit == job.At
	switch {
	case now.sequence.Other != "", onBranch && !ours:
		return refuseOther(now.sequence)
	case onBranch && (now.sequence.Current != "" || atStop && len(now.status.Unmerged) > 0):
		if err := c.QuitPicking(ctx); err != nil {
			return fmt.Errorf("cannot undo the pick, perhaps because a staged file was edited since, which `git add` mends: %w", err)
		}
	case ours && now.sequence.Picking(): // what is staged is not from a pick, so it stays
		if err := c.ForgetList(ctx); err != nil {
			return err
		}
	}
	if job.Phase == stopped {
		job.Phase = idle
		if err := job.save(ctx, c); err != nil {
			return err
		}
	}
	if !onBranch {
		return nil
	}
	return goHome(ctx, c, job)
}

// goHome detaches HEAD if the person's branch is gone, or is in another work tree by now.
func goHome(ctx context.Context, c clone.Clone, job *Job) error {
	home := job.Home
	if home.Branch == job.Branch {
		return nil
	}
	if home.Branch != "" {
		tip, err := c.Tip(ctx, home.Branch)
		if err != nil {
			return err
		}
		dir, err := c.WorkTreeOf(ctx, home.Branch)
		if err != nil {
			return err
		}
		if tip == "" || dir != "" {
			home.Branch = ""
		}
	}
	if home.Commit == "" { // the clone had nothing checked out
		home.Commit = job.Start
	}
	return c.Switch(ctx, home)
}
