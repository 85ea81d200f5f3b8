package status

import (
	"cmp"

	"github.com/org/backport-action/backport"
	"github.com/org/backport-action/internal/fault"
	"github.com/org/backport-action/internal/forge"
	"github.com/org/backport-action/internal/git"
)

// A row is the stored form of one target's result. Every later release must read these names, so a
// field may be added, but never renamed or given another meaning.
type row struct {
	Target        forge.Target    `json:"target"`
	Status        backport.Status `json:"status"`
	Cause         fault.Cause     `json:"cause,omitempty"`
	Reason        string          `json:"reason,omitempty"`
	Number        int             `json:"number,omitempty"`
	URL           string          `json:"url,omitempty"`
	Branch        string          `json:"branch,omitempty"`
	Conflict      *storedConflict `json:"conflict,omitempty"`
	Prerequisites []storedChange  `json:"prerequisites,omitempty"`
	Carrier       string          `json:"carrier,omitempty"`
	Resolved      []string        `json:"resolved,omitempty"`
	Source        backport.Source `json:"source,omitempty"`
	Ask           storedAsk       `json:"ask,omitzero"`
	PendingSteps  []string        `json:"undone,omitempty"`
	Seen          storedSeen      `json:"seen,omitzero"`
	Disables      int             `json:"disables,omitempty"`

	Comparison storedComparison `json:"comparison,omitzero"`
	// At orders the rows that racing runs wrote for one target, in Unix milliseconds.
	At int64 `json:"at"`
}

type storedConflict struct {
	Files          []storedFile   `json:"files"`
	Omitted        int            `json:"omitted,omitempty"`
	Drafted        bool           `json:"drafted,omitempty"`
	Resolvable     bool           `json:"resolvable,omitempty"`
	Picks          []git.Hash     `json:"picks,omitempty"`
	Range          bool           `json:"range,omitempty"`
	Mainline       bool           `json:"mainline,omitempty"`
	Suspects       []storedChange `json:"suspects,omitempty"`
	NothingMissing bool           `json:"nothingMissing,omitempty"`
}

type storedFile struct {
	Path string           `json:"path"`
	Kind git.ConflictKind `json:"kind"`
}

type storedChange struct {
	Number int      `json:"number,omitempty"`
	Commit git.Hash `json:"commit,omitempty"`
	Title  string   `json:"title,omitempty"`
}

type storedAsk struct {
	Now               bool     `json:"now,omitempty"`
	WithPrerequisites bool     `json:"withPrerequisites,omitempty"`
	Resolve           bool     `json:"resolve,omitempty"`
	Force             bool     `json:"-"` // ForcedAt keeps it
	Together          string   `json:"together,omitempty"`
	Empty             bool     `json:"empty,omitempty"`
	Anew              bool     `json:"anew,omitempty"`
	By                string   `json:"by,omitempty"`
	BaseRevert        git.Hash `json:"despite,omitempty"`
	TargetRevert      git.Hash `json:"despiteOnTarget,omitempty"`
	ClosedBackport    int      `json:"despiteClosed,omitempty"`
	ForcedAt          git.Hash `json:"forcedAt,omitempty"`
}

type storedSeen struct {
	Tip       git.Hash `json:"tip,omitempty"`
	Backports []string `json:"backports,omitempty"`
	Paths     []string `json:"paths,omitempty"`
	Settings  string   `json:"settings,omitempty"`
	Own       bool     `json:"own,omitempty"`
}

type storedComparison struct {
	Verdict backport.Verdict `json:"verdict,omitempty"`
	Head    git.Hash         `json:"head,omitempty"`
	Base    git.Hash         `json:"base,omitempty"`
	Due     bool             `json:"due,omitempty"`
}

func rowOf(r backport.Result, at int64) row {
	stored := row{
		Target: r.Target, Status: r.Status, Cause: r.Cause, Reason: r.Reason, Number: r.Number, URL: r.URL, Branch: r.Branch,
		Prerequisites: convert(r.Prerequisites, storeChange), Source: r.Source, Ask: storedAsk(r.Ask),
		PendingSteps: r.Undone, Seen: storedSeen(r.Seen), Disables: r.Disables, At: at,
		Comparison: storedComparison(r.Comparison), Resolved: r.Resolved, Carrier: r.Carrier,
	}
	if c := r.Conflict; c != nil {
		stored.Conflict = &storedConflict{
			Files:   convert(c.Files, func(f git.ConflictedFile) storedFile { return storedFile{f.Path, f.Kind} }),
			Omitted: c.Omitted, Drafted: c.Drafted, Picks: c.Picks, Range: c.Range, Mainline: c.Mainline,
			Suspects: convert(c.Suspects, storeChange), NothingMissing: c.NothingMissing, Resolvable: c.Resolvable,
		}
	}
	return stored
}

// result leaves Pull unset.
func (r row) result() backport.Result {
	result := backport.Result{
		Target: r.Target, Status: r.Status, Cause: r.Cause, Reason: r.Reason, Number: r.Number, URL: r.URL, Branch: r.Branch,
		Prerequisites: convert(r.Prerequisites, loadChange), Source: r.Source, Ask: backport.Ask(r.Ask),
		Undone: r.PendingSteps, Seen: backport.Seen(r.Seen), Disables: r.Disables,
		Comparison: backport.Comparison(r.Comparison), Resolved: r.Resolved, Carrier: r.Carrier,
	}
	if c := r.Conflict; c != nil {
		result.Conflict = &backport.Conflict{
			Files: convert(c.Files, func(f storedFile) git.ConflictedFile {
				return git.ConflictedFile{Path: f.Path, Kind: f.Kind}
			}),
			Omitted: c.Omitted, Drafted: c.Drafted, Picks: c.Picks, Range: c.Range, Mainline: c.Mainline,
			Suspects: convert(c.Suspects, loadChange), NothingMissing: c.NothingMissing, Resolvable: c.Resolvable,
		}
	}
	return result
}

// outranks reports whether r is the later of two rows for a target. A run that missed a disable is the
// earlier, whenever it started.
func (r row) outranks(other row) bool {
	return cmp.Or(cmp.Compare(r.Disables, other.Disables), cmp.Compare(r.At, other.At)) > 0
}

func (r row) stuck() bool   { return r.result().Stuck() }
func (r row) pending() bool { return r.result().Pending() }

func storeChange(p backport.Prerequisite) storedChange { return storedChange(p) }
func loadChange(c storedChange) backport.Prerequisite  { return backport.Prerequisite(c) }

func convert[From, To any](items []From, one func(From) To) []To {
	var converted []To
	for _, item := range items {
		converted = append(converted, one(item))
	}
	return converted
}
