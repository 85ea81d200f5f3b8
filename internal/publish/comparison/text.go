package comparison

import (
	"fmt"
	"strings"

	"github.com/org/backport-action/internal/change/compare"
	"github.com/org/backport-action/internal/forge"
	"github.com/org/backport-action/internal/git"
	"github.com/org/backport-action/internal/markdown"
)

const (
	// maxText leaves room for the marker in GitHub's 65,536 characters. It is in bytes.
	maxText = 60000
	// longestLine is in characters, and also bounds a file's name.
	longestLine = 400
)

// Text words a comparison of the backport's commit head with the original, which is a reference such as "#12".
// If it is too long, every file shows fewer lines, and then the last files go.
func Text(original string, head git.Hash, differences []compare.Difference) string {
	if len(differences) == 0 {
		return fmt.Sprintf("### The same change as %s\n\nAs of %s, this changes the same files and lines in the same way.",
			original, head.Short())
	}
	text := fmt.Sprintf("### This differs from %s\n\nAs of %s, it differs in %s. What both pull requests do alike is left out.",
		original, head.Short(), count(len(differences), "file"))
	var shown string
	for _, mostLines := range []int{1000, 300, 100, 30, 10, 4} {
		var complete bool
		if shown, complete = files(differences, mostLines, maxText-len(text)); complete {
			break
		}
	}
	return text + shown
}

// files reports whether all of them fit in room.
func files(differences []compare.Difference, mostLines, room int) (_ string, complete bool) {
	var text strings.Builder
	for i, d := range differences {
		section := "\n\n" + file(d, mostLines)
		if text.Len()+len(section) > room {
			return fmt.Sprintf("%s\n\nThere is no room here for %s.", &text, count(len(differences)-i, "more file")), false
		}
		text.WriteString(section)
	}
	return text.String(), true
}

func file(d compare.Difference, mostLines int) string {
	return markdown.Paragraphs("#### "+name(d.Path()), strings.Join(facts(d), " "),
		lines("Only in this backport:", d.Backport.Lines, mostLines), lines("Only in the original:", d.Original.Lines, mostLines))
}

// facts tell what lines cannot.
func facts(d compare.Difference) []string {
	var facts []string
	contrast := func(what func(compare.Side) string) {
		facts = append(facts, fmt.Sprintf("The original %s, and this backport %s.", what(d.Original), what(d.Backport)))
	}
	if d.Action {
		contrast(action)
	} else if d.Original.Path != d.Backport.Path {
		facts = append(facts, fmt.Sprintf("The original has it as %s.", name(d.Original.Path)))
	}
	if d.Mode {
		contrast(mode)
	}
	if d.Binary {
		contrast(content)
	}
	if d.Order {
		facts = append(facts, "The same lines are removed and added in another order.")
	}
	return facts
}

func action(s compare.Side) string {
	switch s.Action {
	case compare.Edits:
		return "changes " + name(s.Path)
	case compare.Adds:
		return "adds " + name(s.Path)
	case compare.Deletes:
		return "deletes " + name(s.Path)
	case compare.Renames:
		return fmt.Sprintf("renames %s to %s", name(s.OldPath), name(s.Path))
	default:
		return "does not touch it"
	}
}

var modeWords = map[string]string{
	"100644": "a plain file", "100755": "executable", "120000": "a symbolic link", "160000": "a submodule",
}

func mode(s compare.Side) string {
	if s.Mode == "" {
		return "sets no mode"
	}
	return fmt.Sprintf("makes it %s (mode %s)", modeWords[s.Mode], s.Mode)
}

func content(s compare.Side) string {
	if s.Content == "" {
		return "sets no new content"
	}
	return "sets its content to the object " + markdown.Code(s.Content.Short())
}

func lines(title string, all []compare.Line, most int) string {
	if len(all) == 0 {
		return ""
	}
	var block []string
	for i, line := range all[:min(len(all), most)] {
		if i == 0 || !follows(line, all[i-1]) {
			block = append(block, fmt.Sprintf("@@ line %d @@", line.Place))
		}
		sign := "-"
		if line.Added {
			sign = "+"
		}
		text, ended := strings.CutSuffix(line.Text, "\n")
		block = append(block, sign+printable(text))
		if !ended {
			block = append(block, `\ No newline at end of file`)
		}
	}
	var rest string
	if len(all) > most {
		rest = fmt.Sprintf("And %s.", count(len(all)-most, "more line"))
	}
	return markdown.Paragraphs(title, markdown.Block("diff", strings.Join(block, "\n")), rest)
}

func follows(line, previous compare.Line) bool {
	if previous.Added {
		return line.Place == previous.Place+1
	}
	return line.Place == previous.Place
}

// printable keeps tabs, and spells out what else cannot be seen, such as a carriage return.
func printable(line string) string {
	parts := strings.Split(line[:min(len(line), 5*longestLine)], "\t")
	for i, part := range parts {
		parts[i] = markdown.Printable(part)
	}
	return harmless(strings.Join(parts, "\t"))
}

func name(path string) string { return markdown.Code(harmless(markdown.Printable(path))) }

// harmless shortens a line, and breaks any marker of ours in it with an invisible word joiner.
func harmless(line string) string {
	return strings.ReplaceAll(markdown.Shorten(line, longestLine), forge.MarkerPrefix, "<\u2060"+forge.MarkerPrefix[1:])
}

func count(n int, noun string) string {
	if n == 1 {
		return "1 " + noun
	}
	return fmt.Sprintf("%d %ss", n, noun)
}
