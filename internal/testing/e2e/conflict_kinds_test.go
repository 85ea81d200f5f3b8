package e2e

import (
	"cmp"
	"strings"
	"testing"

	"gotest.tools/v3/assert"

	"github.com/org/backport-action/internal/testing/fakegithub"
)

// A conflictCase is one conflict, in a folder of its own.
type conflictCase struct {
	dir                   string
	start, target, source fakegithub.Files
	file, kind            string // what the comment says
	marked                bool   // a draft has markers in the file
	united                string // the file after union, if that applies
	beyondRules           bool
}

func everyKindOfConflict() []conflictCase {
	type files = fakegithub.Files
	text, gone := fakegithub.Text, fakegithub.Deleted()
	f := func(file fakegithub.File) files { return files{"f": file} }
	long := func(name string, replaced changed) fakegithub.File { return text(lines(name, replaced)) }
	submodule := func(digit string) files { return f(fakegithub.Submodule(strings.Repeat(digit, 40))) }
	return []conflictCase{
		{dir: "changed", start: f(text("old\n")), target: f(text("target\n")), source: f(text("source\n")), kind: "both changed", marked: true, united: "target\nsource\n"},
		{dir: "odd \"é\t*", start: f(text("1\n")), target: f(text("2\n")), source: f(text("3\n")), kind: "both changed", marked: true, united: "2\n3\n"},
		{dir: "added", target: f(text("ours\n")), source: f(text("theirs\n")), kind: "both added", marked: true, united: "ours\ntheirs\n"},
		{dir: "gone", start: f(long("gone", nil)), target: f(gone), source: f(long("gone", changed{1: "x"})), kind: "changed by the pull request, but deleted"},
		{dir: "deleted", start: f(long("deleted", nil)), target: f(long("deleted", changed{1: "x"})), source: f(gone), kind: "deleted by the pull request"},
		{dir: "renamed", start: f(text("renamed twice\n")), target: files{"f": gone, "t": text("renamed twice\n")}, source: files{"f": gone, "s": text("renamed twice\n")}, file: "s", kind: "renamed"},
		{dir: "renamed-gone", start: f(text("renamed once\n")), target: f(gone), source: files{"f": gone, "s": text("renamed once\n")}, file: "s", kind: "renamed"},
		{dir: "binary", start: f(text("\x00old")), target: f(text("\x00target")), source: f(text("\x00source")), kind: "binary"},
		{dir: "binary-added", target: f(text("\x00ours")), source: f(text("\x00theirs")), kind: "binary"},
		{dir: "submodule", start: submodule("1"), target: submodule("2"), source: submodule("3"), kind: "submodule"},
		{dir: "link", start: f(fakegithub.Symlink("a")), target: f(fakegithub.Symlink("b")), source: f(fakegithub.Symlink("c")), kind: "both changed"},
		{dir: "folder", target: files{"f/inside": text("inside\n")}, source: f(text("a file\n")), kind: "a different type", beyondRules: true},
	}
}

func (c conflictCase) path() string { return c.dir + "/" + cmp.Or(c.file, "f") }

// conflictingIn returns a merged pull request with all of those conflicts.
func (w *world) conflictingIn(cases []conflictCase) *fakegithub.Pull {
	start, target, source := fakegithub.Files{}, fakegithub.Files{}, fakegithub.Files{}
	for _, c := range cases {
		start[c.dir+"/keep"] = fakegithub.Text(c.dir)
		for _, side := range [][2]fakegithub.Files{{start, c.start}, {target, c.target}, {source, c.source}} {
			for name, file := range side[1] {
				side[0][c.dir+"/"+name] = file
			}
		}
	}
	w.repo.CreateBranch(release, w.repo.Commit("main", fakegithub.Change{Files: start}))
	w.repo.Commit(release, fakegithub.Change{Files: target})
	return w.merged(fakegithub.Change{Files: source})
}

func assertKindsListed(t *testing.T, text string, cases []conflictCase) {
	t.Helper()
	for _, c := range cases {
		assertContains(t, text, "`"+strings.ReplaceAll(c.path(), "\t", `\t`)+"`: "+c.kind)
	}
}

func TestTheCommentNamesEveryKindOfConflict(t *testing.T) {
	w := newWorld(t)
	pull := w.conflictingIn(everyKindOfConflict())
	before := w.repo.Branches()

	w.dispatch(pull, release).ended(1, statuses{release: "conflict"})

	comment := only(t, said(pull))
	assertKindsListed(t, comment, everyKindOfConflict())
	assertContains(t, comment, "a person must take over")
	assert.DeepEqual(t, w.repo.Branches(), before)
	assert.DeepEqual(t, pull.Snapshot().Labels, []string{"backport-failed"})
}

func TestADraftHoldsEveryKindOfConflict(t *testing.T) {
	w := newWorld(t)
	pull := w.conflictingIn(everyKindOfConflict())

	w.dispatch(pull, release, with{"on_conflict": "draft"}).ended(0, statuses{release: "conflict"})

	b := w.backport().Snapshot()
	assertKindsListed(t, b.Body, everyKindOfConflict())
	for _, c := range everyKindOfConflict() {
		if c.marked {
			assertContains(t, w.repo.File(b.Head, c.path()), "<<<<<<< TARGET", ">>>>>>> SOURCE")
		}
	}
}

func TestTargetAndSourceRulesSettleEveryKindThatHasTwoSides(t *testing.T) {
	var cases []conflictCase
	for _, c := range everyKindOfConflict() {
		if !c.beyondRules {
			cases = append(cases, c)
		}
	}
	t.Run("source", func(t *testing.T) {
		w := newWorld(t)
		w.dispatch(w.conflictingIn(cases), release, with{"conflict_rules": "*: source"}).ended(0, statuses{release: "created"})

		b := w.backport().Snapshot()
		assert.Equal(t, w.repo.Tree(b.Head), w.repo.Tree("main"))
		assertContains(t, b.Body, "`binary/f` (source)", "`deleted/f` (source)", "`submodule/f` (source)")
	})
	t.Run("target", func(t *testing.T) {
		w := newWorld(t)
		run := w.dispatch(w.conflictingIn(cases), release, with{"conflict_rules": "*: target"}).ended(0, statuses{release: "skipped"})

		assertContains(t, run.result().Reason, "Nothing is left", "`added/f` (target)")
		assert.Equal(t, len(w.repo.OpenedByAPI()), 0)
	})
}

func TestUnionSettlesTextAndLeavesEveryOtherKind(t *testing.T) {
	w := newWorld(t)
	pull := w.conflictingIn(everyKindOfConflict())

	w.dispatch(pull, release, with{"conflict_rules": "*: union", "on_conflict": "draft"}).ended(0, statuses{release: "conflict"})

	b := w.backport().Snapshot()
	for _, c := range everyKindOfConflict() {
		if c.united == "" {
			assertKindsListed(t, b.Body, []conflictCase{c})
		} else {
			assert.Equal(t, w.repo.File(b.Head, c.path()), c.united)
		}
	}
	assertContains(t, b.Body, "`changed/f` (union)")
}

func TestOneConflictDoesNotStopAnotherTarget(t *testing.T) {
	w := newWorld(t)
	pull := w.conflicting()

	run := w.dispatch(pull, release+" "+newer).ended(1, statuses{release: "conflict", newer: "created"})

	assert.DeepEqual(t, run.results[0].Conflicts, []string{"a.txt"})
	assert.Equal(t, w.backport().Snapshot().Base, newer)
}

func TestADraftHasEveryCommitAndAsksNobody(t *testing.T) {
	w := newWorld(t)
	w.repo.Commit(release, edit("a.txt", changed{3: "release"}), edit("b.txt", changed{3: "release"}))
	pull := w.repo.Open(fakegithub.PullSpec{
		Changes: []fakegithub.Change{fix(), edit("b.txt", changed{3: "fixed"}), fakegithub.Write("last", "last\n")},
		Reviews: []fakegithub.Review{{Login: "rev1"}},
	}).Merge(fakegithub.MergeOptions{Method: fakegithub.Rebase})

	run := w.dispatch(pull, release, with{"on_conflict": "draft", "auto_merge": "squash", "reviewers": "rev2"}).ended(0, statuses{release: "conflict"})

	b := w.backport().Snapshot()
	assert.Equal(t, run.result().Number, b.Number)
	assert.DeepEqual(t, run.result().Conflicts, []string{"a.txt", "b.txt"})
	assert.Assert(t, b.Draft && b.Reviewers == nil && b.AutoMerge.Method == "", "%+v", b)
	assert.DeepEqual(t, sorted(b.Labels), []string{"backport", "backport-conflict"})
	assert.Equal(t, len(commitsOf(w.backport())), 3)
	assert.Equal(t, w.repo.File(b.Head, "last"), "last\n")
	assert.Equal(t, len(pull.Snapshot().Labels), 0)
}

func TestWithoutDraftsTheTitleWarnsOfConflicts(t *testing.T) {
	w := newWorld(t)
	w.repo.Configure(fakegithub.Settings{NoDrafts: true})

	w.dispatch(w.conflicting(), release, with{"on_conflict": "draft"}).ended(0, statuses{release: "conflict"})

	assertContains(t, strings.ToLower(w.backport().Snapshot().Title), "conflict")
}

func TestRulesSettleOnlyTheConflictingHunks(t *testing.T) {
	for rule, line := range map[string]string{"union": "release\nfixed", "target": "release", "source": "fixed"} {
		t.Run(rule, func(t *testing.T) {
			w := newWorld(t)
			w.repo.Commit(release, edit("a.txt", changed{3: "release", 15: "only there"}))
			pull := w.merged(fakegithub.Change{Files: fakegithub.Files{"a.txt": fakegithub.Executable(lines("a.txt", changed{3: "fixed", 25: "also fixed"}))}})

			w.dispatch(pull, release, with{"conflict_rules": "*.txt: " + rule, "auto_merge": "squash"}).ended(0, statuses{release: "created"})

			b := w.backport().Snapshot()
			assert.Equal(t, w.repo.File(b.Head, "a.txt"), lines("a.txt", changed{3: line, 15: "only there", 25: "also fixed"}))
			assertContains(t, w.repo.Git("ls-tree", b.Head, "a.txt"), "100755")
			assertContains(t, b.Body, "`a.txt` ("+rule+")")
			assert.Equal(t, b.AutoMerge.Method != "", rule == "union")
		})
	}
}

func TestARuleLeavesOtherPathsInConflict(t *testing.T) {
	w := newWorld(t)
	pull := w.conflictingIn(everyKindOfConflict()[:3])

	run := w.dispatch(pull, release, with{"conflict_rules": "changed/: source\nodd*: union"}).ended(1, statuses{release: "conflict"})

	assert.DeepEqual(t, run.result().Conflicts, []string{"added/f"})
}

func TestABadRuleIsRefusedBeforeAnythingIsWritten(t *testing.T) {
	w := newWorld(t)

	run := w.dispatch(w.conflicting(), release, with{"conflict_rules": "a.txt: union\nb.txt: theirs"}).ended(1, statuses{})

	assertContains(t, only(t, run.annotations("error")), "conflict_rules", "line 2", "union, target or source")
	assert.Equal(t, len(w.writes()), 0)
}
