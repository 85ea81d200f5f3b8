package backport

import (
	"context"
	"slices"
)

// reuseResolution looks for a merged backport of the same original that applies cleanly to this
// target, and makes it the job's work.
func (r *run) reuseResolution(ctx context.Context, j *job, l landing, onto Tree) bool {
	for _, target := range r.otherTargets(ctx, j) {
		found, err := r.tryResolution(ctx, target, l, onto)
		if err != nil {
			j.warn("cannot try the backport to "+target.String(), err)
		}
		if found.reused != nil {
			j.work = found
			return true
		}
	}
	return false
}

// otherTargets lists where else the original may have gone, those with the nearest version first.
func (r *run) otherTargets(ctx context.Context, j *job) []Target {
	requests := r.Finder.Own(ctx, r.pull)
	for _, result := range r.record {
		if _, err := r.Settings.parseTarget(result.Target.String()); err == nil && validBranch(result.Target.Branch) {
			requests = append(requests, Request{Target: result.Target})
		}
	}
	for _, other := range r.jobs {
		requests = append(requests, other.Request)
	}
	var newer, older []Target
	for _, request := range distinctTargets(requests) {
		switch {
		case request.Err != nil || request.Target.Is(j.Target) || r.knownUnmerged(request.Target):
		case compareVersions(request.Target.Branch, j.Target.Branch) > 0:
			newer = append(newer, request.Target)
		default:
			older = append(older, request.Target)
		}
	}
	slices.SortFunc(newer, func(a, b Target) int { return compareVersions(a.Branch, b.Branch) })
	slices.SortFunc(older, func(a, b Target) int { return compareVersions(b.Branch, a.Branch) })
	return append(newer, older...)
}

// knownUnmerged saves a look-up for each pair of conflicting targets.
func (r *run) knownUnmerged(target Target) bool {
	return slices.ContainsFunc(r.jobs, func(j *job) bool {
		return j.Target.Is(target) && j.surveyed && !slices.ContainsFunc(j.backports, Pull.Merged)
	})
}

// tryResolution returns the zero work if the target has no backport that would do.
func (r *run) tryResolution(ctx context.Context, target Target, l landing, onto Tree) (work, error) {
	resolved, err := r.standingBackport(ctx, target, l)
	if err != nil || resolved.steps == nil {
		return work{}, err
	}
	// As one commit: a resolved draft also has commits with the markers in.
	source := Commit{Hash: resolved.after.Hash, Author: l.steps[0].commit.Author, Message: l.steps[0].commit.Message}
	if len(l.steps) > 1 {
		source.Message = r.pull.Title + "\n\n" + squashBody(commitsOf(l.steps))
	}
	l.steps = []step{{source, resolved.change()}}
	if err := r.Git.Prefetch(ctx, changesOf(l.steps), onto); err != nil {
		return work{}, err
	}
	s, err := r.apply(ctx, series{tree: onto}, l, stopAtConflict)
	if err != nil || len(s.conflicts) > 0 || s.tree == onto {
		return work{}, err
	}
	// A draft may have been merged with only some of its files resolved.
	if marked, err := r.Git.AddsMarkers(ctx, resolved.change()); marked || err != nil {
		return work{}, err
	}
	return work{series: s, makeup: makeupAdapted, reused: &resolved.pull}, nil
}

// standingBackport returns what the merged backport to target landed, or the zero landing if there
// is none, if it was reverted or merged unresolved, or if it carried other changes along.
func (r *run) standingBackport(ctx context.Context, target Target, l landing) (landing, error) {
	branch, err := r.branchName(ctx, target)
	if err != nil {
		return landing{}, err
	}
	other := &job{repo: target.In(r.pull.Repo)}
	other.backports, err = r.findBackports(ctx, target, branch)
	merged, ok := newest(other.backports, Pull.Merged)
	if !ok {
		return landing{}, err
	}
	if merged, err = r.GitHub.Pull(ctx, other.repo, merged.Number); err != nil {
		return landing{}, err
	}
	commits, err := r.GitHub.PullCommits(ctx, merged)
	if err != nil || r.carriesOthers(commits, l, other.repo) {
		return landing{}, err
	}
	if m, err := r.makeupOf(ctx, merged); err != nil || !m.reviewable() {
		return landing{}, err
	}
	tips, err := r.Finder.catalog.matching(ctx, other.repo, target.Branch)
	if err != nil {
		return landing{}, err
	}
	for _, tip := range tips { // none if the branch has been deleted
		gain, err := r.GitHub.SinceMerge(ctx, other.repo, tip.Tip, r.pull)
		if err != nil || r.traceTarget(other, gain.Commits).revert() != nil {
			return landing{}, err
		}
	}
	return r.findLanding(ctx, merged)
}

// carriesOthers reports whether a backport includes prerequisites, which nobody asked for here.
func (r *run) carriesOthers(commits []Commit, l landing, repo Repo) bool {
	t := newTrace(r.pull, commitsOf(l.steps), repo)
	return slices.ContainsFunc(commits, func(commit Commit) bool {
		// A hand-made pick of a backport has only the trailers that it inherited.
		inherited := slices.ContainsFunc(l.steps, func(s step) bool { return s.commit.Subject() == commit.Subject() })
		return originalTrailer.MatchString(commit.Message) && !t.namedBy(commit) && !inherited
	})
}
