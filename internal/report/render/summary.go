package render

import (
	"fmt"
	"strings"

	"github.com/org/backport-action/backport"
	"github.com/org/backport-action/internal/forge"
	"github.com/org/backport-action/internal/markdown"
)

// A Report is all that a run has to tell.
type Report struct {
	Results []backport.Result
	// Open are the backports that a sweep saw waiting to be merged.
	Open []forge.Pull
	// Notes are about the run as a whole, such as why it ended early.
	Notes  []string
	DryRun bool
}

// The runner drops a summary of over 1 MiB whole.
const maxSummary = 900_000

// Summary returns the job summary, or "" if the run had nothing to do.
func (l Links) Summary(report Report) string {
	var parts []string
	for _, note := range report.Notes {
		parts = append(parts, markdown.Sentence(note))
	}
	if len(report.Results) > 0 {
		parts = append(parts, l.table(report.Results, true, longestReason))
	}
	var warnings, open []string
	for _, r := range report.Results {
		for _, warning := range r.Warnings {
			warnings = append(warnings, "- ⚠️ "+markdown.Sentence(Subject(r)+": "+warning))
		}
	}
	for _, pull := range report.Open {
		open = append(open, fmt.Sprintf("- %s %s", l.link(pull.Repo, pull.Number), markdown.Code(pull.Title)))
	}
	if parts = append(parts, strings.Join(warnings, "\n")); len(open) > 0 {
		parts = append(parts, "#### Open, and not merged yet", strings.Join(open, "\n"))
	}
	text := markdown.Paragraphs(parts...)
	if text == "" {
		return ""
	}
	heading := "### Backports"
	if report.DryRun {
		heading += " (dry run)"
	}
	const overflow = "The rest does not fit here; see the log."
	return fit(markdown.Paragraphs(heading, text), maxSummary, overflow, func(mostFiles int) []string {
		return l.conflicts(report.Results, true, mostFiles)
	}) + "\n"
}
