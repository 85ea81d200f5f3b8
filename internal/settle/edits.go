package settle

import (
	"cmp"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/sergi/go-diff/diffmatchpatch"
)

// An edit replaces the base's lines [from, to) with others. Lines keep their endings.
type edit struct {
	from, to int
	lines    []string
	bySource bool // else the target made it
}

func (e edit) inserts() bool { return e.from == e.to }

// clashes reports whether no order of the two edits is plainly right.
func (e edit) clashes(other edit) bool {
	return e.from < other.to && other.from < e.to || e.inserts() && other.inserts() && e.from == other.from
}

func split(text []byte) []string { return slices.Collect(strings.Lines(string(text))) }

// editsOf returns the edits that turn base into changed, in order. No two of them touch.
func editsOf(base, changed []byte, bySource bool) []edit {
	differ := diffmatchpatch.New()
	differ.DiffTimeout = 0 // the result must not depend on the machine's speed
	old, now, _ := differ.DiffLinesToRunes(string(base), string(changed))
	lines := split(changed)
	var edits []edit
	at := 0
	for _, d := range differ.DiffMainRunes(old, now, false) {
		count := utf8.RuneCountInString(d.Text)
		if d.Type == diffmatchpatch.DiffEqual {
			at, lines = at+count, lines[count:]
			continue
		}
		if len(edits) == 0 || edits[len(edits)-1].to < at {
			edits = append(edits, edit{from: at, to: at, bySource: bySource})
		}
		last := &edits[len(edits)-1]
		if d.Type == diffmatchpatch.DiffDelete {
			at += count
			last.to = at
		} else {
			last.lines, lines = append(last.lines, lines[:count]...), lines[count:]
		}
	}
	return slideDown(split(base), edits)
}

// slideDown moves each plain insertion or deletion as far down as repeated lines allow, as git does.
// Both sides' edits of the same lines then have the same place.
func slideDown(base []string, edits []edit) []edit {
	var slid []edit
	for i, e := range edits {
		if last := len(slid) - 1; last >= 0 && slid[last].to == e.from {
			e.from, e.lines, slid = slid[last].from, slices.Concat(slid[last].lines, e.lines), slid[:last]
		}
		limit := len(base)
		if i+1 < len(edits) {
			limit = edits[i+1].from
		}
		for ; e.to < limit; e.from, e.to = e.from+1, e.to+1 {
			if e.inserts() && e.lines[0] == base[e.to] {
				e.lines = append(e.lines[1:len(e.lines):len(e.lines)], base[e.to])
			} else if len(e.lines) > 0 || base[e.from] != base[e.to] {
				break
			}
		}
		slid = append(slid, e)
	}
	return slid
}

// A region is edits whose ranges overlap or touch, in order.
type region []edit

func regionsOf(f File) []region {
	edits := slices.Concat(editsOf(f.Base, f.Source, true), editsOf(f.Base, f.Target, false))
	// Of two insertions at one point, the pull request's stays first, unless it would capture the target's.
	slices.SortStableFunc(edits, func(a, b edit) int { return cmp.Or(a.from-b.from, a.to-b.to) })
	for i := 1; i < len(edits); i++ {
		if a, b := edits[i-1], edits[i]; a.inserts() && b.inserts() && a.from == b.from && captures(a.lines, b.lines) {
			edits[i-1], edits[i] = b, a
		}
	}
	var regions []region
	end := -1
	for _, e := range edits {
		if e.from > end {
			regions = append(regions, nil)
		}
		regions[len(regions)-1], end = append(regions[len(regions)-1], e), max(end, e.to)
	}
	return regions
}

func (r region) span() (from, to int) {
	return r[0].from, slices.MaxFunc(r, func(a, b edit) int { return a.to - b.to }).to
}

func (r region) side(source bool) region {
	return slices.DeleteFunc(slices.Clone(r), func(e edit) bool { return e.bySource != source })
}

// added returns the lines that the edits bring.
func (r region) added() []string {
	var lines []string
	for _, e := range r {
		lines = append(lines, e.lines...)
	}
	return lines
}

// apply returns the base's lines [from, to) after the edits, which must not overlap, as a change to the target.
func (r region) apply(base []string, from, to int) script {
	var s script
	for _, e := range r {
		s = s.with(kept, base[from:e.from])
		if e.bySource {
			s = s.with(removed, base[e.from:e.to]).with(added, e.lines)
		} else {
			s = s.with(kept, e.lines)
		}
		from = e.to
	}
	return s.with(kept, base[from:to])
}
