package followup

import (
	"context"
	"fmt"
	"strings"
	"testing"
	"time"

	"gotest.tools/v3/assert"

	"github.com/org/backport-action/internal/forge"
	"github.com/org/backport-action/internal/git"
)

// linked knows one commit, abcdef0…, which #7 brought and the later #8 also holds.
type linked struct{ calls int }

var known = git.Hash("abcdef0" + strings.Repeat("0", 33))

func (l *linked) FullHash(_ context.Context, _ git.Repo, abbreviated string) (git.Hash, error) {
	l.calls++
	if strings.HasPrefix(string(known), abbreviated) {
		return known, nil
	}
	return "", nil
}

func (l *linked) PullsWith(_ context.Context, _ git.Repo, commit git.Hash) ([]forge.Pull, error) {
	l.calls++
	if commit != known {
		return nil, nil
	}
	return []forge.Pull{{Number: 9}, {Number: 8, MergedAt: time.Unix(2, 0)}, {Number: 7, MergedAt: time.Unix(1, 0)}}, nil
}

func TestWhatAMessageRevertsOrFixes(t *testing.T) {
	for message, want := range map[string]string{
		"Mend\n\nFixes: abcdef000000 (\"Fix it\")":                    "fixes 7",
		"Mend\n\nfixes: 1234567":                                      "fixes 3",
		"Mend\n\nFixes: #7\nFixes abcdef0\nIt fixes: abcdef0":         "",
		"Mend\n\nFixes: fffffff":                                      "",
		"Undo\n\nThis reverts commit " + string(known) + ".":          "reverts 7",
		"Revert \"Fix it (#4)\" (#5)\n\nThis reverts commit abcdef0.": "reverts 4",
		"Undo\n\nReverts acme/widget#4":                               "reverts 4",
		"revert: Fix it (#4) (#5)":                                    "reverts 4",
		"Undo\n\nReverts other/repo#4":                                "reverts 0",
		`Revert "Fix it"`:                                             "reverts 0",
	} {
		finder := &Finder{
			GitHub: &linked{}, Repo: git.Repo{Owner: "acme", Name: "widget"},
			Known: []forge.Pull{{Number: 3, MergedAt: time.Unix(1, 0), MergeCommit: "12345678"}},
		}
		links, err := finder.Links(t.Context(), []git.Commit{{Message: message}})

		assert.NilError(t, err)
		var got []string
		for _, link := range links {
			got = append(got, fmt.Sprint(map[bool]string{true: "reverts ", false: "fixes "}[link.Reverts], link.Original))
		}
		assert.Check(t, strings.Join(got, ", ") == want, "%q gives %q", message, got)
	}
}

func TestAHugePushCostsABoundedNumberOfCalls(t *testing.T) {
	var commits []git.Commit
	for i := range 500 {
		commits = append(commits, git.Commit{Message: fmt.Sprintf("Mend\n\nFixes: %07d", i/2)})
	}
	github := &linked{}

	_, err := (&Finder{GitHub: github}).Links(t.Context(), commits)

	assert.NilError(t, err)
	assert.Equal(t, github.calls, maxLookups)
}
