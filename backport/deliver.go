package backport

import (
	"context"
	"fmt"
	"slices"
	"strings"
	"sync"
)

// deliver pushes the branches, one push for each repository, and opens the pull requests.
func (r *run) deliver(ctx context.Context) {
	if r.Settings.DryRun {
		r.each(ctx, r.rehearse)
		return
	}
	var reading sync.WaitGroup
	defer reading.Wait()
	if r.Settings.CopyReviewers && slices.ContainsFunc(r.active(), func(j *job) bool { return j.work.makeup.reviewable() }) {
		reading.Go(func() { _, _ = r.reviewers() })
	}

	byRepo := map[Repo][]*job{}
	for _, j := range r.active() {
		byRepo[j.repo] = append(byRepo[j.repo], j)
	}
	for repo, jobs := range byRepo {
		updates := make([]Update, len(jobs))
		for i, j := range jobs {
			r.say(j, "pushing "+j.result.Branch)
			updates[i] = Update{Branch: j.result.Branch, To: j.work.tip().Hash}
		}
		for i, err := range r.Git.Push(ctx, repo, updates) {
			jobs[i].failOn(r.retryStalePush(ctx, jobs[i], err))
		}
	}
	r.each(ctx, r.open)
}

func (w work) tip() Commit { return w.commits[len(w.commits)-1] }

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
	r.addExtras(ctx, j, extras{backport: backport, makeup: r.makeupAtOpening(ctx, j, backport), commits: j.work.commits}, nil)
	return nil
}

// makeupAtOpening allows for a person or a racing run that moved the branch after our push. What
// they put there must not pass for an exact pick, which may be merged unseen.
func (r *run) makeupAtOpening(ctx context.Context, j *job, backport Pull) makeup {
	ours := j.work.makeup
	if backport.Head.Tip == j.work.tip().Hash {
		return ours
	}
	if found, _ := r.makeupOf(ctx, backport); found == ours {
		return ours
	}
	const text = "Its branch was changed by someone else before it was opened, so check its commits."
	j.result.Reason, j.result.Warnings = strings.TrimSpace(j.result.Reason+" "+text), append(j.result.Warnings, text)
	if ours.exact() {
		return makeupAdapted
	}
	return ours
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
		reason = fmt.Sprintf("It includes %s, which the target lacks.", listPrerequisites(w.included, r.pull.Repo, r.pull.Repo))
	case len(w.series.settled) > 0:
		reason = "Conflicts were settled by `conflict_rules`; its description lists them."
	}
	j.finish(status, "", reason)
}
