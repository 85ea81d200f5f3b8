// Package compare tells whether a backport is the same change as its original, and if it is not, what
// differs. Its functions are pure.
//
// Two changes are the same if they do the same to the same files: modes, renames and binary contents count,
// and so do the lines that are removed and added, with their order and their line ends. Context does not.
package compare

import (
	"bytes"
	"cmp"
	"slices"

	"github.com/org/backport-action/internal/git"
)

// A File is what a change does to one file.
type File struct {
	git.Edit
	// Before and After are its contents, and Hunks a diff of them. They may be left out if they are equal,
	// or if the other change has the same two versions.
	Before, After []byte
	Hunks         []git.Hunk
	// Local means that the tree which the other change starts from has no file at OldPath.
	Local bool
}

// An Action is what happens to a file as a whole.
type Action int

// The actions.
const (
	Leaves Action = iota
	Edits
	Adds
	Deletes
	Renames
)

// A Difference is a file that the two changes treat differently.
type Difference struct {
	Original, Backport Side
	// Action means that they differ in what they do to the file as a whole, or in the name that they give it.
	Action bool
	Mode   bool
	// Binary means that they leave different contents which have no lines: a binary file's, or a submodule's.
	Binary bool
	// Order means that they remove and add the same lines, in another order.
	Order bool
}

// A Side is one change's part in a Difference.
type Side struct {
	Action        Action
	OldPath, Path string
	Mode          string   // the one that it sets, if any
	Content       git.Hash // what it leaves in the file, if it changes that
	Lines         []Line   // those that only this change removes or adds
}

// A Line is one that a change removes or adds.
type Line struct {
	Added bool
	Text  string // with its line end, which a file's last may lack
	// Place is its number in the new file, from 1. A removed line has that of the line which takes its place.
	Place int
}

// Path returns the file's name on the backport's branch, as far as that is known.
func (d Difference) Path() string { return cmp.Or(d.Backport.Path, d.Original.Path) }

// Changes returns the differences of two changes, by path. There are none if they are the same.
func Changes(original, backport []File) []Difference {
	var differences []Difference
	for _, p := range pairUp(original, backport) {
		d := differenceOf(p.original, p.backport)
		if d.Action || d.Mode || d.Binary || len(d.Original.Lines)+len(d.Backport.Lines) > 0 {
			differences = append(differences, d)
		}
	}
	slices.SortStableFunc(differences, func(a, b Difference) int { return cmp.Compare(a.Path(), b.Path()) })
	return differences
}

// differenceOf takes the zero File for a change that leaves the file alone.
func differenceOf(original, backport File) Difference {
	a, b := original.side(), backport.side()
	names := a.Action == Adds || a.Action == Renames
	d := Difference{Action: a.Action != b.Action || names && a.Path != b.Path, Mode: a.Mode != b.Mode}
	if d.Action && !unusual(a) && !unusual(b) { // an added file's plain mode is no news
		d.Mode = false
	}
	switch {
	case original.Old.Hash == backport.Old.Hash && original.New.Hash == backport.New.Hash:
	case original.binary() || backport.binary():
		d.Binary = a.Content != b.Content
	default:
		a.Lines, b.Lines, d.Order = differingLines(diffOf(original), diffOf(backport))
	}
	d.Original, d.Backport = a, b
	return d
}

// Git's modes that the comparison tells apart.
const (
	modePlain     = "100644"
	modeSubmodule = "160000"
)

func unusual(s Side) bool { return s.Mode != "" && (s.Action != Adds || s.Mode != modePlain) }

func (f File) side() Side {
	s := Side{Action: Edits, OldPath: f.OldPath, Path: f.Path}
	switch {
	case f.Path == "":
		s.Action = Leaves
	case f.Old == git.Entry{}:
		s.Action = Adds
	case f.New == git.Entry{}:
		s.Action = Deletes
	case f.OldPath != f.Path:
		s.Action = Renames
	}
	if f.New.Mode != f.Old.Mode {
		s.Mode = f.New.Mode
	}
	if f.New.Hash != f.Old.Hash {
		s.Content = f.New.Hash
	}
	return s
}

// binary reports whether git has no lines to show for the change of content. It takes git's word for it.
func (f File) binary() bool {
	if f.Old.Hash == f.New.Hash {
		return false
	}
	submodule := f.Old.Mode == modeSubmodule || f.New.Mode == modeSubmodule
	return submodule || len(f.Hunks) == 0 && !bytes.Equal(f.Before, f.After)
}
