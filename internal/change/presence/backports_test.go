package presence

import (
	"context"
	"fmt"
	"strings"
	"testing"
	"time"

	"gotest.tools/v3/assert"

	"github.com/org/backport-action/internal/change/source"
	"github.com/org/backport-action/internal/forge"
	"github.com/org/backport-action/internal/git"
)

// hub is a target, "v1", with pull requests into it.
type hub struct {
	GitHub
	Git
	pulls   []forge.Pull
	commits map[int][]string // the messages of a pull request's commits
	tip     git.Hash
	gains   map[git.Hash][]git.Commit // by tip
}

func (h *hub) Commit(git.Hash) (git.Commit, bool) { return git.Commit{}, false }

func (h *hub) PullsFrom(context.Context, git.Repo, string) ([]forge.Pull, error) { return nil, nil }

func (h *hub) OpenInto(context.Context, git.Repo, string) ([]forge.Pull, error) { return h.pulls, nil }

func (h *hub) ClosedSince(context.Context, git.Repo, string, time.Time) ([]forge.Pull, error) {
	return h.pulls, nil
}

func (h *hub) CanWrite(_ context.Context, _ git.Repo, login string) (bool, error) {
	return login == "lead", nil
}

func (h *hub) Branches(context.Context, git.Repo, string) ([]forge.Branch, error) {
	return []forge.Branch{{Name: "v1", Tip: h.tip}}, nil
}

func (h *hub) SinceMerge(_ context.Context, _ git.Repo, tip git.Hash, _ forge.Pull) (forge.Gain, error) {
	return forge.Gain{Commits: h.gains[tip], Complete: true}, nil
}

func (h *hub) PullCommits(_ context.Context, pull forge.Pull) ([]git.Commit, error) {
	var commits []git.Commit
	for _, message := range h.commits[pull.Number] {
		commits = append(commits, git.Commit{Message: message})
	}
	return commits, nil
}

func numberInHead(pull forge.Pull) (number int) {
	_, _ = fmt.Sscanf(pull.Head.Name, "backport-%d-to-v1", &number)
	return number
}

// ask asks about #1, by Mia, as of the tip "old".
func (h *hub) ask(t *testing.T, overruled git.Hash) Answer {
	t.Helper()
	c := &Checker{GitHub: h, Git: h, Lists: NewLists(h), NumberInHead: numberInHead}
	l := squashed("Fix it (#1)")
	l.Pull.Author = forge.User{Login: "mia"}
	b, err := c.Read(t.Context(), Query{
		Original: l.Pull, Repo: widget, Target: forge.Branch{Name: "v1", Tip: "old"}, Heads: []string{"backport-1-to-v1"},
		Siblings: []forge.Ref{forge.RefTo(widget, 5)}, Overruled: overruled,
	})
	assert.NilError(t, err)
	answer, err := c.Check(t.Context(), l, b)
	assert.NilError(t, err)
	return answer
}

func pullBy(author, head, title, body string) forge.Pull {
	return forge.Pull{
		Repo: widget, Number: 9, Open: true, Title: title, Body: body, Base: forge.Branch{Name: "v1"},
		Head: forge.Branch{Name: head}, Author: forge.User{Login: author, Bot: strings.HasSuffix(author, "[bot]")},
	}
}

func TestWhichOpenPullRequestIsTheBackport(t *testing.T) {
	const ofFive = "Fix\n\nBackported-to: v1\nBackport-of: #5"
	for name, c := range map[string]struct {
		pull    forge.Pull
		commits []string
		counts  bool
	}{
		"by its title":               {pullBy("lead", "x", "Fix it (backport #1)", ""), nil, true},
		"by its description":         {pullBy("other[bot]", "x", "Fix", "Hello\r\n\r\n**Backport of #1**"), nil, true},
		"by the merged commit":       {pullBy("lead", "x", "Fix", "Backport of "+first), nil, true},
		"by its branch":              {pullBy("Mia", "backport-1-to-v1", "Fix", ""), []string{"Fix"}, true},
		"by the original's subject":  {pullBy("lead", "x", "[v1] Fix it (GH-1)", ""), nil, true},
		"another subject":            {pullBy("lead", "x", "Prepare the fix (#1)", ""), nil, false},
		"its subject, for another":   {pullBy("lead", "x", "Fix it (#1)", "Backport of #7"), nil, false},
		"a stranger's":               {pullBy("stranger", "backport-1-to-v1", "Backport of #1", ""), nil, false},
		"a mention":                  {pullBy("lead", "x", "Prepare for #1", "Follow-up to #1"), nil, false},
		"a template's comment":       {pullBy("lead", "x", "Fix", "<!--\nBackport of #1\n-->\n```\nBackport of #1\n```"), nil, false},
		"a partial one":              {pullBy("lead", "x", "Fix", "Backport of #1\n\nA partial backport."), nil, false},
		"a revert of one":            {pullBy("lead", "x", `Revert "Fix it (backport #1)"`, "Backport of #1"), nil, false},
		"our branch, for another":    {pullBy("lead", "backport-1-to-v1", "Fix", "Backport of #7"), []string{"Fix"}, false},
		"another repository's #1":    {pullBy("x[bot]", "backport-1-to-v1", "Fix", ""), []string{"Fix\n\nBackport-of: a/b#1"}, false},
		"a description that we copy": {pullBy("x[bot]", "backport-5-to-v1", "Fix", "Backport of #1"), []string{ofFive}, false},
		"a backport of its backport": {pullBy("x[bot]", "backport-5-to-v1", "Fix", ""), []string{ofFive + "\nBackport-of: #1"}, true},
		"one that includes it": {
			pullBy("x[bot]", "backport-3-to-v1", "Fix", IncludesNote+"#1**"), []string{"Fix\n\nBackport-of: #1", ofFive}, true,
		},
	} {
		h := &hub{pulls: []forge.Pull{c.pull}, commits: map[int][]string{9: c.commits}}

		assert.Check(t, (h.ask(t, "").Open.Number == 9) == c.counts, name)
	}
}

func TestAPullRequestThatNamesEveryCommitIsTheBackport(t *testing.T) {
	one := squashed("Fix it (#1)")
	one.Pull.Head.Tip = second
	newer, relanded := one, squashed("Fix it (#1)\n\n(cherry picked from commit "+second+")")
	newer.Pull.CreatedAt = time.Unix(1, 0)
	for name, c := range map[string]struct {
		landing source.Landing
		body    string
		counts  bool
	}{
		"both commits":                {rebased(), "Backport of aaaaaaa and bbbbbbb from main", true},
		"the first of two":            {rebased(), "Backport of aaaaaaa from main", false},
		"the last of two":             {rebased(), "Backport of bbbbbbb from main", false},
		"its commit, before a squash": {one, "(cherry picked from commit " + second + ")", true},
		"that, before it was opened":  {newer, "(cherry picked from commit " + second + ")", false},
		"what it lands again":         {relanded, "(cherry picked from commit " + second + ")", false},
		"a mention of that":           {one, "Fixes: " + second, false},
	} {
		_, counts, err := relate(t.Context(), &hub{}, 0, changeOf(c.landing, nil), Query{Original: c.landing.Pull}, pullBy("lead", "x", "Fix", c.body))

		assert.Check(t, err == nil && counts == c.counts, name)
	}
}

func TestAMergedBackportCountsOnlyWhileItsCommitIsOnTheBranch(t *testing.T) {
	merged := pullBy("lead", "x", "Stop the crash", "Backport of #1")
	merged.Open, merged.MergedAt, merged.MergeCommit = false, time.Unix(1, 0), "squash"
	with := []git.Commit{{Hash: "squash", Message: "Stop the crash (#9)"}}
	for name, c := range map[string]struct {
		hub       hub
		overruled git.Hash
		has       bool
	}{
		"there":                         {hub{tip: "old", gains: map[git.Hash][]git.Commit{"old": with}}, "", true},
		"gone, as the branch was recut": {hub{tip: "old"}, "", false},
		"merged since the tip was read": {hub{tip: "new", gains: map[git.Hash][]git.Commit{"new": with}}, "", true},
		"overruled by force":            {hub{tip: "old", gains: map[git.Hash][]git.Commit{"old": with}}, "squash", false},
		"merged after it was overruled": {hub{tip: "old", gains: map[git.Hash][]git.Commit{"old": with}}, "earlier", true},
	} {
		c.hub.pulls = []forge.Pull{merged}

		answer := c.hub.ask(t, c.overruled)

		assert.Check(t, answer.Has() == c.has && (answer.Merged.Number == 9) == c.has && answer.Closed.Number == 0, name)
	}
}

func TestTheOriginalsThatAPullRequestNames(t *testing.T) {
	ours := pullBy("x[bot]", "backport-3-to-v1", "Fix", IncludesNote+"#1, #2**, as prerequisites: without them, #3 conflicts.\n\nBackport of #3\n\nSee #4")
	direct, carried := Originals(ours, widget, 3)
	assert.DeepEqual(t, [][]int{direct, carried}, [][]int{{3}, {1, 2}})

	direct, carried = Originals(pullBy("lead", "x", "Fix", "Backport of #1 and a/b#2\n\nSee #4"), widget, 0)
	assert.DeepEqual(t, [][]int{direct, carried}, [][]int{{1}, nil})

	assert.Assert(t, Included(pullBy("lead", "x", "Fix", "Hello\n\n"+IncludesNote+"#1**"), widget) == nil)
}
