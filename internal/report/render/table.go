package render

import (
	"strings"

	"github.com/jedib0t/go-pretty/v6/table"
	"github.com/jedib0t/go-pretty/v6/text"

	"github.com/org/backport-action/backport"
	"github.com/org/backport-action/internal/markdown"
)

// A workflow may call the command line, and the runner obeys these even after spaces.
var runnerMarks = strings.NewReplacer("::", ": :", "##[", "## [")

// Table returns a row for each result, for a terminal of that width. With 0, no row is wrapped.
func (l Links) Table(results []backport.Result, width int) string {
	const gap, narrowest = "  ", 30
	t := table.NewWriter()
	t.SetStyle(table.Style{Box: table.BoxStyle{PaddingRight: gap}})
	t.SuppressTrailingSpaces()
	rows := [][]string{{"ORIGINAL", "TARGET", "STATUS", "DETAILS"}}
	for _, r := range results {
		rows = append(rows, []string{nameOf(r), r.Target.String(), string(r.Status), l.details(r)})
	}
	var widths [3]int
	for _, row := range rows {
		cells := table.Row{}
		for i, cell := range row {
			cell = runnerMarks.Replace(markdown.Printable(cell))
			if cells = append(cells, cell); i < len(widths) {
				widths[i] = max(widths[i], text.StringWidth(cell)+len(gap))
			}
		}
		t.AppendRow(cells)
	}
	if width > 0 {
		rest := max(narrowest, width-widths[0]-widths[1]-widths[2])
		t.SetColumnConfigs([]table.ColumnConfig{{Number: len(widths) + 1, WidthMax: rest, WidthMaxEnforcer: text.WrapSoft}})
	}
	return t.Render() + "\n"
}

func (l Links) details(r backport.Result) string {
	var backportName string
	if r.Number != 0 && !namesBackport[r.Cause] {
		backportName = r.Target.In(l.Repo).Reference(r.Number, l.Repo)
	}
	return joinWords(append([]string{backportName}, findings(r)...))
}
