package trigger

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"slices"
	"time"

	"github.com/org/backport-action/backport"
	"github.com/org/backport-action/internal/fault"
	"github.com/org/backport-action/internal/forge"
	"github.com/org/backport-action/internal/git"
)

const (
	// lookBack is how long the sweep makes up for a lost event.
	lookBack = 48 * time.Hour
	// reservedCalls are left for finishing a backport, and for the repository's other workflows.
	reservedCalls = 50
	// callsPerPull is a generous guess at what one pull request costs.
	callsPerPull = 20
)

// sweep serves the schedule: unfinished work, and recent requests whose event may have been lost.
func (t *Triggers) sweep(ctx context.Context) (Plan, error) {
	since := t.Now().Add(-lookBack)
	pulls, err := t.sweepable(ctx, since)
	if err != nil {
		return Plan{}, fmt.Errorf("cannot list the pull requests to sweep: %w", err)
	}
	open, err := t.openBackports(ctx)
	if err != nil {
		return Plan{}, err
	}
	if calls, known := t.GitHub.Remaining(); known && calls < reservedCalls+callsPerPull*len(pulls) {
		pulls = retriesLast(pulls)
	}
	plan := Plan{Open: open}
	for _, pull := range pulls {
		read := func(ctx context.Context, record RecordFunc) (Work, error) {
			batch, due, err := t.sweptBatch(ctx, pull, record, since, open)
			switch {
			case err != nil:
				return Work{Batch: new(batch.Failing(err))}, nil
			case due:
				return Work{Batch: &batch}, nil
			}
			return Work{}, nil
		}
		plan.Originals = append(plan.Originals, Original{pull.Number, read})
	}
	return plan, nil
}

// sweepable goes by the lists alone, so that pull requests without targets cost no call of their own.
func (t *Triggers) sweepable(ctx context.Context, since time.Time) ([]forge.Pull, error) {
	found := map[int]forge.Pull{}
	for _, label := range []string{forge.LabelPending, forge.LabelFailed} {
		pulls, err := t.GitHub.Labelled(ctx, t.Settings.Repo, label, false)
		if err != nil {
			return nil, err
		}
		for _, pull := range pulls {
			found[pull.Number] = pull
		}
	}
	recent, err := t.GitHub.ClosedSince(ctx, t.Settings.Repo, "", since)
	for _, pull := range recent {
		if unfinished(pull) || t.Settings.MayHaveTargets(pull) {
			found[pull.Number] = pull
		}
	}
	maps.DeleteFunc(found, func(_ int, pull forge.Pull) bool { return !pull.Merged() })
	return slices.SortedFunc(maps.Values(found), func(a, b forge.Pull) int {
		return cmp.Or(a.MergedAt.Compare(b.MergedAt), a.Number-b.Number)
	}), err
}

// openBackports looks in every repository that may be a target. One that cannot be read stops no other.
func (t *Triggers) openBackports(ctx context.Context) ([]forge.Pull, error) {
	others := slices.DeleteFunc(slices.Clone(t.Settings.TargetRepos), t.Settings.Repo.Is)
	var all []forge.Pull
	for _, repo := range append([]git.Repo{t.Settings.Repo}, others...) {
		open, err := t.openBackportsIn(ctx, repo)
		if fault.CauseOf(err) == fault.RateLimit {
			return nil, err
		} else if err != nil {
			t.Log.Warning(fault.Explain(fmt.Errorf("cannot list the open backports of %s: %w", repo, err)))
		}
		all = append(all, open...)
	}
	return all, nil
}

// openBackportsIn goes by a label where there is one, which saves reading every open pull request.
func (t *Triggers) openBackportsIn(ctx context.Context, repo git.Repo) ([]forge.Pull, error) {
	if len(t.Settings.Labels) > 0 {
		return t.GitHub.Labelled(ctx, repo, t.Settings.Labels[0], true)
	}
	open, err := t.GitHub.OpenPulls(ctx, repo)
	return slices.DeleteFunc(open, func(pull forge.Pull) bool { return !t.Settings.NamedAsBackport(pull) }), err
}

// retriesLast is for a sweep that may not reach the end. Old conflicts cost as much each time, and
// would else keep every sweep from the new requests behind them.
func retriesLast(pulls []forge.Pull) []forge.Pull {
	var fresh, retries []forge.Pull
	for _, pull := range pulls {
		if pull.HasLabel(forge.LabelFailed) && !pull.HasLabel(forge.LabelPending) {
			retries = append(retries, pull)
		} else {
			fresh = append(fresh, pull)
		}
	}
	return append(fresh, retries...)
}

func unfinished(pull forge.Pull) bool {
	return pull.HasLabel(forge.LabelPending) || pull.HasLabel(forge.LabelFailed)
}

// sweptBatch also reports whether the pull request needs the sweep at all.
func (t *Triggers) sweptBatch(
	ctx context.Context, listed forge.Pull, record RecordFunc, since time.Time, open []forge.Pull,
) (batch backport.Batch, due bool, err error) {
	batch = backport.Batch{Pull: listed, Via: backport.ViaSweep}
	if calls, known := t.GitHub.Remaining(); known && calls < reservedCalls {
		return batch, false, &fault.Fault{Cause: fault.RateLimit, Detail: fmt.Sprintf("%d calls are left", calls)}
	}
	if !unfinished(listed) {
		batch.Requests = t.Finder.Own(ctx, listed)
		if len(batch.Requests) == 0 {
			return batch, false, nil
		}
		if asked, err := t.askedSince(ctx, listed, since); !asked {
			return batch, false, err
		}
		batch, err = t.recordedBatch(ctx, listed, record, open)
		if err != nil || !slices.ContainsFunc(batch.Requests, func(r backport.Request) bool { return !r.UpToDate }) {
			return batch, true, err
		}
	}
	// There is work to do. The list lacks some of what that needs, and is as old as the sweep.
	batch.Pull, err = t.readPull(ctx, listed.Number)
	if err == nil {
		batch, err = t.recordedBatch(ctx, batch.Pull, record, open)
	}
	return batch, true, err
}

func (t *Triggers) recordedBatch(ctx context.Context, pull forge.Pull, read RecordFunc, open []forge.Pull) (backport.Batch, error) {
	record, err := read()
	// Of two requests for a target the last counts, and a label or milestone is the fresher source.
	requests := append(t.Finder.Remembered(ctx, record), t.Finder.Own(ctx, pull)...)
	for i, request := range requests {
		requests[i].UpToDate = t.upToDate(record.Find(request.Target), open)
	}
	return backport.Batch{Pull: pull, Via: backport.ViaSweep, Requests: requests}, err
}

// askedSince tells a new request from any other update, such as a comment on an old pull request.
func (t *Triggers) askedSince(ctx context.Context, pull forge.Pull, since time.Time) (bool, error) {
	if pull.MergedAt.After(since) {
		return true, nil
	}
	events, err := t.GitHub.Events(ctx, pull)
	return slices.ContainsFunc(events, func(e forge.Event) bool { return e.At.After(since) && t.Settings.Asks(e) }), err
}

// upToDate keeps finished work cheap, so that a sweep which met the rate limit gets further the next time.
func (t *Triggers) upToDate(result backport.Result, open []forge.Pull) bool {
	stillOpen := slices.ContainsFunc(open, func(p forge.Pull) bool {
		return p.Number == result.Number && p.Repo.Is(result.Target.In(t.Settings.Repo))
	})
	return result.Status == backport.StatusPresent || result.Status == backport.StatusExists && stillOpen && len(result.Undone) == 0
}
