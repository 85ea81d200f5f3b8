package follow

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/org/backport-action/backport"
	"github.com/org/backport-action/internal/ask/target"
	"github.com/org/backport-action/internal/change/presence"
	"github.com/org/backport-action/internal/fault"
	"github.com/org/backport-action/internal/forge"
	"github.com/org/backport-action/internal/git"
	"github.com/org/backport-action/internal/template"
)

// markUpToDate marks the requests whose rows still hold.
func (f *Follower) markUpToDate(
	ctx context.Context, round Round, lead Lead, record backport.Record, requests []backport.Request,
) error {
	siblingEnded := false
	for i, request := range requests {
		row := record.Find(request.Target)
		pulls := f.into(request.Target, lead)
		holds, err := f.holds(ctx, round, lead, request, row, pulls)
		if err != nil {
			return err
		}
		requests[i].UpToDate = holds
		siblingEnded = siblingEnded || !holds && slices.ContainsFunc(pulls, forge.Pull.Merged)
	}
	// A merged backport may hold the resolution of the conflict on another target.
	for i, request := range requests {
		if siblingEnded && record.Find(request.Target).Conflict != nil {
			requests[i].UpToDate = false
		}
	}
	return nil
}

func (f *Follower) into(to forge.Target, lead Lead) []forge.Pull {
	elsewhere := func(p forge.Pull) bool { return !f.targetOf(p).Is(to) }
	return slices.DeleteFunc(slices.Concat(lead.backports, lead.carriers), elsewhere)
}

func (f *Follower) holds(
	ctx context.Context, round Round, lead Lead, request backport.Request, row backport.Result, pulls []forge.Pull,
) (bool, error) {
	if changed(lead, request, row, pulls) {
		return false, nil
	}
	if round.sweep {
		return f.holdsInSweep(ctx, round, lead, request, row)
	}
	return f.holdsAfterEvent(ctx, round, lead, request, row)
}

// changed reports whether the lists show something that the row does not know of.
func changed(lead Lead, request backport.Request, row backport.Result, pulls []forge.Pull) bool {
	unseen := func(p forge.Pull) bool { return !slices.Contains(row.Seen.Backports, presence.Stamp(p)) }
	live := unfinished(row) || hasOpenBackport(row) || row.Disabled() && row.Number != 0
	return row.Status == "" || request.Err != nil || slices.ContainsFunc(pulls, unseen) || lead.reverted && live ||
		row.AwaitsComparison()
}

// holdsAfterEvent leaves to the sweep whatever the event itself has not changed.
func (f *Follower) holdsAfterEvent(
	ctx context.Context, round Round, lead Lead, request backport.Request, row backport.Result,
) (bool, error) {
	ended := func(p backport.Prerequisite) bool { return round.ended[p.Number] }
	here := request.Target.Is(round.moved)
	switch {
	case row.Cause == fault.Order:
		return !slices.ContainsFunc(row.Prerequisites, ended) && (!here || !lead.copied), nil
	case !here || round.ended == nil:
		return true, nil
	case lead.copied, row.Conflict != nil && slices.ContainsFunc(row.Prerequisites, ended) && request.Tip != row.Seen.Tip:
		return false, nil
	case row.Conflict == nil && !hasOpenBackport(row), request.Tip == row.Seen.Tip:
		return true, nil
	}
	moved, err := f.movement(ctx, request, row)
	touched := func(path string) bool { return slices.Contains(row.Seen.Paths, path) }
	return moved.Known && len(row.Seen.Paths) > 0 && !slices.ContainsFunc(moved.Paths, touched), err
}

func (f *Follower) holdsInSweep(
	ctx context.Context, round Round, lead Lead, request backport.Request, row backport.Result,
) (bool, error) {
	repo := request.Target.In(f.Settings.Repo)
	switch {
	case len(row.Undone) > 0, hasOpenBackport(row) && !round.listed[forge.RefTo(repo, row.Number)]:
		return false, nil
	case row.Cause == fault.Soak:
		return f.Now().Before(lead.Pull.MergedAt.Add(f.Settings.Soak)), nil
	case row.Status == backport.StatusPresent:
		return f.presenceHolds(ctx, round, lead, request, row)
	case row.Status == backport.StatusSkipped: // if it is asked for, a writer may have asked anew
		return request.Source == target.ByBackport, nil
	case row.Cause == fault.Order && request.Tip == row.Seen.Tip:
		return f.waitHolds(ctx, round, row)
	case row.Status == backport.StatusFailed, row.Status == backport.StatusWaiting, request.Tip != row.Seen.Tip:
		return false, nil
	case row.Conflict == nil:
		return true, nil
	}
	return f.conflictHolds(ctx, round, repo, row)
}

// conflictHolds is for a conflict whose target has not moved.
func (f *Follower) conflictHolds(ctx context.Context, round Round, repo git.Repo, row backport.Result) (bool, error) {
	if row.Seen.Settings != f.Settings.Fingerprint() {
		return false, nil
	}
	if row.Number != 0 {
		return true, nil
	}
	// If what it needs is on its way by now, it only has to wait.
	needs := slices.Concat(row.Prerequisites, row.Conflict.Suspects)
	if len(needs) > 0 && len(f.withoutOpenBackport(round, row.Target, needs)) == 0 {
		return false, nil
	}
	atWork, err := f.hasHead(ctx, repo, row.Branch)
	return !atWork, err
}

// waitHolds is for a request that waits for earlier changes, and whose target has not moved. It holds while
// each of them has an open backport, or waits itself.
func (f *Follower) waitHolds(ctx context.Context, round Round, row backport.Result) (bool, error) {
	for _, earlier := range f.withoutOpenBackport(round, row.Target, row.Prerequisites) {
		if earlier.Number == 0 {
			return false, nil
		}
		if record, err := f.Records(ctx, earlier.Number); err != nil || !record.Find(row.Target).Pending() {
			return false, err
		}
	}
	return len(row.Prerequisites) > 0, nil
}

func (f *Follower) withoutOpenBackport(round Round, to forge.Target, changes []backport.Prerequisite) []backport.Prerequisite {
	coming := f.newLeads()
	var commits []string
	for _, pull := range round.Open {
		if f.targetOf(pull).Is(to) {
			coming.addBackport(pull)
			commits = append(commits, presence.Commits(pull)...)
		}
	}
	return slices.DeleteFunc(slices.Clone(changes), func(p backport.Prerequisite) bool {
		isIt := func(hash string) bool { return strings.HasPrefix(string(p.Commit), hash) }
		return coming.byNumber[p.Number] != nil || slices.ContainsFunc(commits, isIt)
	})
}

// hasHead reports whether a backport's branch exists. One list serves all of a repository's.
func (f *Follower) hasHead(ctx context.Context, repo git.Repo, name string) (bool, error) {
	if _, listed := f.heads[repo]; !listed {
		branches, err := f.GitHub.Branches(ctx, repo, strings.TrimRight(template.Prefix(f.Settings.BranchName), "/."))
		if err != nil {
			return false, fmt.Errorf("cannot list the branches of %s: %w", repo, err)
		}
		if f.heads == nil {
			f.heads = map[git.Repo][]forge.Branch{}
		}
		f.heads[repo] = branches
	}
	return slices.ContainsFunc(f.heads[repo], func(b forge.Branch) bool { return b.Name == name }), nil
}

type move struct {
	repo     git.Repo
	from, to git.Hash
}

// movement tells how a request's target has moved since its row was written. Rows with the same tip share a call.
func (f *Follower) movement(ctx context.Context, request backport.Request, row backport.Result) (forge.Movement, error) {
	key := move{request.Target.In(f.Settings.Repo), row.Seen.Tip, request.Tip}
	if moved, known := f.movements[key]; known || key.from == "" {
		return moved, nil
	}
	moved, err := f.GitHub.Movement(ctx, key.repo, key.from, key.to)
	if fault.CauseOf(err) == fault.RateLimit {
		return forge.Movement{}, err
	}
	// After any other failure it is not known, and the pipeline finds out.
	if f.movements == nil {
		f.movements = map[move]forge.Movement{}
	}
	f.movements[key] = moved
	return moved, nil
}
