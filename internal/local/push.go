package local

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/org/backport-action/internal/forge"
	"github.com/org/backport-action/internal/git"
	"github.com/org/backport-action/internal/markdown"
	"github.com/org/backport-action/internal/publish/branch"
)

func (f facts) head(repo git.Repo, job *Job) branch.Branch {
	return branch.Branch{Original: f.backport.Original, Repo: repo, Name: job.Branch, Target: f.backport.Target}
}

// destination returns the repository to push tip to, and the commit that the push may replace there.
// Before the picks, tip is "".
func (r *Resolver) destination(ctx context.Context, job *Job, f facts, tip git.Hash) (git.Repo, git.Hash, error) {
	if draft, ok := f.draft(); ok {
		return cmp.Or(draft.HeadRepo, draft.Repo), draft.Head.Tip, nil
	}
	expected, err := r.replaceable(ctx, job, f.head(f.pushRepo, job), tip)
	return f.pushRepo, expected, err
}

// replaceable returns where a branch is on GitHub, or "". It fails if a push of tip would lose a person's commits.
func (r *Resolver) replaceable(ctx context.Context, job *Job, b branch.Branch, tip git.Hash) (git.Hash, error) {
	branches, err := r.GitHub.Branches(ctx, b.Repo, b.Name)
	at := slices.IndexFunc(branches, func(found forge.Branch) bool { return found.Name == b.Name })
	if at < 0 {
		return "", err
	}
	there := branches[at].Tip
	if slices.Contains(job.Pushed, there) {
		return there, nil
	}
	if tip != "" {
		if below, err := r.Clone.Contains(ctx, tip, there); below || err != nil {
			return there, err
		}
	}
	own, err := branch.Inspector{GitHub: r.GitHub, Git: r.Git}.OwnTip(ctx, b)
	if _, taken := errors.AsType[branch.TakenError](err); !taken {
		return own.Hash, err
	}
	next := "Open a pull request from it, delete it, or choose another `--branch-name`, and run this again"
	if tip != "" {
		next = "Merge it into yours, delete it, or rename yours with `git branch -m`. Then run " + continueCommand
	}
	return "", stopf("the branch %s of %s holds somebody's commits, and they are never overwritten. %s",
		markdown.Code(b.Name), b.Repo, next)
}

var denied = regexp.MustCompile(`(?i)Permission to .* denied|Write access to repository not granted|(error:|HTTP) 403`)

// push sends the job's branch, and returns the repository that took it.
func (r *Resolver) push(ctx context.Context, job *Job, f facts, tip git.Hash) (git.Repo, error) {
	repo, expected, err := r.destination(ctx, job, f, tip)
	if err != nil {
		return git.Repo{}, err
	}
	draft, isDraft := f.draft()
	if !isDraft {
		return repo, r.pushTo(ctx, job, repo, job.Branch, tip, expected)
	}
	err = r.pushTo(ctx, job, repo, draft.Head.Name, tip, expected)
	if err == nil || f.pushRepo.Is(repo) || !denied.MatchString(err.Error()) {
		return repo, err
	}
	r.Log.Warning(fmt.Sprintf("You cannot push to the draft %s, so the backport comes from your fork. "+
		"A maintainer can close the draft.", draft.URL))
	if expected, err = r.replaceable(ctx, job, f.head(f.pushRepo, job), tip); err != nil {
		return git.Repo{}, err
	}
	return f.pushRepo, r.pushTo(ctx, job, f.pushRepo, job.Branch, tip, expected)
}

func (r *Resolver) pushTo(ctx context.Context, job *Job, repo git.Repo, name string, tip, expected git.Hash) error {
	if !slices.Contains(job.Pushed, tip) {
		job.Pushed = append(job.Pushed, tip)
	}
	if err := job.save(ctx, r.Clone); err != nil {
		return err
	}
	r.Log.Info(fmt.Sprintf("%s: pushing %s to %s", job, markdown.Code(name), repo))
	printed, err := r.Clone.Push(ctx, r.Remotes.address(repo), job.Branch, name, expected)
	if err == nil {
		return nil
	}
	for line := range strings.Lines(printed) {
		r.Log.Info("  " + strings.TrimRight(line, "\r\n"))
	}
	if denied.MatchString(err.Error()) && len(r.Remotes.Named) > 0 && r.Remotes.Named[0].Repo.Is(job.Target.In(job.Repo)) {
		r.Log.Info("Without write access, make your fork the remote `origin`. The backport then comes from there.")
	}
	return fmt.Errorf("cannot push: %w", err)
}
