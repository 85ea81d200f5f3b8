package gitexec

import (
	"testing"

	"gotest.tools/v3/assert"
)

// Branches with this header exist, so its name and place are fixed.
func TestTheSealIsReadFromItsHeaderAlone(t *testing.T) {
	const author = "Zoë <zoe@example.com> 1700000000 -0330"

	commit, foreign := parseCommit("abc", "tree 1111\nparent 2222\nauthor "+author+"\ncommitter Bot <bot@example.com> 1700000060 +0000\n"+
		"backport-action v1 clean 0123\ngpgsig -----BEGIN\n \n backport-action v1 signed\n parent 3333\n\nFix it\n\nbackport-action v1 quoted\n")

	assert.Equal(t, commit.Seal, "v1 clean 0123")
	assert.Equal(t, formatSignature(commit.Author), author)
	assert.Equal(t, commit.Message, "Fix it\n\nbackport-action v1 quoted\n")
	assert.Assert(t, len(commit.Parents) == 1 && !foreign)
}
