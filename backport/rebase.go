package backport

import (
	"context"
	"fmt"
	"slices"
	"time"
)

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
	if i := slices.IndexFunc(line, func(c Commit) bool { return c.Hash == pull.Base.Tip }); i > 0 {
		line = line[:i]
	}
	count, err := p.confirmCount(ctx, pull, line, max(1, p.matchOwnCommits(pull, line)))
	if err != nil {
		return landing{}, fmt.Errorf("cannot tell which commits #%d landed: %w", pull.Number, err)
	}
	return p.landingOf(pull, line[:count]), nil
}

// matchOwnCommits counts how many commits at the start of line are copies of the pull request's.
// A rebase keeps the author, the date and the subject.
func (p *Pipeline) matchOwnCommits(pull Pull, line []Commit) int {
	type identity struct {
		who, subject string
		when         int64
	}
	identify := func(c Commit) identity { return identity{c.Author.Who, c.Subject(), c.Author.When.Unix()} }
	own := p.ancestry(pull.Head.Tip)
	unmatched := map[identity]int{}
	for _, commit := range own.commits {
		unmatched[identify(commit)]++
	}
	for i, commit := range line {
		// A commit that is itself behind the head came from the base, unless the head was pushed there.
		_, shared := own.commits[commit.Hash]
		if unmatched[identify(commit)] == 0 || shared && pull.MergeCommit != pull.Head.Tip {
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
		if owner == ownerThis || owner == ownerUnknown && committedTogether(line[0], line[count-1]) {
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

func (p *Pipeline) ownerOf(ctx context.Context, pull Pull, commit Commit) (owner, error) {
	pulls, err := p.GitHub.PullsWith(ctx, pull.Repo, commit.Hash)
	found := ownerUnknown
	for _, other := range pulls {
		switch {
		case other.Number == pull.Number:
			found = ownerThis
		case other.Merged() && (other.MergeCommit == commit.Hash || other.Base.Name == pull.Base.Name && !other.MergedAt.After(pull.MergedAt)):
			return ownerOther, err
		}
	}
	return found, err
}

func committedTogether(a, b Commit) bool {
	return a.Committer.Who == b.Committer.Who && a.Committer.When.Sub(b.Committer.When).Abs() < 5*time.Minute
}
