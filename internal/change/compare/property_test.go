package compare

import (
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"gotest.tools/v3/assert"
)

// few are lines that repeat often, so that a change can be aligned in many ways.
var few = []string{"a", "b", "}", "\xff"}

func randomWords(r *rand.Rand, sign string, least, most int) []string {
	var words []string
	for range least + r.IntN(most-least+1) {
		words = append(words, sign+few[r.IntN(len(few))])
	}
	return words
}

// inContext sets the hunks among random lines. A line of its own between two keeps them apart.
func inContext(r *rand.Rand, hunks [][]string) File {
	var words []string
	for i, hunk := range hunks {
		words = slices.Concat(words, randomWords(r, "", 0, 4), hunk, randomWords(r, "", 0, 4), []string{strings.Repeat("=", i+1)})
	}
	return patched(strings.Join(words, " "))
}

// realigned slides each hunk at random, and checks that the diff still tells the same change.
func realigned(t *testing.T, r *rand.Rand, f File) File {
	t.Helper()
	d := diffOf(f)
	for i := range d.hunks {
		slides := d.slides(i)
		d.hunks[i] = slides[r.IntN(len(slides))]
	}
	applied := slices.Clone(d.before)
	for _, h := range slices.Backward(d.hunks) {
		applied = slices.Replace(applied, h.Old.Start, h.Old.End, d.added(h)...)
	}
	assert.Equal(t, strings.Join(applied, ""), string(f.After))
	f.Hunks = d.hunks
	return f
}

func TestOnlyTheChangedLinesDecideHoweverTheyAreSetAndAligned(t *testing.T) {
	for seed := range uint64(2000) {
		r := rand.New(rand.NewPCG(seed, 0))
		hunks := make([][]string, 1+r.IntN(4))
		for i := range hunks {
			least := r.IntN(2)
			hunks[i] = append(randomWords(r, "-", least, 2*least), randomWords(r, "+", 1-least, 3)...)
		}
		original, backport := realigned(t, r, inContext(r, hunks)), realigned(t, r, inContext(r, hunks))
		assert.Equal(t, told(Changes([]File{original}, []File{backport})), "", "seed %d", seed)

		extra := []string{"+new", "-old"}[r.IntN(2)]
		adapted := realigned(t, r, inContext(r, slices.Insert(hunks, r.IntN(len(hunks)+1), []string{extra})))
		more, fewer := Changes([]File{original}, []File{adapted}), Changes([]File{adapted}, []File{original})
		assert.Assert(t, len(more) == 1 && len(fewer) == 1, "seed %d", seed)
		assert.Assert(t, strings.Contains(words(more[0].Backport.Lines), extra), "seed %d: %s", seed, told(more))
		assert.Assert(t, strings.Contains(words(fewer[0].Original.Lines), extra), "seed %d: %s", seed, told(fewer))
		// Whatever else is shown is shown for both.
		assert.Equal(t, len(more[0].Backport.Lines), len(more[0].Original.Lines)+1, "seed %d: %s", seed, told(more))
	}
}
