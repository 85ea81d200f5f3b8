package backport

import (
	"slices"

	"github.com/org/backport-action/internal/ask/target"
	"github.com/org/backport-action/internal/fault"
)

// A Status is how a request ended.
type Status string

// The statuses.
const (
	StatusCreated  Status = "created"
	StatusClean    Status = "clean"
	StatusExists   Status = "exists"
	StatusPresent  Status = "present"
	StatusWaiting  Status = "waiting"
	StatusSkipped  Status = "skipped"
	StatusConflict Status = "conflict"
	StatusFailed   Status = "failed"
)

// A Result is the state that a request was brought to. Programs may have stored its JSON form,
// so fields may be added but never renamed.
type Result struct {
	Pull int `json:"-"`
	// Commit is set in place of Pull for a commit that was asked for by its hash.
	Commit Hash   `json:"-"`
	Target Target `json:"target"`
	Status Status `json:"status"`
	Cause  Cause  `json:"cause,omitempty"`
	// Reason is one line of sentences, with other people's text in code spans.
	Reason string `json:"reason,omitempty"`

	// Number and URL are those of the backport; Branch is its head, or would be.
	Number int    `json:"number,omitempty"`
	URL    string `json:"url,omitempty"`
	Branch string `json:"branch,omitempty"`

	Conflict *Conflict `json:"conflict,omitempty"`
	// Prerequisites are proven, oldest first: still needed after a conflict, awaited while it waits, else included.
	Prerequisites []Prerequisite `json:"prerequisites,omitempty"`

	// Carrier names the newer original that this one goes together with, and whose result it shares.
	Carrier string `json:"carrier,omitempty"`
	// Resolved are the files in which the action settled a conflict.
	Resolved []string `json:"resolved,omitempty"`

	Source Source `json:"source,omitempty"`
	Ask    Ask    `json:"ask,omitzero"`
	// Undone names the pending steps, such as "labels", that a later run should try again.
	Undone []string `json:"undone,omitempty"`

	// Disables counts how often the target was disabled. A result with fewer has missed one, and yields.
	Disables int `json:"disables,omitempty"`

	// Comparison is set while the backport is open, once a person has opened or changed it.
	Comparison Comparison `json:"comparison,omitzero"`

	// Seen is what the result was worked out from.
	Seen Seen `json:"seen,omitzero"`

	Warnings []string `json:"-"`
	// Mistyped means that the request itself could not be taken: it names no branch, say, or is a
	// disable that failed. Such a result is an answer to give, and nothing to remember.
	Mistyped bool `json:"-"`
	// Known means that an earlier run has reported the same problem.
	Known bool `json:"-"`
}

// Seen lets a later run tell, from lists alone, that a result still holds. The zero Seen vouches for nothing.
type Seen struct {
	Tip Hash `json:"tip,omitempty"` // of the target
	// Backports sums up the state of each pull request that was, or might have been, a backport.
	Backports []string `json:"backports,omitempty"`
	// Paths are the files that a conflict or an open backport depends on. Without any, it may be any.
	Paths []string `json:"paths,omitempty"`
	// Settings sums up those that decided a conflict. It is empty if the search for prerequisites failed.
	Settings string `json:"settings,omitempty"`
	// Own means that the action opened the backport.
	Own bool `json:"own,omitempty"`
}

// Stuck reports whether the target failed, or conflicts without a draft.
func (r Result) Stuck() bool {
	return r.Status == StatusFailed || r.Status == StatusConflict && (r.Conflict == nil || !r.Conflict.Drafted)
}

// NeedsPerson reports whether nothing more will happen until someone acts.
func (r Result) NeedsPerson() bool {
	return r.Status == StatusFailed || r.Status == StatusConflict
}

// Pending reports whether the request waits for something that only the sweep will notice.
func (r Result) Pending() bool {
	return r.Status == StatusWaiting && !r.Preview()
}

// Preview reports whether the request waits for the original to be merged.
func (r Result) Preview() bool {
	return r.Status == StatusWaiting && r.Cause == fault.Unmerged
}

// AtWork reports whether a person has commits on the backport's branch, and no pull request yet.
func (r Result) AtWork() bool { return r.Status == StatusWaiting && r.Cause == fault.BranchTaken }

// AwaitsComparison reports whether a person's backport has yet to be compared with the original.
func (r Result) AwaitsComparison() bool {
	return r.Comparison.Due || r.Status == StatusExists && r.Cause == fault.ByHand && r.Comparison.Verdict == NotCompared
}

// Disabled reports whether a person took the request back.
func (r Result) Disabled() bool { return r.Cause == fault.Disabled }

// SameProblem reports whether r needs a person for the reason that recorded did.
func (r Result) SameProblem(recorded Result) bool {
	return r.NeedsPerson() && r.Status == recorded.Status && r.Cause == recorded.Cause && r.Number == recorded.Number
}

func (r Result) unfinished() bool { return r.Stuck() || r.Status == StatusWaiting }

// open reports whether the result has a backport that was open when it was recorded.
func (r Result) open() bool {
	return r.Number != 0 && r.Status != StatusPresent && r.Status != StatusSkipped
}

// remembered reports whether the sweep retries the target even though no label names it. A request
// that only a label made ends with that label.
func (r Result) remembered() bool {
	if r.Target.Branch == "" || r.Source == target.ByLabel || r.Source == target.ByBackport {
		return false
	}
	return r.Stuck() || r.AtWork() || r.Cause == fault.Order && r.Source == target.ByHand
}

// A Record is what earlier runs found for one pull request: a result for each target.
type Record []Result

// Find returns the result for a target, or the zero Result.
func (r Record) Find(target Target) Result {
	if i := slices.IndexFunc(r, func(result Result) bool { return result.Target.Is(target) }); i >= 0 {
		return r[i]
	}
	return Result{}
}
