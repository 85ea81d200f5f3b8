package backport

import (
	"context"
	"time"
)

// handleConflict looks for a cure. It ends the job, unless it leaves work to push.
func (r *run) handleConflict(ctx context.Context, j *job, l landing, onto Tree, deadline time.Time) error {
	// Someone may be resolving it already.
	if _, err := r.claimBranch(ctx, j); err != nil || j.result.Status != "" {
		return err
	}
	stopped := j.work.series
	// A resolution that a person made is the smaller cure, unless the other one was asked for by name.
	if !j.Ask.WithPrerequisites && r.reuseResolution(ctx, j, l, onto) {
		return nil
	}
	include := j.Ask.WithPrerequisites || r.Settings.IncludePrerequisites
	var found finding
	if include || r.Settings.FindPrerequisites {
		r.say(j, "it conflicts; looking for changes that the target lacks")
		found = r.findPrerequisites(ctx, j, l, onto, deadline)
	}
	j.result.Prerequisites = found.proven
	if include && len(found.proven) > 0 {
		j.work = work{series: found.series, makeup: makeupAdapted, included: found.proven}
		return nil
	}
	if j.Ask.WithPrerequisites && r.reuseResolution(ctx, j, l, onto) {
		return nil
	}

	j.result.Conflict = byHand(l, stopped)
	j.result.Conflict.Suspects, j.result.Conflict.NothingMissing = found.suspects, found.nothingMissing
	if !r.Settings.DraftConflicts {
		j.finish(StatusConflict, "", "It conflicts, and a person must take over.")
		return nil
	}
	s, err := r.apply(ctx, series{tree: onto}, l, keepMarkers)
	j.work = work{series: s, makeup: makeupConflict}
	j.result.Conflict.Files, j.result.Conflict.Drafted = s.conflicts, true
	return err
}

// byHand says which commits lead a person to the same conflict.
func byHand(l landing, stopped series) *Conflict {
	const longList = 10
	c := &Conflict{Files: stopped.conflicts, Mainline: len(l.steps[0].commit.Parents) > 1}
	dropped := map[Hash]bool{}
	for _, hash := range stopped.dropped {
		dropped[hash] = true
	}
	for _, s := range l.steps {
		// Git would stop at an empty pick, before it got to the conflict.
		if !dropped[s.commit.Hash] && s.change.Old != s.change.New {
			c.Picks = append(c.Picks, s.commit.Hash)
		}
	}
	if len(c.Picks) > longList && len(c.Picks) == len(l.steps) {
		c.Picks, c.Range = []Hash{c.Picks[0], c.Picks[len(c.Picks)-1]}, true
	}
	return c
}
