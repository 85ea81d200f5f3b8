package gitexec

import (
	"testing"

	"gotest.tools/v3/assert"

	"github.com/org/backport-action/backport"
	"github.com/org/backport-action/internal/testing/fakegithub"
)

// pick prefetches first, as the pipeline does.
func (w *world) pick(change backport.Change, onto backport.Tree, ruleLines string) backport.Pick {
	w.t.Helper()
	rules, err := backport.ParseRules(ruleLines)
	assert.NilError(w.t, err)
	assert.NilError(w.t, w.git.Prefetch(w.t.Context(), []backport.Change{change}, onto))
	pick, err := w.git.Pick(w.t.Context(), change, onto, rules)
	assert.NilError(w.t, err)
	return pick
}

func TestACleanPickKeepsTheTargetsEditsAndFollowsItsRenames(t *testing.T) {
	t.Parallel()
	w := newWorld(t)
	fix, drift, both := changed{3: "fixed"}, changed{15: "drifted"}, changed{3: "fixed", 15: "drifted"}
	gone, script := fakegithub.Deleted(), fakegithub.Executable("true\n")
	sides := w.fork(
		files{"a": text("a", nil), "old": text("b", nil), "c": text("c", nil)},
		files{"a": text("a", fix), "old": text("b", fix), "c": gone, "run": script},
		files{"a": text("a", drift), "old": gone, "new": text("b", drift)},
		files{"a": text("a", both), "old": gone, "new": text("b", both), "c": gone, "run": script},
	)
	change, target, want := sides[0], after(sides[1]), backport.Pick{Tree: after(sides[2])}

	assert.DeepEqual(t, w.pick(change, target, ""), want)
	assert.DeepEqual(t, w.pick(change, want.Tree, ""), want)
	empty := backport.Change{Repo: widget, Old: change.Old, New: change.Old}
	assert.DeepEqual(t, w.pick(empty, target, ""), backport.Pick{Tree: target})
}

func TestAPickReachesIntoAnotherRepository(t *testing.T) {
	t.Parallel()
	w := newWorld(t)
	change := w.fork(files{"old": text("a", nil)}, files{"old": text("a", changed{3: "fixed"})})[0]
	lts := backport.Repo{Owner: "acme", Name: "lts"}
	drifted := fakegithub.Write("new", content("a", changed{15: "drifted"}))
	tip := backport.Hash(w.hub.NewRepo(lts.String(), "main").Commit("main", drifted))
	assert.NilError(t, w.git.Fetch(t.Context(), lts, 1, tip))

	// Without a prefetch, the files that git misses are spread over both remotes.
	pick, err := w.git.Pick(t.Context(), change, backport.Tree{Repo: lts, Hash: w.fetched(tip).Tree}, backport.Rules{})

	assert.NilError(t, err)
	assert.Equal(t, pick.Tree.Repo, lts)
	assert.Equal(t, w.read(pick.Tree, "new"), content("a", changed{3: "fixed", 15: "drifted"}))
}

func TestAPickMergesByTheTargetsAttributes(t *testing.T) {
	t.Parallel()
	w := newWorld(t)
	side := func(line string, attributesOf string) files {
		return files{
			"docs/news": fakegithub.Text(line), "src/news": fakegithub.Text(line),
			attributesOf + "/.gitattributes": fakegithub.Text("news merge=union\n"),
		}
	}
	old := fakegithub.Text("old\n")
	sides := w.fork(files{"docs/news": old, "src/news": old}, side("source\n", "src"), side("target\n", "docs"))

	pick := w.pick(sides[0], after(sides[1]), "")

	assert.Equal(t, w.read(pick.Tree, "docs/news"), "target\nsource\n")
	assert.DeepEqual(t, pick.Conflicts, []backport.ConflictedFile{
		{Path: "src/news", Kind: backport.BothChanged, Origins: []string{"src/news"}},
	})
}

func TestAPickNamesOnlyTheFilesWhoseConflictAnAttributeJoined(t *testing.T) {
	t.Parallel()
	w := newWorld(t)
	fix := changed{3: "source"}
	sides := w.fork(
		files{
			".gitattributes": fakegithub.Text("[attr]list merge=union\r\n*.list list\n*.news\tmerge=union"),
			"a.list":         text("a", nil), "b.news": text("b", nil), "apart.news": text("c", nil),
		},
		files{"a.list": text("a", fix), "b.news": text("b", fix), "apart.news": text("c", fix)},
		files{
			"a.list": text("a", changed{3: "target"}), "b.news": text("b", changed{3: "target"}),
			"apart.news": text("c", changed{15: "target"}),
		},
	)

	pick := w.pick(sides[0], after(sides[1]), "")

	assert.DeepEqual(t, pick.Joined, []string{"a.list", "b.news"})
	assert.Equal(t, len(pick.Conflicts), 0)
	assert.Equal(t, w.read(pick.Tree, "b.news"), content("b", changed{3: "target\nsource"}))
}
