package source

import (
	"context"
	"fmt"
	"time"

	"github.com/org/backport-action/internal/fault"
	"github.com/org/backport-action/internal/forge"
	"github.com/org/backport-action/internal/git"
)

// GitHub tells which pull request a commit came with.
type GitHub interface {
	PullsWith(ctx context.Context, repo git.Repo, commit git.Hash) ([]forge.Pull, error)
	ClosedSince(ctx context.Context, repo git.Repo, base string, since time.Time) ([]forge.Pull, error)
}

// Git fetches and compares commits.
type Git interface {
	git.Graph
	Fetch(ctx context.Context, repo git.Repo, depth int, tips ...git.Hash) error
	Edits(ctx context.Context, changes ...git.Change) ([][]git.Edit, error)
	Pick(ctx context.Context, change git.Change, onto git.Tree, rules git.Rules) (git.Pick, error)
}

// A Finder finds what pull requests landed.
type Finder struct {
	GitHub GitHub
	Git    Git
}

// Fetch downloads the commits that Find reads. Other tips of the same repository can share the request.
func (f *Finder) Fetch(ctx context.Context, pull forge.Pull, others ...git.Hash) error {
	depth := max(pull.Commits, 1) + 2 // a merge commit, the line behind it, and that line's parent
	tips := append([]git.Hash{pull.MergeCommit}, others...)
	if pull.Commits > 1 {
		// The head tells a rebase from a squash. It may be gone with its fork, and we can do without.
		err := f.Git.Fetch(ctx, pull.Repo, depth, append(tips, pull.Head.Tip)...)
		if fault.CauseOf(err) != fault.NotFound {
			return err
		}
	}
	return f.Git.Fetch(ctx, pull.Repo, depth, tips...)
}

// Find returns what a merged pull request landed. GitHub does not tell how it was merged, so that is
// worked out from the commits. Where they leave doubt, the error has the cause [fault.Refused].
func (f *Finder) Find(ctx context.Context, pull forge.Pull) (Landing, error) {
	if err := f.Fetch(ctx, pull); err != nil {
		return Landing{}, err
	}
	if commit, _ := f.Git.Commit(pull.MergeCommit); pull.Lone() && len(commit.Parents) == 0 {
		return Landing{}, fault.Mistake(commit.Hash.Short() + " is the repository's first commit, so it is no change to anything")
	} else if pull.Lone() {
		return LandingOf(f.Git, pull, []git.Commit{commit}), nil
	}
	pull, err := f.withoutLowerMembers(ctx, pull)
	if err != nil {
		return Landing{}, err
	}
	merged, _ := f.Git.Commit(pull.MergeCommit)
	if len(merged.Parents) > 1 && merged.Hash != pull.Head.Tip {
		return f.landedByMerge(ctx, pull, merged)
	}
	l, err := f.landedInLine(ctx, pull)
	if len(l.Steps) > 1 { // several commits are the pull request's, so it cannot have landed nothing
		return l, nil
	}
	if nothing, err := f.landedNothing(ctx, pull, merged); nothing || err != nil {
		return Landing{Pull: pull, Before: merged, After: merged}, err
	}
	return l, err
}

// OpenChange returns what an open pull request changes, given the commit at which it left its base.
func (f *Finder) OpenChange(ctx context.Context, open forge.Pull, fork git.Hash) (git.Change, error) {
	err := f.Git.Fetch(ctx, open.Repo, 1, fork, open.Head.Tip)
	before, _ := f.Git.Commit(fork)
	after, _ := f.Git.Commit(open.Head.Tip)
	return git.Change{Repo: open.Repo, Old: before.Tree, New: after.Tree}, err
}

func unclearLanding(pull forge.Pull) error {
	return fault.New(fault.Refused, fmt.Sprintf("#%d reached its base without a merge of its own, "+
		"and its commits are not a plain line, so what it landed cannot be told exactly. "+
		"Backport it by hand, or backport the pull request that carried it in", pull.Number))
}
