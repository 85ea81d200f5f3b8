package local

import (
	"cmp"
	"context"
	"fmt"
	"strings"

	"github.com/org/backport-action/internal/change/resolve"
	"github.com/org/backport-action/internal/fault"
	"github.com/org/backport-action/internal/forge"
	"github.com/org/backport-action/internal/markdown"
	"github.com/org/backport-action/internal/publish/pull"
)

// publish takes a branch on which all is picked to its pull request. The job stays until the end, so
// running it again finishes whatever was cut short.
func (r *Resolver) publish(ctx context.Context, job *Job) (string, error) {
	if same, err := r.Clone.SameFiles(ctx, job.Start, job.At); err != nil {
		return "", err
	} else if same {
		r.Log.Info(fmt.Sprintf("%s: the pick is empty, so there is nothing to backport.", job))
		return "", abort(ctx, r.Clone, r.Log, job)
	}
	skipped, err := r.checkCommits(ctx, job)
	if err != nil {
		return "", err
	}
	f, err := r.readAgain(ctx, job)
	if err != nil {
		return "", err
	}
	if err := r.refuseRewritten(ctx, job, f); err != nil {
		return "", err
	}
	backport, err := r.deliver(ctx, job, f, job.work(skipped))
	if err != nil {
		return "", err
	}
	if err := goHome(ctx, r.Clone, job); err != nil && ctx.Err() == nil {
		r.Log.Warning(fmt.Sprintf("You are still on %s: %v.", markdown.Code(job.Branch), err))
	}
	if err := r.Clone.SetNote(ctx, job.Branch, ""); err != nil {
		return backport.URL, err
	}
	r.Log.Info(fmt.Sprintf("%s: done. The branch %s stays in your clone.", job, markdown.Code(job.Branch)))
	return backport.URL, nil
}

// checkCommits refuses markers, which git's own --continue commits, and returns the steps that were skipped.
func (r *Resolver) checkCommits(ctx context.Context, job *Job) (skipped []int, _ error) {
	if paths, err := r.markedFiles(ctx, job); err != nil {
		return nil, err
	} else if len(paths) > 0 {
		return nil, stopf("conflict markers were committed in %s. Remove them, run `git commit --all --amend`, and then %s",
			listed(paths), continueCommand)
	}
	commits, err := r.Clone.Log(ctx, job.Start, job.At)
	if err != nil {
		return nil, err
	}
	skipped, err = job.leftOut(ctx, r.Clone, commits)
	for _, at := range skipped {
		r.Log.Warning(fmt.Sprintf("The branch has no pick of %s, which was skipped or squashed.", job.Steps[at].Source.Short()))
	}
	return skipped, err
}

// readAgain fails if the backport is no longer needed: resolving may have taken days.
func (r *Resolver) readAgain(ctx context.Context, job *Job) (facts, error) {
	match, err := r.findTarget(ctx, job.Target.String())
	if err != nil {
		return facts{}, err
	}
	f, err := r.read(ctx, job, match.Tip)
	if err != nil {
		return facts{}, err
	}
	_, isDraft := f.draft()
	_, isOwn := f.ownPull(job)
	kept := fmt.Sprintf("Your work is on %s", markdown.Code(job.Branch))
	switch {
	case f.has.Has():
		return facts{}, stopf("the target has got the change meanwhile: %s. %s. To tidy up, run %s", f.evidence(), kept, abortCommand)
	case f.has.Open.Number != 0 && !isDraft && !isOwn:
		return facts{}, stopf("somebody has opened or changed the backport %s meanwhile, and that is never overwritten. %s. "+
			"If that one is closed, run %s, and else %s", f.has.Open.URL, kept, continueCommand, abortCommand)
	}
	baseTip, err := f.targets.Tip(ctx, job.Repo, f.backport.Original.Base.Name)
	if err != nil {
		return facts{}, err
	}
	base, err := f.presence.ReadBase(ctx, f.backport.Original, baseTip)
	f.backport.Revert = base.Revert(f.landing)
	return f, err
}

// refuseRewritten fails if the branch would bring back commits that the target has dropped since the job began.
func (r *Resolver) refuseRewritten(ctx context.Context, job *Job, f facts) error {
	if f.tip() == job.Start {
		return nil
	}
	if err := r.fetchFrom(ctx, f.backport.Repo, f.tip()); err != nil {
		return err
	}
	if kept, err := r.Clone.Contains(ctx, f.tip(), job.Start); kept || err != nil {
		return err
	}
	if brings, err := r.Clone.Contains(ctx, job.At, job.Start); !brings || err != nil {
		return err
	}
	// A shallow clone that was cut meanwhile looks the same, and the rebase does it no harm.
	return stopf("the target seems to have been rewritten, and your branch would bring back what it has dropped. Run %s, and then %s",
		command("git", "rebase", "--onto", f.tip().Short(), job.Start.Short()), continueCommand)
}

// deliver pushes, and then opens the pull request or brings the one that is open up to date.
func (r *Resolver) deliver(ctx context.Context, job *Job, f facts, work resolve.Result) (forge.Pull, error) {
	f.backport.Kind = work.Kind
	tip, notes := job.At, pull.Notes(f.backport, work)
	open, isOwn := f.ownPull(job)
	if isOwn {
		repo := open.Repo
		if open.Fork {
			repo = f.pushRepo
		}
		if err := r.pushTo(ctx, job, repo, open.Head.Name, tip, open.Head.Tip); err != nil {
			return forge.Pull{}, err
		}
		return r.update(ctx, job, f, open, notes)
	}
	repo, err := r.push(ctx, job, f, tip)
	if err != nil {
		return forge.Pull{}, err
	}
	if draft, ok := f.draft(); ok && repo.Is(cmp.Or(draft.HeadRepo, draft.Repo)) {
		return r.update(ctx, job, f, draft, notes)
	}
	if !repo.Is(f.backport.Repo) {
		login, _ := r.GitHub.Login(ctx) // an app's token cannot ask, and owns no fork
		f.backport.Fork, f.backport.OwnFork, f.backport.Outsider = repo, strings.EqualFold(login, repo.Owner), true
	}
	r.Log.Info(fmt.Sprintf("%s: opening the pull request", job))
	opened, warnings, err := r.publisher().Open(ctx, f.backport, notes)
	if err != nil {
		return forge.Pull{}, fmt.Errorf("the branch is pushed, but the pull request cannot be opened: %w", err)
	}
	for _, warning := range warnings {
		r.Log.Warning(warning)
	}
	return opened, r.complete(ctx, job, f, pull.Extras{Pull: opened, JustOpened: true})
}

// update finishes the action's draft, or a pull request that an interrupted command has opened.
func (r *Resolver) update(ctx context.Context, job *Job, f facts, open forge.Pull, notes string) (_ forge.Pull, err error) {
	r.Log.Info(fmt.Sprintf("%s: updating the pull request", job))
	keeper := pull.Keeper{GitHub: r.GitHub, Options: r.publisher().Options}
	if open, err = keeper.Clear(ctx, open, pull.HasConflictNotice(open)); err == nil {
		open, err = keeper.Renote(ctx, open, f.backport.Kind, notes)
	}
	if err != nil {
		return forge.Pull{}, fmt.Errorf("the resolution is pushed to %s, but %w", open.URL, err)
	}
	events, err := r.GitHub.Events(ctx, open)
	if err != nil {
		return forge.Pull{}, err
	}
	return open, r.complete(ctx, job, f, pull.Extras{Pull: open, Events: events})
}

// complete sets the extras, and leaves to the action those that the token may not set.
func (r *Resolver) complete(ctx context.Context, job *Job, f facts, extras pull.Extras) error {
	original := f.backport.Original
	extras.Backport = f.backport
	extras.Reviewed = func() ([]forge.User, error) { return r.GitHub.Reviewers(ctx, original) }
	extras.Milestone = func() (forge.Milestone, error) { return f.targets.MilestoneOf(ctx, job.Target, original) }
	pending, warnings := r.publisher().Complete(ctx, extras)
	if ctx.Err() != nil {
		return ctx.Err()
	}
	if len(pending) == 0 || !extras.Pull.Fork { // from a fork, the refusals are no news
		for _, warning := range warnings {
			r.Log.Warning(warning)
		}
	}
	if len(pending) == 0 {
		return nil
	}
	now, err := r.GitHub.Pull(ctx, extras.Pull.Repo, extras.Pull.Number) // its text may have got its number
	if err == nil {
		err = r.publisher().HandOver(ctx, now)
	}
	if err != nil {
		r.Log.Warning(fault.Warning("cannot leave the rest to the action", err))
		return ctx.Err()
	}
	r.Log.Info(fmt.Sprintf("%s: left for the action to set: %s", job, strings.Join(pending, ", ")))
	return nil
}

// publisher never turns on auto-merge: nobody but its maker has seen a person's backport.
func (r *Resolver) publisher() pull.Publisher {
	s, naming := r.Settings, r.naming()
	return pull.Publisher{GitHub: r.GitHub, Options: pull.Options{
		Title: s.PullTitle, Body: s.PullBody, Draft: s.Draft, Labels: s.Labels,
		CopiesLabel:   func(label string) bool { return naming.Copies(s.CopyLabels, label) },
		CopyReviewers: s.CopyReviewers, Reviewers: s.Reviewers, Assignees: s.Assignees,
	}}
}
