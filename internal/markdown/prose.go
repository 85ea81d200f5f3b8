package markdown

import (
	"bytes"
	"regexp"
	"slices"
	"strings"

	"github.com/yuin/goldmark/ast"
)

// ProseLines returns the lines of a text that are outside code of any kind, quotes and HTML comments,
// without their indentation. Blank lines are left out.
//
// The marks of lists and headings stay as written, and so does code within one line, since people put
// branch names in backticks. A comment within a line becomes a space. A line is left out whole if it
// starts in a comment, or if it holds part of a code span of several lines.
//
// It departs from CommonMark where the writer meant something else: a line just below a quote is prose,
// and a line that is indented like code is not, unless it starts a list item.
func ProseLines(text string) []string {
	var prose []string
	for _, line := range Lines(text) {
		if line.Prose {
			prose = append(prose, line.Text)
		}
	}
	return prose
}

// A Line is one line of a text, without its indentation.
type Line struct {
	Text       string
	Prose      bool // as ProseLines has it
	AfterBlank bool
}

// Lines returns the lines of a text that are not blank and do not start in a comment.
func Lines(text string) []Line {
	d := newDocument(text)
	d.readMarkdown(parse(d.source))
	d.readHTML()

	var lines []Line
	afterBlank := false
	for _, line := range d.lines {
		written := strings.TrimLeft(string(d.source[line.start:line.end]), " \t")
		shown := strings.TrimRight(erasedRun.ReplaceAllString(written, " "), " \t\n")
		if shown != "" && !strings.HasPrefix(written, erased) {
			lines = append(lines, Line{shown, line.kind == proseLine, afterBlank})
		}
		afterBlank = shown == ""
	}
	return lines
}

// erased stands for each byte of a comment, so that offsets stay valid. Markdown cannot hold it.
const erased = "\x00"

var (
	erasedRun  = regexp.MustCompile(erased + "+")
	normalizer = strings.NewReplacer("\r\n", "\n", "\r", "\n", erased, "\ufffd")
)

// A document is a text whose lines are being sorted into prose and the rest.
type document struct {
	source []byte
	// searchable is source with spaces in place of code, where HTML has no effect.
	searchable []byte
	lines      []line
}

type line struct {
	start, end int // offsets in the source
	kind       lineKind
}

type lineKind int

const (
	otherLine lineKind = iota
	proseLine
	htmlLine // in a block that is passed to the browser as it is
)

func newDocument(text string) *document {
	source := []byte(normalizer.Replace(strings.TrimPrefix(text, "\ufeff")))
	d := &document{source: source, searchable: bytes.Repeat([]byte(" "), len(source))}
	start := 0
	for content := range bytes.Lines(source) {
		d.lines = append(d.lines, line{start: start, end: start + len(content)})
		start += len(content)
	}
	return d
}

// linesOf returns the lines that hold part of the bytes [start, end), which must not be empty.
func (d *document) linesOf(start, end int) []line {
	index := func(offset int) int {
		i, _ := slices.BinarySearchFunc(d.lines, offset, func(l line, offset int) int { return l.end - 1 - offset })
		return i
	}
	return d.lines[index(start) : index(end-1)+1]
}

func (d *document) lineAt(offset int) *line { return &d.linesOf(offset, offset+1)[0] }

func (d *document) leaveOut(start, end int) {
	lines := d.linesOf(start, end)
	for i := range lines {
		lines[i].kind = otherLine
	}
}

// readMarkdown finds the lines of text and of HTML at and below a node.
func (d *document) readMarkdown(node ast.Node) {
	switch node := node.(type) {
	case *ast.Paragraph, *ast.TextBlock, *ast.Heading:
		for i := range node.Lines().Len() {
			d.readText(node.Lines().At(i).Start)
		}
	case *ast.HTMLBlock:
		for i := range node.Lines().Len() {
			d.readLine(node.Lines().At(i).Start, htmlLine)
		}
		if node.HasClosure() {
			d.readLine(node.ClosureLine.Start, htmlLine)
		}
	case *ast.CodeSpan:
		d.readCodeSpan(node)
	}
	for child := node.FirstChild(); child != nil; child = child.NextSibling() {
		d.readMarkdown(child)
	}
}

// readText judges a line by its margin, which is what comes before the text at start.
func (d *document) readText(start int) {
	margin := string(d.source[d.lineAt(start).start:start])
	quoted := strings.Contains(margin, ">")
	indented := strings.TrimSpace(margin) == "" && (len(margin) >= 4 || strings.Contains(margin, "\t"))
	if quoted || indented {
		d.readLine(start, otherLine)
	} else {
		d.readLine(start, proseLine)
	}
}

func (d *document) readLine(start int, kind lineKind) {
	line := d.lineAt(start)
	line.kind = kind
	copy(d.searchable[start:], d.source[start:line.end])
}

func (d *document) readCodeSpan(span *ast.CodeSpan) {
	// The parser trims line breaks off the content, so measure from backtick to backtick.
	first, last := span.FirstChild().(*ast.Text).Segment, span.LastChild().(*ast.Text).Segment
	start := bytes.LastIndexByte(d.source[:first.Start], '`')
	end := last.Stop + bytes.IndexByte(d.source[last.Stop:], '`') + 1
	copy(d.searchable[start:], strings.Repeat(" ", end-start))
	if len(d.linesOf(start, end)) > 1 {
		d.leaveOut(start, end)
	}
}
