package compare

import (
	"path"
	"slices"
	"strings"

	"github.com/org/backport-action/internal/git"
)

// JoinRenames returns edits with each of the renames in the place of its deletion and its addition, where
// it has both. Git finds a rename by likeness, so it may find it in only one of two changes that both make it.
func JoinRenames(edits, renames []git.Edit) []git.Edit {
	joined, index := slices.Clone(edits), map[string]int{}
	for i, edit := range edits {
		index[edit.Path] = i
	}
	for _, rename := range renames {
		from, hasFrom := index[rename.OldPath]
		to, hasTo := index[rename.Path]
		if hasFrom && hasTo && edits[from].New == (git.Entry{}) && edits[to].Old == (git.Entry{}) {
			joined[to].OldPath, joined[to].Old, joined[from] = rename.OldPath, edits[from].Old, git.Edit{}
			delete(index, rename.OldPath)
			delete(index, rename.Path)
		}
	}
	return slices.DeleteFunc(joined, func(e git.Edit) bool { return e.Path == "" })
}

// A pair is one file in both changes. It is the zero File in one that leaves it alone.
type pair struct{ original, backport File }

// A pairing holds the pairs that are found, and the files that have no partner yet.
type pairing struct {
	pairs              []pair
	original, backport []File
}

// maxCandidates bounds the pairs of files whose contents are compared in the search for another name.
const maxCandidates = 2500

func pairUp(original, backport []File) []pair {
	p := pairing{original: slices.Clone(original), backport: slices.Clone(backport)}
	p.byKey(func(f File) string { return f.OldPath })
	p.byKey(func(f File) string { return f.Path })
	// What is left may be a file that the target has under another name.
	p.byKey(func(f File) string { return f.movedKey(string(f.Old.Hash) + string(f.New.Hash)) })
	p.byLikeness()
	p.byKey(func(f File) string { return f.movedKey(path.Base(f.OldPath)) })
	for _, f := range p.original {
		p.pairs = append(p.pairs, pair{original: f})
	}
	for _, f := range p.backport {
		p.pairs = append(p.pairs, pair{backport: f})
	}
	return p.pairs
}

// byKey pairs the files that have the same key, in their order. An empty key pairs nothing.
func (p *pairing) byKey(key func(File) string) {
	waiting := map[string][]int{}
	for j, f := range p.backport {
		waiting[key(f)] = append(waiting[key(f)], j)
	}
	for i, f := range p.original {
		if k := key(f); k != "" && len(waiting[k]) > 0 {
			p.join(i, waiting[k][0])
			waiting[k] = waiting[k][1:]
		}
	}
	p.dropJoined()
}

// byLikeness pairs files that share at least half of their text, as git does to find a rename.
func (p *pairing) byLikeness() {
	if len(p.original)*len(p.backport) > maxCandidates {
		return
	}
	for i, f := range p.original {
		best, most := -1, 0.0
		for j, other := range p.backport {
			if f.movedKey("") == "" || f.movedKey("") != other.movedKey("") {
				continue
			}
			if share := likeness(f.text(), other.text()); share >= 0.5 && share > most {
				best, most = j, share
			}
		}
		if best >= 0 {
			p.join(i, best)
		}
	}
	p.dropJoined()
}

func (p *pairing) join(i, j int) {
	p.pairs = append(p.pairs, pair{p.original[i], p.backport[j]})
	p.original[i], p.backport[j] = File{}, File{}
}

func (p *pairing) dropJoined() {
	joined := func(f File) bool { return f.Path == "" }
	p.original, p.backport = slices.DeleteFunc(p.original, joined), slices.DeleteFunc(p.backport, joined)
}

// movedKey is empty for a file that cannot be the other change's under another name, since that
// change had it under this one. A new file is only ever paired with a new one.
func (f File) movedKey(key string) string {
	switch {
	case f.side().Action == Adds:
		return "new " + key
	case f.Local:
		return "old " + key
	}
	return ""
}

// text is what the file is known by.
func (f File) text() string {
	if f.Old == (git.Entry{}) {
		return string(f.After)
	}
	return string(f.Before)
}

// likeness returns the share of the longer text that is in lines which both have.
func likeness(a, b string) float64 {
	unused, shared := map[string]int{}, 0
	for line := range strings.Lines(a) {
		unused[line]++
	}
	for line := range strings.Lines(b) {
		if unused[line] > 0 {
			unused[line]--
			shared += len(line)
		}
	}
	return float64(shared) / float64(max(len(a), len(b), 1))
}
