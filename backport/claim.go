package backport

import (
	"context"
	"fmt"
	"slices"

	"github.com/org/backport-action/internal/markdown"
)

// claimDepth takes in a backport of one commit, and the commit that it was built on.
const claimDepth = 2

// retryStalePush deals with a branch that was there already: left by a killed run, pushed by a racing
// one, or somebody else's. Each push names the commit that it expects, so nothing unseen is overwritten.
func (r *run) retryStalePush(ctx context.Context, j *job, pushErr error) error {
	for tries := 0; tries < 3 && CauseOf(pushErr) == CauseStale; tries++ {
		if adopted, err := r.adoptIfOpened(ctx, j); adopted || err != nil {
			return err
		}
		found, err := r.claimBranch(ctx, j)
		if err != nil || j.result.Status != "" {
			return err
		}
		theirs, err := r.ownCommits(ctx, j, found)
		if err != nil {
			return err
		}
		sameMakeup := unseal(found, r.pull, j.result.Branch) == j.work.makeup
		if sameMakeup && sameWork(theirs, j.work.commits) {
			j.work.commits = theirs
			return nil
		}
		if err := r.checkUnshared(ctx, j); err != nil {
			return err
		}
		pushErr = r.Git.Push(ctx, j.repo, []Update{{j.result.Branch, found.Hash, j.work.tip().Hash}})[0]
		if pushErr == nil && found.Hash != "" && !sameMakeup {
			pushErr = r.restoreIfOpened(ctx, j, found.Hash)
		}
	}
	if pushErr != nil {
		return fmt.Errorf("cannot push %s: %w", markdown.Code(j.result.Branch), pushErr)
	}
	return nil
}

// checkUnshared protects a backport whose base a person has changed: it would get this target's commits.
func (r *run) checkUnshared(ctx context.Context, j *job) error {
	pulls, err := r.GitHub.PullsFrom(ctx, j.repo, j.result.Branch)
	if err != nil {
		return fmt.Errorf("cannot look at the branch %s: %w", markdown.Code(j.result.Branch), err)
	}
	other, shared := newest(pulls, func(p Pull) bool {
		return p.Open && !p.Fork && p.Head.Name == j.result.Branch && p.Base.Name != j.Target.Branch
	})
	if !shared {
		return nil
	}
	return refuse(causeBranchTaken, fmt.Sprintf("the branch %s is the head of %s, which now goes to %s. Ask again once that is merged or closed",
		markdown.Code(j.result.Branch), j.repo.Reference(other.Number, r.pull.Repo), markdown.Code(other.Base.Name)))
}

// restoreIfOpened takes our push back if a racing run has just opened its pull request from the commits
// that we replaced. That one would promise a clean pick, say, and hold conflict markers.
func (r *run) restoreIfOpened(ctx context.Context, j *job, replaced Hash) error {
	backports, err := r.findBackports(ctx, j.Target, j.result.Branch)
	if err != nil || !slices.ContainsFunc(backports, isOpen) {
		return err
	}
	return r.Git.Push(ctx, j.repo, []Update{{j.result.Branch, j.work.tip().Hash, replaced}})[0]
}

// ownCommits returns the commits of a branch that the action made, oldest first. It fetches the one
// below them too, without which they could not be pushed back.
func (r *run) ownCommits(ctx context.Context, j *job, tip Commit) ([]Commit, error) {
	var commits []Commit
	for commit, depth := tip, claimDepth; unseal(commit, r.pull, j.result.Branch) != "" && len(commit.Parents) == 1; {
		if commits = append(commits, commit); len(commits) == depth {
			depth *= 4
			if err := r.Git.Fetch(ctx, j.repo, depth, tip.Hash); err != nil {
				return nil, fmt.Errorf("cannot look at the branch %s: %w", markdown.Code(j.result.Branch), err)
			}
		}
		commit, _ = r.Git.Commit(commit.Parents[0])
	}
	slices.Reverse(commits)
	return commits, nil
}

// sameWork overlooks only the committer and the dates. The same files are not enough: the branch of a
// backport that was merged and then reverted has those too.
func sameWork(a, b []Commit) bool {
	return slices.EqualFunc(a, b, func(a, b Commit) bool { return a.Tree == b.Tree && a.Message == b.Message }) && a[0].Parents[0] == b[0].Parents[0]
}

// claimBranch returns the tip of the job's branch, or the zero Commit if there is none. If the
// action did not make that branch, it ends the job or fails.
func (r *run) claimBranch(ctx context.Context, j *job) (Commit, error) {
	name := j.result.Branch
	branches, err := r.GitHub.Branches(ctx, j.repo, name)
	i := slices.IndexFunc(branches, func(b Branch) bool { return b.Name == name })
	if err == nil && i >= 0 {
		err = r.Git.Fetch(ctx, j.repo, claimDepth, branches[i].Tip)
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
