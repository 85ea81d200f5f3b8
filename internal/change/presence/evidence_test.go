package presence

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
	"time"

	"gotest.tools/v3/assert"
	is "gotest.tools/v3/assert/cmp"

	"github.com/org/backport-action/internal/change/source"
	"github.com/org/backport-action/internal/forge"
	"github.com/org/backport-action/internal/git"
)

var widget = git.Repo{Owner: "acme", Name: "widget"}

const (
	first  = "aaaaaaa111111111111111111111111111111111"
	second = "bbbbbbb222222222222222222222222222222222"
	merge  = "ccccccc333333333333333333333333333333333"
)

var mia = git.Signature{Who: "Mia <mia@example.com>", When: time.Unix(1700000000, 0)}

func landingOf(mergeCommit git.Commit, commits ...git.Commit) source.Landing {
	l := source.Landing{
		Pull:  forge.Pull{Repo: widget, Number: 1, Title: "Fix it", MergeCommit: mergeCommit.Hash, Commits: len(commits)},
		After: mergeCommit,
	}
	for _, commit := range commits {
		l.Steps = append(l.Steps, source.Step{Commit: commit})
	}
	return l
}

// squashed is #1, landed as the commit first.
func squashed(message string) source.Landing {
	commit := git.Commit{Hash: first, Author: mia, Message: message}
	return landingOf(commit, commit)
}

// rebased is #1, landed as the commits first and second.
func rebased() source.Landing {
	a, b := git.Commit{Hash: first, Author: mia, Message: "First"}, git.Commit{Hash: second, Author: mia, Message: "Second"}
	return landingOf(b, a, b)
}

// traced follows a target whose commits are 0000000, 1111111 and so on. A message that starts with
// "mia:" has the original's author and date.
func traced(l source.Landing, messages ...string) string {
	var commits []git.Commit
	for i, text := range messages {
		commit := git.Commit{Hash: git.Hash(strings.Repeat(fmt.Sprint(i), 40)), Message: text}
		if rest, ok := strings.CutPrefix(text, "mia:"); ok {
			commit.Author, commit.Message = mia, rest
		}
		commits = append(commits, commit)
	}
	switch t := newTrace(changeOf(l, nil)).follow(readAll(commits, widget), nil); {
	case t.revert() != nil:
		return "reverted"
	case t.holder() != nil:
		return "has"
	case len(t.rest().Steps) < len(l.Steps):
		return "lacks " + t.rest().Steps[0].Commit.Subject()
	}
	return "lacks"
}

func TestEachKindOfEvidenceCountsAndItsNearMissDoesNot(t *testing.T) {
	for _, c := range []struct{ evidence, nearMiss string }{
		{"X\n\n(cherry picked from commit " + first + ")", "X\n\n(cherry picked from commit " + second + ")"},
		{"X\n\ncherry-picked from commit AAAAAAA", "X\n\n(cherry picked from commit aaaaaa)"},
		{"X\n\nBackport of aaaaaaa1111 from main.", "X\n\nThis needs a backport of aaaaaaa1111 from main."},
		{"X\n\nBackport of ddddddd and aaaaaaa from main", "X\n\nBackport of ddddddd, which needs aaaaaaa"},
		{"X\n\nBackport-of: " + first, "X\n\nFixes: " + first},
		{"X\n\ncommit " + first + " upstream.", "X\n\ncommit " + first + " broke this."},
		{"X\n\n[ Upstream commit " + first + " ]", "X\n\n[ Upstream commit aaaaaaa9 ]"},
		{"X\n\nBackport of https://github.com/acme/widget/commit/" + first, "X\n\nSee https://github.com/acme/widget/commit/" + first},
		{"mia:Fix it (#1)\n\nAdapted.", "mia:Fix another thing"},
		{"X\n\nBackport-of: #1", "X\n\nBackport-of: #12"},
		{"X\n\nbackport-of: 1", "X\n\nBackport-of: other/repo#1"},
		{"X\n\nBackport-of: ACME/widget#1", "X\n\nBackport-of: 1 thing"},
		{"X\r\n\r\nBACKPORT OF #1\r\n", "X\n\nFollow-up to #1, see #1"},
		{"[1.0] Backport of #1", "Prepare the backport of #1"},
		{"X\n\nBackport of #7, #1 and #9", "X\n\nBackport of #7, which needs #1"},
		{"X (backport #1) (#9)", "X\n\nAs said (backport #1)"},
		{"X\n\nCherry-pick of #1 on release-1.0.", "X\n\n> Cherry-pick of #1"},
		{"X\n\nBackport of https://github.com/acme/widget/pull/1/files", "X\n\nBackport of https://github.com/acme/widget/pull/10"},
		{"X\n\nThis is an automated cherry-pick of #1", "X\n\nThis is not a cherry-pick of #1"},
		{"X\n\nThis is a\nbackport of #1.", "X\n\nThis prepares the\nbackport of #1."},
		{"X\n\nIt is needed.\nbackport of #1", "X\n\nIt makes way for a\ncherry-pick of aaaaaaa."},
		{"X\n\nBackport of #1 to 1.0.", "X\n\nBackport of #1 to 1.0 will follow."},
		{"X\n\nBackport of #1 is below.", "X\n\nBackport of #1 is still needed."},
		{"X\n\nBackport #1", "X\n\nBackport #1 first, and then merge this."},
		{"[1.0] Fix it (#1) (#9)", "[1.0] Fix it again (#1) (#9)"},
		{"Fix it (GH-1) (#9)", "Fix it (GH-11) (#9)"},
		{"Fix it (#1)", "Fix it"},
		{"X\n\nBackport of #1", "Backport #1 to 1.0 by hand\n\nBackported-to: 1.0\nBackport-of: #1"},
		{
			"X\n\nBackport of #5\n\nBackported-to: 1.0\nBackport-of: #1",
			"X\n\nBackport of #1\n\nBackported-to: 1.0\nBackport-of: #5",
		},
		{"X (#9)\n\nBackport of #1 to `1.0`.\n\n---\n\nWhy.", "X (#9)\n\nBackport of #5 to `1.0`.\n\n---\n\nBackport of #1"},
	} {
		assert.Check(t, traced(squashed("Fix it (#1)"), c.evidence) == "has", "%q is no evidence", c.evidence)
		assert.Check(t, traced(squashed("Fix it (#1)"), c.nearMiss) == "lacks", "%q is evidence", c.nearMiss)
	}
}

func TestACopyThatCallsItselfPartialIsNoEvidence(t *testing.T) {
	const line = "\n\n(cherry picked from commit " + first + ")"
	for words, want := range map[string]string{
		"Partial cherry-pick of it, for one file.": "lacks",
		"parital cherry pick":                      "lacks",
		"This is a partial\nbackport.":             "lacks",
		"Partially backported.":                    "lacks",
		"Only for gcc (partial #1)":                "lacks",
		"The backport is partial.":                 "lacks",
		"A partial, manual backport.":              "lacks",
		"Backport of #1, partially.":               "lacks",
		"Backport of #1 (part 1 of 2)":             "lacks",
		"Backport of #1 (1/2)":                     "lacks",
		"Backport of #1: partial reads work.":      "has",
		"Render the partial\n\nBackport of #1":     "has",
		"Handle a partial read.":                   "has",
		"A plain backport.":                        "has",
	} {
		assert.Check(t, traced(squashed("Fix it (#1)"), "X\n\n"+words+line) == want, words)
	}
	const ownWords = "Fix it (#1)\n\nWarn of a partial backport."
	assert.Equal(t, traced(squashed(ownWords), ownWords+line), "has")
}

func TestCopiesOfSeveralCommitsAndTheirReverts(t *testing.T) {
	const (
		copied   = "Fix it (#1) (#5)\n\nBackport-of: #1"
		reverted = "Revert \"Fix it (#1) (#5)\" (#6)\n\nThis reverts commit 0000000."
		pickA    = "First\n\n(cherry picked from commit aaaaaaa)"
		pickB    = "Second\n\n(cherry picked from commit bbbbbbb)"
	)
	for _, c := range []struct {
		name, want string
		messages   []string
	}{
		{"every commit picked", "has", []string{pickA, pickB}},
		{"both in one squash", "has", []string{pickA + "\n\n" + pickB}},
		{"by author, date and subject", "has", []string{"mia:First", "mia:Second"}},
		{"one commit of two", "lacks First", []string{pickB}},
		{"one commit, whatever else it says", "lacks Second", []string{pickA + "\n\nBackport-of: #1"}},
		{"a lookalike that is another's backport", "lacks", []string{"mia:First\n\nBackport-of: #7"}},
		{"a lookalike that is our backport of a commit", "lacks", []string{"mia:First\n\nBackported-to: 1.0\nBackport-of: ddddddd"}},
		{"a revert", "reverted", []string{copied, reverted}},
		{"a revert that quotes a claim", "lacks", []string{`Revert "Other (backport #1)"`}},
		{"a revert by GitHub's button", "reverted", []string{copied, "Undo (#6)\n\nReverts acme/widget#5"}},
		{"a revert by subject", "reverted", []string{copied, `Revert "Fix it (#1) (#5)"`}},
		{"a revert of a namesake", "has", []string{copied, "Revert \"Fix it\"\n\nThis reverts commit fffffff."}},
		{"a revert of one commit", "reverted", []string{pickA, pickB, "Undo\n\nThis reverts commit 1111111."}},
		{"a revert reverted", "has", []string{copied, reverted, "Again\n\nThis reverts commit 1111111."}},
		{"a part's revert reverted", "lacks", []string{pickA, "This reverts commit 0000000.", "This reverts commit 1111111."}},
		{"a merged revert reapplied", "has", []string{copied, reverted, "Reapply \"Fix it (#1) (#5)\"\n\nThis reverts commit fffffff."}},
		{"reverted a second time", "reverted", []string{copied, reverted, "This reverts commit 1111111.", "This reverts commit 2222222."}},
		{"one revert of two reverted", "reverted", []string{
			pickA, pickB, "This reverts commit 1111111.", "This reverts commit 0000000.", "This reverts commit 3333333.",
		}},
		{"copied anew", "has", []string{copied, reverted, copied}},
	} {
		assert.Check(t, is.Equal(traced(rebased(), c.messages...), c.want), c.name)
	}
}

func TestACopyOfTheMergeCommitIsWhole(t *testing.T) {
	const subject = "Merge pull request #1 from mia/fix"
	l := rebased()
	l.After = git.Commit{Hash: merge, Parents: []git.Hash{"0", second}, Author: mia, Message: subject}
	l.Pull.MergeCommit = merge

	assert.Equal(t, traced(l, "X\n\n(cherry picked from commit ccccccc)"), "has")
	assert.Equal(t, traced(l, "mia:"+subject), "has")
	assert.Equal(t, traced(l, subject), "lacks")
}

func TestTwoCommitsThatLookAlikeNeedTwoCopies(t *testing.T) {
	l := rebased()
	l.Steps[1].Commit.Message = "First"

	assert.Equal(t, traced(l, "mia:First"), "lacks First")
	assert.Equal(t, traced(l, "mia:First", "mia:First"), "has")
}

func TestARevertHasCopiesToo(t *testing.T) {
	const undo = "Revert \"Debug (#7)\" (#1)\n\nThis reverts commit fffffff."
	assert.Equal(t, traced(squashed(undo), undo+"\n\n(cherry picked from commit "+first+")"), "has")
	assert.Equal(t, traced(squashed("Fix it (#1)"), undo+"\n\nBackport of #1"), "lacks")

	l := rebased()
	l.Steps[1].Commit.Message = "Revert \"First\"\n\nThis reverts commit aaaaaaa."
	assert.Equal(t, traced(l, "Squashed (#5)\n\n* First\n\n* "+l.Steps[1].Commit.Message+"\n\nBackport-of: #1"), "has")
}

func TestABackportOfABackportIsKnownByItsTrailers(t *testing.T) {
	const (
		ofSeven = "(cherry picked from commit ddddddd)\n\nBackported-to: 1.1\nBackport-of: #7"
		ofEight = "(cherry picked from commit eeeeeee)\n\nBackported-to: 1.1\nBackport-of: #8"
	)
	one, both := squashed("X (#1)\n\n"+ofSeven), squashed("X (#1)\n\n"+ofSeven+"\n\n"+ofEight)

	assert.Equal(t, traced(one, "Y\n\nBackport of #7"), "has")
	assert.Equal(t, traced(one, "Y\n\n(cherry picked from commit ddddddd0)"), "has")
	assert.Equal(t, traced(both, "Y\n\nBackport of #7"), "lacks")
	assert.Equal(t, traced(both, "Y\n\n"+ofSeven), "lacks")
	assert.Equal(t, traced(both, "Y\n\n"+ofSeven, "Z\n\n"+ofEight), "has")
}

func TestEvidenceCountsAmongAnyProseAndMentionsNever(t *testing.T) {
	random := rand.New(rand.NewPCG(11, 12))
	oneOf := func(choices ...string) string { return choices[random.IntN(len(choices))] }
	for range 1000 {
		lines := []string{"A subject", ""}
		for range random.IntN(6) {
			lines = append(lines, oneOf("", "see #1", "Fixes: "+first, "Follow-up to #1", "Like the backport of #1", "Backport of #11",
				"Signed-off-by: #1", "[note] unlike #1", "Backport", "of #1", "(#1)", "Backport-of: acme/other#1"))
		}
		ending := oneOf("\n", "\r\n")
		assert.Equal(t, traced(squashed("Fix it (#1)"), strings.Join(lines, ending)), "lacks", "%q", lines)

		claim := oneOf("Backport of #1", "Backport-of: 1", "cherry-pick of GH-1", "commit "+first[:7+random.IntN(34)]+" upstream")
		claim = oneOf("", "  ", "[1.0] ", "[a][b] ") + oneOf(claim, strings.ToUpper(claim))
		lines = slices.Insert(lines, 2+random.IntN(len(lines)-1), claim)
		assert.Equal(t, traced(squashed("Fix it (#1)"), strings.Join(lines, ending)), "has", "%q", lines)
	}
}

func TestARevertOfAMergeTakesAwayOnlyWhatThatBrought(t *testing.T) {
	commit := func(hash, message string, parents ...git.Hash) git.Commit {
		return git.Commit{Hash: git.Hash(hash), Message: message, Parents: parents}
	}
	history := []git.Commit{
		commit("1111111", "X\n\nBackport of #1", "fork"),
		commit("2222222", "Merge pull request #5 from mia/copy", "fork", "1111111"),
		commit("3333333", "Another", "2222222"),
		commit("4444444", "Merge pull request #6 from mia/another", "2222222", "3333333"),
		commit("5555555", "Merge main", "4444444", first),
	}
	for words, reverts := range map[string]bool{
		"This reverts commit 2222222.": true, "Reverts #5": true, "This reverts commit 5555555.": true,
		"This reverts commit 4444444.": false, "Reverts #6": false,
	} {
		commits := append(slices.Clone(history), commit("6666666", "Undo\n\n"+words, "5555555"))

		trace := newTrace(changeOf(squashed("Fix it (#1)"), nil)).follow(readAll(commits, widget), nil)

		assert.Check(t, (trace.revert() != nil) == reverts && (trace.holder() == nil) == reverts, words)
	}
}

func TestARevertIsUndoneWithTheMergeThatBroughtIt(t *testing.T) {
	commits := []git.Commit{
		{Hash: "1111111", Message: "X\n\nBackport of #1", Parents: []git.Hash{"fork"}},
		{Hash: "2222222", Message: "Undo\n\nThis reverts commit 1111111.", Parents: []git.Hash{"1111111"}},
		{Hash: "3333333", Message: "Merge pull request #6 from mia/undo", Parents: []git.Hash{"1111111", "2222222"}},
		{Hash: "4444444", Message: "Again\n\nThis reverts commit 3333333, reversing\nchanges.", Parents: []git.Hash{"3333333"}},
	}

	trace := newTrace(changeOf(squashed("Fix it (#1)"), nil)).follow(readAll(commits, widget), nil)

	assert.Assert(t, trace.revert() == nil && trace.holder() != nil)
}

func TestOurBackportOfACommitIsTheCopyOfOneThoughItNamesThatTwice(t *testing.T) {
	const hash = "ddddddd444444444444444444444444444444444"
	relanded := squashed("Fix it (#1)\n\n(cherry picked from commit " + hash + ")")
	ours := "Fix it\n\n(cherry picked from commit " + hash + ")\n\nBackported-to: 1.0\nBackport-of: " + hash

	assert.Equal(t, traced(relanded, ours), "has")
	assert.Assert(t, traced(relanded, ours, "Undo\n\nThis reverts commit "+hash+".") != "has")
}

func TestARevertIsKnownHoweverItsSubjectIsWorded(t *testing.T) {
	const copied = "Fix it (backport #1) (#5)"
	for _, subject := range []string{
		`Revert "` + copied + `" on 1.0 (#6)`, `release-1.0: Revert "` + copied + `"`, `fix(io): revert "` + copied + `"`,
		`Reverts "` + copied + `"`, `Back out "` + copied + `"`, `Undo "` + copied + `"`, `Revert "` + copied, "[1.0][Revert] " + copied,
	} {
		assert.Check(t, traced(squashed("Fix it (#1)"), subject) != "has", subject)
		assert.Check(t, traced(squashed("Fix it (#1)"), copied, subject) != "has", subject)
	}
	assert.Equal(t, traced(squashed("Fix it (#1)"), copied, "Undo history is lost since #5"), "has")
	assert.Equal(t, traced(squashed(`Revert "Debug (#7)" (#1)`), `Revert "Debug (#7)" (backport #1) (#5)`), "has")
}

func TestARevertOfOneCommitOfAMergedBackport(t *testing.T) {
	commit := func(hash, message string, parents ...git.Hash) git.Commit {
		return git.Commit{Hash: git.Hash(hash), Message: message, Parents: parents}
	}
	byMerge := []git.Commit{
		commit("1111111", "Adapt the fix", "fork"), commit("2222222", "Another\n\nBackport of #7", "1111111"),
		commit("3333333", "Merge pull request #9 from mia/copy", "fork", "2222222"),
	}
	byRebase := []git.Commit{
		commit("1111111", "Fix it\n\nBackport-of: #1", "fork"), commit("3333333", "Another\n\nBackport-of: #7", "1111111"),
	}
	for name, c := range map[string]struct {
		history  []git.Commit
		reverted string
		has      bool
	}{
		"a merge, the commit that says nothing": {byMerge, "1111111", false},
		"a merge, another's commit":             {byMerge, "2222222", true},
		"a rebase, its own commit":              {byRebase, "1111111", false},
		"a rebase, another's that comes last":   {byRebase, "3333333", true},
		"a squash that names only another":      {byRebase[1:], "3333333", false},
	} {
		statements := readAll(append(slices.Clone(c.history), commit("4444444", "Undo\n\nThis reverts commit "+c.reverted, "3333333")), widget)
		catalog := catalogOf(statements)
		a := Answer{change: changeOf(squashed("Fix it (#1)"), nil), merged: []forge.Pull{{Repo: widget, Number: 9, MergeCommit: "3333333"}}}
		trace, known := a.startTrace(nil)
		trace.ancestry = catalog.ancestry

		a = a.conclude(trace.follow(catalog.about(trace, known, func(git.Hash) bool { return true }), known))

		assert.Check(t, a.Has() == c.has && (a.Merged.Number == 9) == c.has && (a.Revert == nil) == c.has, name)
	}
}

func TestARevertThatOnlyMentionsAChangeLeavesItInPlace(t *testing.T) {
	for subject, reverts := range map[string]bool{
		`Revert "Fix it (#1)" (#6)`:                               true,
		`Revert "[1.0] Fix it (#1) (#5)" (#6)`:                    true,
		`Revert "Test the fix (#1) (#5)" (#6)`:                    false,
		`Revert "Reworded (#1)"`:                                  true,
		"Revert \"Another (#1)\"\n\nThis reverts commit fffffff.": false,
		"Revert \"Fix it (#1)\"\n\nThis reverts commit fffffff.":  true,
		"Revert the cache, since #1 broke it (#6)":                true,
		"Revert #1 in favour of #5 (#6)":                          true,
		"Revert #5 in favour of #1 (#6)":                          false,
		"Revert the workaround, now that #1 is in (#6)":           false,
		"revert: the workaround, superseded by #1 (#6)":           false,
	} {
		revert := Base{[]git.Commit{{Hash: second, Message: subject}}}.Revert(squashed("Fix it (#1)"))

		assert.Check(t, (revert != nil) == reverts, subject)
	}
}

func TestADescriptionTellsOfARevertWhereTheCommitsDoNot(t *testing.T) {
	var (
		undo    = git.Commit{Hash: "1111111", Message: "Undo\n\nThis reverts commit " + first}
		merged  = git.Commit{Hash: "2222222", Message: "Merge pull request #5 from mia/undo"}
		again   = git.Commit{Hash: "3333333", Message: "Again\n\nThis reverts commit 1111111."}
		vague   = git.Commit{Hash: "4444444", Message: "Go on (#6)"}
		texts   = []git.Commit{{Hash: "2222222", Message: "Go back\n\nReverts #1"}, {Hash: "4444444", Message: "Go on\n\nReverts #5"}}
		reverts = func(commits ...git.Commit) bool {
			return Base{commits}.Revert(squashed("Fix it (#1)"), texts...) != nil
		}
	)
	assert.Check(t, reverts(merged))
	assert.Check(t, !reverts(merged, vague))
	assert.Check(t, !reverts(undo, merged, again))
	assert.Check(t, !reverts(vague))
}
