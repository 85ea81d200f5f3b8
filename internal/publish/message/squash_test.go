package message

import (
	"testing"

	"gotest.tools/v3/assert"

	"github.com/org/backport-action/internal/git"
)

func by(author, message string) git.Commit {
	return git.Commit{Author: git.Signature{Who: author}, Message: message}
}

func TestASquashKeepsEveryAuthorAndTrailerOnce(t *testing.T) {
	for name, c := range map[string]struct {
		commits []git.Commit
		want    string
	}{
		"a subject alone": {[]git.Commit{by("Ann", "Fix it\n")}, "Co-authored-by: Ann"},
		"one commit, whose subject the headline replaces": {
			[]git.Commit{by("Ann", "Fix it\r\n\r\nWhy\n\nBackport-of: #1\n")},
			"Why\n\nCo-authored-by: Ann\nBackport-of: #1",
		},
		"several": {
			[]git.Commit{
				by("Ann", "One\n\nWhy\n\nCo-authored-by: Cy\nBackport-of: #1\n"),
				by("Bo", "Two\n\nco-authored-by: Ann\nBackport-of: #1\n"),
			},
			"* One\n\nWhy\n\n* Two\n\nCo-authored-by: Ann\nCo-authored-by: Bo\nCo-authored-by: Cy\nBackport-of: #1",
		},
	} {
		t.Run(name, func(t *testing.T) {
			assert.Equal(t, SquashBody(c.commits), c.want)
		})
	}
}

func TestAHeadlineEndsWithTheBackportsNumberOnce(t *testing.T) {
	for title, want := range map[string]string{
		"Fix it":           "Fix it (#2)",
		"Fix it (#2)":      "Fix it (#2)",
		"Fix (#2) it (#1)": "Fix it (#1) (#2)",
		"Fix it (#22)":     "Fix it (#22) (#2)",
	} {
		assert.Equal(t, SquashHeadline(title, 2), want)
	}
}
