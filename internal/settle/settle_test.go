package settle

import (
	"strings"
	"testing"

	"gotest.tools/v3/assert"
)

// text makes a file of words that are separated by bars.
func text(lines string) []byte { return []byte(strings.ReplaceAll(lines, "|", "\n") + "\n") }

func conflicting(path, base, target, source string) File {
	return File{Path: path, Base: text(base), Target: text(target), Source: text(source), Conflicts: true}
}

func TestWhatIsSettled(t *testing.T) {
	for name, c := range map[string]struct{ path, base, target, source, want string }{
		"neighbouring lines":                {"a.c", "a|b|c", "a|B|c", "A|b|c", "A|B|c"},
		"an entry above one that it lacks":  {"NEWS", "top|feature|old", "top|old", "top|fix|feature|old", "top|fix|old"},
		"an entry below one that it lacks":  {"NEWS", "top|feature|old", "top|old", "top|feature|fix|old", "top|fix|old"},
		"a deletion beside a change":        {"a.c", "a|b|c", "a|B|c", "b|c", "B|c"},
		"blocks at one point":               {"a.c", "a|z", "a|t() {|}|z", "a|s() {|}|z", "a|s() {|}|t() {|}|z"},
		"a block that goes on from above":   {"a.py", "a:| x", "a:| x| t", "a:| x||s:| y", "a:| x| t||s:| y"},
		"blocks that capture each other":    {"a.py", "a:| x", "a:| x| t|u:| v", "a:| x| r|s:| y", ""},
		"other line ends":                   {"a.c", "a|b", "a\r|b\r", "a|b|c", ""},
		"an unknown word in a comment":      {"a.c", "limit|b|c", "b|c", "limit|// limit|x /* limit */|b|c", "// limit|x /* limit */|b|c"},
		"an unknown plain word in prose":    {"a.md", "limit|b|c", "b|c", "limit|no limit|b|c", "no limit|b|c"},
		"a keyword that it has not used":    {"a.c", "else|b|c", "b|c", "else|else x|b|c", "else x|b|c"},
		"the same line":                     {"a.c", "a|b|c", "a|T|c", "a|S|c", ""},
		"a line that it has deleted":        {"a.c", "a|b|c", "a|c", "a|S|c", ""},
		"an insertion inside its change":    {"a.c", "a|b|c|d", "a|T|d", "a|b|s|c|d", ""},
		"an open block at one point":        {"a.c", "a|z", "a|t|z", "a|if (s) {|z", ""},
		"a block that closes another":       {"a.c", "a|z", "a|} else {|z", "a|s|z", ""},
		"blocks that share a line":          {"a.c", "a|z", "a|t|same|z", "a|s|same|z", ""},
		"an unknown name":                   {"a.c", "limit|b|c", "b|c", "limit|use(limit)|b|c", ""},
		"an unknown name of code, in prose": {"a.md", "maxIdle|b|c", "b|c", "maxIdle|set maxIdle|b|c", ""},
		"a preprocessor line is no comment": {"a.c", "LIMIT|b|c", "b|c", "LIMIT|#if LIMIT|b|c", ""},
		"a line that it has elsewhere":      {"a.c", "a|b|c|d|e", "a|B|c|d|e|fix", "a|fix|b|c|d|e", ""},
		"a common line that it has above":   {"a.c", "free()|a|b|c", "free()|a|B|free()|c", "free()|a|b|free()|c", ""},
		"a common line that it has below":   {"a.c", "free()|a|b|c", "free()|a|free()|B|c", "free()|a|free()|b|c", ""},
		"a lock file":                       {"x/go.sum", "a|b|c", "a|B|c", "A|b|c", ""},
		"a binary file":                     {"a.c", "a|b|\x00", "a|B|\x00", "A|b|\x00", ""},
	} {
		t.Run(name, func(t *testing.T) {
			results := Files([]File{conflicting(c.path, c.base, c.target, c.source)})
			if c.want == "" {
				assert.Equal(t, len(results), 0)
				return
			}
			assert.Equal(t, len(results), 1)
			assert.Equal(t, string(results[0].Content), string(text(c.want)))
			assert.Equal(t, results[0].Left, 0)
		})
	}
}

func TestAnUnknownNameInAFileThatMergesStopsThePick(t *testing.T) {
	other := File{Path: "b.c", Base: text("limit|1|2|3"), Target: text("1|2|3"), Source: text("limit|1|2|3|use(limit)")}
	assert.Equal(t, len(Files([]File{conflicting("a.c", "a|b", "a|B", "A|b"), other})), 0)
}

func TestALastLineWithoutItsEndIsNeverJoined(t *testing.T) {
	f := File{Path: "a.c", Base: []byte("a\nb\n"), Target: []byte("a\nB"), Source: []byte("a\nb\nc\n"), Conflicts: true}
	assert.Equal(t, len(Files([]File{f})), 0)
	merged, _ := Union(f)
	assert.Equal(t, string(merged), "a\nB\nc\n")
}

func TestARealClashKeepsItsMarkersBesideASettledPlace(t *testing.T) {
	results := Files([]File{conflicting("a.c", "a|b|1|2|3|4|x", "a|B|1|2|3|4|T", "A|b|1|2|3|4|S")})

	assert.DeepEqual(t, results, []Result{{
		Path: "a.c", Content: text("A|B|1|2|3|4|<<<<<<< TARGET|T|=======|S|>>>>>>> SOURCE"), Left: 1,
		Places: []string{"@@ line 1 @@\n-a\n+A\n B\n 1\n 2\n"},
	}})
}

func TestUnionBringsNoLineThatOnlyTheBaseHas(t *testing.T) {
	for name, c := range map[string]struct{ base, target, source, want string }{
		"between two that it lacks": {"top|one|two|old", "top|own|old", "top|one|fix|two|old", "top|own|fix|old"},
		"the same line":             {"a|b|c", "a|T|c", "a|S|c", "a|T|S|c"},
		"a common line that it has": {"x|a|b|c", "x|a|B|x|c", "x|a|b|x|c", "x|a|B|x|c"},
		"an entry that it has":      {"top|feature|old", "top|fix|own|old", "top|fix|feature|old", "top|fix|own|old"},
	} {
		t.Run(name, func(t *testing.T) {
			merged, ok := Union(conflicting("NEWS", c.base, c.target, c.source))
			assert.Assert(t, ok)
			assert.Equal(t, string(merged), string(text(c.want)))
		})
	}
}
