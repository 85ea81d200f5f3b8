package settle

import (
	"fmt"
	"slices"
	"strings"
)

// A script is the target's lines, and what the pick does to them.
type script []step

type step struct {
	sign sign
	line string
}

// A sign is as in a diff.
type sign string

const (
	kept    sign = " "
	removed sign = "-"
	added   sign = "+"
)

func (s script) with(sign sign, lines []string) script {
	for _, line := range lines {
		s = append(s, step{sign, line})
	}
	return s
}

// lines returns the result.
func (s script) lines() []string {
	var lines []string
	for _, step := range s {
		if step.sign != removed {
			lines = append(lines, step.line)
		}
	}
	return lines
}

// diff shows the steps [from, to) that change something, with three lines around them.
func (s script) diff(from, to int) string {
	const context = 3
	for from < to && s[from].sign == kept {
		from++
	}
	for from < to && s[to-1].sign == kept {
		to--
	}
	from, to = max(from-context, 0), min(to+context, len(s))
	var text strings.Builder
	fmt.Fprintf(&text, "@@ line %d @@\n", len(s[:from].lines())+1)
	for _, step := range s[from:to] {
		text.WriteString(string(step.sign) + strings.TrimRight(step.line, "\r\n") + "\n")
	}
	return text.String()
}

func unended(line string) bool { return !strings.HasSuffix(line, "\n") }

// ended returns the lines with a line end on each, which only a file's last can lack.
func ended(lines []string) []string {
	lines = slices.Clone(lines)
	for i, line := range lines {
		if unended(line) {
			lines[i] += "\n"
		}
	}
	return lines
}
