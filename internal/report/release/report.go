// Package release answers the question of the night before a release: what has not arrived on this branch?
// It reads history through git and pull requests from lists, and writes nothing.
package release

import (
	"slices"

	"github.com/org/backport-action/internal/forge"
	"github.com/org/backport-action/internal/git"
)

// A State is where a pull request stands on a target. The values are part of the output.
type State string

// The states. The first that applies counts.
const (
	Reverted  State = "reverted"
	Present   State = "present"
	Open      State = "open"
	Declined  State = "declined"
	Missing   State = "missing"
	FollowUp  State = "follow-up"
	Gap       State = "gap"
	Candidate State = "candidate"
)

// ByUrgency has what needs doing first.
var ByUrgency = []State{Reverted, Missing, Open, FollowUp, Gap, Candidate, Declined, Present}

// Blocks reports whether a release should wait for it.
func (s State) Blocks() bool { return s == Reverted || s == Missing || s == Open }

// A Report is what the targets have and lack.
type Report struct {
	Repo    git.Repo
	Base    string
	Targets []forge.Target
	Rows    []Row // oldest first
	// Incomplete says why the rows may be wrong or too few. It is empty if all was read.
	Incomplete string
}

// Ready reports whether it is certain that nothing blocks a release.
func (r Report) Ready() bool {
	return r.Incomplete == "" && !slices.ContainsFunc(r.Rows, func(row Row) bool { return row.State.Blocks() })
}

// A Row is one pull request on one target.
type Row struct {
	Pull   int
	Title  string
	Target forge.Target
	State  State
	// Backport is the pull request that carries it, or did, if there is one.
	Backport Backport
	// Reason is one line of sentences, with other people's text in code spans.
	Reason string
	Next   Step
}

// A Backport is a pull request into a target.
type Backport struct {
	Number int
	URL    string
}

// A Step is what a person can do about a row. The zero Step is nothing.
type Step struct {
	Kind   StepKind
	Pull   int      // the original, or for Merge, Finish and Close the backport
	Commit git.Hash // only for Pick
}

// A StepKind is one of the things that can be done.
type StepKind int

// The kinds of step.
const (
	Nothing StepKind = iota
	Ask              // for a backport
	AskNow           // and do not wait for the soak
	Resolve          // a conflict
	Merge            // a backport
	Finish           // a draft
	Close            // a backport of a change that was reverted
	Pick             // a commit that has no pull request
)
