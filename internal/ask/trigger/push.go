package trigger

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"slices"
	"strings"
	"time"

	"github.com/org/backport-action/backport"
	"github.com/org/backport-action/internal/ask/follow"
	"github.com/org/backport-action/internal/fault"
	"github.com/org/backport-action/internal/forge"
	"github.com/org/backport-action/internal/git"
)

const (
	// A payload with this many commits may have been cut short.
	payloadCommits = 20
	// With more commits than this, one list of pull requests is cheaper than a look-up for each.
	fewCommits = 4
	// listedPeriod is how far that list goes back from the earliest merge that is known.
	listedPeriod = 7 * 24 * time.Hour
)

// lagPauses are the waits for GitHub to link a pushed commit to the pull request that its subject names.
var lagPauses = []time.Duration{time.Second, 2 * time.Second, 4 * time.Second}

// A push is the commits that a branch has just gained, and the pull requests found among them.
type push struct {
	branch  string
	commits []git.Commit // oldest first
	order   map[backport.Hash]int
	pulls   map[int]forge.Pull
}

// add takes the pull requests that this push merged.
func (p *push) add(pulls ...forge.Pull) {
	for _, pull := range pulls {
		if _, pushed := p.order[pull.MergeCommit]; pushed && pull.Merged() && pull.Base.Name == p.branch {
			p.pulls[pull.Number] = pull
		}
	}
}

// pushed serves the pull requests that a push merged, and what it means for earlier backports.
func (t *Triggers) pushed(ctx context.Context) (Plan, error) {
	payload := t.Event.payload
	branch, isBranch := strings.CutPrefix(payload.Ref, "refs/heads/")
	// Nothing can have been merged into a branch that did not exist.
	if !isBranch || payload.Deleted || isZero(payload.Before) || isZero(payload.After) {
		return Plan{}, nil
	}
	p := &push{branch: branch, order: map[backport.Hash]int{}, pulls: map[int]forge.Pull{}}
	if err := t.findPushed(ctx, p); err != nil {
		return Plan{}, fmt.Errorf("cannot find the pull requests of this push: %w", err)
	}
	pulls := slices.SortedFunc(maps.Values(p.pulls), func(a, b forge.Pull) int {
		return cmp.Or(p.order[a.MergeCommit]-p.order[b.MergeCommit], a.Number-b.Number)
	})
	round, err := t.Follower.Pushed(ctx, follow.Push{Branch: branch, Commits: p.commits, Merged: pulls})
	if err != nil { // the push's own requests come first, and the sweep makes up for the rest
		t.Log.Warning(fault.Warning("cannot tell what this push means for earlier backports", err))
	}
	// A revert must stop the backport that it undoes before its own request is served.
	plan := Plan{Originals: t.leadsOf(round)}
	for _, pull := range pulls {
		read := func(ctx context.Context, _ Thread) (Work, error) {
			if batch := t.pushedBatch(ctx, pull); len(batch.Requests) > 0 {
				return Work{Batch: &batch}, nil
			}
			return Work{}, nil
		}
		plan.Originals = append(plan.Originals, Original{pull.Number, read})
	}
	plan.Originals = append(plan.Originals, t.followUpsOf(round)...)
	return plan, nil
}

// pushedBatch reads the whole pull request only if it has targets, and then goes by what it says now.
func (t *Triggers) pushedBatch(ctx context.Context, listed forge.Pull) backport.Batch {
	batch := backport.Batch{Via: backport.ViaEvent, Requests: t.Finder.Own(ctx, listed)}
	if len(batch.Requests) == 0 {
		return batch
	}
	pull, err := t.readPull(ctx, listed.Number)
	batch.Pull = pull
	if err != nil {
		return batch.Failing(err)
	}
	batch.Requests = t.Finder.Own(ctx, batch.Pull)
	return batch
}

func isZero(hash git.Hash) bool { return strings.Trim(string(hash), "0") == "" }

func (t *Triggers) findPushed(ctx context.Context, p *push) (err error) {
	payload := t.Event.payload
	for _, commit := range payload.Commits {
		p.commits = append(p.commits, git.Commit{Hash: commit.ID, Message: commit.Message})
	}
	if len(p.commits) == 0 || len(p.commits) >= payloadCommits {
		// After a forced push, the two ends may have nothing in common.
		if all, err := t.GitHub.CommitsBetween(ctx, t.Settings.Repo, payload.Before, payload.After); err == nil {
			p.commits = all
		} else if fault.CauseOf(err) != fault.NotFound {
			return err
		}
	}
	for i, commit := range p.commits {
		p.order[commit.Hash] = i
	}
	if err := t.lookUpPulls(ctx, p); err != nil {
		return err
	}
	return t.awaitNamedPulls(ctx, p)
}

// lookUpPulls starts at the oldest commit. Most pushes are one pull request, which that settles.
func (t *Triggers) lookUpPulls(ctx context.Context, p *push) error {
	commits := p.commits
	if len(commits) > fewCommits {
		commits = []git.Commit{commits[0], commits[len(commits)-1]}
	}
	for i, commit := range commits {
		pulls, err := t.GitHub.PullsWith(ctx, t.Settings.Repo, commit.Hash)
		p.add(pulls...)
		if err != nil || i == 0 && p.merges(commits[len(commits)-1].Hash) {
			return err
		}
	}
	if len(commits) == len(p.commits) {
		return nil
	}
	earliest := t.Now() // the run may be a late repeat
	for _, pull := range p.pulls {
		if pull.MergedAt.Before(earliest) {
			earliest = pull.MergedAt
		}
	}
	pulls, err := t.GitHub.ClosedSince(ctx, t.Settings.Repo, p.branch, earliest.Add(-listedPeriod))
	p.add(pulls...)
	return err
}

// awaitNamedPulls allows for GitHub's lag. It asks for the pull request that a subject names, and
// waits only while that one is still shown as open.
func (t *Triggers) awaitNamedPulls(ctx context.Context, p *push) error {
	var numbers []int
	for _, commit := range p.commits {
		number := forge.MergeNumber(commit.Subject())
		if number != 0 && p.pulls[number].Number == 0 && !slices.Contains(numbers, number) && !p.merges(commit.Hash) {
			numbers = append(numbers, number)
		}
	}
	// A merge of another branch brings hundreds of old numbers; lag concerns only the newest.
	numbers = numbers[max(0, len(numbers)-payloadCommits):]
	for round := 0; ; round++ {
		var open []int
		for _, number := range numbers {
			pull, err := t.GitHub.Pull(ctx, t.Settings.Repo, number)
			if err != nil && fault.CauseOf(err) != fault.NotFound {
				return err
			}
			p.add(pull)
			if pull.Open && pull.Base.Name == p.branch {
				open = append(open, number)
			}
		}
		numbers = open
		if len(numbers) == 0 || round == len(lagPauses) {
			return nil
		}
		if err := t.Sleep(ctx, lagPauses[round]); err != nil {
			return err
		}
	}
}

func (p *push) merges(commit git.Hash) bool {
	for _, pull := range p.pulls {
		if pull.MergeCommit == commit {
			return true
		}
	}
	return false
}
