package pull

import (
	"slices"
	"strings"
	"testing"
	"unicode/utf8"

	"gotest.tools/v3/assert"

	"github.com/org/backport-action/internal/change/resolve"
	"github.com/org/backport-action/internal/change/seal"
)

func TestSettledPlacesStayTextFitAndCanBeTakenOut(t *testing.T) {
	hostile := resolve.Place{Path: "@a`b", Diff: "+```\n+" + placesEnd + "\n+\r" + placesEnd + "\n+\xff\n"}
	long := resolve.Place{Path: "long", Diff: strings.Repeat("+"+strings.Repeat("x", 50)+"\n", 500)}
	work := resolve.Result{Kind: seal.Settled, Places: append([]resolve.Place{hostile}, slices.Repeat([]resolve.Place{long}, 9)...)}

	notes := Notes(Backport{}, work)

	assert.Assert(t, len(notes) <= maxPlaces && utf8.ValidString(notes))
	for _, part := range []string{"``@a`b``\n\n````diff\n+```\n", "and 380 more lines", "no room for the other 6"} {
		assert.Assert(t, strings.Contains(notes, part), part)
	}
	assert.Equal(t, withoutNotes(notes+"The text.", allNotes...), "The text.")
}
