package comparison

import (
	"fmt"
	"regexp"
	"strings"
	"testing"
	"unicode/utf8"

	"github.com/yuin/goldmark"
	"gotest.tools/v3/assert"
	"gotest.tools/v3/golden"

	"github.com/org/backport-action/internal/change/compare"
	"github.com/org/backport-action/internal/forge"
)

const head = "0123456789abcdef0123456789abcdef01234567"

func adding(path string, texts ...string) compare.Side {
	side := compare.Side{Action: compare.Edits, OldPath: path, Path: path}
	for i, text := range texts {
		side.Lines = append(side.Lines, compare.Line{Added: true, Text: text, Place: 7 + i})
	}
	return side
}

func TestTheWording(t *testing.T) {
	edited := adding("old/pool.go", "\tlimit = 8\r\n", "last")
	edited.Lines[0].Added, edited.Lines[1].Place = false, 40
	golden.Assert(t, Text("#12", head, nil)+"\n", "same.md")
	golden.Assert(t, Text("acme/widget#12", head, []compare.Difference{
		{Original: adding("pool.go", "last\n"), Backport: edited},
		{Original: adding("forgotten.go", "x\n"), Action: true},
		{Original: adding("order.go", "x\n"), Backport: adding("order.go", "x\n"), Order: true},
		{Original: compare.Side{Path: "run.sh", Mode: "100755"}, Backport: adding("run.sh"), Mode: true},
		{Original: compare.Side{Path: "logo.png", Content: head}, Backport: adding("logo.png"), Binary: true},
		{
			Original: compare.Side{Action: compare.Renames, OldPath: "a", Path: "b"},
			Backport: compare.Side{Action: compare.Deletes, OldPath: "a", Path: "a"}, Action: true,
		},
	})+"\n", "differs.md")
}

func TestContentsAndNamesStayText(t *testing.T) {
	for _, text := range []string{
		"@evil #99 [evil](http://example.test)", "```\n@evil", "`````", "\r/backport evil", "</details> evil",
		forge.MarkerPrefix + "status v1 evil -->", "\xff\u202e evil", strings.Repeat("`", 70_000),
	} {
		comment := Text("#1", head, []compare.Difference{{Backport: adding(text, text+"\n"), Action: true}, {Backport: adding("next")}})

		assert.Check(t, utf8.ValidString(comment) && !forge.Marked(comment) && len(comment) < maxText, comment)
		var html strings.Builder
		assert.NilError(t, goldmark.Convert([]byte(comment), &html))
		prose := regexp.MustCompile(`(?s)<code.*?</code>`).ReplaceAllString(html.String(), "")
		assert.Check(t, !strings.Contains(prose, "evil") && strings.Count(prose, "<h4>") == 2, prose)
	}
}

func TestAHugeDifferenceIsCutToFit(t *testing.T) {
	many := strings.SplitAfter(strings.Repeat(strings.Repeat("é", 100)+"\n", 2000), "\n")[:2000]
	for files, want := range map[int][]string{
		2:    {"`1.go`", "And 1900 more lines."},
		3000: {"3000 files", "And 1996 more lines.", "There is no room here for"},
	} {
		var differences []compare.Difference
		side := adding("", many...)
		for i := range files {
			side.Path = fmt.Sprint(i, ".go")
			differences = append(differences, compare.Difference{Original: compare.Side{Path: side.Path}, Backport: side})
		}

		body := Finding{Differences: differences}.body()

		assert.Check(t, len(body) <= 65536 && strings.Count(body, "```")%2 == 0)
		for _, part := range want {
			assert.Check(t, strings.Contains(body, part), part)
		}
	}
}
