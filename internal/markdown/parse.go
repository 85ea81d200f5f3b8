package markdown

import (
	"regexp"

	"github.com/yuin/goldmark/ast"
	"github.com/yuin/goldmark/parser"
	"github.com/yuin/goldmark/text"
)

// parse reads CommonMark, but for the change that rawBlockParser makes.
func parse(source []byte) ast.Node {
	blocks := parser.DefaultBlockParsers()
	for i, block := range blocks {
		if html := parser.NewHTMLBlockParser(); block.Value == html {
			blocks[i].Value = rawBlockParser{html}
		}
	}
	return parser.NewParser(
		parser.WithBlockParsers(blocks...),
		parser.WithInlineParsers(parser.DefaultInlineParsers()...),
		parser.WithParagraphTransformers(parser.DefaultParagraphTransformers()...),
	).Parse(text.NewReader(source))
}

// rawBlockParser opens only the HTML blocks whose content is never Markdown. CommonMark also stops
// reading Markdown from a tag such as <details> to the next blank line, but a fence there is meant as code.
type rawBlockParser struct {
	parser.BlockParser
}

var rawOpening = regexp.MustCompile(`(?i)^ *<(!--|(pre|script|style|textarea)(\s|>|$))`)

func (p rawBlockParser) Open(parent ast.Node, reader text.Reader, context parser.Context) (ast.Node, parser.State) {
	if line, _ := reader.PeekLine(); !rawOpening.Match(line) {
		return nil, parser.NoChildren
	}
	return p.BlockParser.Open(parent, reader, context)
}
