// Package resolve gets a conflicting pick to apply, by a chain of ways: a person's resolution on another
// branch, the prerequisites, then settling changes that only touch. What none resolves can become a
// draft with markers. It only reads.
package resolve

import (
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"time"

	"github.com/org/backport-action/internal/change/pick"
	"github.com/org/backport-action/internal/change/prereq"
	"github.com/org/backport-action/internal/change/presence"
	"github.com/org/backport-action/internal/change/seal"
	"github.com/org/backport-action/internal/change/source"
	"github.com/org/backport-action/internal/fault"
	"github.com/org/backport-action/internal/forge"
	"github.com/org/backport-action/internal/git"
	"github.com/org/backport-action/internal/markdown"
)

// A Resolver tries each way round a conflict in turn.
type Resolver struct {
	Reuser        *Reuser
	Prerequisites *prereq.Finder
	Picker        pick.Picker
	Files         Files // with nil, nothing is settled
}

// A Policy says what to do about prerequisites.
type Policy int

// The policies.
const (
	Ignore       Policy = iota // do not search for them
	Report                     // name them
	Include                    // pick them, unless a person's resolution can be reused
	IncludeFirst               // pick them, even if one can: they were asked for by name
)

// A Request is a pick that conflicts.
type Request struct {
	Landing source.Landing
	Target  presence.Branch
	Onto    git.Tree // its tree
	// Others lists the original's other targets, the likeliest to serve first.
	Others        func() ([]presence.Query, error)
	Prerequisites Policy
	Settling      Settling
	Deadline      time.Time // of the search for prerequisites
	// Known is an earlier search's finding that still holds, or nil.
	Known *prereq.Finding
	// Draft asks for a series with conflict markers if nothing resolves the conflict.
	Draft bool
}

// A Result is what a pick comes to.
type Result struct {
	// Kind is [seal.None] if there is nothing to publish.
	Kind   seal.Kind
	Series pick.Series
	// Reused is the merged backport whose resolution was taken, or nil.
	Reused *forge.Pull
	// Finding is what the search found. With [seal.Adapted], its proven prerequisites are in the Series.
	Finding prereq.Finding
	// Places are where conflicts were settled in the Series. Resolvable means that all of them could be.
	Places     []Place
	Resolvable bool
	Warnings   []string

	needsMore bool // it could be settled, but seems to use something that the target lacks
}

// Resolved reports whether no conflict is left.
func (r Result) Resolved() bool { return r.Kind != seal.None && r.Kind != seal.Conflict }

// Included returns the prerequisites that are in the Series.
func (r Result) Included() []prereq.Prerequisite {
	if r.Kind != seal.Adapted {
		return nil
	}
	return r.Finding.Proven
}

// Plain returns the Result of a pick that has no conflict left.
func Plain(s pick.Series) Result {
	switch {
	case s.LostLines():
		return Result{Kind: seal.Adapted, Series: s}
	case len(s.Settled) > 0:
		return Result{Kind: seal.UnionMerged, Series: s}
	}
	return Result{Kind: seal.Clean, Series: s}
}

// Fingerprint sums up the settings that decide what becomes of a conflict, so that a later run can
// tell that they have changed.
func Fingerprint(rules git.Rules, switches ...bool) string {
	return fmt.Sprintf("%x", sha256.Sum256(fmt.Appendf(nil, "%q %v", git.RuleLines(rules), switches)))[:8]
}

// A way tries to resolve a conflict. It returns what the earlier ways found, with its own findings added.
type way func(ctx context.Context, request Request, sofar Result) Result

// Resolve fails only if the draft cannot be made. A way that fails leaves a warning, and the next is tried.
func (r Resolver) Resolve(ctx context.Context, request Request) (Result, error) {
	ways := []way{r.reuse, r.search, r.settle}
	if request.Prerequisites == IncludeFirst {
		ways = []way{r.search, r.reuse, r.settle}
	}
	var result Result
	for _, try := range ways {
		result = try(ctx, request, result)
		if result.Resolved() {
			return result, nil
		}
	}
	if !request.Draft {
		return result, nil
	}
	return r.draft(ctx, request, result)
}

func (r Resolver) reuse(ctx context.Context, request Request, result Result) Result {
	if request.Landing.Joined() { // a backport of one of them would leave the others out
		return result
	}
	others, err := request.Others()
	if err != nil {
		result.Warnings = append(result.Warnings, fault.Warning("cannot try the backports to other branches", err))
	}
	for _, other := range others {
		series, backport, err := r.Reuser.try(ctx, other, request.Landing, request.Onto)
		if err != nil {
			what := "cannot try the backport to " + markdown.Code(other.Target.Name)
			result.Warnings = append(result.Warnings, fault.Warning(what, err))
		}
		if backport != nil {
			return Result{Kind: seal.Adapted, Series: series, Reused: backport, Warnings: result.Warnings}
		}
	}
	return result
}

func (r Resolver) search(ctx context.Context, request Request, result Result) Result {
	if request.Prerequisites == Ignore {
		return result
	}
	if request.Known != nil {
		result.Finding = *request.Known
		return result
	}
	ctx, cancel := context.WithDeadline(ctx, request.Deadline)
	defer cancel()
	found, err := r.Prerequisites.Find(ctx, request.Landing, request.Target, request.Onto)
	switch {
	case err == nil:
	case errors.Is(ctx.Err(), context.DeadlineExceeded):
		result.Warnings = append(result.Warnings, "No prerequisites were proven: the search ran out of its 60 seconds.")
	default:
		result.Warnings = append(result.Warnings, fault.Warning("the search for prerequisites failed", err))
	}
	result.Finding = found
	if request.Prerequisites >= Include && len(found.Proven) > 0 {
		result.Kind, result.Series = seal.Adapted, found.Series
	}
	return result
}
