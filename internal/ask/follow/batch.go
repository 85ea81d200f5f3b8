package follow

import (
	"context"
	"fmt"
	"slices"
	"time"

	"github.com/org/backport-action/backport"
	"github.com/org/backport-action/internal/ask/target"
	"github.com/org/backport-action/internal/fault"
	"github.com/org/backport-action/internal/forge"
	"github.com/org/backport-action/internal/git"
)

// Batch returns the requests of a lead, or nil if it needs nothing. An error is put on the requests.
// The record is read only if the lead is worth it.
func (f *Follower) Batch(ctx context.Context, round Round, lead Lead, read func() (backport.Record, error)) *backport.Batch {
	batch := backport.Batch{Pull: lead.Pull, Via: backport.ViaFollow, Reverts: round.reverts}
	if round.sweep {
		batch.Via = backport.ViaSweep
	}
	due, err := f.fill(ctx, round, lead, read, &batch)
	switch {
	case err != nil:
		return new(batch.Failing(err))
	case due:
		return &batch
	}
	return nil
}

func (f *Follower) fill(
	ctx context.Context, round Round, lead Lead, read func() (backport.Record, error), batch *backport.Batch,
) (due bool, err error) {
	if err := f.shortOfCalls(round); err != nil {
		return false, err
	}
	if lead.Pull.Lone() {
		return f.fillForCommit(ctx, lead, batch)
	}
	likelyAsks := f.Finder.Names().TitleMayAsk(lead.Pull) && f.Settings.MayHaveTargets(lead.Pull)
	if f.Settings.TitlePattern != nil && (!lead.recent || lead.unfinished || likelyAsks) {
		// The record is needed in any case, and saves the call for the title at the merge.
		record, _ := read()
		if slices.ContainsFunc(record, func(row backport.Result) bool { return row.Source == target.ByTitle }) {
			f.Finder.Names().RecallTitle(lead.Pull.Number)
		}
	}
	if lead.recent && !lead.unfinished {
		batch.Requests = f.Finder.Own(ctx, lead.Pull)
		news := len(batch.Requests) > 0 && !allOpen(lead, batch.Requests, read)
		lead.recent, err = f.askedSince(ctx, lead.Pull, news, round.since)
		if err != nil || !lead.recent && len(lead.backports)+len(lead.carriers) == 0 {
			return false, err
		}
	}
	record, err := read()
	if fault.CauseOf(err) == fault.NotFound { // a description named a number that does not exist
		return false, nil
	} else if err != nil {
		return false, err
	}
	batch.Requests, err = f.requests(ctx, round, lead, record)
	if err != nil || !slices.ContainsFunc(batch.Requests, needsRun) && !withdraws(round, *batch, record) {
		// A state label that no row needs is removed even so. Of an original that only its backport names,
		// too little is known for a run.
		return round.sweep && lead.Pull.URL != "" && (lead.unfinished || len(batch.Requests) > 0), err
	}

	// There is work to do. The list lacks some of what that needs, and is as old as the run.
	pull, err := f.GitHub.Pull(ctx, lead.Pull.Repo, lead.Pull.Number)
	if fault.CauseOf(err) == fault.NotFound || err == nil && !pull.Merged() { // it named an issue, say
		return false, nil
	}
	batch.Pull, lead.Pull = pull, pull
	if err != nil {
		return false, fmt.Errorf("cannot read #%d: %w", pull.Number, err)
	}
	batch.Requests, err = f.requests(ctx, round, lead, record)
	return true, err
}

func needsRun(r backport.Request) bool { return !r.UpToDate }

func withdraws(round Round, batch backport.Batch, record backport.Record) bool {
	return round.sweep && len(batch.Withdrawn(record)) > 0
}

// allOpen reports whether each request's row has an open backport. Those are followed whenever they were
// asked for, which saves the call that would tell.
func allOpen(lead Lead, requests []backport.Request, read func() (backport.Record, error)) bool {
	if len(lead.backports) == 0 {
		return false
	}
	record, _ := read() // it repeats its error when asked again
	return !slices.ContainsFunc(requests, func(r backport.Request) bool { return !hasOpenBackport(record.Find(r.Target)) })
}

// askedSince tells a new request from any other update, such as a comment on an old pull request.
func (f *Follower) askedSince(ctx context.Context, pull forge.Pull, hasTargets bool, since time.Time) (bool, error) {
	if !hasTargets || pull.MergedAt.After(since) {
		return hasTargets, nil
	}
	events, err := f.GitHub.Events(ctx, pull)
	return slices.ContainsFunc(events, func(e forge.Event) bool { return e.At.After(since) && f.Settings.Asks(e) }), err
}

// requests returns one for each target that the lead has business with. A sweep keeps those that are up
// to date and asked for, since its summary lists them.
func (f *Follower) requests(ctx context.Context, round Round, lead Lead, record backport.Record) ([]backport.Request, error) {
	asked := f.asked(ctx, round, lead, record)
	all := slices.Clone(asked)
	for _, to := range f.followed(lead, record) {
		if !slices.ContainsFunc(all, func(r backport.Request) bool { return r.Target.Is(to) }) {
			all = append(all, f.follow(ctx, lead, to, record.Find(to))...)
		}
	}
	if err := f.markUpToDate(ctx, round, lead, record, all); err != nil {
		return all, err
	}
	var kept []backport.Request
	for i, request := range all {
		if needsRun(request) || round.sweep && (i < len(asked) || unfinished(record.Find(request.Target))) {
			kept = append(kept, request)
		}
	}
	return kept, nil
}

// asked returns the targets that are wanted still. An event makes no new request of an old label.
func (f *Follower) asked(ctx context.Context, round Round, lead Lead, record backport.Record) []backport.Request {
	requests := f.Finder.Remembered(ctx, record)
	for _, own := range f.Finder.Own(ctx, lead.Pull) {
		row := record.Find(own.Target)
		if round.sweep && (lead.recent || lead.unfinished) || unfinished(row) || hasOpenBackport(row) {
			// A label or milestone is the fresher source.
			requests = slices.DeleteFunc(requests, func(r backport.Request) bool { return r.Target.Is(own.Target) })
			requests = append(requests, own)
		}
	}
	for i, request := range requests {
		// The backport of a disabled target stays open, and is followed. A label set since asks anew.
		if row := record.Find(request.Target); row.Disabled() && row.Number != 0 && request.Source != target.ByLabel {
			requests[i].Source = target.ByBackport
		}
	}
	return requests
}

// followed returns the targets that have, or may have, a backport to follow.
func (f *Follower) followed(lead Lead, record backport.Record) []forge.Target {
	var targets []forge.Target
	for _, row := range record {
		// The list of labelled pull requests lacks their base, without which a milestone names no target.
		byMilestone := row.Source == target.ByMilestone && lead.Pull.Base.Name == ""
		// Without its labels, it is not known yet whether it is still asked for.
		unlisted := lead.Pull.URL == ""
		if hasOpenBackport(row) || row.Disabled() && row.Number != 0 ||
			unfinished(row) && (byMilestone || unlisted || row.Source == target.ByBackport) {
			targets = append(targets, row.Target)
		}
	}
	for _, pull := range lead.backports {
		targets = append(targets, f.targetOf(pull))
	}
	for _, pull := range lead.carriers {
		if record.Find(f.targetOf(pull)).Status != "" {
			targets = append(targets, f.targetOf(pull))
		}
	}
	return targets
}

// follow returns the request for a target that no label or milestone asks for, or none if the branch is gone.
func (f *Follower) follow(ctx context.Context, lead Lead, to forge.Target, row backport.Result) []backport.Request {
	if to.Branch == "" || to.Repo == (git.Repo{}) && to.Branch == lead.Pull.Base.Name {
		return nil
	}
	requests := slices.DeleteFunc(f.Finder.Named(ctx, []string{to.String()}), backport.Request.NamesNothing)
	for i := range requests {
		// A request by hand lasts until its backport has ended.
		if row.Source != target.ByHand || !hasOpenBackport(row) {
			requests[i].Source = target.ByBackport
		}
	}
	return requests
}

func unfinished(row backport.Result) bool { return row.Stuck() || row.Status == backport.StatusWaiting }

func hasOpenBackport(row backport.Result) bool {
	return row.Number != 0 && row.Status != backport.StatusPresent && row.Status != backport.StatusSkipped
}
