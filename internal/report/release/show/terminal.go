package show

import (
	"fmt"
	"strings"

	"github.com/jedib0t/go-pretty/v6/table"
	"github.com/jedib0t/go-pretty/v6/text"

	"github.com/org/backport-action/internal/markdown"
	"github.com/org/backport-action/internal/report/release"
	"github.com/org/backport-action/internal/report/render"
)

// A Screen is where the tables go. The zero Screen is a file or a pipe.
type Screen struct {
	Width  int // 0: any
	Colour bool
	// Hyperlinks make numbers clickable. Without them, each row has its address.
	Hyperlinks bool
	// InClone means that commands need not name the repository.
	InClone bool
}

const (
	columnGap = "  "
	narrowest = 20 // of the last column
)

var colours = map[release.State]text.Color{
	release.Reverted: text.FgRed, release.Missing: text.FgRed, release.Open: text.FgYellow,
	release.FollowUp: text.FgMagenta, release.Gap: text.FgMagenta, release.Candidate: text.FgCyan, release.Declined: text.Faint,
}

// Terminal returns a line for each target, and below it a table of all that is not simply present.
func (s Screen) Terminal(links render.Links, report release.Report) string {
	var out strings.Builder
	afterTable := false
	for i, section := range sectionsOf(report) {
		if i > 0 && (afterTable || len(section.rows) > 0) {
			out.WriteString("\n")
		}
		colour := text.FgRed
		if section.ready {
			colour = text.FgGreen
		}
		for _, line := range wrap(plain(section.target.String())+": "+section.tally(), s.Width) {
			out.WriteString(s.paint(line, text.Bold, colour) + "\n")
		}
		if afterTable = len(section.rows) > 0; afterTable {
			out.WriteString("\n" + s.table(links, section.rows) + "\n")
		}
	}
	if report.Incomplete != "" {
		out.WriteString("\n" + s.paint("The report is incomplete.", text.FgRed) + "\n")
	}
	// A workflow may call the command line, and the runner obeys "::" at the start of a line.
	lines := strings.Split(out.String(), "\n")
	for i, line := range lines {
		if strings.HasPrefix(strings.TrimSpace(line), "::") {
			lines[i] = strings.Replace(line, "::", ": :", 1)
		}
	}
	return strings.Join(lines, "\n")
}

func (s Screen) table(links render.Links, rows []release.Row) string {
	stateWidth, pullWidth := len("STATE"), len("PULL")
	for _, row := range rows {
		stateWidth, pullWidth = max(stateWidth, len(row.State)), max(pullWidth, len(fmt.Sprint("#", row.Pull)))
	}
	width := 0
	if s.Width > 0 {
		width = max(narrowest, s.Width-stateWidth-pullWidth-2*len(columnGap))
	}

	t := table.NewWriter()
	t.SetStyle(table.Style{Box: table.BoxStyle{PaddingRight: columnGap}})
	t.SuppressTrailingSpaces()
	t.AppendRow(table.Row{s.paint("STATE", text.Faint), s.paint("PULL", text.Faint), s.paint("CHANGE", text.Faint)})
	for _, row := range rows {
		number, url := fmt.Sprint("#", row.Pull), pullURL(links, links.Repo, row.Pull)
		details := wrap(plain(row.Title), width)
		for _, line := range wrap(plain(row.Reason), width) {
			details = append(details, s.paint(line, text.Faint))
		}
		if s.Hyperlinks {
			number = text.Hyperlink(url, number)
		} else {
			details = append(details, url)
		}
		for _, line := range continued(command(links, row, s.InClone), width) {
			details = append(details, s.paint(plain(line), text.Bold))
		}
		t.AppendRow(table.Row{s.paint(string(row.State), colours[row.State]), number, strings.Join(details, "\n")})
	}
	return t.Render()
}

// paint does not use the library's switch for colour, which is global.
func (s Screen) paint(line string, colours ...text.Color) string {
	if !s.Colour {
		return line
	}
	return text.Colors(colours).EscapeSeq() + line + text.EscapeReset
}

// plain keeps other people's text from steering the terminal or the runner.
func plain(s string) string { return strings.ReplaceAll(markdown.Printable(s), "##[", "## [") }

func wrap(line string, width int) []string {
	switch {
	case line == "":
		return nil
	case width <= 0:
		return []string{line}
	}
	lines := strings.Split(text.WrapSoft(line, width), "\n")
	for i := range lines {
		lines[i] = strings.TrimRight(lines[i], " ")
	}
	return lines
}

// continued breaks a command between its parts, so that it can still be pasted.
func continued(parts []string, width int) []string {
	const goesOn = ` \`
	var lines []string
	for i, part := range parts {
		room, last := width, len(lines)-1
		if i < len(parts)-1 {
			room -= len(goesOn)
		}
		switch {
		case i == 0:
			lines = []string{part}
		case width <= 0 || text.StringWidth(lines[last]+" "+part) <= room:
			lines[last] += " " + part
		default:
			lines[last] += goesOn
			lines = append(lines, "  "+part)
		}
	}
	return lines
}
