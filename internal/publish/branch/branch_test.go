package branch

import (
	"strings"
	"testing"

	"gotest.tools/v3/assert"

	"github.com/org/backport-action/internal/fault"
	"github.com/org/backport-action/internal/template"
)

func TestFreeTextInABranchNameBecomesAShortSlug(t *testing.T) {
	parsed, err := template.ParseBranch("{author}/{title}/{number}-{target}")
	assert.NilError(t, err)
	for title, slug := range map[string]string{
		"fix: a ~bug (#1)":      "fix-a-bug-1",
		"../Größe_2.lock":       "Größe_2-lock",
		"🙂":                     "none",
		strings.Repeat("é", 99): strings.Repeat("é", 49),
	} {
		values := template.Values{
			template.Author: "renovate[bot]", template.Title: title,
			template.Number: "1", template.Target: "release/1.0",
		}

		name, err := Name(parsed, values)

		assert.NilError(t, err)
		assert.Equal(t, name, "renovate-bot/"+slug+"/1-release/1.0")
		assert.Equal(t, values[template.Title], title)
	}
}

func TestANameThatGitWouldNotAllowIsRefused(t *testing.T) {
	parsed, err := template.ParseBranch("{number}.{target}")
	assert.NilError(t, err)

	_, err = Name(parsed, template.Values{template.Number: "1", template.Target: "lock"})

	assert.ErrorContains(t, err, "`branch_name` gives `1.lock`")
	assert.Equal(t, fault.CauseOf(err), fault.Refused)
}
