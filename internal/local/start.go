package local

import (
	"context"
	"fmt"
	"slices"

	"github.com/org/backport-action/internal/change/pick"
	"github.com/org/backport-action/internal/change/seal"
	"github.com/org/backport-action/internal/fault"
	"github.com/org/backport-action/internal/git"
	"github.com/org/backport-action/internal/markdown"
	"github.com/org/backport-action/internal/publish/branch"
	"github.com/org/backport-action/internal/publish/pull"
)

// A Request is what a person asks for.
type Request struct {
	Number int
	Target string
	// Force picks although the target's messages say that it has the change.
	Force bool
}

// Start begins a backport, or goes on with the same one. It returns the URL of the open backport, or "" if
// none is needed. An error says what is left, and the next command.
func (r *Resolver) Start(ctx context.Context, request Request) (string, error) {
	job, url, err := r.prepare(ctx, request)
	if err != nil || job == nil {
		return url, thenRun("Nothing was picked. To try again, run the same command.", err)
	}
	return r.run(ctx, job)
}

// prepare leaves the work tree on the job's branch. It returns no job if there is nothing to do.
func (r *Resolver) prepare(ctx context.Context, request Request) (_ *Job, url string, _ error) {
	match, err := r.findTarget(ctx, request.Target)
	if err != nil {
		return nil, "", err
	}
	job := &Job{Repo: r.Settings.Repo, Number: request.Number, Target: match.Target, Flags: r.Flags}
	if request.Force {
		job.Overruled = match.Tip
	}
	earlier, underWay, err := r.findEarlier(ctx, job)
	if err != nil {
		return nil, "", err
	}
	if underWay {
		for i := range earlier.Steps { // this command is what follows git's --abort
			earlier.Steps[i].Doubted = false
		}
		return earlier, "", r.returnTo(ctx, earlier)
	}
	if err := r.requireClean(ctx); err != nil {
		return nil, "", err
	}
	r.Log.Info(fmt.Sprintf("%s: reading what landed, and what the target has", job))
	f, err := r.read(ctx, job, match.Tip)
	if err != nil {
		return nil, "", err
	}
	if (!f.has.Has() || f.has.Lookalike) && f.has.Open.Number == 0 && !request.Force {
		if f, err = r.lookCloser(ctx, job, f); err != nil {
			return nil, "", err
		}
	}
	if needed, err := r.needed(job, f); !needed {
		return nil, f.has.Open.URL, err
	}
	return job, "", r.begin(ctx, job, earlier, f)
}

// lookCloser finds out what only a pick can tell: that the target has a silent copy, or that the change must wait.
func (r *Resolver) lookCloser(ctx context.Context, job *Job, f facts) (facts, error) {
	alone, err := r.tryPick(ctx, f)
	switch {
	case err != nil: // the person's git may do better
	case alone.Clean():
		return f, r.refuseEarly(ctx, job, f, alone)
	case !f.has.Has():
		f, err = f.withPatches(ctx)
	}
	if err != nil && ctx.Err() == nil {
		r.Log.Warning(fault.Warning("the target could not be searched for a hand-made backport, or one that must come first", err))
	}
	return f, ctx.Err()
}

// findEarlier returns an earlier job for the same backport, or nil, and whether it has got anywhere.
func (r *Resolver) findEarlier(ctx context.Context, job *Job) (_ *Job, underWay bool, _ error) {
	all, err := jobs(ctx, r.Clone)
	at := slices.IndexFunc(all, func(j *Job) bool { return j.Repo.Is(job.Repo) && j.Number == job.Number && j.Target.Is(job.Target) })
	if at < 0 {
		return nil, false, err
	}
	earlier := all[at]
	if err := refuseElsewhere(ctx, r.Clone, earlier.Branch); err != nil {
		return nil, false, err
	}
	now, err := look(ctx, r.Clone)
	if err != nil {
		return nil, false, err
	}
	tip, err := r.Clone.Tip(ctx, earlier.Branch)
	atPick := now.head.Branch == earlier.Branch && now.sequence.Picking()
	return earlier, atPick || earlier.begun(tip), err
}

// needed tells the person if there is nothing to pick.
func (r *Resolver) needed(job *Job, f facts) (bool, error) {
	open := f.has.Open
	_, isDraft := f.draft()
	switch {
	case f.has.Has():
		r.Log.Info(fmt.Sprintf("%s: the target has it already: %s. To pick it anyway, add `--force`.", job, f.evidence()))
	case open.Number == 0 && len(f.has.Rest.Steps) == 0:
		r.Log.Info(fmt.Sprintf("%s: there is nothing to pick, since the pull request changed nothing.", job))
	case isDraft && len(pull.Carried(open)) > 0:
		return false, stopf("the draft %s also holds changes that were asked for together with it, and this would drop them. "+
			"Resolve it on its branch, with `gh pr checkout %d`", open.URL, open.Number)
	case open.Number == 0 || isDraft:
		return true, nil
	case pull.HasConflictNotice(open) || f.open.Kind == seal.Conflict && open.Draft:
		return false, stopf("somebody has pushed to the draft %s, and that is never overwritten. "+
			"Go on from their work with `gh pr checkout %d`, or close it, delete its branch and run this again", open.URL, open.Number)
	default:
		r.Log.Info(fmt.Sprintf("%s: a backport is open already.", job))
	}
	return false, nil
}

// begin stores the job before it makes the branch, so that no branch of ours is ever without one.
func (r *Resolver) begin(ctx context.Context, job, earlier *Job, f facts) (err error) {
	job.Branch, job.Start, job.At = f.backport.Head, f.tip(), f.tip()
	if draft, ok := f.draft(); ok {
		job.Branch = draft.Head.Name
	}
	_, onGitHub, err := r.destination(ctx, job, f, "")
	if err != nil {
		return err
	}
	if err := refuseElsewhere(ctx, r.Clone, job.Branch); err != nil {
		return err
	}
	r.Log.Info(fmt.Sprintf("%s: fetching", job))
	if err := r.fetch(ctx, f); err != nil {
		return err
	}
	if err := r.notePlaces(ctx, job, earlier, onGitHub, f.open.Sealed.Hash); err != nil {
		return err
	}
	if job.Steps, err = r.writeStandIns(ctx, job, f); err != nil {
		return err
	}
	r.tellOf(job, f)
	if earlier != nil && earlier.Branch != job.Branch {
		err = r.Clone.SetNote(ctx, earlier.Branch, "")
	}
	if err == nil {
		err = job.save(ctx, r.Clone)
	}
	if err == nil {
		err = r.startBranch(ctx, job)
	}
	return err
}

// startBranch forgets the job if git refuses, as it does when an untracked file is in the way.
func (r *Resolver) startBranch(ctx context.Context, job *Job) error {
	err := r.Clone.StartBranch(ctx, job.Branch, job.Start)
	if err == nil {
		return nil
	}
	if tip, unknown := r.Clone.Tip(ctx, job.Branch); unknown == nil && tip == job.Before {
		_ = r.Clone.SetNote(ctx, job.Branch, "") // one that stays does no harm
	}
	return fmt.Errorf("cannot check out %s: %w", markdown.Code(job.Branch), err)
}

// notePlaces notes what --abort must put back. It refuses a branch that holds more than the target, unless
// it is at one of the tips that the action made.
func (r *Resolver) notePlaces(ctx context.Context, job, earlier *Job, byAction ...git.Hash) (err error) {
	if job.Home, err = r.Clone.Head(ctx); err != nil {
		return err
	}
	if job.Before, err = r.Clone.Tip(ctx, job.Branch); err != nil || job.Before == "" {
		return err
	}
	if earlier != nil && earlier.Branch == job.Branch {
		if job.Before = earlier.Before; job.Home.Branch == job.Branch {
			job.Home = earlier.Home
		}
		return nil
	}
	if spare, err := r.Clone.Contains(ctx, job.Start, job.Before); spare || err != nil || slices.Contains(byAction, job.Before) {
		return err
	}
	return stopf("your branch %s holds commits that the target lacks, and they are never reset. "+
		"Push it and open its pull request yourself, or move it aside with %s and run this again",
		markdown.Code(job.Branch), command("git", "branch", "-m", job.Branch, job.Branch+"-old"))
}

// fetch names the parents too, which a shallow clone may lack although it has the commits.
func (r *Resolver) fetch(ctx context.Context, f facts) error {
	wanted := map[git.Repo][]git.Hash{f.backport.Repo: {f.tip()}}
	home := f.backport.Original.Repo
	for _, s := range f.has.Rest.Steps {
		wanted[home] = append(wanted[home], s.Commit.Parents[0], s.Commit.Hash)
	}
	for repo, commits := range wanted {
		if err := r.fetchFrom(ctx, repo, slices.Compact(commits)...); err != nil {
			return err
		}
	}
	return nil
}

// fetchFrom tries the clone's remote, and then the repository's URL.
func (r *Resolver) fetchFrom(ctx context.Context, repo git.Repo, commits ...git.Hash) error {
	from, url := r.Remotes.address(repo), r.Remotes.url(repo)
	err := r.Clone.Fetch(ctx, from, commits...)
	if err != nil && (from == url || r.Clone.Fetch(ctx, url, commits...) != nil) {
		return fmt.Errorf("cannot fetch from %s: %w", repo, err)
	}
	return nil
}

// writeStandIns stores each commit to pick again, with the message that the action would give it.
func (r *Resolver) writeStandIns(ctx context.Context, job *Job, f facts) ([]step, error) {
	committer, err := r.Clone.Committer(ctx)
	if err != nil {
		return nil, err
	}
	var picks []pick.Picked
	for _, s := range f.has.Rest.Steps {
		picks = append(picks, pick.Picked{Source: s.Commit, From: f.has.Rest, Tree: s.Change.New})
	}
	builder := branch.Builder{
		Git: r.Git, Committer: committer, SignOff: r.Settings.SignOff, VersionFile: r.Settings.VersionFile, Now: r.Now,
	}
	built, err := builder.Build(ctx, f.head(f.backport.Repo, job), job.Start, seal.None, picks)
	if err != nil {
		return nil, err
	}
	for _, warning := range built.Warnings {
		r.Log.Warning(warning)
	}
	steps := make([]step, len(picks))
	for i, standIn := range built.Commits {
		standIn.Parents, steps[i].Source = picks[i].Source.Parents, picks[i].Source.Hash
		if steps[i].StandIn, err = r.Clone.WriteCommit(ctx, standIn); err != nil {
			return nil, err
		}
	}
	return steps, nil
}

// tellOf says what may spare the person their work.
func (r *Resolver) tellOf(job *Job, f facts) {
	home := job.Repo
	if len(f.recorded.Prerequisites) > 0 {
		r.Log.Warning(fmt.Sprintf("The action found that it builds on %s. With that on the target, it applies cleanly.",
			pull.ListPrerequisites(f.recorded.Prerequisites, home, home)))
	}
	if f.has.Revert != nil {
		r.Log.Warning(fmt.Sprintf("It was on the target before, and %s reverted it.", f.has.Revert.Hash.Short()))
	}
}
