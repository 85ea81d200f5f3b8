package main

import (
	"os"
	"regexp"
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
		"/backport --resolve release/1.0",
		"+- Close idle sockets",
		"`workers.conf`: both changed",
		"[release/1.0] Start more workers",
		"[release/1.1] Require TLS 1.2",
		"⏳ waiting | It builds on",
		"🟣 merged",
		"[release/1.1] Bound the queue again",
		"+timeout = 30s",
		"It is the same change as the original.",
		"milestone 1.1; auto-merge by squash",
	} {
		assert.Check(t, cmp.Contains(out.String(), shown))
	}

	t.Run("and the README has its report", func(t *testing.T) {
		readme, err := os.ReadFile("../../README.md")
		assert.NilError(t, err)
		_, sample, _ := strings.Cut(string(readme), "$ backport-action status")
		sample, _, _ = strings.Cut(sample, "```")
		_, sample, _ = strings.Cut(sample, "\n")
		assert.Assert(t, sample != "")
		assert.Check(t, cmp.Contains(strings.ReplaceAll(out.String(), "  │ ", ""), sample))
	})

	t.Run("and the README quotes it", func(t *testing.T) {
		readme, err := os.ReadFile("../../README.md")
		assert.NilError(t, err)
		quoted := regexp.MustCompile(`(?m)^> (.+)$`).FindAllStringSubmatch(string(readme), -1)
		assert.Assert(t, len(quoted) > 0)
		unlinked := regexp.MustCompile(`\[(#\d+)\]\([^)]*\)`).ReplaceAllString(out.String(), "$1")
		for _, line := range quoted {
			assert.Check(t, cmp.Contains(unlinked, line[1]))
		}
	})
}
