package backport

import (
	"context"
	"fmt"
	"slices"
)

// A landing is exactly what a merged pull request put on its base.
type landing struct {
	pull   Pull
	before Commit // the base just before
	after  Commit // and just after
	steps  []step // oldest first; none if a rebase dropped every commit
}

// A step is one commit to pick.
type step struct {
	commit Commit
	change Change
}

func (l landing) change() Change { return Change{l.pull.Repo, l.before.Tree, l.after.Tree} }

func changesOf(steps []step) []Change {
	changes := make([]Change, len(steps))
	for i, s := range steps {
		changes[i] = s.change
	}
	return changes
}

func commitsOf(steps []step) []Commit {
	commits := make([]Commit, len(steps))
	for i, s := range steps {
		commits[i] = s.commit
	}
	return commits
}

// fetchLanding downloads the commits that findLanding reads, and others of the same repository with them.
func (p *Pipeline) fetchLanding(ctx context.Context, pull Pull, others ...Hash) error {
	depth := max(pull.Commits, 1) + 2 // a merge commit, the line behind it, and that line's parent
	tips := append([]Hash{pull.MergeCommit}, others...)
	if pull.Commits > 1 {
		// The head tells a rebase from a squash. It may be gone with its fork, and we can do without.
		if err := p.Git.Fetch(ctx, pull.Repo, depth, append(tips, pull.Head.Tip)...); CauseOf(err) != CauseNotFound {
			return err
		}
	}
	return p.Git.Fetch(ctx, pull.Repo, depth, tips...)
}

// findLanding works out how a pull request was merged, which GitHub does not tell.
func (p *Pipeline) findLanding(ctx context.Context, pull Pull) (landing, error) {
	if err := p.fetchLanding(ctx, pull); err != nil {
		return landing{}, err
	}
	merged, _ := p.Git.Commit(pull.MergeCommit)
	if len(merged.Parents) > 1 && merged.Hash != pull.Head.Tip {
		return p.landedByMerge(ctx, pull, merged)
	}
	l, err := p.landedInLine(ctx, pull)
	if len(l.steps) > 1 { // the oldest is confirmed, so the newest is the pull request's too
		return l, nil
	}
	if nothing, err := p.landedNothing(ctx, pull, merged); nothing || err != nil {
		return landing{pull: pull, before: merged, after: merged}, err
	}
	return l, err
}

func (p *Pipeline) landedByMerge(ctx context.Context, pull Pull, merge Commit) (landing, error) {
	named := bareReference.FindString(merge.Subject()) == pull.Repo.Reference(pull.Number, pull.Repo)
	if len(merge.Parents) > 2 || merge.Parents[1] != pull.Head.Tip && !named {
		return p.carriedIn(ctx, pull, merge)
	}
	whole := p.landingOf(pull, []Commit{merge})
	own, err := p.ownLine(ctx, pull)
	if own == nil {
		return whole, err
	}
	commits := p.landingOf(pull, own)
	same, err := p.sameChange(ctx, commits.change(), whole.change())
	if same {
		whole.steps = commits.steps
	}
	return whole, err
}

// carriedIn is for a pull request that counts as merged because a larger merge brought its commits.
func (p *Pipeline) carriedIn(ctx context.Context, pull Pull, merge Commit) (landing, error) {
	own, err := p.ownLine(ctx, pull)
	if err != nil {
		return landing{}, err
	}
	before := p.ancestry(merge.Parents[0])
	if own = slices.DeleteFunc(own, func(c Commit) bool { return before.has(c.Hash) }); len(own) == 0 {
		return landing{}, unclearLanding(pull)
	}
	return p.landingOf(pull, own), nil
}

// ownLine returns the pull request's own commits, newest first, or nil if they are gone or no plain line.
func (p *Pipeline) ownLine(ctx context.Context, pull Pull) ([]Commit, error) {
	if err := p.Git.Fetch(ctx, pull.Repo, pull.Commits+1, pull.Head.Tip); err != nil && CauseOf(err) != CauseNotFound {
		return nil, err
	}
	if own := p.line(pull.Head.Tip, pull.Commits); len(own) == pull.Commits {
		return own, nil
	}
	return nil, nil
}

// sameChange reports whether a and b do the same thing to their different starting points.
func (p *Pipeline) sameChange(ctx context.Context, a, b Change) (bool, error) {
	edits, err := p.Git.Edits(ctx, a, b)
	if err != nil {
		return false, err
	}
	if slices.EqualFunc(edits[0], edits[1], func(x, y Edit) bool { return x.Path == y.Path && x.Old == y.Old && x.New == y.New }) {
		return true, nil
	}
	// One way shows what the merge added by itself; the other, what had landed before it.
	for _, pair := range [][2]Change{{a, b}, {b, a}} {
		pick, err := p.Git.Pick(ctx, pair[0], Tree{a.Repo, pair[1].Old}, Rules{})
		if err != nil || len(pick.Conflicts) > 0 || pick.Tree.Hash != pair[1].New {
			return false, err
		}
	}
	return true, nil
}

// line returns up to limit commits from tip back, newest first, and stops before a merge or a root.
func (p *Pipeline) line(tip Hash, limit int) []Commit {
	var line []Commit
	for len(line) < limit {
		commit, ok := p.Git.Commit(tip)
		if !ok || len(commit.Parents) != 1 {
			break
		}
		if _, ok := p.Git.Commit(commit.Parents[0]); !ok {
			break
		}
		line, tip = append(line, commit), commit.Parents[0]
	}
	return line
}

// landingOf takes commits newest first, each against its first parent.
func (p *Pipeline) landingOf(pull Pull, commits []Commit) landing {
	l := landing{pull: pull, after: commits[0]}
	for _, commit := range commits {
		l.before, _ = p.Git.Commit(commit.Parents[0])
		l.steps = append(l.steps, step{commit, Change{pull.Repo, l.before.Tree, commit.Tree}})
	}
	slices.Reverse(l.steps)
	return l
}

func unclearLanding(pull Pull) error {
	return refuse(CauseRefused, fmt.Sprintf("#%d reached its base without a merge of its own, and its commits are not a plain line, "+
		"so what it landed cannot be told exactly. Backport it by hand, or backport the pull request that carried it in", pull.Number))
}
