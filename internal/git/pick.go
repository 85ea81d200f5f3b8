package git

// A Pick is the outcome of applying a change.
type Pick struct {
	Tree      Tree // with markers in the conflicting files
	Conflicts []ConflictedFile
	// Texts has, by path, those of the conflicts in which both sides changed the lines of a regular file.
	Texts   map[string]Sides
	Settled []SettledFile
	// Joined are the files that would conflict, had a merge=union attribute not kept both sides.
	Joined []string
}

// Sides are the three versions of a file that conflicts as text.
type Sides struct {
	Base, Target, Source Entry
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
