package follow

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/org/backport-action/backport"
	"github.com/org/backport-action/internal/ask/target"
	"github.com/org/backport-action/internal/change/followup"
	"github.com/org/backport-action/internal/change/presence"
	"github.com/org/backport-action/internal/fault"
	"github.com/org/backport-action/internal/forge"
	"github.com/org/backport-action/internal/git"
)

// addCarriedReverts adds the reverted originals that no open backport is named for, though one holds them:
// commits, pull requests that are carried along, and the first original of a backport of a backport.
func (l leads) addCarriedReverts(open []forge.Pull, links []followup.Link) {
	for _, link := range links {
		if !link.Reverts {
			continue
		}
		reverted, _ := presence.Reverted(link.Commit, l.home)
		for _, pull := range open {
			_, carried := presence.Originals(pull, l.home, target.NumberInHead(l.branchName, pull))
			if slices.Contains(append(carried, presence.Included(pull, l.home)...), link.Original) {
				lead := l.of(link.Original)
				lead.reverted, lead.backports = true, append(lead.backports, pull)
			}
			for _, hash := range presence.Commits(pull) {
				if slices.ContainsFunc(reverted.Hashes, func(other string) bool { return sameCommit(hash, other) }) {
					l.addCommit(hash, pull)
				}
			}
		}
	}
}

func revertsIn(links []followup.Link) []git.Commit {
	var texts []git.Commit
	for _, link := range links {
		if link.Reverts {
			texts = append(texts, link.Commit)
		}
	}
	return texts
}

func sameCommit(a, b string) bool { return strings.HasPrefix(a, b) || strings.HasPrefix(b, a) }

// addCommit passes over a backport that names a pull request too, since that one is followed.
func (l leads) addCommit(hash string, backport forge.Pull) {
	direct, _ := presence.Originals(backport, l.home, target.NumberInHead(l.branchName, backport))
	if len(direct) > 0 && !presence.IncludesCommit(backport, hash) {
		return
	}
	if l.byCommit[hash] == nil {
		l.byCommit[hash] = &Lead{Pull: forge.Pull{Repo: l.home, MergeCommit: git.Hash(hash)}, reverted: true}
	}
	l.byCommit[hash].backports = append(l.byCommit[hash].backports, backport)
}

// fillForCommit follows the open backports of a reverted commit, which has no record.
func (f *Follower) fillForCommit(ctx context.Context, lead Lead, batch *backport.Batch) (due bool, _ error) {
	base, err := f.Finder.DefaultBranch(ctx)
	if err != nil {
		return false, err
	}
	batch.Pull, err = f.GitHub.Lone(ctx, lead.Pull.Repo, base, string(lead.Pull.MergeCommit))
	if cause := fault.CauseOf(err); cause == fault.NotFound || cause == fault.Refused { // a text named no commit of ours
		return false, nil
	} else if err != nil {
		return false, fmt.Errorf("cannot read the commit %s: %w", forge.ShortID(lead.Pull), err)
	}
	lead.Pull = batch.Pull
	for _, pull := range lead.backports {
		batch.Requests = append(batch.Requests, f.follow(ctx, lead, f.targetOf(pull), backport.Result{})...)
	}
	return len(batch.Requests) > 0, nil
}

// withStacks adds a link for each other member of a stack whose one merge commit is reverted.
func (f *Follower) withStacks(ctx context.Context, links []followup.Link, known []forge.Pull) ([]followup.Link, error) {
	all := slices.Clone(links)
	for _, link := range links {
		reverted, _ := presence.Reverted(link.Commit, f.Settings.Repo)
		if !link.Reverts || link.Original == 0 || len(reverted.Hashes) == 0 {
			continue
		}
		members, err := f.landedWith(ctx, link.Original, reverted.Hashes, known)
		if err != nil && fault.CauseOf(err) != fault.NotFound {
			return nil, err
		}
		for _, number := range members {
			all = append(all, followup.Link{Commit: link.Commit, Original: number, Reverts: true})
		}
	}
	return all, nil
}

// landedWith returns the other members of a pull request's stack that one of the commits merged.
func (f *Follower) landedWith(ctx context.Context, number int, hashes []string, known []forge.Pull) ([]int, error) {
	read := func(number int) (forge.Pull, error) {
		if pull, listed := forge.Newest(known, func(p forge.Pull) bool { return p.Number == number }); listed {
			return pull, nil
		}
		return f.GitHub.Pull(ctx, f.Settings.Repo, number)
	}
	pull, err := read(number)
	if err != nil || pull.Stack.Number == 0 {
		return nil, err
	}
	members, err := f.GitHub.StackMembers(ctx, pull.Repo, pull.Stack.Number)
	var numbers []int
	for _, member := range members {
		if member.Number == number || !member.Merged() {
			continue
		}
		if member, err = read(member.Number); err != nil {
			return nil, err
		}
		if slices.ContainsFunc(hashes, func(hash string) bool { return strings.HasPrefix(string(member.MergeCommit), hash) }) {
			numbers = append(numbers, member.Number)
		}
	}
	return numbers, err
}
