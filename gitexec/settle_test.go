package gitexec

import (
	"testing"

	"gotest.tools/v3/assert"

	"github.com/org/backport-action/backport"
	"github.com/org/backport-action/internal/testing/fakegithub"
)

func TestARuleSettlesTheConflictingLinesAndMergesTheRest(t *testing.T) {
	t.Parallel()
	w := newWorld(t)
	all := func(lines changed) files {
		return files{"dir/source": text("a", lines), "dir/target": text("a", lines), "union": text("a", lines)}
	}
	merged := func(line string) fakegithub.File { return text("a", changed{3: line, 10: "fixed", 18: "drifted"}) }
	sides := w.fork(
		all(nil), all(changed{3: "source", 10: "fixed"}), all(changed{3: "target", 18: "drifted"}),
		files{"dir/source": merged("source"), "dir/target": merged("target"), "union": merged("target\nsource")},
	)

	pick := w.pick(sides[0], after(sides[1]), "source: source\ntarget: target\nunion: union")

	assert.DeepEqual(t, pick, backport.Pick{Tree: after(sides[2]), Settled: []backport.SettledFile{
		{Path: "dir/source", Keep: backport.KeepSource},
		{Path: "dir/target", Keep: backport.KeepTarget},
		{Path: "union", Keep: backport.KeepBoth},
	}})
}

func TestARuleTakesAWholeSideWhereLinesCannotBeMerged(t *testing.T) {
	t.Parallel()
	w := newWorld(t)
	sides := w.fork(
		files{"binary": fakegithub.Text("\x00base"), "dir/only": text("a", nil), "old": text("b", nil)},
		files{
			"binary": fakegithub.Text("\x00source"), "dir/only": fakegithub.Deleted(),
			"theirs": fakegithub.RenamedFrom("old"),
		},
		files{
			"binary": fakegithub.Text("\x00target"), "dir/only": text("a", changed{3: "target"}),
			"ours": fakegithub.RenamedFrom("old"),
		},
	)
	change, target := sides[0], after(sides[1])

	for rules, want := range map[string]backport.Tree{"*: source": after(change), "*: target": target} {
		pick := w.pick(change, target, rules)
		assert.Equal(t, pick.Tree, want, rules)
		assert.Equal(t, len(pick.Conflicts), 0, rules)
	}
	// A union has no meaning here, and the three paths of a rename must all go the same way.
	for _, rules := range []string{"*: union", "theirs: source"} {
		pick := w.pick(change, target, rules)
		assert.Equal(t, len(pick.Settled), 0, rules)
		assert.Equal(t, len(pick.Conflicts), 5, rules)
	}
}
