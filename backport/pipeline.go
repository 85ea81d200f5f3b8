package backport

import (
	"context"
	"time"
)

// A Pipeline brings requests to their right state. It holds no state of its own between runs:
// whatever a run did before it was killed, the next one finds on GitHub.
type Pipeline struct {
	Settings Settings
	GitHub   GitHub
	Git      Git
	Finder   *TargetFinder
	Now      func() time.Time
	// Progress is told each step that may take a while.
	Progress func(message string)
}

// Run returns a result for each target of the batch. One target's failure stops no other.
// Of several requests for one target, the last counts.
func (p *Pipeline) Run(ctx context.Context, batch Batch, record Record) []Result {
	r := p.newRun(ctx, batch, record)
	r.each(ctx, r.admit)
	if r.pull.Merged() {
		r.survey(ctx)
		r.each(ctx, r.checkExisting)
		r.each(ctx, r.checkSoak)
		r.prepare(ctx)
		r.each(ctx, r.build)
		r.deliver(ctx)
	} else {
		r.each(ctx, r.awaitMerge)
	}

	results := make([]Result, len(r.jobs))
	for i, j := range r.jobs {
		results[i] = j.outcome(r.via)
	}
	return results
}
