// Package presence answers "does this target have this change?", for whoever needs to know: the
// pipeline, the search for prerequisites, or a report. It also finds a change's backports and its
// reverts. It only reads.
//
// A wrong "yes" loses a fix without a word, so only a statement that something is a copy counts, never
// a mere mention.
package presence

import (
	"context"
	"fmt"
	"maps"
	"slices"
	"time"

	"golang.org/x/sync/errgroup"

	"github.com/org/backport-action/internal/change/seal"
	"github.com/org/backport-action/internal/change/source"
	"github.com/org/backport-action/internal/forge"
	"github.com/org/backport-action/internal/git"
)

// GitHub lists a target's commits and pull requests.
type GitHub interface {
	SinceMerge(ctx context.Context, repo git.Repo, tip git.Hash, merged forge.Pull) (forge.Gain, error)
	Branches(ctx context.Context, repo git.Repo, prefix string) ([]forge.Branch, error)
	Pull(ctx context.Context, repo git.Repo, number int) (forge.Pull, error)
	PullsFrom(ctx context.Context, repo git.Repo, branch string) ([]forge.Pull, error)
	PullCommits(ctx context.Context, pull forge.Pull) ([]git.Commit, error)
}

// Git fetches commits and compares their patches.
type Git interface {
	seal.Merger
	Edits(ctx context.Context, changes ...git.Change) ([][]git.Edit, error)
	PatchIDs(ctx context.Context, changes ...git.Change) ([]string, error)
}

// A Checker reads branches, and tells whether they have a change.
type Checker struct {
	GitHub GitHub
	Git    Git
	Lists  *Lists
	Source *source.Finder
	// NumberInHead returns the original that a pull request's branch is named for, as ours would be, or 0.
	NumberInHead func(forge.Pull) int
}

// A Query names an original and a target.
type Query struct {
	Original forge.Pull
	Repo     git.Repo // the target's
	Fork     git.Repo // that takes the branch of our backport; zero if Repo does
	Target   forge.Branch
	Heads    []string // the names that the branch of our backport may have
	Recorded int      // the backport that an earlier run recorded, or 0
	// Siblings are the original's backports to other targets. A backport of one of them is its backport too.
	Siblings []forge.Ref
	// Overruled is a tip of the target. What its history says was overruled by a person, and is no evidence.
	Overruled git.Hash
}

// lookBack bounds how long before its merge a change may have been copied. Beyond the newest 250
// commits of a target, each hundred cost a call.
const lookBack = 30 * 24 * time.Hour

// since returns the time from which a copy or a backport is looked for.
func (q Query) since() time.Time {
	opened, merged := q.Original.CreatedAt, q.Original.MergedAt
	if opened.IsZero() || opened.After(merged) {
		return merged
	}
	return merged.Add(-min(merged.Sub(opened), lookBack))
}

// A Branch is what GitHub says of a target.
type Branch struct {
	Query
	Pulls []forge.Pull // into it, whatever they are for; newest first
	Gain  forge.Gain
}

// Read runs no git, so it may be called concurrently.
func (c *Checker) Read(ctx context.Context, q Query) (Branch, error) {
	b := Branch{Query: q}
	var group errgroup.Group
	group.Go(func() (err error) {
		b.Pulls, err = c.pullsInto(ctx, q)
		return err
	})
	group.Go(func() (err error) {
		b.Gain, err = c.gain(ctx, q)
		return err
	})
	return b, group.Wait()
}

func (c *Checker) gain(ctx context.Context, q Query) (forge.Gain, error) {
	earliest := q.Original
	earliest.MergedAt = q.since()
	gain, err := c.GitHub.SinceMerge(ctx, q.Repo, q.Target.Tip, earliest)
	if err != nil {
		return forge.Gain{}, fmt.Errorf("cannot read the target's commits: %w", err)
	}
	return gain, nil
}

// An Answer says what a target has of a change. A Pull without a Number means that there is none.
type Answer struct {
	// Branch is what the answer is based on. Its tip may be newer than the one that was asked about.
	Branch Branch
	// Backports are the pull requests that count as the original's backports, newest first.
	Backports []Backport
	Open      forge.Pull
	// Closed is the newest backport that ended without bringing the change.
	Closed forge.Pull

	// Revert is the commit that took the change off the target again. With it, the next three are unset.
	Revert *git.Commit
	// Merged is the backport that brought the change.
	Merged forge.Pull
	// Inherited means that the target has the merged commit itself.
	Inherited bool
	// Copy is the commit with which the target's copies of the change are complete.
	Copy *git.Commit
	// Lookalike means that no copy names the original. They may be those of a change that it lands again.
	Lookalike bool

	// Pieces are the target's commits that hold the change, or a part of it.
	Pieces []git.Commit
	// Rest is what there is to pick: the landing, less the commits that the target has a copy of.
	Rest source.Landing

	change   change
	merged   []forge.Pull
	unfilled map[git.Hash]bool // commits of the target that have our trailer and no change
}

// Has reports whether the target has the whole change.
func (a Answer) Has() bool { return a.Merged.Number != 0 || a.Inherited || a.Copy != nil }

// Check answers from the messages and the pull requests that Read found, without a pick. It works
// with a Landing that has only its Pull, though it then knows fewer copies.
func (c *Checker) Check(ctx context.Context, l source.Landing, b Branch) (Answer, error) {
	a := Answer{Branch: b, change: changeOf(l, c.Git), unfilled: map[git.Hash]bool{}}
	backports, err := c.backportsAmong(ctx, a.change, b.Query, b.Pulls)
	if err != nil {
		return Answer{}, err
	}
	a.Backports = backports
	if slices.ContainsFunc(backports, func(p Backport) bool { return p.Merged() && !b.holds(p.Pull) }) {
		a.Branch, err = c.refresh(ctx, b)
		if err != nil {
			return Answer{}, err
		}
	}
	a = a.sortBackports(func(p Backport) bool { return c.isUnfilled(ctx, l.Pull, p) }, a.Branch.holds)
	return a.conclude(c.trace(a, a.Branch.Gain.Commits, nil)), nil
}

// sortBackports notes which of the backports are open, closed without the change, or merged and still on the branch.
func (a Answer) sortBackports(isUnfilled func(Backport) bool, onBranch func(forge.Pull) bool) Answer {
	for _, backport := range slices.Backward(a.Backports) {
		switch {
		case backport.Open:
			a.Open = backport.Pull
		case !backport.Merged():
			if backport.Direct || backport.Number == a.Branch.Recorded {
				a.Closed = backport.Pull
			}
		case isUnfilled(backport):
			a.Closed, a.unfilled[backport.MergeCommit] = backport.Pull, true
		case onBranch(backport.Pull):
			a.merged = append(a.merged, backport.Pull)
		}
	}
	return a
}

// holds reports whether the commit of a merged pull request is still on the branch.
func (b Branch) holds(merged forge.Pull) bool {
	return slices.ContainsFunc(b.Gain.Commits, func(c git.Commit) bool { return c.Hash == merged.MergeCommit })
}

// refresh reads the target anew if it has moved. A backport may have been merged since its tip was read,
// and must not be taken for one that was dropped from the branch.
func (c *Checker) refresh(ctx context.Context, b Branch) (Branch, error) {
	branches, err := c.GitHub.Branches(ctx, b.Repo, b.Target.Name)
	at := slices.IndexFunc(branches, func(found forge.Branch) bool { return found.Name == b.Target.Name })
	if at < 0 || branches[at] == b.Target {
		return b, err
	}
	b.Target = branches[at]
	b.Gain, err = c.gain(ctx, b.Query)
	return b, err
}

// isUnfilled reports whether a backport holds only its empty commit. One whose head is gone counts as filled.
func (c *Checker) isUnfilled(ctx context.Context, original forge.Pull, backport Backport) bool {
	if !backport.Placeholder {
		return false
	}
	state, _ := seal.Inspector{GitHub: c.GitHub, Git: c.Git, Fork: backport.HeadRepo}.Inspect(ctx, original, backport.Pull)
	return state.Kind == seal.Empty && state.Untouched
}

// trace follows the change through a target's commits. A merged backport counts as a copy even if its
// squash lost the trailers, and so do the commits in samePatch.
func (c *Checker) trace(a Answer, commits []git.Commit, samePatch map[git.Hash]bool) *trace {
	b := a.Branch
	t, known := a.startTrace(samePatch)
	squashesOurs := mergesOfOurs(b.Pulls, b.Fork, c.NumberInHead)
	overruled := slices.IndexFunc(commits, func(commit git.Commit) bool { return commit.Hash == b.Overruled })
	var statements []statement
	for _, commit := range commits[overruled+1:] {
		if !a.unfilled[commit.Hash] {
			statements = append(statements, read(commit, b.Repo, squashesOurs[commit.Hash]))
		}
	}
	return t.followWhole(statements, known, b.Pulls)
}

// startTrace also returns the commits that are whole copies, whatever their messages say.
func (a Answer) startTrace(samePatch map[git.Hash]bool) (t *trace, known map[git.Hash]bool) {
	t, known = newTrace(a.change), map[git.Hash]bool{}
	t.inherited = a.Branch.Gain.HasMerge
	maps.Copy(known, samePatch)
	for _, backport := range a.merged {
		t.carriedBy(backport)
		known[backport.MergeCommit] = true
	}
	return t, known
}

// mergesOfOurs returns the commits by which the action's own backports were merged.
func mergesOfOurs(pulls []forge.Pull, fork git.Repo, numberInHead func(forge.Pull) int) map[git.Hash]bool {
	merges := map[git.Hash]bool{}
	for _, pull := range pulls {
		if pull.Merged() && pull.InReach(fork) && numberInHead(pull) != 0 {
			merges[pull.MergeCommit] = true
		}
	}
	return merges
}

func (a Answer) conclude(t *trace) Answer {
	a.Revert, a.Copy, a.Rest, a.Pieces = t.revert(), t.holder(), t.rest(), nil
	a.Inherited = a.Revert == nil && a.Branch.Gain.HasMerge
	for _, piece := range t.pieces {
		a.Pieces = append(a.Pieces, piece.Commit)
	}
	for _, backport := range a.merged { // oldest first, so the newest stays
		counted := slices.ContainsFunc(a.Pieces, func(c git.Commit) bool { return c.Hash == backport.MergeCommit })
		if counted && a.Copy != nil {
			a.Merged = backport
		}
	}
	a.Lookalike = a.Copy != nil && !a.Inherited && a.Merged.Number == 0 && !slices.ContainsFunc(t.pieces, a.change.namedBy)
	return a
}
