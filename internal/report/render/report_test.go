package render

import (
	"encoding/json"
	"strings"
	"testing"

	"gotest.tools/v3/assert"
	"gotest.tools/v3/golden"

	"github.com/org/backport-action/backport"
	"github.com/org/backport-action/internal/ask/slash"
	"github.com/org/backport-action/internal/change/followup"
	"github.com/org/backport-action/internal/forge"
)

func mixedResults() results {
	created := row("release/1.1", backport.StatusCreated, 125, "")
	created.Warnings = []string{"Cannot ask `noor` for a review."}
	return results{created, conflicted("release/1.0", needing(retries))}
}

func TestTheSummaryShowsResultsWarningsAndOpenBackports(t *testing.T) {
	open := forge.Pull{Repo: links.Repo, Number: 99, Title: "[release/1.0] Fix a leak"}
	golden.Assert(t, links.Summary(Report{Results: mixedResults(), Open: []forge.Pull{open}}), "summary.md")
	assert.Equal(t, links.Summary(Report{}), "")
}

func TestWithoutACommandTheAdviceNamesNone(t *testing.T) {
	off := Links{ServerURL: links.ServerURL, Repo: links.Repo, Command: slash.Off}

	text := off.Comment(author, mixedResults(), 60_000) + off.FollowUp("mia", []followup.Gap{{Target: forge.Target{Branch: "v1"}}})

	assert.Assert(t, !strings.Contains(text, "`/backport"), text)
	assert.Assert(t, strings.Contains(text, "`prerequisites: include`") && strings.Contains(text, "the target `v1`"), text)
}

func TestTheTerminalShowsLinksAndCommands(t *testing.T) {
	rows := mixedResults()
	golden.Assert(t, Line(rows[0])+"\n"+Line(rows[1])+"\n"+links.Terminal(rows), "terminal.txt")
	assert.Equal(t, links.Terminal(results{rows[1], rows[0]}), links.Terminal(rows))
}

func TestTheOutputsNameConflictsPrerequisitesAndNewPullRequests(t *testing.T) {
	golden.Assert(t, JSON(mixedResults())+"\n", "results.json")
	assert.Equal(t, JSON(nil), "[]")
	assert.Equal(t, Created(append(mixedResults(), conflicted("0.9", drafted), row("0.8", backport.StatusExists, 7, ""))), "125 124")
}

func TestAHugeReportKeepsToTheRunnersLimits(t *testing.T) {
	var rows results
	for range 500 {
		rows = append(rows, conflicted("1.0", inFiles(50, "##[error]"+strings.Repeat("x", 100))))
	}

	output := JSON(rows)

	var decoded []resultJSON
	assert.NilError(t, json.Unmarshal([]byte(output), &decoded))
	assert.Assert(t, len(decoded) == 500 && len(output) < 500_000 && !strings.Contains(output, "##["))
	assert.Assert(t, strings.Contains(decoded[0].Reason, "Of 50 conflicting files"))
	assert.Assert(t, len(links.Summary(Report{Results: rows})) < 1<<20)
}
