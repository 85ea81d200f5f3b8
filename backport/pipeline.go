package backport

import (
	"context"
	"time"

	"github.com/org/backport-action/internal/change/pick"
	"github.com/org/backport-action/internal/change/prereq"
	"github.com/org/backport-action/internal/change/presence"
	"github.com/org/backport-action/internal/change/resolve"
	"github.com/org/backport-action/internal/change/source"
	"github.com/org/backport-action/internal/publish/branch"
	"github.com/org/backport-action/internal/publish/pull"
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
	tasks := tasksOf(p.Settings, batch, record)
	reader := p.newReader(ctx, batch.Pull, tasks)
	plans := p.newPlanner(reader, record).plan(ctx, tasks)
	if p.Settings.DryRun {
		plans = dryRun(ctx, reader, plans)
	} else {
		plans = p.newWriter(reader).carryOut(ctx, plans)
	}

	results := make([]Result, len(plans))
	for i, plan := range plans {
		results[i] = plan.outcome()
	}
	return results
}

func (p *Pipeline) newReader(ctx context.Context, original Pull, tasks []task) *reader {
	finder := &source.Finder{GitHub: p.GitHub, Git: p.Git}
	picker := pick.Picker{Git: p.Git, Rules: p.Settings.Rules}
	r := &reader{
		github: p.GitHub, git: p.Git, targets: p.Finder.targets, source: finder, picker: picker,
		presence:   &presence.Checker{GitHub: p.GitHub, Git: p.Git, Source: finder, Picker: picker},
		branches:   branch.Inspector{GitHub: p.GitHub, Git: p.Git},
		branchName: p.Settings.BranchName, original: original, tips: tipsOf(tasks),
	}
	r.shareLookups(ctx)
	return r
}

func (p *Pipeline) newPlanner(r *reader, record Record) planner {
	return planner{
		settings: p.Settings, read: r, record: record, now: p.Now, progress: p.Progress,
		resolver: resolve.Resolver{
			Picker: r.picker,
			Reuser: &resolve.Reuser{
				GitHub: p.GitHub, Git: p.Git, Branches: r.targets, Source: r.source, Presence: r.presence, Picker: r.picker,
			},
			Prerequisites: &prereq.Finder{
				GitHub: p.GitHub, Git: p.Git, Source: r.source, Presence: r.presence, Picker: r.picker,
			},
		},
		builder: &branch.Builder{
			Git: p.Git, Committer: p.Settings.Committer, SignOff: p.Settings.SignOff,
			VersionFile: p.Settings.VersionFile, Now: p.Now,
		},
	}
}

func (p *Pipeline) newWriter(r *reader) writer {
	return writer{
		read: r, labels: p.GitHub, progress: p.Progress,
		pusher:    branch.Pusher{Remote: p.Git, Inspector: r.branches},
		publisher: pull.Publisher{GitHub: p.GitHub, Options: p.Settings.pullOptions()},
		askers:    askers{github: p.GitHub, naming: p.Settings.naming(), events: r.events},
	}
}
