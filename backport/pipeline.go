package backport

import (
	"context"
	"slices"
	"time"

	"github.com/org/backport-action/internal/ask/target"
	"github.com/org/backport-action/internal/change/pick"
	"github.com/org/backport-action/internal/change/prereq"
	"github.com/org/backport-action/internal/change/presence"
	"github.com/org/backport-action/internal/change/resolve"
	"github.com/org/backport-action/internal/change/source"
	"github.com/org/backport-action/internal/publish/branch"
	"github.com/org/backport-action/internal/publish/pull"
)

// A Pipeline brings requests to their right state. Make one for each run: it remembers the lists that it
// has read and the results that it has given. Whatever a run did before it was killed, the next one finds on GitHub.
type Pipeline struct {
	Settings Settings
	GitHub   GitHub
	Git      Git
	Finder   *TargetFinder
	Now      func() time.Time
	// Progress is told each step that may take a while.
	Progress func(message string)
	// Records reads what other runs have recorded for an original. If it is nil, a change waits only for
	// open backports and for this run's own results, and a disable during the run is not seen.
	Records func(ctx context.Context, number int) (Record, error)

	memory *memory
}

// Run returns a result for each target of the batch. One target's failure stops no other.
// Of several requests for one target, the last counts. A target that is only followed gives no result
// if nothing has carried the change there.
func (p *Pipeline) Run(ctx context.Context, batch Batch, record Record) []Result {
	if p.memory == nil {
		p.memory = newMemory(p.GitHub, p.Settings)
	}
	p = p.withAliasesOn(ctx, batch.Pull)
	batch = p.withFreshLabels(ctx, batch, record)
	tasks := tasksOf(p.Settings, batch, record)
	reader := p.newReader(ctx, batch.Pull, record, tasks)
	reader.reverts = batch.Reverts
	plans := p.newPlanner(reader).plan(ctx, tasks)
	if p.Settings.DryRun {
		plans = dryRun(ctx, reader, plans)
	} else {
		plans = p.newWriter(ctx, reader).carryOut(ctx, plans)
	}

	results := []Result{}
	for _, plan := range plans {
		p.memory.noteCarried(plan)
		if result, tells := plan.outcome(); tells {
			results = append(results, result)
		}
	}
	p.memory.note(batch.Pull, results)
	return results
}

// withAliasesOn returns the pipeline for one original, whose labels may name branches that override an alias.
func (p *Pipeline) withAliasesOn(ctx context.Context, original Pull) *Pipeline {
	own := *p
	own.Settings.Aliases = p.Finder.targets.AliasesOn(ctx, original)
	return &own
}

// withFreshLabels reads the original again if a disabled target has a label. That asks anew, unless the
// labels were read before the disable removed it.
func (p *Pipeline) withFreshLabels(ctx context.Context, batch Batch, record Record) Batch {
	relabelled := func(r Request) bool {
		return !r.UpToDate && record.Find(r.Target).Disabled() && p.Settings.naming().HasLabelFor(batch.Pull, r.Target)
	}
	if batch.Via.personal() || !slices.ContainsFunc(batch.Requests, relabelled) {
		return batch
	}
	now, err := p.GitHub.Pull(ctx, batch.Pull.Repo, batch.Pull.Number)
	if err != nil { // the disable stands, and the sweep finds a new label
		now.Labels = nil
	}
	batch.Pull.Labels = now.Labels
	return batch
}

func (p *Pipeline) newReader(ctx context.Context, original Pull, record Record, tasks []task) *reader {
	finder := &source.Finder{GitHub: p.GitHub, Git: p.Git}
	numberInHead := func(pull Pull) int { return target.NumberInHead(p.Settings.BranchName, pull) }
	r := &reader{
		github: extend(p.GitHub), git: p.Git, targets: p.Finder.targets, source: finder,
		picker: pick.Picker{Git: p.Git, Rules: p.Settings.Rules},
		presence: &presence.Checker{
			GitHub: p.GitHub, Git: p.Git, Lists: p.memory.lists, Source: finder, NumberInHead: numberInHead,
		},
		branches: branch.Inspector{GitHub: p.GitHub, Git: p.Git}, forks: p.memory.forks,
		branchName: p.Settings.BranchName, original: original, record: record, tips: tipsOf(tasks),
	}
	r.shareLookups(ctx)
	return r
}

func (p *Pipeline) newPlanner(r *reader) planner {
	files, _ := p.Git.(resolve.Files) // a program's own Git may lack it
	return planner{
		settings: p.Settings, read: r, now: p.Now, progress: p.Progress,
		group: group{p}, askers: p.newAskers(r), memory: p.memory, records: p.Records, comparer: newComparer(p.Git),
		resolver: resolve.Resolver{
			Picker: r.picker, Files: files,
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

func (p *Pipeline) newWriter(ctx context.Context, r *reader) writer {
	pusher := branch.Pusher{Remote: p.Git, Inspector: r.branches}
	return writer{
		read: r, labels: p.GitHub, records: p.Records, doneLabel: p.Settings.DoneLabel, progress: p.Progress,
		pusher: pusher, signer: p.newSigningPusher(ctx, pusher),
		publisher: pull.Publisher{GitHub: p.GitHub, Options: p.Settings.pullOptions()},
		askers:    p.newAskers(r),
		keeper:    pull.Keeper{GitHub: extend(p.GitHub), Options: p.Settings.pullOptions()},

		comparisons: newComparisons(p.GitHub),
	}
}

func (p *Pipeline) newAskers(r *reader) askers {
	return askers{github: p.GitHub, naming: p.Settings.naming(), events: r.events}
}
