package pull

import (
	"strings"
	"testing"

	"gotest.tools/v3/assert"

	"github.com/org/backport-action/internal/change/pick"
	"github.com/org/backport-action/internal/change/prereq"
	"github.com/org/backport-action/internal/change/presence"
	"github.com/org/backport-action/internal/change/resolve"
	"github.com/org/backport-action/internal/change/seal"
	"github.com/org/backport-action/internal/forge"
	"github.com/org/backport-action/internal/git"
)

func TestNotesComeOffAndTheDescriptionStays(t *testing.T) {
	const description = "Backport of #1.\n\n- `a`: a list of its own\n\n**This has conflicts. Resolve them before you merge.** Quoted."
	b := Backport{Original: forge.Pull{Number: 1}, Revert: &git.Commit{Hash: "abcdef0"}}
	work := resolve.Result{Kind: seal.Conflict, Series: pick.Series{
		Conflicts: []git.ConflictedFile{{Path: "a", Kind: git.BothChanged}, {Path: "b", Kind: git.Binary}},
		Settled:   []git.SettledFile{{Path: "c", Keep: git.KeepBoth}},
	}}
	withoutConflict := work
	withoutConflict.Kind = seal.UnionMerged
	for _, ending := range []string{"\n", "\r\n"} {
		edited := func(text string) string { return strings.ReplaceAll(text, "\n", ending) }
		body := edited(Notes(b, work) + description)

		assert.Equal(t, withoutNotes(body, allNotes...), edited(description))
		assert.Equal(t, withoutNotes(body, conflictNote), edited(Notes(b, withoutConflict)+description))
		assert.Assert(t, HasConflictNotice(forge.Pull{Body: body}) && !HasConflictNotice(forge.Pull{Body: description}))
		assert.Assert(t, TellsOfRevert(forge.Pull{Body: body}, "abcdef0") && !TellsOfRevert(forge.Pull{Body: body}, "1234567"))
	}
}

func TestComingNotesTakeNoWarningAwayAndAreNoEvidence(t *testing.T) {
	const description = "Backport of #1."
	b := Backport{Original: forge.Pull{Number: 1}}
	draft := Notes(b, resolve.Result{Kind: seal.Conflict}) + description
	including := Notes(b, resolve.Result{Kind: seal.Adapted, Finding: prereq.Finding{Proven: []prereq.Prerequisite{{Number: 4}}}})

	coming := forge.Pull{Body: withComingNotes(draft, including)}

	assert.Assert(t, strings.HasPrefix(coming.Body, "**This may also include #4**") && HasConflictNotice(coming), coming.Body)
	assert.Equal(t, len(presence.Included(coming, git.Repo{})), 0)
	assert.Equal(t, withComingNotes(coming.Body, including), coming.Body)
	assert.Equal(t, withoutNotes(coming.Body, allNotes...), description)
	assert.Equal(t, withComingNotes(draft, ""), draft)
}

// Open backports start with these words. If this fails, the reader is wrong.
func TestTheNotesOfTheFirstReleaseAreKnown(t *testing.T) {
	const frozen = "**This has conflicts. Resolve them before you merge.** Text files hold conflict markers. Binary, deleted and " +
		"renamed files and submodules do not, so compare those with #1.\n\n- `a.txt`: both changed\n- and 3 more\n\nBackport of #1"
	assert.Equal(t, withoutNotes(frozen, conflictNote), "Backport of #1")

	includes := forge.Pull{Body: "**This also includes #4, #5**, as prerequisites: without them, #1 conflicts here.\n\nBackport of #1"}
	assert.DeepEqual(t, presence.Included(includes, git.Repo{}), []int{4, 5})
}
