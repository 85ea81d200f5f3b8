package pull

import (
	"slices"
	"strings"
	"testing"
	"unicode/utf8"

	"gotest.tools/v3/assert"
	is "gotest.tools/v3/assert/cmp"

	"github.com/org/backport-action/internal/change/pick"
	"github.com/org/backport-action/internal/change/prereq"
	"github.com/org/backport-action/internal/change/resolve"
	"github.com/org/backport-action/internal/change/seal"
	"github.com/org/backport-action/internal/forge"
	"github.com/org/backport-action/internal/git"
)

func TestACleanPickHasNoNotes(t *testing.T) {
	assert.Equal(t, Notes(newHub(t).backport, resolve.Result{Kind: seal.Clean}), "")
}

func TestNotesSayHowABackportDiffersFromACleanPick(t *testing.T) {
	needed := prereq.Finding{Proven: []prereq.Prerequisite{{Number: 3}, {Number: 4}}}
	conflicts := []git.ConflictedFile{{Path: "a.txt", Kind: git.BothChanged}}
	settled := []git.SettledFile{{Path: "NEWS", Keep: git.KeepBoth}}
	reused := &forge.Pull{Repo: longTerm, Number: 5, Base: forge.Branch{Name: "next"}}
	for name, c := range map[string]struct {
		work resolve.Result
		says []string
	}{
		"empty": {resolve.Result{Kind: seal.Empty}, []string{"one empty commit", "acme/widget#1 to `backport-1`"}},
		"conflict": {
			resolve.Result{
				Kind: seal.Conflict, Finding: needed, Series: pick.Series{Conflicts: conflicts, Settled: settled},
			},
			[]string{"has conflicts", "\n- `a.txt`: both changed\n", "\n- `NEWS` (union)\n"},
		},
		"reused": {
			resolve.Result{Kind: seal.Adapted, Reused: reused},
			[]string{"resolution in #5", "to `next`, because acme/widget#1"},
		},
		"prerequisites": {
			resolve.Result{Kind: seal.Adapted, Finding: needed},
			[]string{"also includes acme/widget#3, acme/widget#4"},
		},
		"joined": {
			resolve.Result{Kind: seal.Clean, Series: pick.Series{Joined: []string{"app.proj"}}},
			[]string{"`merge=union`", "\n- `app.proj`\n\n"},
		},
		"settled": {
			resolve.Result{Kind: seal.UnionMerged, Series: pick.Series{Settled: settled}},
			[]string{"`conflict_rules`", "\n- `NEWS` (union)\n\n"},
		},
	} {
		t.Run(name, func(t *testing.T) {
			b := newHub(t).backport
			b.Repo = longTerm

			notes := Notes(b, c.work)

			for _, text := range c.says {
				assert.Check(t, is.Contains(notes, text))
			}
			assert.Equal(t, strings.Contains(notes, "also includes"), name == "prerequisites")
		})
	}
}

func TestTheLongestNotesAndTextFitGitHubsLimitsTogether(t *testing.T) {
	h, path := newHub(t), strings.Repeat("x", 100)
	h.backport.Kind, h.noDrafts = seal.Conflict, true
	h.backport.Original.Title, h.backport.Original.Body = strings.Repeat("t", maxTitle), strings.Repeat("b", maxBody)
	series := pick.Series{
		Conflicts: slices.Repeat([]git.ConflictedFile{{Path: path, Kind: git.BothChanged}}, 1000),
		Settled:   slices.Repeat([]git.SettledFile{{Path: path, Keep: git.KeepBoth}}, 1000),
		Joined:    slices.Repeat([]string{path}, 1000),
	}

	h.open(Notes(h.backport, resolve.Result{Kind: seal.Conflict, Series: series}))

	assert.Equal(t, utf8.RuneCountInString(h.pull.Title), maxTitle)
	assert.Check(t, utf8.RuneCountInString(h.pull.Body) <= maxBody)
	assert.Equal(t, strings.Count(h.pull.Body, "\n- and "), 3)
}
