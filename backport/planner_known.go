package backport

import (
	"context"
	"slices"

	"github.com/org/backport-action/internal/change/prereq"
	"github.com/org/backport-action/internal/change/resolve"
)

// knownFinding returns the recorded search's finding if the target has since moved only in other files, or nil.
func (pl planner) knownFinding(ctx context.Context, p plan, onto Tree) *prereq.Finding {
	recorded, seen := p.task.recorded, p.task.recorded.Seen
	if !p.task.via.automatic() || recorded.Conflict == nil || seen.Settings != pl.settings.Fingerprint() {
		return nil
	}
	if len(recorded.Prerequisites) > 0 && pl.settings.prerequisitePolicy(p.task.Ask) >= resolve.Include {
		return nil
	}
	if seen.Tip != p.tip() {
		if len(seen.Paths) == 0 || pl.read.git.Fetch(ctx, onto.Repo, 1, seen.Tip) != nil {
			return nil
		}
		before, _ := pl.read.git.Commit(seen.Tip)
		moved, err := pl.read.pathsOf(ctx, Change{Repo: onto.Repo, Old: before.Tree, New: onto.Hash})
		if err != nil || slices.ContainsFunc(moved, func(path string) bool { return slices.Contains(seen.Paths, path) }) {
			return nil
		}
	}
	c := recorded.Conflict
	return &prereq.Finding{Proven: recorded.Prerequisites, Suspects: c.Suspects, NothingMissing: c.NothingMissing}
}

// noteConflict records what a conflict depends on, so that later runs need not search again.
func (pl planner) noteConflict(ctx context.Context, p plan, work resolve.Result, wasKnown bool) plan {
	paths, err := pl.read.pathsOf(ctx, append(changesOf(work.Finding.Series), p.has.Rest.Steps.Changes()...)...)
	if err != nil || len(p.result.Warnings) > 0 {
		return p
	}
	for _, file := range p.result.Conflict.Files {
		paths = append(paths, file.Path)
	}
	p = p.dependingOn(paths)
	if wasKnown {
		p.result.Seen.Paths = p.task.recorded.Seen.Paths
	}
	p.result.Seen.Settings = pl.settings.Fingerprint()
	return p
}
