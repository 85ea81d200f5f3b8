package settle

import (
	"fmt"
	"maps"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"gotest.tools/v3/assert"
)

// randomFile has repeated lines, both kinds of line end, bytes that are not UTF-8, and at times no last newline.
// The lines that each side brings are its own.
func randomFile(random *rand.Rand) File {
	end := []string{"\n", "\r\n"}[random.IntN(2)]
	var base []string
	for i := range random.IntN(12) {
		base = append(base, []string{fmt.Sprint(i), fmt.Sprint("\xff", i), "", "}"}[random.IntN(4)]+end)
	}
	join := func(lines []string) []byte {
		text := strings.Join(lines, "")
		if random.IntN(8) == 0 {
			text = strings.TrimSuffix(text, end)
		}
		return []byte(text)
	}
	change := func(side string) []byte {
		lines := slices.Clone(base)
		for i := range 1 + random.IntN(3) {
			at := random.IntN(len(lines) + 1)
			added := []string{fmt.Sprint(side, "\xe9", i, end), end}[:random.IntN(3)]
			lines = slices.Replace(lines, at, min(at+random.IntN(2), len(lines)), added...)
		}
		return join(lines)
	}
	return File{Path: "file", Base: join(base), Target: change("t"), Source: change("s"), Conflicts: true}
}

// difference counts how often each line was added, less how often it was removed.
func difference(before, after []byte) map[string]int {
	counts := map[string]int{}
	for _, line := range split(after) {
		counts[line]++
	}
	for _, line := range split(before) {
		counts[line]--
	}
	maps.DeleteFunc(counts, func(_ string, count int) bool { return count == 0 })
	return counts
}

func withPrefix(text []byte, prefix string) []string {
	return slices.DeleteFunc(split(text), func(line string) bool { return !strings.HasPrefix(line, prefix) })
}

func TestASettledFileDiffersFromTheTargetByTheCommitsOwnLines(t *testing.T) {
	random, settled := rand.New(rand.NewPCG(1, 1)), 0
	for range 10_000 {
		f := randomFile(random)
		results := Files([]File{f})
		// As in git, a change that both sides made is made once.
		shared := func(r region) bool {
			return len(r.side(true)) > 0 && len(r.side(false)) > 0 && !r.contested(split(f.Base))
		}
		if len(results) == 0 || results[0].Left > 0 || slices.ContainsFunc(regionsOf(f), shared) {
			continue
		}
		settled++
		got := results[0].Content
		assert.Assert(t, maps.Equal(difference(f.Target, got), difference(f.Base, f.Source)), "%q gave %q", [][]byte{f.Base, f.Target, f.Source}, got)
		assert.Assert(t, slices.Equal(withPrefix(got, "t"), withPrefix(f.Target, "t")))
		assert.Assert(t, slices.Equal(withPrefix(got, "s"), withPrefix(f.Source, "s")))
	}
	assert.Assert(t, settled > 2000, settled)
}

func TestEditsTurnTheBaseIntoTheChangedFile(t *testing.T) {
	random := rand.New(rand.NewPCG(2, 2))
	for range 5000 {
		f := randomFile(random)
		base := split(f.Base)
		assert.Equal(t, strings.Join(region(editsOf(f.Base, f.Source, true)).apply(base, 0, len(base)).lines(), ""), string(f.Source))
	}
}

func TestUnionKeepsTheLinesOfBothSides(t *testing.T) {
	random := rand.New(rand.NewPCG(3, 3))
	for range 5000 {
		f := randomFile(random)
		merged, _ := Union(f)
		assert.Equal(t, len(withPrefix(merged, "t")), len(withPrefix(f.Target, "t")))
		assert.Equal(t, len(withPrefix(merged, "s")), len(withPrefix(f.Source, "s")))
	}
}
