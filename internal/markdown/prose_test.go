package markdown

import (
	"strings"
	"testing"

	"gotest.tools/v3/assert"
)

var proseCases = map[string]struct {
	text string
	want []string
}{
	"nothing":               {"", nil},
	"every line ending":     {"\ufeffa\r\n  b \rc\n\nd", []string{"a", "b", "c", "d"}},
	"headings":              {"# a\nb\n---", []string{"# a", "b"}},
	"a nested list":         {"- a\n    - b\nc", []string{"- a", "- b", "c"}},
	"quotes":                {"> a\nb\n- > c\n\n> # d", []string{"b"}},
	"a fence":               {"a\n```go\nb\n```\nc", []string{"a", "c"}},
	"a fence in a list":     {"- a\n  - ```\n    b\n    ```\nc", []string{"- a", "c"}},
	"a fence below a tag":   {"<details>\n```\na\n```\nb", []string{"<details>", "b"}},
	"indented code":         {"    a\nb\n    c\n\td", []string{"b"}},
	"a span in one line":    {"a `b` ``c`d`` <code>e</code>", []string{"a `b` ``c`d`` <code>e</code>"}},
	"a span of three lines": {"a\nb `c\nd\ne` f\ng", []string{"a", "g"}},
	"a span round one line": {"`\na\n`\nb", []string{"b"}},
	"a span from a quote":   {"> `a\nb`\nc", []string{"c"}},
	"lone backticks":        {"a `\n\nb `", []string{"a `", "b `"}},
	"escaped backticks":     {"a \\`\nb \\`", []string{"a \\`", "b \\`"}},
	"comments in a line":    {"a<!-- b -->c<!-->d <!-- e -->", []string{"a c d"}},
	"a comment of lines":    {"a <!-- b\n\nc\n--> d\ne", []string{"a", "e"}},
	"a comment left open":   {"a\n<!-- b --> <!--\n\nc", []string{"a"}},
	"an arrow":              {"a <!-- b\nc", []string{"a <!-- b", "c"}},
	"HTML in code":          {"`<!--` `<pre>`\n```\n<code>\n```\na -->", []string{"`<!--` `<pre>`", "a -->"}},
	"HTML in a comment":     {"<!-- <pre> -->\na", []string{"a"}},
	"escaped HTML":          {"\\<code>\na", []string{"\\<code>", "a"}},
	"code in HTML":          {"a <CODE class=x>\nb\n\nc</code>\nd", []string{"d"}},
	"nested HTML quotes":    {"<blockquote><blockquote>\n\n</blockquote>\na\n</blockquote>\nb", []string{"b"}},
	"a quote left open":     {"a\n<blockquote>\n\nb", []string{"a"}},
	"a stray end tag":       {"a </code>\nb", []string{"a </code>", "b"}},
	"a link's definition":   {"[a]: /b '\nc\n'\nd", []string{"d"}},
	"a NUL":                 {"\x00a", []string{"\ufffda"}},
}

func TestProseIsWhatIsOutsideCodeQuotesAndComments(t *testing.T) {
	for name, c := range proseCases {
		t.Run(name, func(t *testing.T) { assert.DeepEqual(t, ProseLines(c.text), c.want) })
	}
}

func FuzzProseLines(f *testing.F) {
	for _, c := range proseCases {
		f.Add(c.text)
	}
	f.Fuzz(func(t *testing.T, text string) {
		for _, line := range ProseLines(text) {
			assert.Assert(t, !strings.ContainsAny(line, "\r\n\x00"), "%q", line)
			assert.Equal(t, line, strings.Trim(line, " \t"))
		}
		assert.Equal(t, len(ProseLines(Block("", text))), 0)
	})
}
