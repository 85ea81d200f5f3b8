package backport

import (
	"context"
	"slices"

	"github.com/org/backport-action/internal/ask/target"
	"github.com/org/backport-action/internal/fault"
)

// A TargetFinder turns what people wrote into requests. It is not safe for concurrent use.
type TargetFinder struct {
	targets       *target.Finder
	naming        target.Naming
	defaultTarget string
}

// NewTargetFinder returns one for one run. With an empty defaultBranch, it asks GitHub when it needs to.
func NewTargetFinder(github GitHub, settings Settings, defaultBranch string) *TargetFinder {
	naming := settings.naming()
	return &TargetFinder{target.NewFinder(github, naming, defaultBranch), naming, settings.DefaultTarget}
}

// DefaultBranch returns that of the repository that the originals are in.
func (t *TargetFinder) DefaultBranch(ctx context.Context) (string, error) {
	return t.targets.DefaultBranch(ctx)
}

// Named resolves branches, globs and "repo:branch" that were given by hand.
func (t *TargetFinder) Named(ctx context.Context, names []string) []Request {
	return requestsOf(t.targets.Named(ctx, names))
}

// Commanded is Named for the words of a command, where the first may be a repository.
func (t *TargetFinder) Commanded(ctx context.Context, words []string) []Request {
	return requestsOf(t.targets.Commanded(ctx, words))
}

// Labelled returns the targets of a pull request's request labels.
func (t *TargetFinder) Labelled(ctx context.Context, pull Pull) []Request {
	return requestsOf(t.targets.Labelled(ctx, pull))
}

// Own returns the targets of a pull request's request labels and of its milestone.
func (t *TargetFinder) Own(ctx context.Context, pull Pull) []Request {
	return requestsOf(t.targets.Own(ctx, pull))
}

// Implied is for a person who names no target. It returns at least one request: the pull request's own
// targets, else the default one, else those that are stuck.
func (t *TargetFinder) Implied(ctx context.Context, pull Pull, record Record) []Request {
	if own := t.Own(ctx, pull); len(own) > 0 {
		return own
	}
	if t.defaultTarget != "" {
		matches := t.targets.Resolve(ctx, t.defaultTarget, target.ByHand)
		return requestsOf(matches[len(matches)-1:])
	}
	if stuck := t.Remembered(ctx, record); len(stuck) > 0 {
		return stuck
	}
	return []Request{{Err: Mistake("no target was named. Give one in the `target` input, with `--target`, as in " +
		"`/backport release/1.0` or by a `backport=release/1.0` label, or set `default_target`")}}
}

// Remembered returns the recorded targets that no label named, and that are stuck or wait for a person
// or for an earlier change.
func (t *TargetFinder) Remembered(ctx context.Context, record Record) []Request {
	var matches []target.Match
	for _, result := range record {
		if result.remembered() {
			matches = append(matches, t.targets.Resolve(ctx, result.Target.String(), result.Source)...)
		}
	}
	// A milestone without a branch is passed over, even if it had one once.
	return requestsOf(slices.DeleteFunc(matches, func(m target.Match) bool {
		return m.Source == target.ByMilestone && CauseOf(m.Err) == fault.NoBranch
	}))
}

// Disabling turns requests into ones that take a target back. A target that is gone or out of
// reach is no error here, if it had been asked for.
func (t *TargetFinder) Disabling(requests []Request, pull Pull, record Record) []Request {
	for i, request := range requests {
		requests[i].Disable = true
		if t.naming.HasLabelFor(pull, request.Target) || record.Find(request.Target).Status != "" {
			requests[i].Err = nil
		}
	}
	return requests
}

func requestsOf(matches []target.Match) []Request {
	var requests []Request
	for _, m := range matches {
		requests = append(requests, Request{Target: m.Target, Tip: m.Tip, Source: m.Source, Err: m.Err, written: m.Written})
	}
	return requests
}
