package markdown

import (
	"regexp"
	"strings"

	"github.com/yuin/goldmark/ast"
	"github.com/yuin/goldmark/parser"
	"github.com/yuin/goldmark/text"
	"github.com/yuin/goldmark/util"
)

// WithoutEmphasis returns a line as it reads, without the marks of bold, italics, links and escapes. Code keeps
// its backticks. So do the stars of "release/*.*": Markdown takes them for emphasis, but it would start at no word.
func WithoutEmphasis(line string) string {
	source := []byte(line)
	return inlineText(lineParser.Parse(text.NewReader(source)), source)
}

// lineParser knows no blocks, so that a line that starts with a mark stays as it is.
var lineParser = parser.NewParser(
	parser.WithBlockParsers(util.Prioritized(parser.NewParagraphParser(), 0)),
	parser.WithInlineParsers(
		util.Prioritized(parser.NewCodeSpanParser(), 0), util.Prioritized(parser.NewLinkParser(), 1),
		util.Prioritized(parser.NewEmphasisParser(), 2)),
)

var startsInName = regexp.MustCompile(`^([.-]|/[^\pL])|/$`)

func inlineText(node ast.Node, source []byte) string {
	if leaf, ok := node.(*ast.Text); ok {
		return string(util.UnescapePunctuations(leaf.Value(source)))
	}
	var inner strings.Builder
	for child := node.FirstChild(); child != nil; child = child.NextSibling() {
		inner.WriteString(inlineText(child, source))
	}
	var mark string
	switch node := node.(type) {
	case *ast.CodeSpan:
		mark = "`"
	case *ast.Emphasis:
		if startsInName.MatchString(inner.String()) && !strings.HasPrefix(inner.String(), "--") {
			mark = strings.Repeat("*", node.Level)
		}
	}
	return mark + inner.String() + mark
}
