package backport

import (
	"context"
	"fmt"
	"slices"
	"sync"
)

// A run is the work on one batch.
type run struct {
	*Pipeline
	pull   Pull
	via    Via
	event  Event
	record Record
	jobs   []*job

	// What the targets share is looked up once, when first needed.
	fetch       func() error
	landing     func() (landing, error)
	forkPoint   func() (Hash, error)
	baseRevert  func() (*Commit, error)
	reviewers   func() ([]User, error)
	events      func() ([]Event, error)
	baseVersion map[Hash]string
	landedBy    map[Hash]Pull // for commits of the base; the zero Pull if none
}

// A job is one request on its way. It is done once its result has a status.
type job struct {
	Request
	repo     Repo   // the target's
	recorded Result // by an earlier run
	result   Result

	backports []Pull // newest first
	gain      Gain
	unfilled  []Hash // commits of the target that have our trailer and no change
	surveyed  bool
	work      work
}

func (p *Pipeline) newRun(ctx context.Context, batch Batch, record Record) *run {
	r := &run{Pipeline: p, pull: batch.Pull, via: batch.Via, event: batch.Event, record: record, baseVersion: map[Hash]string{}, landedBy: map[Hash]Pull{}}
	for _, request := range batch.Requests {
		j := &job{Request: request, repo: request.Target.In(p.Settings.Repo), recorded: record.Find(request.Target)}
		j.Ask = r.completeAsk(j)
		j.result = Result{Pull: r.pull.Number, Target: j.Target, Source: j.Source, Ask: j.Ask}
		if i := slices.IndexFunc(r.jobs, func(other *job) bool { return j.Target.Branch != "" && other.Target.Is(j.Target) }); i >= 0 {
			r.jobs[i] = j
		} else {
			r.jobs = append(r.jobs, j)
		}
	}
	if len(r.jobs) > MaxTargets {
		r.jobs = []*job{{recorded: record.Find(Target{}), result: Result{Pull: r.pull.Number}, Request: Request{
			Err: r.overLimit(fmt.Sprintf("%d targets, and the limit is %d. Ask for fewer at a time", len(r.jobs), MaxTargets)),
		}}}
	}

	r.fetch = sync.OnceValue(func() error { return r.fetchLanding(ctx, r.pull, r.tips(r.pull.Repo)...) })
	r.landing = sync.OnceValues(func() (landing, error) {
		if err := r.fetch(); err != nil {
			return landing{}, fmt.Errorf("cannot fetch the commits: %w", err)
		}
		return r.findLanding(ctx, r.pull)
	})
	r.forkPoint = sync.OnceValues(func() (Hash, error) { return r.GitHub.MergeBase(ctx, r.pull) })
	r.baseRevert = sync.OnceValues(func() (*Commit, error) { return r.findBaseRevert(ctx) })
	r.reviewers = sync.OnceValues(func() ([]User, error) { return r.GitHub.Reviewers(ctx, r.pull) })
	r.events = sync.OnceValues(func() ([]Event, error) { return r.GitHub.Events(ctx, r.pull) })
	return r
}

// completeAsk lets a merge or a sweep carry on with the wishes of whoever asked before.
func (r *run) completeAsk(j *job) Ask {
	ask := j.Ask
	if r.via.automatic() && j.recorded.unfinished() {
		ask = j.recorded.Ask
	}
	ask.Empty = ask.Empty || r.Settings.EmptyCommit
	ask.Anew = ask.Anew || r.via.personal()
	if asker := r.event.Actor; !asker.Bot && (!r.via.automatic() || r.Settings.asksFor(r.event, j.Target)) {
		ask.By = asker.Login
	}
	return ask
}

// each takes every active job through a stage.
func (r *run) each(ctx context.Context, stage func(context.Context, *job) error) {
	for _, j := range r.active() {
		j.failOn(stage(ctx, j))
	}
}

func (r *run) active() []*job {
	return slices.DeleteFunc(slices.Clone(r.jobs), func(j *job) bool { return j.result.Status != "" })
}

// tips returns those of the targets in repo.
func (r *run) tips(repo Repo) []Hash {
	var tips []Hash
	for _, j := range r.jobs {
		if j.repo.Is(repo) && j.Tip != "" && !j.Disable && !j.UpToDate {
			tips = append(tips, j.Tip)
		}
	}
	return tips
}

func (r *run) say(j *job, message string) {
	r.Progress(fmt.Sprintf("#%d to %s: %s", r.pull.Number, j.Target, message))
}

func (j *job) finish(status Status, cause Cause, reason string) {
	j.result.Status, j.result.Cause, j.result.Reason = status, cause, reason
}

func (j *job) failOn(err error) {
	if err == nil {
		return
	}
	j.finish(StatusFailed, CauseOf(err), Explain(err))
	j.result.Conflict, j.result.Prerequisites = nil, nil
	j.result.Mistyped = j.result.Mistyped || CauseOf(err) == causeMistake
}

// outcome is the job's result as it is to be recorded.
func (j *job) outcome(via Via) Result {
	result, recorded := j.result, j.recorded
	if !j.surveyed && !result.Mistyped && recorded.Number != 0 { // neither an outage nor a disable makes us forget a backport
		result.Number, result.URL, result.Branch, result.Undone = recorded.Number, recorded.URL, recorded.Branch, recorded.Undone
	}
	if !result.NeedsPerson() && !result.unfinished() {
		result.Ask = Ask{}
	}
	result.Known = via == ViaSweep && result.SameProblem(recorded)
	return result
}

func (j *job) warn(what string, err error) {
	j.result.Warnings = append(j.result.Warnings, Explain(fmt.Errorf("%s: %w", what, err)))
}

func (j *job) link(backport Pull) {
	j.result.Number, j.result.URL, j.result.Branch = backport.Number, backport.URL, backport.Head.Name
}
