package compare

import (
	"slices"
	"strings"

	"github.com/org/backport-action/internal/git"
)

// A diff is one way to tell what a change does to a file. Where lines repeat or move there are several,
// and which of them git gives depends on the context.
type diff struct {
	before, after []string
	hunks         []git.Hunk
}

func diffOf(f File) diff {
	split := func(text []byte) []string { return slices.Collect(strings.Lines(string(text))) }
	return diff{split(f.Before), split(f.After), slices.Clone(f.Hunks)}
}

func (d diff) removed(h git.Hunk) []string { return d.before[h.Old.Start:h.Old.End] }
func (d diff) added(h git.Hunk) []string   { return d.after[h.New.Start:h.New.End] }

// key is equal for hunks that remove and add the same lines.
func (d diff) key(h git.Hunk) [2]string {
	return [2]string{strings.Join(d.removed(h), ""), strings.Join(d.added(h), "")}
}

// lines returns the removed and the added lines in the order in which a diff shows them.
func (d diff) lines() []Line {
	var lines []Line
	for _, h := range d.hunks {
		for _, text := range d.removed(h) {
			lines = append(lines, Line{Text: text, Place: h.New.Start + 1})
		}
		for i, text := range d.added(h) {
			lines = append(lines, Line{Added: true, Text: text, Place: h.New.Start + 1 + i})
		}
	}
	return lines
}

// maxSlide bounds how many lines a hunk is moved up, or down.
const maxSlide = 32

// slides returns the hunk at index i, and then the others that would do the same: an insertion or
// a deletion can move by a line where it ends with the line before it, or starts with the line after it.
func (d diff) slides(i int) []git.Hunk {
	hunk := d.hunks[i]
	all := []git.Hunk{hunk}
	if len(d.removed(hunk)) > 0 && len(d.added(hunk)) > 0 {
		return all
	}
	top, bottom := 0, len(d.before)
	if i > 0 {
		top = d.hunks[i-1].Old.End
	}
	if i+1 < len(d.hunks) {
		bottom = d.hunks[i+1].Old.Start
	}
	for h := hunk; h.Old.Start > max(top, hunk.Old.Start-maxSlide) && d.before[h.Old.End-1] == d.after[h.New.End-1]; {
		h = moved(h, -1)
		all = append(all, h)
	}
	for h := hunk; h.Old.End < min(bottom, hunk.Old.End+maxSlide) && d.before[h.Old.Start] == d.after[h.New.Start]; {
		h = moved(h, 1)
		all = append(all, h)
	}
	return all
}

func moved(h git.Hunk, by int) git.Hunk {
	return git.Hunk{
		Old: git.Lines{Start: h.Old.Start + by, End: h.Old.End + by},
		New: git.Lines{Start: h.New.Start + by, End: h.New.End + by},
	}
}

// slideTowards moves each hunk to where it reads as one of the other diff does, or else as one could.
func (d diff) slideTowards(other diff) {
	reads, could := map[[2]string]bool{}, map[[2]string]bool{}
	for i, hunk := range other.hunks {
		reads[other.key(hunk)] = true
		for _, h := range other.slides(i) {
			could[other.key(h)] = true
		}
	}
	for i := range d.hunks {
		slides := d.slides(i)
		for _, wanted := range []map[[2]string]bool{reads, could} {
			if at := slices.IndexFunc(slides, func(h git.Hunk) bool { return wanted[d.key(h)] }); at >= 0 {
				d.hunks[i] = slides[at]
				break
			}
		}
	}
}

// alike reports whether one of two diffs tells what both changes do. Only the shorter is tried: a
// longer one that moves a line would also describe a change that takes the line out and puts it back.
func alike(a, b diff) bool {
	if hunkForHunk(a, b) {
		return true
	}
	x, y := a.lines(), b.lines()
	return sameBalance(x, y) && (len(x) <= len(y) && a.describes(b) || len(y) <= len(x) && b.describes(a))
}

// hunkForHunk reports whether each hunk of one diff can be slid to read as the other's at its index can.
func hunkForHunk(a, b diff) bool {
	if len(a.hunks) != len(b.hunks) {
		return false
	}
	for i := range a.hunks {
		if a.key(a.hunks[i]) == b.key(b.hunks[i]) {
			continue
		}
		could := map[[2]string]bool{}
		for _, h := range a.slides(i) {
			could[a.key(h)] = true
		}
		if !slices.ContainsFunc(b.slides(i), func(h git.Hunk) bool { return could[b.key(h)] }) {
			return false
		}
	}
	return true
}

// sameBalance reports whether each line becomes as much more or less frequent in both, which no alignment changes.
func sameBalance(a, b []Line) bool {
	balance := map[string]int{}
	for i, line := range slices.Concat(a, b) {
		if line.Added == (i < len(a)) {
			balance[line.Text]++
		} else {
			balance[line.Text]--
		}
	}
	for _, count := range balance {
		if count != 0 {
			return false
		}
	}
	return true
}

// maxDetours bounds the search of describes, beyond its way through the file. Giving up shows a reviewer
// a difference where there may be none, which is the safe error.
const maxDetours = 500_000

// describes reports whether d's hunks, in their order and with any context in or between them, also turn
// the other file's old lines into its new ones.
func (d diff) describes(other diff) bool {
	// A position is the next old and new line of the other file, and how far d has been followed.
	type position struct{ before, after, hunk, removed, added int }
	seen := map[position]bool{}
	for todo := []position{{}}; len(todo) > 0 && len(seen) < maxDetours+len(other.before)+len(other.after); {
		p := todo[len(todo)-1]
		todo = todo[:len(todo)-1]
		if seen[p] {
			continue
		}
		seen[p] = true
		before, after := other.before[p.before:], other.after[p.after:]
		if p.hunk == len(d.hunks) && len(before)+len(after) == 0 {
			return true
		}
		if startAlike(before, after) {
			todo = append(todo, position{p.before + 1, p.after + 1, p.hunk, p.removed, p.added})
		}
		if p.hunk == len(d.hunks) {
			continue
		}
		removed, added := d.removed(d.hunks[p.hunk])[p.removed:], d.added(d.hunks[p.hunk])[p.added:]
		if len(removed)+len(added) == 0 {
			todo = append(todo, position{before: p.before, after: p.after, hunk: p.hunk + 1})
		}
		if startAlike(after, added) {
			todo = append(todo, position{p.before, p.after + 1, p.hunk, p.removed, p.added + 1})
		}
		if startAlike(before, removed) {
			todo = append(todo, position{p.before + 1, p.after, p.hunk, p.removed + 1, p.added})
		}
	}
	return false
}

func startAlike(a, b []string) bool { return len(a) > 0 && len(b) > 0 && a[0] == b[0] }
