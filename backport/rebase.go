package backport

import (
	"context"
	"fmt"
	"iter"
	"maps"
	"slices"
	"time"
)

// rebaseTime is the longest that GitHub is thought to take over one rebase merge.
const rebaseTime = 5 * time.Minute

// landedNothing recognises a rebase that dropped every commit. GitHub then calls the base's tip the
// merge commit, though that is somebody else's change.
func (p *Pipeline) landedNothing(ctx context.Context, pull Pull, merged Commit) (bool, error) {
	if merged.Hash == pull.Head.Tip || lastNumber(merged.Subject()) == pull.Repo.Reference(pull.Number, pull.Repo) {
		return false, nil
	}
	owner, err := p.ownerOf(ctx, pull, merged)
	if err != nil {
		return false, fmt.Errorf("cannot tell which commits #%d landed: %w", pull.Number, err)
	}
	if owner == ownerOther || owner == ownerThis && merged.Hash != pull.Base.Tip {
		return owner == ownerOther, nil
	}
	// GitHub's silence may be lag, so only the content can prove it.
	own, err := p.ownLine(ctx, pull)
	if own == nil && err == nil && owner == ownerUnknown && merged.Hash == pull.Base.Tip {
		return false, unclearLanding(pull)
	}
	tip, hasParent := p.stepOf(pull.Repo, merged)
	if own == nil || !hasParent || countCopies([]Commit{merged}, slices.Values(own)) > 0 {
		return false, err
	}
	before := Tree{pull.Repo, tip.change.Old}
	pick, err := p.Git.Pick(ctx, p.landingOf(pull, own).change(), before, Rules{})
	return err == nil && len(pick.Conflicts) == 0 && pick.Tree == before, err
}

// landedInLine handles a squash, a rebase and a fast-forward. All end in a plain commit, and the
// question is how many of the commits before it belong to the pull request. Counting is no answer:
// GitHub drops empty commits, and those that had landed already. So the commits are matched against
// the pull request's own, and GitHub is asked to confirm both sides of the boundary.
func (p *Pipeline) landedInLine(ctx context.Context, pull Pull) (landing, error) {
	line := p.line(pull.MergeCommit, max(pull.Commits, 1))
	if len(line) == 0 || pull.MergeCommit == pull.Head.Tip && len(line) < pull.Commits {
		return landing{}, unclearLanding(pull)
	}
	// The base that GitHub recorded may be stale, but nothing at or before it came from this pull request.
	// Nor did a commit that is itself behind the head, unless the head was pushed to the base.
	head := p.ancestry(pull.Head.Tip)
	wasThere := func(c Commit) bool {
		return c.Hash == pull.Base.Tip || head.has(c.Hash) && pull.MergeCommit != pull.Head.Tip
	}
	if i := slices.IndexFunc(line[1:], wasThere); i >= 0 {
		line = line[:i+1]
	}
	count, err := p.confirmCount(ctx, pull, line, max(1, countCopies(line, maps.Values(head.commits))))
	if err != nil {
		return landing{}, fmt.Errorf("cannot tell which commits #%d landed: %w", pull.Number, err)
	}
	return p.landingOf(pull, line[:count]), nil
}

// countCopies counts how many commits at the start of line are copies of the pull request's own.
// A rebase keeps the author, the date and the subject.
func countCopies(line []Commit, own iter.Seq[Commit]) int {
	type identity struct {
		who, subject string
		when         int64
	}
	identify := func(c Commit) identity { return identity{c.Author.Who, c.Subject(), c.Author.When.Unix()} }
	unmatched := map[identity]int{}
	for commit := range own {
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

// confirmCount corrects a guess by what GitHub knows, which just after a merge may be nothing.
func (p *Pipeline) confirmCount(ctx context.Context, pull Pull, line []Commit, guess int) (int, error) {
	count := guess
	for ; count > 1; count-- {
		owner, err := p.ownerOf(ctx, pull, line[count-1])
		if err != nil {
			return 0, err
		}
		if owner == ownerUnknown && committedTogether(line[0], line[count-1]) {
			if count, err = p.countAboveOthers(ctx, pull, line[:count]); err != nil {
				return 0, err
			}
			break
		}
		if owner == ownerThis {
			break
		}
	}
	for ; count >= guess && count < len(line); count++ {
		owner, err := p.ownerOf(ctx, pull, line[count])
		if err != nil {
			return 0, err
		}
		if _, haveHead := p.Git.Commit(pull.Head.Tip); !haveHead && owner == ownerUnknown {
			return count, p.requireIndexed(ctx, pull, line[0])
		}
		if owner != ownerThis {
			break
		}
	}
	return count, nil
}

// countAboveOthers counts the commits before another pull request's merge. It does not depend on the
// lagging look-up: two stacked pull requests that were rebased in a row look like one to git.
func (p *Pipeline) countAboveOthers(ctx context.Context, pull Pull, line []Commit) (int, error) {
	others, err := p.GitHub.ClosedSince(ctx, pull.Repo, pull.Base.Name, pull.MergedAt.Add(-2*rebaseTime))
	for i := 1; i < len(line); i++ {
		if slices.ContainsFunc(others, func(other Pull) bool { return other.Merged() && other.MergeCommit == line[i].Hash }) {
			return i, err
		}
	}
	return len(line), err
}

// requireIndexed fails if GitHub's silence about a commit could be mere lag.
func (p *Pipeline) requireIndexed(ctx context.Context, pull Pull, merged Commit) error {
	owner, err := p.ownerOf(ctx, pull, merged)
	if err == nil && owner != ownerThis {
		return refuse(CauseUnavailable, "its head is gone, and GitHub has not linked its commits to it yet. Ask again in a minute")
	}
	return err
}

type owner int

const (
	ownerUnknown owner = iota
	ownerThis
	ownerOther
)

// ownerOf tells which pull request brought a commit to the base. GitHub lists all that hold it, so
// the order of their merges decides: by history, since its clock counts only whole seconds.
func (p *Pipeline) ownerOf(ctx context.Context, pull Pull, commit Commit) (owner, error) {
	pulls, err := p.GitHub.PullsWith(ctx, pull.Repo, commit.Hash)
	listed := slices.ContainsFunc(pulls, func(other Pull) bool { return other.Number == pull.Number })
	history := p.ancestry(pull.MergeCommit)
	cameFirst := func(other Pull) bool {
		intoHead := !pull.Fork && other.Base.Name == pull.Head.Name
		switch {
		case other.Number == pull.Number || !other.Merged() || intoHead:
			return false
		case other.MergeCommit == pull.MergeCommit:
			return !listed || other.MergedAt.Before(pull.MergedAt)
		}
		return history.has(other.MergeCommit) && p.ancestry(other.MergeCommit).has(commit.Hash)
	}
	switch {
	case slices.ContainsFunc(pulls, cameFirst):
		return ownerOther, err
	case listed:
		return ownerThis, err
	}
	return ownerUnknown, err
}

func committedTogether(a, b Commit) bool {
	return a.Committer.Who == b.Committer.Who && a.Committer.When.Sub(b.Committer.When).Abs() < rebaseTime
}
