package trigger

import (
	"context"
	"fmt"
	"slices"
	"time"

	"golang.org/x/sync/errgroup"

	"github.com/org/backport-action/internal/fault"
	"github.com/org/backport-action/internal/forge"
	"github.com/org/backport-action/internal/git"
	"github.com/org/backport-action/internal/markdown"
)

const concurrentReads = 8

// readCommits reads the commit input, and returns each commit once, in the order of the default branch's history.
func (t *Triggers) readCommits(ctx context.Context) []name {
	if len(t.Commits) == 0 {
		return nil
	}
	base, baseErr := t.Finder.DefaultBranch(ctx)
	type placed struct {
		name
		behind int
	}
	all := make([]placed, len(t.Commits))
	var reads errgroup.Group
	reads.SetLimit(concurrentReads)
	for i, hash := range t.Commits {
		all[i].name = name{pull: forge.Pull{Repo: t.Settings.Repo, MergeCommit: git.Hash(hash)}, err: baseErr}
		if baseErr == nil {
			reads.Go(func() error {
				all[i].pull, all[i].behind, all[i].err = t.readCommit(ctx, base, hash)
				return nil
			})
		}
	}
	_ = reads.Wait()
	slices.SortStableFunc(all, func(a, b placed) int { return b.behind - a.behind })

	var names []name
	var latest time.Time // dates may be equal, or run against the history
	for _, commit := range all {
		if commit.pull.MergedAt.After(latest) {
			latest = commit.pull.MergedAt
		}
		if !slices.ContainsFunc(names, func(n name) bool { return n.pull.MergeCommit == commit.pull.MergeCommit }) {
			names = append(names, name{commit.pull, commit.err, latest})
		}
	}
	return names
}

func (t *Triggers) readCommit(ctx context.Context, base, hash string) (_ forge.Pull, behind int, _ error) {
	repo := t.Settings.Repo
	commit, err := t.GitHub.Lone(ctx, repo, base, hash)
	if cause := fault.CauseOf(err); cause == fault.NotFound || cause == fault.Refused {
		return commit, 0, fault.Mistake(fmt.Sprintf(
			"%s names no commit of %s, or several. Check the hash, or give more of its digits", markdown.Code(hash), repo))
	}
	onBase := false
	if err == nil {
		behind, onBase, err = t.GitHub.Behind(ctx, repo, base, commit.MergeCommit)
	}
	switch {
	case err != nil:
		return commit, 0, fmt.Errorf("cannot read the commit %s: %w", hash, err)
	case !onBase:
		return commit, 0, fault.Mistake(fmt.Sprintf("the commit %s is not on %s. A squash or a rebase gives a commit a new hash, "+
			"so take the one that landed there", forge.ShortID(commit), markdown.Code(base)))
	}
	return commit, behind, nil
}
