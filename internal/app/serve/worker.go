package serve

import (
	"context"
	"slices"

	"github.com/org/backport-action/backport"
	"github.com/org/backport-action/internal/ask/trigger"
	"github.com/org/backport-action/internal/fault"
	"github.com/org/backport-action/internal/forge"
	"github.com/org/backport-action/internal/git"
	"github.com/org/backport-action/internal/report/render"
	"github.com/org/backport-action/internal/report/status"
)

// reactor acknowledges a command.
type reactor interface {
	Acknowledge(ctx context.Context, repo git.Repo, comment int64) error
}

// A worker takes each original of a plan from its requests to its status comment.
type worker struct {
	pipeline  *backport.Pipeline
	store     *status.Store
	reactions reactor
	report    *reporter
}

func (w worker) serveAll(ctx context.Context, plan trigger.Plan) {
	w.report.outcome.Report.Open = plan.Open
	for _, original := range plan.Originals {
		if !w.serve(ctx, original) || ctx.Err() != nil {
			break
		}
	}
	place := map[string]int{}
	for i, id := range plan.Order {
		place[id] = i
	}
	placeOf := func(r backport.Result) int { return place[forge.IDOf(render.Original(r, git.Repo{}))] }
	slices.SortStableFunc(w.report.outcome.Report.Results, func(a, b backport.Result) int { return placeOf(a) - placeOf(b) })
	w.report.finish(ctx.Err())
}

// serve reports whether the run can go on.
func (w worker) serve(ctx context.Context, original trigger.Original) bool {
	thread := w.store.Thread(ctx, original.Number)
	work, err := original.Read(ctx, thread)
	if err != nil {
		w.report.stop(err)
		return false
	}
	writes := !w.pipeline.Settings.DryRun
	if writes {
		w.answer(ctx, thread, work)
	}
	if work.Batch == nil {
		w.acknowledge(ctx, work)
		return true
	}

	batch, record, readable := w.withRecord(*work.Batch, thread)
	endGroup := w.report.log.Group("Backporting " + forge.NameOf(batch.Pull, batch.Pull.Repo))
	all := w.pipeline.Run(ctx, batch, record)
	endGroup()

	// What the rate limit cut short is not a problem to report: the next sweep finds it as this one did.
	results := slices.DeleteFunc(slices.Clone(all), func(r backport.Result) bool { return w.report.pauses(r.Cause) })
	published := publication{paused: len(results) < len(all), followed: batch.Via == backport.ViaFollow}
	if writes && readable && !published.paused && ctx.Err() == nil {
		published.recorded, published.err = thread.Publish(ctx, batch, results)
	}
	if published.recorded {
		w.confirmDisables(ctx, batch, results)
	}
	kept := readable && published.err == nil || !slices.ContainsFunc(results, needsRecord)
	if ctx.Err() == nil && kept && !failsToDisable(batch, results) {
		w.acknowledge(ctx, work)
	}
	return w.report.add(results, published)
}

// withRecord fails the batch if its record cannot be read: without it, a run might undo a "disable".
func (w worker) withRecord(batch backport.Batch, thread status.Thread) (_ backport.Batch, _ backport.Record, readable bool) {
	paused := slices.ContainsFunc(batch.Requests, func(r backport.Request) bool { return w.report.pauses(fault.CauseOf(r.Err)) })
	if batch.Pull.URL == "" || batch.Pull.Lone() || paused {
		return batch, nil, false
	}
	record, err := thread.Record()
	if err != nil {
		return batch.Failing(err), nil, false
	}
	return batch, record, true
}

// confirmDisables removes a request label that a racing run added before it could see the disable's row.
func (w worker) confirmDisables(ctx context.Context, batch backport.Batch, record backport.Record) {
	batch.Requests = slices.DeleteFunc(slices.Clone(batch.Requests), func(r backport.Request) bool {
		return !r.Disable || !record.Find(r.Target).Disabled()
	})
	if len(batch.Requests) == 0 {
		return
	}
	now, err := w.pipeline.GitHub.Pull(ctx, batch.Pull.Repo, batch.Pull.Number)
	if err != nil {
		w.report.log.Warning(fault.Warning("cannot check that the request labels are gone", err))
		return
	}
	batch.Pull = now
	for _, result := range w.pipeline.Run(ctx, batch, record) {
		if !result.Disabled() {
			w.report.log.Warning(render.Line(result))
		}
	}
}

// needsRecord reports whether a request would be forgotten without its row.
func needsRecord(r backport.Result) bool {
	return !r.Mistyped && (r.Stuck() || r.Pending() || r.Disabled())
}

// failsToDisable reports whether a target that was to be disabled was not. No sweep makes up for that.
func failsToDisable(batch backport.Batch, results backport.Record) bool {
	return slices.ContainsFunc(batch.Requests, func(r backport.Request) bool {
		return r.Disable && r.Err == nil && results.Find(r.Target).Status == backport.StatusFailed
	})
}

// acknowledge reacts to a command. That is a promise, so it comes once the work is done or the sweep can find it.
func (w worker) acknowledge(ctx context.Context, work trigger.Work) {
	if work.Accepted == 0 || w.pipeline.Settings.DryRun {
		return
	}
	if err := w.reactions.Acknowledge(ctx, w.pipeline.Settings.Repo, work.Accepted); err != nil {
		w.report.log.Warning(fault.Warning("cannot react to the command", err))
	}
}

// answer posts the replies and the notice. A failure is a warning.
func (w worker) answer(ctx context.Context, thread status.Thread, work trigger.Work) {
	if notice := work.Notice; notice != nil {
		if err := thread.Notify(ctx, notice.Key, w.store.Links.FollowUp(notice.To, notice.Gaps)); err != nil {
			w.report.log.Warning(fault.Explain(err))
		}
	}
	for _, reply := range work.Replies {
		if err := thread.Reply(ctx, word(w.store.Links, reply)); err != nil {
			w.report.log.Warning(fault.Explain(err))
		}
	}
}

func word(links render.Links, reply trigger.Reply) string {
	switch reply.Kind {
	case trigger.Refusal:
		return links.Refusal(reply.To)
	case trigger.MilestoneRemains:
		return links.MilestoneRemains(reply.To, reply.Targets)
	default:
		return links.Help(reply.To)
	}
}
