// Package markdown finds the prose in other people's text, and keeps that text from becoming markup or mentions.
package markdown

import (
	"fmt"
	"slices"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"
)

// Code returns s as one code span on one line.
func Code(s string) string {
	s = Printable(s)
	ticks := strings.Repeat("`", longestTicks(s)+1)
	// Markdown takes one space off each end, if both have one.
	spaced := strings.HasPrefix(s, " ") && strings.HasSuffix(s, " ") && strings.Trim(s, " ") != ""
	if s == "" || spaced || strings.HasPrefix(s, "`") || strings.HasSuffix(s, "`") {
		s = " " + s + " "
	}
	return ticks + s + ticks
}

// Codes returns the items as code spans, separated by commas.
func Codes(items []string) string {
	spans := make([]string, len(items))
	for i, item := range items {
		spans[i] = Code(item)
	}
	return strings.Join(spans, ", ")
}

// Block returns text as a fenced block that nothing in it can close.
func Block(language, text string) string {
	fence := strings.Repeat("`", max(3, longestTicks(text)+1))
	return fmt.Sprintf("%s%s\n%s\n%s", fence, language, text, fence)
}

// Paragraphs joins the parts that are not empty with blank lines.
func Paragraphs(parts ...string) string {
	return strings.Join(slices.DeleteFunc(slices.Clone(parts), func(part string) bool { return part == "" }), "\n\n")
}

// The word joiner after "@" is invisible, and stops the mention.
var textEscaper = strings.NewReplacer(
	`\`, `\\`, "`", "\\`", "*", `\*`, "_", `\_`, "[", `\[`, "]", `\]`, "~", `\~`, "$", `\$`,
	"<", "&lt;", ">", "&gt;", "&", "&amp;", "@", "@\u2060",
)

// Text returns s as one line that renders as written. References such as #12 still link.
func Text(s string) string {
	return textEscaper.Replace(Printable(s))
}

// Sentence is Text for a message of ours, whose code spans are kept.
func Sentence(s string) string {
	var out strings.Builder
	for {
		start, end := firstSpan(s)
		if end == 0 {
			return out.String() + Text(s)
		}
		out.WriteString(Text(s[:start]) + Printable(s[start:end]))
		s = s[end:]
	}
}

// Cell makes one line of Markdown fit in a table, where a bar ends the cell even in a code span.
func Cell(line string) string {
	return strings.ReplaceAll(line, "|", `\|`)
}

// Printable spells out line breaks, control characters and bytes that are not UTF-8.
func Printable(s string) string {
	var out strings.Builder
	for len(s) > 0 {
		r, size := utf8.DecodeRuneInString(s)
		if r == utf8.RuneError && size == 1 || unicode.In(r, unicode.Cc, unicode.Zl, unicode.Zp, unicode.Bidi_Control) {
			out.WriteString(strings.Trim(strconv.Quote(s[:size]), `"`))
		} else {
			out.WriteString(s[:size])
		}
		s = s[size:]
	}
	return out.String()
}

// Shorten cuts s to at most limit characters, ending with an ellipsis if it cut.
func Shorten(s string, limit int) string {
	if utf8.RuneCountInString(s) <= limit {
		return s
	}
	if limit < 1 {
		return ""
	}
	return string([]rune(s)[:limit-1]) + "…"
}

// firstSpan locates the first code span in s. Without one, end is 0.
func firstSpan(s string) (start, end int) {
	start = strings.IndexByte(s, '`')
	if start < 0 {
		return 0, 0
	}
	opening := leadingTicks(s[start:])
	for i := start + opening; i < len(s); {
		run := leadingTicks(s[i:])
		if run == opening {
			return start, i + run
		}
		i += max(run, 1)
	}
	return 0, 0
}

func leadingTicks(s string) int {
	return len(s) - len(strings.TrimLeft(s, "`"))
}

func longestTicks(s string) int {
	longest := 0
	for run := range strings.FieldsFuncSeq(s, func(r rune) bool { return r != '`' }) {
		longest = max(longest, len(run))
	}
	return longest
}
