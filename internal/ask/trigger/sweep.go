package trigger

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"slices"
	"time"

	"github.com/org/backport-action/backport"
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
	return Plan{Open: open, Batches: func(yield func(backport.Batch) bool) {
		for _, pull := range pulls {
			batch := backport.Batch{Pull: pull, Via: backport.ViaSweep}
			due, err := t.fillSwept(ctx, &batch, since, open)
			if err != nil {
				batch, due = batch.Failing(err), true
			}
			if due && !yield(batch) {
				return
			}
		}
	}}, nil
}

// sweepable goes by the lists alone, so that pull requests without targets cost no call of their own.
func (t *Triggers) sweepable(ctx context.Context, since time.Time) ([]backport.Pull, error) {
	found := map[int]backport.Pull{}
	for _, label := range []string{backport.LabelPending, backport.LabelFailed} {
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
	maps.DeleteFunc(found, func(_ int, pull backport.Pull) bool { return !pull.Merged() })
	return slices.SortedFunc(maps.Values(found), func(a, b backport.Pull) int {
		return cmp.Or(a.MergedAt.Compare(b.MergedAt), a.Number-b.Number)
	}), err
}

// openBackports looks in every repository that may be a target. One that cannot be read stops no other.
func (t *Triggers) openBackports(ctx context.Context) ([]backport.Pull, error) {
	others := slices.DeleteFunc(slices.Clone(t.Settings.TargetRepos), t.Settings.Repo.Is)
	var all []backport.Pull
	for _, repo := range append([]backport.Repo{t.Settings.Repo}, others...) {
		open, err := t.openBackportsIn(ctx, repo)
		if backport.CauseOf(err) == backport.CauseRateLimit {
			return nil, err
		} else if err != nil {
			t.Log.Warning(backport.Explain(fmt.Errorf("cannot list the open backports of %s: %w", repo, err)))
		}
		all = append(all, open...)
	}
	return all, nil
}

// openBackportsIn goes by a label where there is one, which saves reading every open pull request.
func (t *Triggers) openBackportsIn(ctx context.Context, repo backport.Repo) ([]backport.Pull, error) {
	if len(t.Settings.Labels) > 0 {
		return t.GitHub.Labelled(ctx, repo, t.Settings.Labels[0], true)
	}
	open, err := t.GitHub.OpenPulls(ctx, repo)
	return slices.DeleteFunc(open, func(pull backport.Pull) bool { return !t.Settings.NamedAsBackport(pull) }), err
}

// retriesLast is for a sweep that may not reach the end. Old conflicts cost as much each time, and
// would else keep every sweep from the new requests behind them.
func retriesLast(pulls []backport.Pull) []backport.Pull {
	var fresh, retries []backport.Pull
	for _, pull := range pulls {
		if pull.HasLabel(backport.LabelFailed) && !pull.HasLabel(backport.LabelPending) {
			retries = append(retries, pull)
		} else {
			fresh = append(fresh, pull)
		}
	}
	return append(fresh, retries...)
}

func unfinished(pull backport.Pull) bool {
	return pull.HasLabel(backport.LabelPending) || pull.HasLabel(backport.LabelFailed)
}

// fillSwept finds a batch's requests, and reports whether the pull request needs the sweep at all.
func (t *Triggers) fillSwept(ctx context.Context, batch *backport.Batch, since time.Time, open []backport.Pull) (due bool, err error) {
	if calls, known := t.GitHub.Remaining(); known && calls < reservedCalls {
		return false, &backport.Fault{Cause: backport.CauseRateLimit, Detail: fmt.Sprintf("%d calls are left", calls)}
	}
	if !unfinished(batch.Pull) {
		if batch.Requests = t.Finder.Own(ctx, batch.Pull); len(batch.Requests) == 0 {
			return false, nil
		}
		if asked, err := t.askedSince(ctx, batch.Pull, since); !asked {
			return false, err
		}
		err := t.findSwept(ctx, batch, open)
		if err != nil || !slices.ContainsFunc(batch.Requests, func(r backport.Request) bool { return !r.UpToDate }) {
			return true, err
		}
	}
	// There is work to do. The list lacks some of what that needs, and is as old as the sweep.
	if batch.Pull, err = t.readPull(ctx, batch.Pull.Number); err != nil {
		return false, err
	}
	return true, t.findSwept(ctx, batch, open)
}

func (t *Triggers) findSwept(ctx context.Context, batch *backport.Batch, open []backport.Pull) error {
	record, err := t.Board.Load(ctx, batch.Pull)
	// Of two requests for a target the last counts, and a label or milestone is the fresher source.
	batch.Requests = append(t.Finder.Remembered(ctx, record), t.Finder.Own(ctx, batch.Pull)...)
	for i, request := range batch.Requests {
		batch.Requests[i].UpToDate = t.upToDate(record.Find(request.Target), open)
	}
	return err
}

// askedSince tells a new request from any other update, such as a comment on an old pull request.
func (t *Triggers) askedSince(ctx context.Context, pull backport.Pull, since time.Time) (bool, error) {
	if pull.MergedAt.After(since) {
		return true, nil
	}
	events, err := t.GitHub.Events(ctx, pull)
	return slices.ContainsFunc(events, func(e backport.Event) bool { return e.At.After(since) && t.Settings.Asks(e) }), err
}

// upToDate keeps finished work cheap, so that a sweep which met the rate limit gets further the next time.
func (t *Triggers) upToDate(result backport.Result, open []backport.Pull) bool {
	stillOpen := slices.ContainsFunc(open, func(p backport.Pull) bool {
		return p.Number == result.Number && p.Repo.Is(result.Target.In(t.Settings.Repo))
	})
	return result.Status == backport.StatusPresent || result.Status == backport.StatusExists && stillOpen && len(result.Undone) == 0
}
