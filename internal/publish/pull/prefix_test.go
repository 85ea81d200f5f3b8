package pull

import (
	"testing"

	"gotest.tools/v3/assert"
	"gotest.tools/v3/assert/cmp"

	"github.com/org/backport-action/internal/template"
)

func TestATitleLosesOnlyWhatAnEarlierBackportAdded(t *testing.T) {
	for _, c := range [][3]string{
		{"[Backport {target}] {title}", "[Backport 1.1] Fix it", "Fix it"},
		{"[Backport {target}] {title}", "[Backport 1x1] Fix it", "[Backport 1x1] Fix it"},
		{"{target}: #{number} {subject}", "1.1: #7 Fix it (#7)", "Fix it (#7)"},
		{"Backport: {title}", "Backport: Fix it", "Fix it"},
		{"{title} ({base} to {target})", "Fix it (main to 1.1) (#9)", "Fix it (#9)"},
		{"{author}: {title} (#{number})", "docs: Fix it (#3)", "docs: Fix it (#3)"},
		{"Backport #{number}", "Backport #3", "Backport #3"},
	} {
		parsed, err := template.ParseText(c[0])
		assert.NilError(t, err)
		assert.Check(t, cmp.Equal(withoutOwnWords(parsed, "1.1", c[1]), c[2]), c[0])
	}
}
