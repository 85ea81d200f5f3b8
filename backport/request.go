package backport

import (
	"slices"

	"github.com/org/backport-action/internal/fault"
)

// A Batch holds the requests for one pull request.
type Batch struct {
	Pull     Pull // only Number is set if it could not be read, and then each request has Err
	Via      Via
	Requests []Request
	// Event is what started the run. Its Actor is whoever asked; only a label or milestone has a Kind,
	// and it has a time only if it was set after the merge.
	Event Event
	// Reverts are recent reverts on the base. The Message of one may be its pull request's description,
	// which can say what the commit does not.
	Reverts []Commit
}

// A Request asks that a pull request reach one target.
type Request struct {
	Target Target
	Tip    Hash // of the target, when the request was made
	Source Source
	Ask    Ask
	// Disable takes the request back.
	Disable bool
	// UpToDate means that the recorded result is known to hold, so nothing needs looking up.
	UpToDate bool
	// Err is why the request cannot be carried out.
	Err error

	written Target // before an alias or a glob was expanded
}

// NamesNothing reports whether the target is a branch that does not exist, or is in a repository that is not allowed.
func (r Request) NamesNothing() bool { return namesNothing(CauseOf(r.Err)) }

// Via is the way by which a batch arrived.
type Via int

// The ways of asking.
const (
	ViaEvent    Via = iota // a merge, label or milestone
	ViaSweep               // the schedule
	ViaInput               // the pr input, on an event that no person started for it
	ViaDispatch            // "Run workflow" or the command line
	ViaCommand             // a comment
	ViaFollow              // something happened to a backport, to its target, or to the original on its base
)

func (v Via) personal() bool  { return v == ViaDispatch || v == ViaCommand }
func (v Via) automatic() bool { return v == ViaEvent || v.revisits() }

// revisits reports whether the run comes back to requests that were made earlier.
func (v Via) revisits() bool { return v == ViaSweep || v == ViaFollow }

// An Ask holds the wishes that came with a request. They outlive the run while the request is unfinished.
type Ask struct {
	Now               bool `json:"now,omitempty"` // do not wait for the soak
	WithPrerequisites bool `json:"withPrerequisites,omitempty"`
	Resolve           bool `json:"resolve,omitempty"` // settle a conflict in which the changes only touch
	Force             bool `json:"-"`                 // pick although the target's messages say that it has the change

	// Together names the originals that go into one backport, oldest first and separated by spaces: each by its
	// number, or a commit by its hash. Of those that the target lacks, the newest carries the others.
	Together string `json:"together,omitempty"`

	// The pipeline sets the rest.

	Empty bool   `json:"empty,omitempty"` // one empty commit instead of the pick
	Anew  bool   `json:"anew,omitempty"`  // a writer asked in person, so a closed or reverted backport does not stop it
	By    string `json:"by,omitempty"`    // the login of whoever asked
	// A person overrules only what stood when they asked: these reverts, this closed backport,
	// and the evidence in the target's history up to this tip.
	BaseRevert     Hash `json:"despite,omitempty"`
	TargetRevert   Hash `json:"despiteOnTarget,omitempty"`
	ClosedBackport int  `json:"despiteClosed,omitempty"`
	ForcedAt       Hash `json:"forcedAt,omitempty"`
}

// Withdrawn returns the recorded targets to forget: they lived on a label or milestone that is gone.
func (b Batch) Withdrawn(record Record) []Target {
	// Only these batches hold all of a pull request's own targets, and only if they could be looked up.
	unread := func(r Request) bool { return r.Err != nil && !r.NamesNothing() && CauseOf(r.Err) != fault.Unmaintained }
	if b.Via != ViaEvent && b.Via != ViaSweep || slices.ContainsFunc(b.Requests, unread) {
		return nil
	}
	var withdrawn []Target
	for _, result := range record {
		requested := slices.ContainsFunc(b.Requests, func(r Request) bool { return r.Target.Is(result.Target) })
		// A glob that could not be looked up gives way to its branches.
		gone := !result.remembered() && result.unfinished() || b.Via == ViaSweep && result.Stuck()
		// An open backport stays, and the sweep goes on following it.
		if !requested && gone && (result.Number == 0 || b.Via == ViaSweep) {
			withdrawn = append(withdrawn, result.Target)
		}
	}
	return withdrawn
}

func namesNothing(cause Cause) bool { return cause == fault.NoBranch || cause == fault.NoRepo }

// Failing returns the batch with err on each request, and with one request at least.
func (b Batch) Failing(err error) Batch {
	b.Requests = slices.Clone(b.Requests)
	if len(b.Requests) == 0 {
		b.Requests = []Request{{}}
	}
	for i := range b.Requests {
		b.Requests[i].Err, b.Requests[i].UpToDate = err, false
	}
	return b
}
