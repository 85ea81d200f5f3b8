package slash

import (
	"regexp"
	"strings"
)

var (
	fenceOpening = regexp.MustCompile("^[ \t]*(?:(?:[-*+]|\\d+[.)])[ \t]+)*(```+[^`]*$|~~~+)")
	rawOpening   = regexp.MustCompile(`(?i)^[ \t]*<(pre|code|blockquote)\b`)
	codeSpan     = regexp.MustCompile("`[^`]*`")
)

// proseLines returns the lines of a Markdown text that are outside code blocks, HTML quotes and HTML comments,
// without their indentation. Unlike a full parser, it takes a line just below a quote as prose,
// which is what its writer meant.
func proseLines(text string) []string {
	lines := strings.Split(strings.NewReplacer("\r\n", "\n", "\r", "\n").Replace(strings.TrimPrefix(text, "\ufeff")), "\n")
	lastCommentEnd := -1
	for i, line := range lines {
		if strings.Contains(line, "-->") {
			lastCommentEnd = i
		}
	}
	var prose []string
	var closes func(line string) bool // set inside a code block
	var inComment bool
	for i, line := range lines {
		if inComment { // what follows its end may open another
			line = "<!-- " + line
		}
		if closes != nil {
			if closes(line) {
				closes = nil
			}
			continue
		}
		if closes = opensBlock(line); closes != nil {
			continue
		}
		visible, open := stripComments(line)
		// In the middle of a line, "<!--" is plain text unless it is closed.
		inComment = open && (visible == "" || lastCommentEnd > i)
		trimmed := strings.TrimLeft(visible, " ")
		if indented := len(visible)-len(trimmed) >= 4 || strings.HasPrefix(trimmed, "\t"); !indented {
			prose = append(prose, trimmed)
		}
	}
	return prose
}

// opensBlock returns the test for the end of the code block that line opens, or nil.
func opensBlock(line string) func(string) bool {
	if m := fenceOpening.FindStringSubmatch(line); m != nil {
		mark := m[1][:1]
		length := len(m[1]) - len(strings.TrimLeft(m[1], mark))
		indent := strings.Index(line, m[1])
		return func(line string) bool {
			fence := strings.TrimSpace(line)
			return len(fence) >= length && strings.Trim(fence, mark) == "" && strings.Index(line, fence) < indent+4
		}
	}
	if m := rawOpening.FindStringSubmatch(line); m != nil {
		closes := func(line string) bool { return strings.Contains(strings.ToLower(line), "</"+strings.ToLower(m[1])+">") }
		if !closes(line) {
			return closes
		}
	}
	return nil
}

// stripComments returns line without its HTML comments, or "" if it starts with one, and whether the last is left open.
func stripComments(line string) (visible string, open bool) {
	startsWithComment := strings.HasPrefix(strings.TrimSpace(line), "<!--")
	outsideCode := codeSpan.ReplaceAllStringFunc(line, func(span string) string { return strings.Repeat("`", len(span)) })
	var kept strings.Builder
	for !open {
		start := strings.Index(outsideCode, "<!--")
		if start < 0 {
			kept.WriteString(line)
			break
		}
		kept.WriteString(line[:start] + " ")
		length := strings.Index(line[start:], "-->")
		if open = length < 0; !open {
			line, outsideCode = line[start+length+3:], outsideCode[start+length+3:]
		}
	}
	if startsWithComment {
		return "", open
	}
	return kept.String(), open
}
