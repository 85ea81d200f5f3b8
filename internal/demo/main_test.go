package main

import (
	"strings"
	"testing"

	"gotest.tools/v3/assert"
	"gotest.tools/v3/assert/cmp"
)

func TestEverySceneShowsItsOutcome(t *testing.T) {
	var out strings.Builder
	assert.NilError(t, run(t.Context(), &out))
	for _, shown := range []string{
		"Pull request #2: [release/1.0] Reuse idle connections",
		"Backport-of: #1",
		"git cherry-pick -x",
		"/backport --with-prerequisites release/1.0",
		"Backport-of: #4",
		"[release/1.1] Require TLS 1.2",
		"milestone 1.1; auto-merge by squash",
	} {
		assert.Check(t, cmp.Contains(out.String(), shown))
	}
}
