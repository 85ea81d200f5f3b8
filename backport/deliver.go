package backport

import (
	"context"
	"fmt"
	"slices"
	"sync"

	"github.com/org/backport-action/internal/markdown"
)

// deliver pushes the branches, one push for each repository, and opens the pull requests.
func (r *run) deliver(ctx context.Context) {
	if r.Settings.DryRun {
		r.each(ctx, r.rehearse)
		return
	}
	var reading sync.WaitGroup
	defer reading.Wait()
	if r.Settings.CopyReviewers && slices.ContainsFunc(r.unfinished(), func(j *job) bool { return j.work.makeup.reviewable() }) {
		reading.Go(func() { _, _ = r.reviewers() })
	}

	byRepo := map[Repo][]*job{}
	for _, j := range r.unfinished() {
		byRepo[j.repo] = append(byRepo[j.repo], j)
	}
	for repo, jobs := range byRepo {
		updates := make([]Update, len(jobs))
		for i, j := range jobs {
			r.say(j, "pushing "+j.result.Branch)
			updates[i] = Update{Branch: j.result.Branch, To: j.work.tip().Hash}
		}
		for i, err := range r.Git.Push(ctx, repo, updates) {
			jobs[i].failOn(r.settlePush(ctx, jobs[i], err))
		}
	}
	r.each(ctx, r.open)
}

func (w work) tip() Commit { return w.commits[len(w.commits)-1] }

// settlePush deals with a branch that was there already: left by a killed run, pushed by a racing
// one, or somebody else's. Each push names the commit that it expects, so nothing unseen is overwritten.
func (r *run) settlePush(ctx context.Context, j *job, pushErr error) error {
	for tries := 0; tries < 3 && CauseOf(pushErr) == CauseStale; tries++ {
		if adopted, err := r.adoptIfOpened(ctx, j); adopted || err != nil {
			return err
		}
		found, err := r.claimBranch(ctx, j)
		if err != nil || j.result.Status != "" {
			return err
		}
		if found.Tree == j.work.tip().Tree && unseal(found, r.pull, j.result.Branch) == j.work.makeup {
			return nil
		}
		pushErr = r.Git.Push(ctx, j.repo, []Update{{j.result.Branch, found.Hash, j.work.tip().Hash}})[0]
	}
	if pushErr != nil {
		return fmt.Errorf("cannot push %s: %w", markdown.Code(j.result.Branch), pushErr)
	}
	return nil
}

// claimBranch returns the tip of the job's branch, or the zero Commit if there is none. If the
// action did not make that branch, it ends the job or fails.
func (r *run) claimBranch(ctx context.Context, j *job) (Commit, error) {
	name := j.result.Branch
	branches, err := r.GitHub.Branches(ctx, j.repo, name)
	i := slices.IndexFunc(branches, func(b Branch) bool { return b.Name == name })
	if err == nil && i >= 0 {
		err = r.Git.Fetch(ctx, j.repo, 1, branches[i].Tip)
	}
	if err != nil {
		return Commit{}, fmt.Errorf("cannot look at the branch %s: %w", markdown.Code(name), err)
	}
	if i < 0 {
		return Commit{}, nil
	}
	if tip, _ := r.Git.Commit(branches[i].Tip); unseal(tip, r.pull, name) != "" {
		return tip, nil
	}
	text := fmt.Sprintf("the branch %s holds commits that this action did not make for it, and they are never overwritten. "+
		"Open a pull request from it that names %s, or delete the branch and ask again", markdown.Code(name), r.pull.Repo.Reference(r.pull.Number, j.repo))
	if r.via != ViaSweep {
		return Commit{}, refuse(causeBranchTaken, text)
	}
	j.result.Conflict = nil
	j.finish(StatusWaiting, causeBranchTaken, "Someone is at work on it: "+text+".")
	return Commit{}, nil
}

// adoptIfOpened looks again for a backport, which a racing run may have opened meanwhile.
func (r *run) adoptIfOpened(ctx context.Context, j *job) (bool, error) {
	backports, err := r.findBackports(ctx, j.Target, j.result.Branch)
	open, ok := newest(backports, isOpen)
	if ok {
		r.adopt(ctx, j, open)
	}
	return ok, err
}

func (r *run) open(ctx context.Context, j *job) error {
	r.say(j, "opening the pull request")
	text := r.pullText(j, j.work.makeup, 0)
	wanted := NewPull{
		Head: j.result.Branch, Base: j.Target.Branch, Title: text.title, Body: r.notes(j) + text.body,
		Draft: r.Settings.Draft || !j.work.makeup.reviewable(),
	}
	backport, err := r.GitHub.CreatePull(ctx, j.repo, wanted)
	if CauseOf(err) == CauseNoDrafts {
		j.warn("the backport is an ordinary pull request, since this repository has no drafts", err)
		wanted.Draft, wanted.Title = false, text.undraftedTitle
		backport, err = r.GitHub.CreatePull(ctx, j.repo, wanted)
	}
	if CauseOf(err) == CausePullExists {
		if adopted, err := r.adoptIfOpened(ctx, j); adopted || err != nil {
			return err
		}
	}
	if err != nil {
		return fmt.Errorf("cannot open the pull request: %w", err)
	}
	j.link(backport)
	r.conclude(j, StatusCreated)
	r.addExtras(ctx, j, extras{backport: backport, makeup: j.work.makeup, commits: j.work.commits}, nil)
	return nil
}

func (r *run) rehearse(ctx context.Context, j *job) error {
	if _, err := r.claimBranch(ctx, j); err != nil || j.result.Status != "" {
		return err
	}
	r.conclude(j, StatusClean)
	return nil
}

// conclude ends a job whose work became a pull request, or would have.
func (r *run) conclude(j *job, status Status) {
	var reason string
	switch w := j.work; {
	case w.makeup == makeupConflict:
		status, reason = StatusConflict, "It conflicts, and a person must resolve the draft."
	case w.makeup == makeupEmpty:
		reason = "It holds one empty commit, to be filled by hand."
	case w.reused != nil:
		reason = fmt.Sprintf("It reuses the resolution in %s.", w.reused.Repo.Reference(w.reused.Number, r.pull.Repo))
	case len(w.included) > 0:
		reason = fmt.Sprintf("It includes %s, which the target lacks.", listEarlier(w.included, r.pull.Repo, r.pull.Repo))
	case len(w.series.settled) > 0:
		reason = "Conflicts were settled by `conflict_rules`; its description lists them."
	}
	j.finish(status, "", reason)
}
