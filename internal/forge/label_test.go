package forge

import (
	"testing"

	"gotest.tools/v3/assert"
)

func TestLabelsAndLoginsAreTheSameInAnyLetterCase(t *testing.T) {
	assert.Check(t, Pull{Labels: []string{"docs", "Bug"}}.HasLabel("bug"))
	assert.Check(t, !Pull{Labels: []string{"bugs"}}.HasLabel("bug"))
	assert.DeepEqual(t, DistinctNames([]string{"Ann", "", "bo", "ann"}), []string{"Ann", "bo"})
}

func TestOnlyTheLabelsThatTellAStateAreStateLabels(t *testing.T) {
	for label, want := range map[string]bool{
		"backport-pending": true, "Backport-Failed": true, "backport-conflict": true,
		"backport": false, "backport-1.0": false,
	} {
		assert.Check(t, IsStateLabel(label) == want, label)
	}
}
