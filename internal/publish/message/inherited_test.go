package message

import (
	"strings"
	"testing"

	"gotest.tools/v3/assert"

	"github.com/org/backport-action/internal/change/pick"
	"github.com/org/backport-action/internal/change/source"
	"github.com/org/backport-action/internal/forge"
	"github.com/org/backport-action/internal/git"
)

func TestAnInheritedOriginalNamesItsRepositoryInAnother(t *testing.T) {
	from := source.Landing{Pull: forge.Pull{Repo: git.Repo{Owner: "acme", Name: "widget"}, Number: 5}}
	to := Destination{Repo: git.Repo{Owner: "acme", Name: "lts"}, Branch: "main"}
	for trailer, want := range map[string]string{
		"Backport-of: #1":            "Backport-of: acme/widget#1",
		"Backport-of:#1":             "Backport-of:acme/widget#1",
		"backport-of: 1":             "backport-of: acme/widget#1",
		"Backport-of: #1, #2":        "Backport-of: acme/widget#1, acme/widget#2",
		"Backport-of: #1\n  adapted": "Backport-of: acme/widget#1\n  adapted",
		"Backport-of: other/repo#1":  "Backport-of: other/repo#1",
		"Backport-of: 1234567":       "Backport-of: 1234567",
	} {
		got := For(pick.Picked{Source: git.Commit{Message: "Fix it\n\n" + trailer}, From: from}, to)

		assert.Assert(t, strings.Contains(got, "\n"+want+"\n"), got)
	}
}
