package status

import (
	"testing"

	"gotest.tools/v3/assert"

	"github.com/org/backport-action/internal/forge"
)

func TestTheJournalCorrectsOnlyWhatTheListHasNotShown(t *testing.T) {
	old, edited, theirs := forge.Comment{ID: 1, Body: "old"}, forge.Comment{ID: 1, Body: "ours"}, forge.Comment{ID: 1, Body: "theirs"}
	type comments = []forge.Comment
	for name, c := range map[string]struct {
		written      journal
		listed, want comments
		lagging      bool
	}{
		"a post that is missing":     {journal{{after: old}}, comments{}, comments{old}, true},
		"a post that is listed":      {journal{{after: old}}, comments{old}, comments{old}, false},
		"a post on another":          {journal{{pull: 2, after: old}}, comments{}, comments{}, false},
		"an edit that is missing":    {journal{{before: old, after: edited}}, comments{old}, comments{edited}, false},
		"an edit that was overtaken": {journal{{before: old, after: edited}}, comments{theirs}, comments{theirs}, false},
		"a deletion that is missing": {journal{{before: old}}, comments{old}, comments{}, false},
		"a post and its deletion":    {journal{{after: old}, {before: old}}, comments{}, comments{}, false},
	} {
		t.Run(name, func(t *testing.T) {
			got, lagging := c.written.correct(0, c.listed)
			assert.DeepEqual(t, got, c.want)
			assert.Equal(t, lagging, c.lagging)
		})
	}
}

func TestAPostThatWasListedAndIsGoneWasDeleted(t *testing.T) {
	posted := forge.Comment{ID: 1}
	written := journal{{after: posted}}
	written.correct(0, []forge.Comment{posted})

	got, _ := written.correct(0, nil)

	assert.Equal(t, len(got), 0)
}
