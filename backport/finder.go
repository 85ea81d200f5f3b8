package backport

import (
	"context"
	"slices"

	"github.com/org/backport-action/internal/ask/slash"
	"github.com/org/backport-action/internal/ask/target"
	"github.com/org/backport-action/internal/fault"
)

// A TargetFinder turns what people wrote into requests. It is not safe for concurrent use.
type TargetFinder struct {
	targets       *target.Finder
	naming        target.Naming
	defaultTarget string
	command       slash.Names
}

// NewTargetFinder returns one for one run. With an empty defaultBranch, it asks GitHub when it needs to.
func NewTargetFinder(github GitHub, settings Settings, defaultBranch string) *TargetFinder {
	naming := settings.naming()
	return &TargetFinder{target.NewFinder(github, naming, defaultBranch), naming, settings.DefaultTarget, settings.Command}
}

// Names returns the finder of the names behind the requests.
func (t *TargetFinder) Names() *target.Finder { return t.targets }

// MayHaveTargets reports, without asking GitHub, whether a pull request could have targets of its own.
// It notes the labels that only look like requests, since nothing more will be read of such a pull request.
func (t *TargetFinder) MayHaveTargets(pull Pull) bool {
	t.targets.NoteNearMisses(pull)
	return t.naming.NamesTargets(pull) || t.targets.TitleMayAsk(pull)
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

// Own returns the targets of a pull request's request labels, of its milestone and of its title.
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
		if matches := t.targets.Default(ctx, t.defaultTarget); len(matches) > 0 {
			return requestsOf(matches)
		}
	}
	if stuck := t.Remembered(ctx, record); len(stuck) > 0 {
		return stuck
	}
	var byCommand string
	if !t.command.IsOff() {
		byCommand = ", as in " + t.command.Code("release/1.0")
	}
	return []Request{{Err: Mistake("no target was named. Give one in the `target` input, with `--target`" +
		byCommand + " or by a `backport=release/1.0` label, or set `default_target`")}}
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
	// A milestone or a title without a branch is passed over, even if it had one once.
	return requestsOf(slices.DeleteFunc(matches, func(m target.Match) bool {
		return target.Indirect(m.Source) && (CauseOf(m.Err) == fault.NoBranch || !t.naming.Maintains(m.Target))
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
