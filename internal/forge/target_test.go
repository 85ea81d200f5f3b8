package forge

import (
	"testing"

	"gotest.tools/v3/assert"

	"github.com/org/backport-action/internal/git"
)

func TestATargetIsReadAsItWasWritten(t *testing.T) {
	for text, target := range map[string]Target{
		"":                           {},
		"release/1.0":                {Branch: "release/1.0"},
		"other-org/gadget.js:stable": {Repo: gadget, Branch: "stable"},
		"no-owner:stable":            {Branch: "no-owner:stable"},
	} {
		written, err := target.MarshalText()
		assert.NilError(t, err)
		read := Target{Repo: widget, Branch: "left over"}
		assert.NilError(t, read.UnmarshalText(written))

		assert.Equal(t, string(written), text)
		assert.Equal(t, read, target)
	}
}

func TestLetterCaseMattersInATargetsBranchAndNotInItsRepository(t *testing.T) {
	target := Target{Repo: widget, Branch: "stable"}

	assert.Check(t, target.Is(Target{Repo: git.Repo{Owner: "ACME", Name: "widget"}, Branch: "stable"}))
	assert.Check(t, !target.Is(Target{Repo: widget, Branch: "Stable"}))
	assert.Check(t, !target.Is(Target{Repo: gadget, Branch: "stable"}))
}

func TestATargetWithoutARepositoryIsInTheOriginals(t *testing.T) {
	assert.Equal(t, Target{Branch: "stable"}.In(widget), widget)
	assert.Equal(t, Target{Repo: gadget, Branch: "stable"}.In(widget), gadget)
}
