package backport

// A Verdict says whether a backport is the same change as its original. The values are stored.
type Verdict string

// The verdicts.
const (
	NotCompared Verdict = ""
	SameChange  Verdict = "same"
	Differs     Verdict = "differs"
)

// A Comparison is what is known of an open backport that a person has opened or changed.
type Comparison struct {
	Verdict Verdict `json:"verdict,omitempty"`
	// Head is the backport's tip that the verdict holds for, and Base the commit at which that left the target.
	Head Hash `json:"head,omitempty"`
	Base Hash `json:"base,omitempty"`
	// Due means that a backport has yet to be compared, or told of it, so a later run should try.
	Due bool `json:"due,omitempty"`
}
