package source

import (
	"context"
	"fmt"
	"slices"
	"time"

	"github.com/org/backport-action/internal/fault"
	"github.com/org/backport-action/internal/forge"
	"github.com/org/backport-action/internal/git"
)

// rebaseTime is the longest that GitHub is thought to take over one rebase merge.
const rebaseTime = 5 * time.Minute

// landedNothing recognises a rebase that dropped every commit. GitHub then calls the base's tip the
// merge commit, though that is somebody else's change.
func (f *Finder) landedNothing(ctx context.Context, pull forge.Pull, merged git.Commit) (bool, error) {
	if merged.Hash == pull.Head.Tip || forge.SquashNumber(merged.Subject()) == pull.Number {
		return false, nil
	}
	owner, err := f.ownerOf(ctx, pull, merged)
	if err != nil {
		return false, fmt.Errorf("cannot tell which commits #%d landed: %w", pull.Number, err)
	}
	if owner == ownerOther || owner == ownerThis && merged.Hash != pull.Base.Tip {
		return owner == ownerOther, nil
	}
	// GitHub may not have linked the commit to its pull request yet, so compare the contents: the
	// pull request landed nothing if its change was there before that commit.
	own, err := f.ownLine(ctx, pull)
	if own == nil && err == nil && owner == ownerUnknown && merged.Hash == pull.Base.Tip {
		return false, unclearLanding(pull)
	}
	tip, hasParent := StepOf(f.Git, pull.Repo, merged)
	if own == nil || !hasParent || countCopies([]git.Commit{merged}, own) > 0 {
		return false, err
	}
	before := git.Tree{Repo: pull.Repo, Hash: tip.Change.Old}
	pick, err := f.Git.Pick(ctx, LandingOf(f.Git, pull, own).Change(), before, git.Rules{})
	return err == nil && len(pick.Conflicts) == 0 && pick.Tree == before, err
}

// landedInLine handles a squash, a rebase and a fast-forward. All end in a plain commit, and the
// question is how many of the commits before it belong to the pull request. Counting is no answer:
// GitHub drops empty commits, and those that had landed already. So the commits are matched against
// the pull request's own, and GitHub is asked to confirm both sides of the boundary.
func (f *Finder) landedInLine(ctx context.Context, pull forge.Pull) (Landing, error) {
	line := git.Line(f.Git, pull.MergeCommit, max(pull.Commits, 1))
	if len(line) == 0 || pull.MergeCommit == pull.Head.Tip && len(line) < pull.Commits {
		return Landing{}, unclearLanding(pull)
	}
	// The base that GitHub recorded may be stale, but nothing at or before it came from this pull request.
	// Nor did a commit that is itself behind the head, unless the head was pushed to the base.
	head := git.AncestryOf(f.Git, pull.Head.Tip)
	wasThere := func(c git.Commit) bool {
		return c.Hash == pull.Base.Tip || head.Has(c.Hash) && pull.MergeCommit != pull.Head.Tip
	}
	if i := slices.IndexFunc(line[1:], wasThere); i >= 0 {
		line = line[:i+1]
	}
	count, err := f.confirmCount(ctx, pull, line, max(1, countCopies(line, head.Commits)))
	if err != nil {
		return Landing{}, fmt.Errorf("cannot tell which commits #%d landed: %w", pull.Number, err)
	}
	return LandingOf(f.Git, pull, line[:count]), nil
}

// countCopies counts how many commits at the start of line are copies of the pull request's own.
// A rebase keeps the author, the date and the subject.
func countCopies(line []git.Commit, own []git.Commit) int {
	type identity struct {
		who, subject string
		when         int64
	}
	identify := func(c git.Commit) identity { return identity{c.Author.Who, c.Subject(), c.Author.When.Unix()} }
	unmatched := map[identity]int{}
	for _, commit := range own {
		unmatched[identify(commit)]++
	}
	for i, commit := range line {
		if unmatched[identify(commit)] == 0 {
			return i
		}
		unmatched[identify(commit)]--
	}
	return len(line)
}

// confirmCount returns how many commits of line the pull request landed. It moves the guessed boundary
// until GitHub agrees on both sides of it. Just after a merge GitHub may know nothing; then the guess stands.
func (f *Finder) confirmCount(ctx context.Context, pull forge.Pull, line []git.Commit, guess int) (int, error) {
	count := guess
	for ; count > 1; count-- {
		owner, err := f.ownerOf(ctx, pull, line[count-1])
		if err != nil {
			return 0, err
		}
		if owner == ownerUnknown && committedTogether(line[0], line[count-1]) {
			count, err = f.countAboveOthers(ctx, pull, line[:count])
			if err != nil {
				return 0, err
			}
			break
		}
		if owner == ownerThis {
			break
		}
	}
	for ; count >= guess && count < len(line); count++ {
		owner, err := f.ownerOf(ctx, pull, line[count])
		if err != nil {
			return 0, err
		}
		if _, haveHead := f.Git.Commit(pull.Head.Tip); !haveHead && owner == ownerUnknown {
			return count, f.requireLinked(ctx, pull, line[0])
		}
		if owner != ownerThis {
			break
		}
	}
	return count, nil
}

// countAboveOthers counts the commits before another pull request's merge. It does not depend on the
// lagging look-up: two stacked pull requests that were rebased in a row look like one to git.
func (f *Finder) countAboveOthers(ctx context.Context, pull forge.Pull, line []git.Commit) (int, error) {
	others, err := f.GitHub.ClosedSince(ctx, pull.Repo, pull.Base.Name, pull.MergedAt.Add(-2*rebaseTime))
	for i := 1; i < len(line); i++ {
		endsHere := func(other forge.Pull) bool { return other.Merged() && other.MergeCommit == line[i].Hash }
		if slices.ContainsFunc(others, endsHere) {
			return i, err
		}
	}
	return len(line), err
}

// requireLinked fails unless GitHub has linked the merged commit to the pull request. Until it has,
// an older commit without a link may belong to the pull request too.
func (f *Finder) requireLinked(ctx context.Context, pull forge.Pull, merged git.Commit) error {
	owner, err := f.ownerOf(ctx, pull, merged)
	if err == nil && owner != ownerThis {
		return fault.New(fault.Unavailable,
			"its head is gone, and GitHub has not linked its commits to it yet. Ask again in a minute")
	}
	return err
}

func committedTogether(a, b git.Commit) bool {
	return a.Committer.Who == b.Committer.Who && a.Committer.When.Sub(b.Committer.When).Abs() < rebaseTime
}
