package trigger

import (
	"context"
	"fmt"
	"strings"
	"sync"

	"github.com/org/backport-action/backport"
	"github.com/org/backport-action/internal/ask/follow"
	"github.com/org/backport-action/internal/fault"
	"github.com/org/backport-action/internal/forge"
	"github.com/org/backport-action/internal/git"
)

// A payload with this many commits may have been cut short.
const payloadCommits = 20

// pushed serves the pull requests that a push merged, and what it means for earlier backports.
func (t *Triggers) pushed(ctx context.Context) (Plan, error) {
	payload := t.Event.payload
	branch, isBranch := strings.CutPrefix(payload.Ref, "refs/heads/")
	// Nothing can have been merged into a branch that did not exist.
	if !isBranch || payload.Deleted || isZero(payload.Before) || isZero(payload.After) {
		return Plan{}, nil
	}
	push, err := t.readPush(ctx, branch)
	if err != nil {
		return Plan{}, fmt.Errorf("cannot find the pull requests of this push: %w", err)
	}
	t.Finder.Names().DoubtTitles(push.Commits, push.Merged)
	round, err := t.Follower.Pushed(ctx, push)
	if err != nil { // the push's own requests come first, and the sweep makes up for the rest
		t.Log.Warning(fault.Warning("cannot tell what this push means for earlier backports", err))
	}
	// A revert must stop the backport that it undoes before its own request is served.
	plan := Plan{Originals: t.leadsOf(round)}
	for _, pull := range push.Merged {
		// Only a pull request that was read by itself has a count of commits.
		fresh := len(plan.Originals) == 0 && pull.Commits > 0
		read := func(ctx context.Context, thread Thread) (Work, error) {
			if batch := t.pushedBatch(ctx, pull, fresh, thread); len(batch.Requests) > 0 {
				return Work{Batch: &batch}, nil
			}
			return Work{}, nil
		}
		plan.Originals = append(plan.Originals, Original{pull.Number, read})
	}
	plan.Originals = append(plan.Originals, t.followUpsOf(round)...)
	return plan, nil
}

// pushedBatch reads nothing unless the pull request may have targets. Then it reads those, its record and,
// unless it is whole and fresh, the pull request, all at once. It goes by what that says now.
func (t *Triggers) pushedBatch(ctx context.Context, found forge.Pull, fresh bool, thread Thread) backport.Batch {
	batch := backport.Batch{Pull: found, Via: backport.ViaEvent}
	if !t.Finder.MayHaveTargets(found) {
		return batch
	}
	var err error
	var reads sync.WaitGroup
	reads.Go(func() { _, _ = thread.Record() }) // it repeats its error when asked again
	if !fresh {
		reads.Go(func() { batch.Pull, err = t.readPull(ctx, found.Number) })
	}
	batch.Requests = t.Finder.Own(ctx, found)
	reads.Wait()
	if fresh || len(batch.Requests) == 0 {
		return batch
	}
	if err != nil {
		return batch.Failing(err)
	}
	batch.Requests = t.Finder.Own(ctx, batch.Pull)
	return batch
}

func isZero(hash git.Hash) bool { return strings.Trim(string(hash), "0") == "" }

func (t *Triggers) readPush(ctx context.Context, branch string) (follow.Push, error) {
	payload := t.Event.payload
	push := follow.Push{Branch: branch}
	search := mergeSearch{github: t.GitHub, repo: t.Settings.Repo, branch: branch, now: t.Now(), sleep: t.Sleep, forced: payload.Forced}
	for _, commit := range payload.Commits {
		push.Commits = append(push.Commits, git.Commit{Hash: commit.ID, Message: commit.Message})
		search.byGitHub = commit.Committer.Name == "GitHub" || commit.Committer.Name == "GitHub Enterprise"
	}
	if len(push.Commits) == 0 || len(push.Commits) >= payloadCommits {
		// After a forced push, the two ends may have nothing in common.
		if all, err := t.GitHub.CommitsBetween(ctx, t.Settings.Repo, payload.Before, payload.After); err == nil {
			push.Commits = all
		} else if fault.CauseOf(err) != fault.NotFound {
			return push, err
		}
	}
	var err error
	push.Merged, err = search.find(ctx, push.Commits)
	return push, err
}
