package git

// A Tree is a state of all files, and the repository that their contents can be downloaded from.
type Tree struct {
	Repo Repo
	Hash Hash
}

// A Change is the difference between two trees of one repository.
type Change struct {
	Repo     Repo
	Old, New Hash
}

// An Edit is what a change did to one file.
type Edit struct {
	Change        Change
	OldPath, Path string // the same, except in a rename
	Old, New      Entry
}

// An Entry is one version of a file. The zero Entry means that there is no such file.
type Entry struct {
	Mode string
	Hash Hash
}

// A Hunk says which lines of the old file became which lines of the new one.
type Hunk struct {
	Old, New Lines
}

// Lines is the range [Start, End), counted from 0. An empty range is the gap before line Start.
type Lines struct {
	Start, End int
}

// An Update moves a branch, provided that it is still at From. An empty From means that the
// branch must not exist, and an empty To deletes it.
type Update struct {
	Branch   string
	From, To Hash
}
