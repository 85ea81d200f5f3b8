package compare

import (
	"slices"
	"unicode/utf8"

	"github.com/sergi/go-diff/diffmatchpatch"
)

// differingLines returns the lines that only one of two diffs has, or has at that place in its order.
// It also reports whether only the order differs.
func differingLines(original, backport diff) (a, b []Line, order bool) {
	if alike(original, backport) {
		return nil, nil, false
	}
	original.slideTowards(backport)
	backport.slideTowards(original)
	if alike(original, backport) {
		return nil, nil, false
	}
	allA, allB := original.lines(), backport.lines()
	// Context decides how removals and additions take turns, so each kind is first matched by itself.
	a, b = unshared(removalsFirst(allA), removalsFirst(allB))
	if len(a)+len(b) == 0 {
		a, b = unshared(allA, allB)
	}
	if len(a)+len(b) == 0 {
		a, b = allA, allB
	}
	for _, lines := range [][]Line{a, b} {
		slices.SortStableFunc(lines, func(x, y Line) int { return x.Place - y.Place })
	}
	return a, b, len(a) == len(b) && sameBalance(a, b) && len(sharedWith(a, b)) == len(a)
}

func removalsFirst(lines []Line) []Line {
	removed := slices.DeleteFunc(slices.Clone(lines), func(l Line) bool { return l.Added })
	return append(removed, slices.DeleteFunc(slices.Clone(lines), func(l Line) bool { return !l.Added })...)
}

// unplaced is what two changes' lines are matched by.
func unplaced(l Line) Line { return Line{Added: l.Added, Text: l.Text} }

// unshared returns what is left of two lists without their longest common subsequence.
func unshared(a, b []Line) (onlyA, onlyB []Line) {
	// Lines that the other list lacks are left out of the search, which makes it quick for a rewrite.
	inA, inB := sharedWith(a, b), sharedWith(b, a)
	codes := map[Line]rune{}
	encode := func(lines []Line, indexes []int) []rune {
		encoded := make([]rune, len(indexes))
		for i, index := range indexes {
			line := unplaced(lines[index])
			if codes[line] == 0 {
				codes[line] = rune(len(codes) + 1)
			}
			encoded[i] = codes[line]
		}
		return encoded
	}
	matchedA, matchedB := map[int]bool{}, map[int]bool{}
	match(encode(a, inA), encode(b, inB), func(i, j int) { matchedA[inA[i]], matchedB[inB[j]] = true, true })
	return without(a, matchedA), without(b, matchedB)
}

// sharedWith returns the indexes of the lines that others has too.
func sharedWith(lines, others []Line) []int {
	has := map[Line]bool{}
	for _, line := range others {
		has[unplaced(line)] = true
	}
	var indexes []int
	for i, line := range lines {
		if has[unplaced(line)] {
			indexes = append(indexes, i)
		}
	}
	return indexes
}

func without(lines []Line, dropped map[int]bool) []Line {
	var kept []Line
	for i, line := range lines {
		if !dropped[i] {
			kept = append(kept, line)
		}
	}
	return kept
}

// window is how much of each list is searched at a time, since the search can take the square of that.
const window = 2000

// match visits the index pairs of a common subsequence, which is a longest one for lists within the window.
func match(a, b []rune, visit func(i, j int)) {
	differ := diffmatchpatch.New()
	differ.DiffTimeout = 0 // the result must not depend on the machine's speed
	for i, j := 0, 0; i < len(a) && j < len(b); {
		endA, endB := min(i+window, len(a)), min(j+window, len(b))
		nextA, nextB := endA, endB
		for _, d := range differ.DiffMainRunes(asText(a[i:endA]), asText(b[j:endB]), false) {
			count := utf8.RuneCountInString(d.Text)
			switch d.Type {
			case diffmatchpatch.DiffDelete:
				i += count
			case diffmatchpatch.DiffInsert:
				j += count
			case diffmatchpatch.DiffEqual:
				for range count {
					visit(i, j)
					i, j = i+1, j+1
					nextA, nextB = i, j // what follows the last match may match beyond the window
				}
			}
		}
		i, j = nextA, nextB
	}
}

// asText moves codes past the surrogates, which the library could not keep in a string.
func asText(codes []rune) []rune {
	const firstFree = 0x10000
	text := make([]rune, len(codes))
	for i, code := range codes {
		text[i] = firstFree + code%(utf8.MaxRune-firstFree)
	}
	return text
}
