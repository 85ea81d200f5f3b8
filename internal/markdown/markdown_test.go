package markdown

import (
	"math/rand/v2"
	"regexp"
	"strings"
	"testing"
	"unicode/utf8"

	"gotest.tools/v3/assert"
)

func TestEscaping(t *testing.T) {
	for _, c := range [][2]string{
		{Code("a"), "`a`"},
		{Code("a``b"), "```a``b```"},
		{Code("`a"), "`` `a ``"},
		{Code(" a "), "`  a  `"},
		{Code("a\nb\xff\u202e"), "`a\\nb\\xff\\u202e`"},
		{Codes([]string{"a", "b"}), "`a`, `b`"},
		{Block("sh", "a\n```\nb"), "````sh\na\n```\nb\n````"},
		{Text("[a](b) *c* <d> & @e #12"), "\\[a\\](b) \\*c\\* &lt;d&gt; &amp; @\u2060e #12"},
		{Sentence("See `a_b` and c_d `e"), "See `a_b` and c\\_d \\`e"},
		{Cell("`a|b`"), "`a\\|b`"},
		{Shorten("héllo", 5), "héllo"},
		{Shorten("héllo", 3), "hé…"},
		{Shorten("héllo", 0), ""},
	} {
		assert.Equal(t, c[0], c[1])
	}
}

var (
	escaped = regexp.MustCompile("\\\\[[:punct:]]|&(lt|gt|amp);|@\u2060")
	bareBar = regexp.MustCompile(`(^|[^\\])\|`)
)

func assertStaysText(t *testing.T, s string) {
	t.Helper()
	code, text := Code(s), Text(s)
	start, end := firstSpan(code)
	assert.Assert(t, start == 0 && end == len(code), "%q is not one span", code)
	assert.Equal(t, Sentence("a "+code+" b"), "a "+code+" b")
	assert.Assert(t, !strings.ContainsAny(escaped.ReplaceAllString(text, ""), "\\`*_[]~$<>&@"), "%q has markup", text)
	for _, line := range []string{code, text, Sentence(s)} {
		assert.Assert(t, utf8.ValidString(line) && !strings.ContainsAny(line, "\r\n\x00\x1b"), "%q", line)
		assert.Assert(t, !bareBar.MatchString(Cell(line)), "%q ends its cell", line)
	}
	fence, _, _ := strings.Cut(Block("", s), "\n")
	assert.Assert(t, !strings.Contains(s, fence), "%q closes its block", s)
	assert.Assert(t, utf8.RuneCountInString(Shorten(s, 5)) <= 5)
}

func TestRandomTextStaysText(t *testing.T) {
	pieces := []string{"`", "``", "```", `\`, "|", " ", "\n", "\r", "a", "é", "\xff", "@x", "<!--", "&lt;", "*", "[", "\x1b", `"`}
	random := rand.New(rand.NewPCG(7, 8))
	for range 2000 {
		var s strings.Builder
		for range random.IntN(8) {
			s.WriteString(pieces[random.IntN(len(pieces))])
		}
		assertStaysText(t, s.String())
	}
}

func FuzzStaysText(f *testing.F) {
	f.Add("`a`|\\\n@b\xff")
	f.Fuzz(assertStaysText)
}
