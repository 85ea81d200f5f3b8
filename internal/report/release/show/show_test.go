package show

import (
	"encoding/json"
	"slices"
	"strings"
	"testing"

	"github.com/jedib0t/go-pretty/v6/text"
	"gotest.tools/v3/assert"
	is "gotest.tools/v3/assert/cmp"
	"gotest.tools/v3/golden"

	"github.com/org/backport-action/internal/forge"
	"github.com/org/backport-action/internal/git"
	"github.com/org/backport-action/internal/report/release"
	"github.com/org/backport-action/internal/report/render"
)

var (
	links        = render.Links{ServerURL: "https://github.com", Repo: git.Repo{Owner: "acme", Name: "widget"}}
	older, newer = forge.Target{Branch: "release/1.0"}, forge.Target{Branch: "release/1.1"}
)

func sample() release.Report {
	ask := func(number int) release.Step { return release.Step{Kind: release.Ask, Pull: number} }
	return release.Report{Repo: links.Repo, Base: "main", Targets: []forge.Target{older, newer}, Rows: []release.Row{
		{Pull: 1, Title: "Reuse connections", Target: older, State: release.Present},
		{Pull: 1, Title: "Reuse connections", Target: newer, State: release.Present},
		{Pull: 2, Title: "fix: 接続が閉じられた後に再利用されないようにする、長い題名の例", Target: older, State: release.Candidate, Next: ask(2)},
		{
			Pull: 3, Title: "::error::a | <b> @all \x1b[2J ##[x] `c`", Target: older, State: release.Open, Reason: "The backport #9 is open.",
			Backport: release.Backport{Number: 9}, Next: release.Step{Kind: release.Merge, Pull: 9},
		},
		{
			Pull: 1204, Title: "Give up sooner when the peer has gone away without closing the connection", Target: older,
			State: release.Missing, Reason: "It was asked for, and no backport was found.", Next: ask(1204),
		},
	}}
}

func TestWhatNeedsDoingComesFirst(t *testing.T) {
	golden.Assert(t, Screen{Width: 72}.Terminal(links, sample()), "terminal.txt")
	golden.Assert(t, Summary(links, sample()), "summary.md")
}

func TestATableFitsTheWidthOfATerminal(t *testing.T) {
	for width := 44; width < 100; width++ {
		out := Screen{Width: width, Colour: true, Hyperlinks: true}.Terminal(links, sample())
		for line := range strings.SplitSeq(out, "\n") {
			assert.Assert(t, text.StringWidthWithoutEscSequences(line) <= width, "%q is wider than %d", line, width)
		}
		assert.Assert(t, is.Contains(out, "\x1b]8;;https://github.com/acme/widget/pull/1204"))
		assert.Assert(t, is.Contains(out, "\x1b[31mmissing"))
		assert.Assert(t, !strings.Contains(out, "\x1b[2J"))
	}
}

func TestAnIncompleteReportNeverSaysThatNothingIsMissing(t *testing.T) {
	report := sample()
	report.Incomplete = "The report is incomplete: no calls are left."
	for _, out := range []string{Screen{}.Terminal(links, report), Summary(links, report)} {
		assert.Assert(t, is.Contains(out, "The report is incomplete"))
		assert.Assert(t, !strings.Contains(out, "nothing is missing"))
	}
}

func TestACommandQuotesItsBranchAndNamesAnotherRepository(t *testing.T) {
	row := release.Row{Target: forge.Target{Repo: git.Repo{Owner: "acme", Name: "lts"}, Branch: "a;b"}, Next: release.Step{Kind: release.Ask, Pull: 1}}
	assert.Equal(t, strings.Join(command(links, row, true), " "), "backport-action --pr 1 --target 'acme/lts:a;b' --target-repos acme/lts")
	row.Next.Kind = release.Merge
	assert.Equal(t, strings.Join(command(links, row, true), " "), "gh pr merge 1 --repo acme/lts")
}

func TestALongReportLosesItsLeastUrgentRows(t *testing.T) {
	report := sample()
	candidate := release.Row{Pull: 5, Title: strings.Repeat("long ", 50), Target: older, State: release.Candidate}
	last := release.Row{Pull: 7777, Title: "The last", Target: newer, State: release.Missing}
	report.Rows = append(slices.Repeat([]release.Row{candidate}, 4000), last)

	summary := Summary(links, report)
	assert.Assert(t, len(summary) < 1<<20)
	assert.Assert(t, strings.Contains(summary, "#7777") && strings.Contains(summary, "The table is cut"))

	output, dropped := Output(report.Rows)
	var rows []rowJSON
	assert.NilError(t, json.Unmarshal([]byte(output), &rows))
	assert.Assert(t, len(output) <= maxOutput && dropped > 0)
	assert.Equal(t, len(rows)+dropped, len(report.Rows))
	assert.Equal(t, rows[len(rows)-1].PR, 7777)
}
