// Package presence answers "does this target have this change?", for whoever needs to know: the
// pipeline, the search for prerequisites, or a report. It also finds a change's backports and its reverts. It only reads.
package presence

import (
	"context"
	"fmt"
	"slices"

	"github.com/org/backport-action/internal/change/pick"
	"github.com/org/backport-action/internal/change/seal"
	"github.com/org/backport-action/internal/change/source"
	"github.com/org/backport-action/internal/forge"
	"github.com/org/backport-action/internal/git"
)

// GitHub lists a target's commits and pull requests.
type GitHub interface {
	SinceMerge(ctx context.Context, repo git.Repo, tip git.Hash, merged forge.Pull) (forge.Gain, error)
	PullsFrom(ctx context.Context, repo git.Repo, branch string) ([]forge.Pull, error)
	PullCommits(ctx context.Context, pull forge.Pull) ([]git.Commit, error)
}

// Git fetches commits and compares their patches.
type Git interface {
	seal.Git
	Edits(ctx context.Context, changes ...git.Change) ([][]git.Edit, error)
	PatchIDs(ctx context.Context, changes ...git.Change) ([]string, error)
}

// A Checker reads branches, and tells whether they have a change.
type Checker struct {
	GitHub GitHub
	Git    Git
	Source *source.Finder
	Picker pick.Picker
}

// A Query names an original and a target.
type Query struct {
	Original forge.Pull
	Repo     git.Repo // the target's
	Target   forge.Branch
	Heads    []string // the names that the branch of our backport may have
	Recorded int      // the backport that an earlier run recorded, or 0
}

// A Branch is what GitHub says of a target.
type Branch struct {
	Query
	Backports []forge.Pull // of the original, in any state, newest first
	Gain      forge.Gain   // not read if a backport is open
}

// Open returns the open backport, if there is one.
func (b Branch) Open() (forge.Pull, bool) { return forge.Newest(b.Backports, forge.IsOpen) }

// Read runs no git, so it may be called concurrently.
func (c *Checker) Read(ctx context.Context, q Query) (Branch, error) {
	backports, err := c.Backports(ctx, q)
	b := Branch{Query: q, Backports: backports}
	if _, open := b.Open(); open || err != nil {
		return b, err
	}
	b.Gain, err = c.GitHub.SinceMerge(ctx, q.Repo, q.Target.Tip, q.Original)
	if err != nil {
		return b, fmt.Errorf("cannot read the target's commits: %w", err)
	}
	return b, nil
}

// An Answer says what a target has of a change. The zero Answer says that it has nothing.
type Answer struct {
	// Revert is the commit that took the change off the target again. With it, the next three are unset.
	Revert *git.Commit
	// Merged is the backport that brought the change, if its Number is set.
	Merged forge.Pull
	// Inherited means that the target has the merged commit itself.
	Inherited bool
	// Copy is a commit of the target that says it holds the change.
	Copy *git.Commit
	// Closed is the newest backport that ended without bringing the change, if its Number is set.
	Closed forge.Pull

	unfilled []git.Hash // commits of the target that have our trailer and no change
	merged   []forge.Pull
}

// Check answers from what Read found, without picking.
func (c *Checker) Check(ctx context.Context, l source.Landing, b Branch) Answer {
	var a Answer
	for _, backport := range b.Backports {
		unfilled := backport.Merged() && c.isUnfilled(ctx, l.Pull, backport)
		if unfilled {
			a.unfilled = append(a.unfilled, backport.MergeCommit, backport.Head.Tip)
		}
		if backport.Merged() && !unfilled {
			a.merged = append(a.merged, backport)
		} else if a.Closed.Number == 0 {
			a.Closed = backport
		}
	}
	t := a.trace(l, b, b.Gain.Commits)
	if a.Revert = t.revert(); a.Revert != nil {
		return a
	}
	if len(a.merged) > 0 {
		a.Merged = a.merged[0]
	}
	a.Inherited, a.Copy = b.Gain.HasMerge, t.holder()
	return a
}

// isUnfilled reports whether a backport holds only its empty commit. One whose head is gone counts as filled.
func (c *Checker) isUnfilled(ctx context.Context, original, backport forge.Pull) bool {
	kind, _ := seal.ReadHead(ctx, c.Git, original, backport)
	return kind == seal.Empty
}

// trace follows the change through a target's commits. A merged backport counts as a copy even if
// its squash lost the trailers.
func (a Answer) trace(l source.Landing, b Branch, commits []git.Commit) *trace {
	t := newTrace(l.Pull, l.Steps.Commits(), b.Repo)
	t.inherited = b.Gain.HasMerge
	for _, backport := range a.merged {
		t.alias(backport)
	}
	return t.follow(a.withoutUnfilled(commits), func(commit git.Commit) bool {
		return slices.ContainsFunc(a.merged, func(p forge.Pull) bool { return p.MergeCommit == commit.Hash })
	})
}

func (a Answer) withoutUnfilled(commits []git.Commit) []git.Commit {
	return slices.DeleteFunc(slices.Clone(commits), func(c git.Commit) bool { return slices.Contains(a.unfilled, c.Hash) })
}

// BaseRevert returns the commit that reverted a change on its own base, which is at tip, or nil.
func (c *Checker) BaseRevert(ctx context.Context, l source.Landing, tip git.Hash) (*git.Commit, error) {
	if tip == l.Pull.MergeCommit {
		return nil, nil
	}
	gain, err := c.GitHub.SinceMerge(ctx, l.Pull.Repo, tip, l.Pull)
	if err != nil {
		return nil, err
	}
	t := newTrace(l.Pull, l.Steps.Commits(), l.Pull.Repo)
	t.inherited = true
	return t.follow(gain.Commits, nil).revert(), nil
}
