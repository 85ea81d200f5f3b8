package cli

import (
	"regexp"
	"strings"
	"testing"

	"gotest.tools/v3/assert"

	"github.com/org/backport-action/internal/app/serve"
)

func TestTheHelpShowsAValueOnlyOnTheSwitchesThatAreOn(t *testing.T) {
	var out strings.Builder

	assert.Assert(t, Run(t.Context(), serve.Host{Args: []string{"--help"}, Stdout: &out}))

	assert.DeepEqual(t, regexp.MustCompile(`--[a-z-]+\[`).FindAllString(out.String(), -1),
		[]string{"--cherry-pick[", "--milestone-cascade[", "--copy-reviewers["})
}
