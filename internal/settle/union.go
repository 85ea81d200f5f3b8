package settle

import "strings"

// Union merges a file and leaves no conflict. Where the sides really clash, or both added the file, it
// keeps the target's lines and then those that the commit adds. So it never brings a line that only the base has.
// It reports false for a file that is binary or too long.
func Union(f File) ([]byte, bool) {
	if !f.isText() {
		return nil, false
	}
	base, gained := split(f.Base), gainedLines(f)
	var lines []string
	at := 0
	for _, r := range regionsOf(f) {
		from, to := r.span()
		merged, ok := r.merge(base)
		if !ok || r.contested(base) && (len(base) == 0 || repeatsAny(merged, gained)) {
			merged = r.bothSides(base)
		}
		lines, at = append(append(lines, base[at:from]...), merged.lines()...), to
	}
	lines = append(lines, base[at:]...)
	last := max(len(lines)-1, 0)
	return []byte(strings.Join(append(ended(lines[:last]), lines[last:]...), "")), true
}

// bothSides has the lines that the two sides start or end with only once.
func (r region) bothSides(base []string) script {
	ours, theirs := r.version(base, false), r.side(true).added()
	start, end := 0, 0
	for start < min(len(ours), len(theirs)) && ours[start] == theirs[start] {
		start++
	}
	for start+end < min(len(ours), len(theirs)) && ours[len(ours)-1-end] == theirs[len(theirs)-1-end] {
		end++
	}
	return script{}.with(kept, ours[:len(ours)-end]).with(added, theirs[start:len(theirs)-end]).with(kept, ours[len(ours)-end:])
}
