package show

import (
	"fmt"
	"strings"

	"github.com/org/backport-action/internal/markdown"
	"github.com/org/backport-action/internal/report/release"
	"github.com/org/backport-action/internal/report/render"
)

const (
	// The runner drops a summary of over 1 MiB whole.
	maxSummary    = 900_000
	longestReason = 500
)

var marks = map[release.State]string{
	release.Reverted: "❌", release.Missing: "❌", release.Open: "⏳", release.FollowUp: "⚠️", release.Gap: "⚠️",
	release.Candidate: "💡", release.Declined: "⏭️",
}

// Summary returns the job summary. If it would be too long, the least urgent rows of all targets are left out.
func Summary(links render.Links, report release.Report) string {
	sections := sectionsOf(report)
	lines, size := make([][]string, len(sections)), 0
	for _, state := range release.ByUrgency {
		for i, s := range sections {
			for _, row := range s.rows {
				if row.State != state || size > maxSummary {
					continue
				}
				line := summaryRow(links, row)
				lines[i], size = append(lines[i], line), size+len(line)+1
			}
		}
	}
	parts := []string{"### Release report"}
	if report.Incomplete != "" {
		parts = append(parts, "> [!WARNING]\n> "+markdown.Sentence(report.Incomplete))
	}
	for i, s := range sections {
		mark := "❌"
		if s.ready {
			mark = "✅"
		}
		parts = append(parts, fmt.Sprintf("#### %s %s: %s", mark, markdown.Code(s.target.String()), s.tally()))
		if len(lines[i]) > 0 {
			parts = append(parts, "| State | Pull request | Details | Next |\n|---|---|---|---|\n"+strings.Join(lines[i], "\n"))
		}
		if cut := len(s.rows) - len(lines[i]); cut > 0 {
			parts = append(parts, fmt.Sprintf("The table is cut: %d more rows do not fit in a job summary. The log has them all.", cut))
		}
	}
	return markdown.Paragraphs(parts...) + "\n"
}

func summaryRow(links render.Links, row release.Row) string {
	link := func(number int) string { return fmt.Sprintf("[#%d](%s)", number, pullURL(links, links.Repo, number)) }
	details := markdown.Sentence(markdown.Shorten(row.Reason, longestReason))
	if b, repo := row.Backport, row.Target.In(links.Repo); b.Number != 0 {
		name := markdown.Text(repo.Reference(b.Number, links.Repo))
		details = strings.Replace(details, "backport "+name, fmt.Sprintf("backport [%s](%s)", name, pullURL(links, repo, b.Number)), 1)
	}
	var next string
	switch kind, byComment := row.Next.Kind, !links.Command.IsOff(); {
	case kind == release.Nothing:
	case kind == release.Ask && byComment:
		next = fmt.Sprintf("Comment %s on %s", links.Command.Code(row.Target.String()), link(row.Next.Pull))
	case kind == release.AskNow && byComment:
		next = fmt.Sprintf("Comment %s on %s", links.Command.Code("--now", row.Target.String()), link(row.Next.Pull))
	default:
		next = markdown.Code(strings.Join(command(links, row, true), " "))
	}
	// A title is code, since even escaped text would link its addresses and turn :words: into emoji.
	return fmt.Sprintf("| %s %s | %s %s | %s | %s |", marks[row.State], row.State,
		link(row.Pull), markdown.Cell(markdown.Code(row.Title)), markdown.Cell(details), markdown.Cell(next))
}
