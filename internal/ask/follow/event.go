package follow

import (
	"context"
	"fmt"
	"slices"

	"github.com/org/backport-action/internal/change/followup"
	"github.com/org/backport-action/internal/change/presence"
	"github.com/org/backport-action/internal/forge"
	"github.com/org/backport-action/internal/git"
)

// Changed returns the round for an event on a pull request. It is empty unless that says it is a backport.
func (f *Follower) Changed(ctx context.Context, pull forge.Pull) (Round, error) {
	l := f.newLeads()
	originals := withCommits(l.addBackport(pull), pull)
	round := Round{moved: f.targetOf(pull)}
	if len(originals) == 0 || pull.Open {
		round.Leads = l.sorted()
		return round, nil
	}
	byCommit, err := f.addEndedByCommit(ctx, l, []forge.Pull{pull})
	if err != nil {
		return Round{}, err
	}
	return f.afterEnding(ctx, round, l, append(originals, byCommit...), pull.Merged())
}

// addEndedByCommit adds the originals that closed pull requests name by their commits alone, and returns
// their numbers. One commit need not be all of a change, so they matter only to an original with a row.
func (f *Follower) addEndedByCommit(ctx context.Context, l leads, closed []forge.Pull) ([]int, error) {
	finder := &followup.Finder{GitHub: f.GitHub, Repo: l.home, Known: closed}
	var all []int
	for _, pull := range closed {
		if pull.IntoDefault && pull.Repo.Is(l.home) || len(f.newLeads().addBackport(pull)) > 0 {
			continue
		}
		numbers, err := finder.Originals(ctx, presence.Mention{Hashes: presence.Commits(pull)})
		if err != nil {
			return nil, fmt.Errorf("cannot find what %s is a backport of: %w", pull.Repo.Reference(pull.Number, l.home), err)
		}
		for _, number := range numbers {
			l.of(number).carriers, all = append(l.of(number).carriers, pull), append(all, number)
		}
	}
	return all, nil
}

// withCommits adds 0 to a backport's originals if it has ended, and names a commit.
func withCommits(originals []int, backport forge.Pull) []int {
	if !backport.Open && presence.NamesCommit(backport) {
		return append(originals, 0)
	}
	return originals
}

// IsBackport reports whether a pull request says that it is a backport. That of a commit counts once it has ended.
func (f *Follower) IsBackport(pull forge.Pull) bool {
	return len(withCommits(f.newLeads().addBackport(pull), pull)) > 0
}

// Merged returns the round for what the text of a merged pull request reverts or fixes. Its commits'
// messages are left to the push, or to the sweep.
func (f *Follower) Merged(ctx context.Context, pull forge.Pull) (Round, error) {
	merged := []forge.Pull{pull}
	links, followUps, err := f.readLinks(ctx, nil, merged, merged)
	if err != nil {
		return Round{}, err
	}
	round, l := Round{FollowUps: followUps, reverts: revertsIn(links)}, f.newLeads()
	reverted, err := f.addReverted(ctx, l, links)
	if err != nil || len(reverted) == 0 {
		return round, err
	}
	return f.afterEnding(ctx, round, l, reverted, false)
}

// A Push is what a branch has just gained.
type Push struct {
	Branch  string
	Commits []git.Commit // oldest first
	Merged  []forge.Pull // by those commits
}

// Pushed returns the round for a push. The branch may be a target, whose backports have arrived or no
// longer merge, and a base, on which originals are reverted.
func (f *Follower) Pushed(ctx context.Context, push Push) (Round, error) {
	l := f.newLeads()
	links, followUps, err := f.readLinks(ctx, push.Commits, push.Merged, push.Merged)
	if err != nil {
		return Round{}, err
	}
	round := Round{moved: forge.Target{Branch: push.Branch}, FollowUps: followUps, reverts: revertsIn(links)}
	ended, err := f.addReverted(ctx, l, links)
	if err != nil {
		return Round{}, err
	}
	base, err := f.Finder.DefaultBranch(ctx)
	if err != nil {
		return Round{}, err
	}
	isTarget := push.Branch != base
	for _, pull := range push.Merged {
		originals := withCommits(l.addBackport(pull), pull)
		ended, isTarget = append(ended, originals...), isTarget || len(originals) > 0
	}
	if isTarget {
		copied, err := f.addCopied(ctx, l, push)
		if err != nil {
			return Round{}, err
		}
		byCommit, err := f.addEndedByCommit(ctx, l, push.Merged)
		if err != nil {
			return Round{}, err
		}
		ended = slices.Concat(ended, copied, byCommit)
	}
	if !isTarget && len(ended) == 0 {
		return round, nil
	}
	return f.afterEnding(ctx, round, l, ended, isTarget)
}

// addReverted adds the originals that were reverted, each with its open backports, and returns their
// numbers. That of a commit is 0.
func (f *Follower) addReverted(ctx context.Context, l leads, links []followup.Link) ([]int, error) {
	var numbers []int
	for _, link := range links {
		if link.Reverts && link.Original != 0 {
			l.of(link.Original).reverted, numbers = true, append(numbers, link.Original)
		}
	}
	if !slices.ContainsFunc(links, func(link followup.Link) bool { return link.Reverts }) {
		return nil, nil
	}
	// A backport that somebody else opened may have no row yet.
	open, err := f.GitHub.OpenPulls(ctx, l.home)
	all := f.newLeads()
	for _, pull := range open {
		all.addBackport(pull)
	}
	for _, number := range numbers {
		l.of(number).backports = all.of(number).backports
	}
	l.addCarriedReverts(open, links)
	if len(l.byCommit) > 0 {
		numbers = append(numbers, 0)
	}
	return numbers, err
}

// addCopied adds the originals that pushed commits say they are copies of, and returns their numbers.
func (f *Follower) addCopied(ctx context.Context, l leads, push Push) ([]int, error) {
	finder := &followup.Finder{GitHub: f.GitHub, Repo: l.home}
	var numbers []int
	for _, commit := range push.Commits {
		copied, err := finder.Originals(ctx, presence.Copied(commit, l.home))
		if err != nil {
			return nil, err
		}
		for _, number := range copied {
			l.of(number).copied, numbers = true, append(numbers, number)
		}
	}
	return numbers, nil
}

// afterEnding adds what may have waited for the originals. If the round's target has moved, it also adds
// the open backports into it, which may no longer merge.
func (f *Follower) afterEnding(ctx context.Context, round Round, l leads, originals []int, moved bool) (Round, error) {
	round.ended = map[int]bool{}
	for _, number := range originals {
		round.ended[number] = true
	}
	if err := f.addUnfinished(ctx, l); err != nil {
		return Round{}, fmt.Errorf("cannot list the requests that wait: %w", err)
	}
	if moved {
		open, err := f.GitHub.OpenInto(ctx, l.home, round.moved.Branch)
		if err != nil {
			return Round{}, fmt.Errorf("cannot list the open backports: %w", err)
		}
		for _, pull := range open {
			if f.Settings.NamedAsBackport(pull) {
				l.addBackport(pull)
			}
		}
	}
	round.Leads = l.sorted()
	// Those that ended come first, whatever their age.
	slices.SortStableFunc(round.Leads, func(a, b Lead) int {
		rank := map[bool]int{true: 0, false: 1}
		return rank[round.ended[a.Pull.Number]] - rank[round.ended[b.Pull.Number]]
	})
	return round, nil
}
