package backport

// A Conflict is what a person needs in order to take over.
type Conflict struct {
	Files []ConflictedFile `json:"files"`
	// Omitted counts the files that were left out of a stored list to keep it small.
	Omitted int `json:"omitted,omitempty"`
	// Drafted means that a draft holds the conflict, or would in a dry run.
	Drafted bool `json:"drafted,omitempty"`

	// Picks are the commits to cherry-pick by hand, in order.
	Picks []Hash `json:"picks,omitempty"`
	// Range means that Picks holds only the first and the last of a long line.
	Range bool `json:"range,omitempty"`
	// Mainline means that the one pick is a merge, to be taken against its first parent.
	Mainline bool `json:"mainline,omitempty"`

	// Suspects are the likeliest missing changes, when none could be proven.
	Suspects []Prerequisite `json:"suspects,omitempty"`
	// NothingMissing means that the search ran to its end, and found no missing change to these lines.
	NothingMissing bool `json:"nothingMissing,omitempty"`
}

// A ConflictedFile is one path that git could not merge.
type ConflictedFile struct {
	Path string       `json:"path"`
	Kind ConflictKind `json:"kind"`
	// Origins are the file's paths in the change, which differ from Path after a rename.
	Origins []string `json:"-"`
}

// A ConflictKind says how the two sides disagree, in words fit to show.
type ConflictKind string

// The kinds of conflict.
const (
	BothChanged     ConflictKind = "both changed"
	BothAdded       ConflictKind = "both added"
	DeletedOnTarget ConflictKind = "changed by the pull request, but deleted or missing on the target"
	DeletedBySource ConflictKind = "deleted by the pull request, but changed on the target"
	Renamed         ConflictKind = "renamed or moved, and the two sides disagree"
	Binary          ConflictKind = "binary, and both changed"
	Submodule       ConflictKind = "submodule, and both moved it"
	TypeChanged     ConflictKind = "a different type of file on each side"
)

// A Prerequisite is an earlier change that the base has and a target lacks.
type Prerequisite struct {
	Number int    `json:"number,omitempty"` // 0 for a commit without a pull request
	Commit Hash   `json:"commit,omitempty"`
	Title  string `json:"title,omitempty"`
}
