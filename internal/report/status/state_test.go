package status

import (
	"encoding/base64"
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"gotest.tools/v3/assert"

	"github.com/org/backport-action/backport"
	"github.com/org/backport-action/internal/forge"
)

func to(branch string) backport.Target { return backport.Target{Branch: branch} }

// noise does not compress.
func noise(random *rand.Rand, length int) string {
	data := make([]byte, length)
	for i := range data {
		data[i] = byte(random.IntN(256))
	}
	return base64.RawURLEncoding.EncodeToString(data)[:length]
}

func decodeMarker(t *testing.T, marker string) (state, error) {
	t.Helper()
	match := statusMarker.FindStringSubmatch(marker)
	assert.Assert(t, match != nil, marker)
	return decodeState(match[2])
}

func TestAnyTextSurvivesInTheMarker(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	pieces := []string{"-->", "<!--", "\n", "\r", "\x00", `"`, `\`, "é", "😀", " ", forge.MarkerPrefix}
	for range 30 {
		var text strings.Builder
		for range random.IntN(12) {
			text.WriteString(pieces[random.IntN(len(pieces))])
		}
		s := state{[]row{{Target: to("b" + noise(random, 5)), Reason: text.String(), At: random.Int64()}}}

		read, err := decodeMarker(t, s.marker())

		assert.NilError(t, err)
		assert.DeepEqual(t, read, s)
		assert.Equal(t, strings.Count(s.marker(), "-->"), 1)
	}
}

func TestDamageIsNeverReadAsAnotherState(t *testing.T) {
	s := state{[]row{{Target: to("release/1.0"), Status: backport.StatusExists, Number: 1234}}}
	data := statusMarker.FindStringSubmatch(s.marker())[2]
	for i := range data {
		for _, damaged := range []string{data[:i], data[:i] + "A" + data[i+1:], data[:i] + "z" + data[i+1:]} {
			if read, err := decodeState(damaged); err == nil {
				assert.DeepEqual(t, read, s)
			}
		}
	}
}

func TestOnlyANewerRowReplacesAnother(t *testing.T) {
	at := func(at int64, reason string) []row {
		return []row{{Target: to("a"), Reason: reason, At: at}}
	}
	s := state{at(5, "first")}
	assert.DeepEqual(t, s.with(at(4, "older")), s)
	assert.DeepEqual(t, s.with(at(5, "as old")), s)
	assert.DeepEqual(t, s.with(at(6, "newer")).Rows, at(6, "newer"))
}

func conflictsWithLongPaths(targets, files, length int) []backport.Result {
	random := rand.New(rand.NewPCG(3, 4))
	results := make([]backport.Result, targets)
	for i := range results {
		conflict := &backport.Conflict{Picks: []backport.Hash{backport.Hash(noise(random, 40))}}
		for range files {
			conflict.Files = append(conflict.Files, backport.ConflictedFile{Path: noise(random, length), Kind: backport.BothChanged})
		}
		results[i] = backport.Result{
			Target: to(fmt.Sprint("release/", i)), Status: backport.StatusConflict, Conflict: conflict,
			Reason: noise(random, length), Ask: backport.Ask{Now: true},
		}
	}
	return results
}

func TestOfTooManyRowsTheFinishedOnesAreForgotten(t *testing.T) {
	random := rand.New(rand.NewPCG(5, 6))
	s := state{[]row{
		{Target: to("failed"), Status: backport.StatusFailed},
		{Target: to("disabled"), Status: backport.StatusSkipped, Cause: "disabled"},
	}}
	for i := range 100 {
		s.Rows = append(s.Rows, row{Target: to(noise(random, 240)), Status: backport.StatusPresent, At: int64(i + 1)})
	}

	fitted := s.fitted()

	assert.Assert(t, fitted.fits() && len(fitted.Rows) < len(s.Rows))
	assert.DeepEqual(t, fitted.Rows, slices.Concat(s.Rows[:2], s.Rows[len(s.Rows)-len(fitted.Rows)+2:]))
}
