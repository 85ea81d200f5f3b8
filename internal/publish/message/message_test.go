package message

import (
	"testing"

	"gotest.tools/v3/assert"

	"github.com/org/backport-action/internal/change/pick"
	"github.com/org/backport-action/internal/change/source"
	"github.com/org/backport-action/internal/forge"
	"github.com/org/backport-action/internal/git"
)

var (
	widget = git.Repo{Owner: "acme", Name: "widget"}
	stable = Destination{Repo: widget, Branch: "stable"}
)

const (
	origin      = "\n\n(cherry picked from commit abc)\n\n"
	ourTrailers = "Backported-from: main\nBackported-to: stable\nBackport-of: #7\n"
)

func pickOf(message string) pick.Picked {
	original := forge.Pull{Repo: widget, Number: 7, Title: "The title", Base: forge.Branch{Name: "main"}}
	return pick.Picked{Source: git.Commit{Hash: "abc", Message: message}, From: source.Landing{Pull: original}}
}

func TestAMessageIsKeptAndGainsItsOriginAndTrailers(t *testing.T) {
	for name, c := range map[string]struct {
		message string
		to      Destination
		want    string
	}{
		"plain": {"Fix it\n\nWhy\n", stable, "Fix it\n\nWhy" + origin + ourTrailers},
		"a backport of a backport": {
			"Fix it\n\nBackported-from: main\nBackport-of: #1\n", stable,
			"Fix it" + origin + "Backported-from: main\nBackport-of: #1\nBackported-to: stable\nBackport-of: #7\n",
		},
		"with a version and a sign-off": {
			"Fix it",
			Destination{Repo: widget, Branch: "stable", BaseVersion: "24.09", SignOff: "Bot <b@example.com>"},
			"Fix it" + origin + "Backported-from: main (24.09)\nBackported-to: stable\nBackport-of: #7\n" +
				"Signed-off-by: Bot <b@example.com>\n",
		},
		"in another repository": {
			"Fix it (#7)\n\nBackport-of: #1\nbackport-of: other/repo#2\n",
			Destination{Repo: git.Repo{Owner: "acme", Name: "lts"}, Branch: "stable"},
			"Fix it (#7)" + origin + "Backport-of: acme/widget#1\nbackport-of: other/repo#2\n" +
				"Backported-from: main\nBackported-to: stable\nBackport-of: acme/widget#7\n",
		},
	} {
		t.Run(name, func(t *testing.T) {
			assert.Equal(t, For(pickOf(c.message), c.to), c.want)
		})
	}
}

func TestACommitThatWasPickedFromNoneNamesNoOrigin(t *testing.T) {
	picked := pickOf("To be filled")
	picked.Source.Hash = ""

	assert.Equal(t, For(picked, stable), "To be filled\n\n"+ourTrailers)
}

func TestOneCommitThatStandsForSeveralGetsTheTitleAndAllTheirMessages(t *testing.T) {
	picked := pickOf("Unused")
	picked.Squashed = true
	picked.From.Steps = source.Steps{{Commit: by("Ann", "One\n\nAcked-by: Cy")}, {Commit: by("Bo", "Two")}}

	assert.Equal(t, For(picked, stable),
		"The title\n\n* One\n\n* Two"+origin+"Co-authored-by: Ann\nCo-authored-by: Bo\nAcked-by: Cy\n"+ourTrailers)
}
