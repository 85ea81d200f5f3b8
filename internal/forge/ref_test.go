package forge

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"gotest.tools/v3/assert"

	"github.com/org/backport-action/internal/git"
)

var (
	widget = git.Repo{Owner: "acme", Name: "widget"}
	gadget = git.Repo{Owner: "other-org", Name: "gadget.js"}
)

func TestReferencesAreFoundInOrderAndInEveryForm(t *testing.T) {
	for text, want := range map[string][]Ref{
		"12, # 12 and #x":          nil,
		"Fix it (#2) (#1)":         {RefTo(widget, 2), RefTo(widget, 1)},
		"ACME/Widget#3":            {RefTo(widget, 3)},
		"other-org/gadget.js#4,#4": {RefTo(gadget, 4), RefTo(widget, 4)},

		"https://example.com/other-org/gadget.js/pull/5/files": {RefTo(gadget, 5)},
	} {
		got := Refs(text, widget)

		assert.Check(t, slices.Equal(got, want), "%q has %v", text, got)
	}
}

func TestAReferenceKnowsItsRepositoryInAnyLetterCase(t *testing.T) {
	ref := RefTo(git.Repo{Owner: "ACME", Name: "Widget"}, 1)

	assert.Check(t, ref.In(widget))
	assert.Check(t, !ref.In(gadget))
}

func TestOnlyTheNumbersThatEndASubjectNameItsPullRequest(t *testing.T) {
	for _, c := range []struct {
		subject, words string
		squash, merge  int
	}{
		{"Fix it (#1)", "Fix it", 1, 1},
		{"[1.0] Fix it (#1) (#22)", "[1.0] Fix it", 22, 22},
		{"Fix (#1) again", "Fix (#1) again", 0, 0},
		{`Revert "Fix it (#1)"`, `Revert "Fix it (#1)"`, 0, 0},
		{"Fix it (acme/widget#1)", "Fix it (acme/widget#1)", 0, 0},
		{"Merge pull request #3 from ann/fix (#4)", "Merge pull request #3 from ann/fix", 4, 3},
		{"Undo Merge pull request #3", "Undo Merge pull request #3", 0, 0},
		{"", "", 0, 0},
	} {
		t.Run(c.subject, func(t *testing.T) {
			words, numbers := SplitSubject(c.subject)

			assert.Equal(t, words, c.words)
			assert.Equal(t, words+numbers, c.subject)
			assert.Equal(t, SquashNumber(c.subject), c.squash)
			assert.Equal(t, MergeNumber(c.subject), c.merge)
		})
	}
}

func TestBareReferencesAreQualifiedOutsideCode(t *testing.T) {
	got := QualifyRefs("#1, (#2),#3 [#4]\n`#5` #6", widget)

	assert.Equal(t, got, "acme/widget#1, (acme/widget#2),acme/widget#3 [acme/widget#4]\n`#5` acme/widget#6")
	assert.Equal(t, QualifyRefs("Fixes:#1, closes gh-2", widget), "Fixes:acme/widget#1, closes acme/widget#2")
	for _, text := range []string{"```\n#1\n```", "other/repo#1", "&#123;", "the colour #123abc", "page#1"} {
		assert.Equal(t, QualifyRefs(text, widget), text)
	}
}

func TestAWordNamesAPullRequestOnlyOfThisRepositoryOnThisServer(t *testing.T) {
	const server = "https://example.com"
	for _, word := range []string{
		"12", "#12", "012", "ACME/widget#12", "example.com/acme/widget/pull/12",
		"http://www.example.com/acme/widget/pull/12", server + "/acme/widget/pull/12/files",
		server + "/acme/widget/pull/12#issuecomment-3", server + "/acme/widget/pull/12?w=1",
	} {
		number, ok := ParseNumber(word, server, widget)

		assert.Check(t, ok && number == 12, "%q gives %d, %v", word, number, ok)
	}
	for _, word := range []string{
		"", "#", "0", "-12", "12a", "##12", "12\n", "2147483648", "widget#12", "acme/gadget#12",
		server + "/acme/gadget/pull/12", server + "/acme/widget/issues/12", server + "/acme/widget/pull/12x",
		server + "/more/acme/widget/pull/12", "https://example.org/acme/widget/pull/12",
	} {
		_, ok := ParseNumber(word, server, widget)

		assert.Check(t, !ok, "%q is taken", word)
	}
}

func TestACommitIsDescribedForItsReaders(t *testing.T) {
	squashed := git.Commit{Hash: "0123456789abcdef", Message: "Fix it (#1) (#2)\n\nSee (#3)"}

	assert.Equal(t, DescribeCommit(squashed, widget, widget), "0123456789ab (#2)")
	assert.Equal(t, DescribeCommit(squashed, widget, gadget), "0123456789ab of acme/widget (acme/widget#2)")
	assert.Equal(t, DescribeCommit(git.Commit{Hash: "abc", Message: "Fix it"}, widget, widget), "abc")
}

// randomText returns prose as it would be written in widget, and the pull requests that it names.
func randomText(random *rand.Rand) (text string, refs []Ref) {
	oneOf := func(choices ...string) string { return choices[random.IntN(len(choices))] }
	for range random.IntN(8) {
		repo, number := []git.Repo{widget, gadget}[random.IntN(2)], 1+random.IntN(99999)
		text += oneOf("", "Fixes ", "and/or ", "v1.2 ", "é🙂 ", "# 7 ", "`code` ") + oneOf("", "(", "[") + oneOf(
			repo.Reference(number, widget),
			fmt.Sprintf("%s#%d", strings.ToUpper(repo.String()), number),
			fmt.Sprintf("https://example.com/%s/pull/%d", repo, number),
		) + oneOf(" ", ", ", ". ", ") ", "\r\n")
		refs = append(refs, RefTo(repo, number))
	}
	return text, refs
}

func TestAnyTextNamesTheSamePullRequestsOnceItIsQualifiedForAnotherRepository(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	for range 1000 {
		text, want := randomText(random)

		qualified := QualifyRefs(text, widget)

		assert.Assert(t, slices.Equal(Refs(text, widget), want), "%q", text)
		assert.Assert(t, slices.Equal(Refs(qualified, gadget), want), "%q", qualified)
		assert.Equal(t, QualifyRefs(qualified, gadget), qualified)
	}
}

func TestAnyWordThatIsTakenAsANumberIsAlsoFoundAsThatReference(t *testing.T) {
	random := rand.New(rand.NewPCG(3, 4))
	pieces := []string{"#", "1", "0", "/", "/pull/", "acme/widget", "a/b", "https://example.com/", "?", "\xff"}
	taken := 0
	for range 20000 {
		var built strings.Builder
		for range 1 + random.IntN(5) {
			built.WriteString(pieces[random.IntN(len(pieces))])
		}
		word := built.String()

		number, ok := ParseNumber(word, "https://example.com", widget)

		if ok && strings.Trim(word, "01") != "" {
			taken++
			assert.Equal(t, Refs(word, widget)[0], RefTo(widget, number), word)
		}
	}
	assert.Assert(t, taken > 50, "only %d words were taken", taken)
}
