package status

import (
	"encoding/json"
	"testing"

	"gotest.tools/v3/assert"

	"github.com/org/backport-action/backport"
)

// Rows like this one are on people's pull requests: if this fails, the code is wrong.
func TestAComparisonKeepsItsStoredNames(t *testing.T) {
	const frozen = `"comparison":{"verdict":"differs","head":"aaaa","base":"bbbb","due":true}`
	var stored row
	assert.NilError(t, json.Unmarshal([]byte("{"+frozen+"}"), &stored))

	want := backport.Comparison{Verdict: backport.Differs, Head: "aaaa", Base: "bbbb", Due: true}
	assert.Equal(t, stored.result().Comparison, want)
	assert.Equal(t, rowOf(backport.Result{Comparison: want}, 0).Comparison, stored.Comparison)
}
