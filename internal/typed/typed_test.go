package typed

import (
	"encoding/json"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
	"unicode"

	"gotest.tools/v3/assert"
)

func oneOf(random *rand.Rand, choices ...string) string { return choices[random.IntN(len(choices))] }

// randomList returns two or more of the items, and one of the ways in which a person might write them.
func randomList(random *rand.Rand, separator string, choices ...string) (items []string, text string) {
	for range 2 + random.IntN(3) {
		items = append(items, oneOf(random, choices...))
	}
	compact, _ := json.Marshal(items)
	indented, _ := json.MarshalIndent(items, "", "  ")
	text = oneOf(random,
		strings.Join(items, separator), strings.Join(items, "\n"), string(compact), string(indented),
		"["+strings.Join(items, ", ")+"]", "[ '"+strings.Join(items, "', '")+"' ]",
		"- "+strings.Join(items, "\n- "), "  - \""+strings.Join(items, "\"\n  - \"")+"\"\n", "* "+strings.Join(items, "\n* "))
	text = strings.ReplaceAll(text, "\n", oneOf(random, "\n", "\r\n", "\r"))
	return items, oneOf(random, "", "\ufeff", "\n") + strings.ReplaceAll(text, " ", oneOf(random, " ", " ", "\u00a0"))
}

func TestEveryWayToWriteAListGivesItsItems(t *testing.T) {
	for name, c := range map[string]struct {
		read      func(string) []string
		separator string
		items     []string
	}{
		"names":  {Names, " ", []string{"release/1.0", "1.10", "*-lts", "v[12].x", "lts:main", "#12", "7", "@mia", "{author}", "no", "null", "été"}},
		"labels": {Labels, ", ", []string{"bug", "needs review", "[Type] Bug", "[x]", "type: fix", "1.10", "!hot", "area #1", "c++", "&more"}},
		"lines":  {Lines, "\n", []string{"a.txt: union", "*.lock: target", "[ab].txt: source", "{major}.{minor}: v{major}.{minor}", "1.10: none"}},
	} {
		t.Run(name, func(t *testing.T) {
			random := rand.New(rand.NewPCG(1, 2))
			for range 1000 {
				want, text := randomList(random, c.separator, c.items...)
				got := c.read(text)
				assert.Assert(t, slices.Equal(got, want), "%q gives %q", text, got)
			}
		})
	}
}

func TestALabelKeepsItsBrackets(t *testing.T) {
	for text, want := range map[string][]string{
		"[x]": {"[x]"}, "[Type] Bug": {"[Type] Bug"}, "[a] b [c]": {"[a] b [c]"}, "[x], [y]": {"[x]", "[y]"}, "- [x]": {"[x]"},
		`["x"]`: {"x"}, `["a, b"]`: {"a, b"}, "[]": nil, "- a # why\n- b": {"a", "b"},
	} {
		assert.DeepEqual(t, Labels(text), want)
	}
}

func TestAMappingGivesItsPairs(t *testing.T) {
	assert.DeepEqual(t, Lines(`{"*.lock": "target", "a b": "union"}`), []string{"*.lock: target", "a b: union"})
	assert.DeepEqual(t, Lines("lts:\n  - 1.0\n  - 1.10\nnext: main"), []string{"lts: 1.0 1.10", "next: main"})
}

func TestCommentsAreNoPartOfAPair(t *testing.T) {
	assert.DeepEqual(t, Lines("---\n# a: b\nNo #1.txt: union  # why: c, d\na, b: c, d, e: f"), []string{"", "", "No #1.txt: union", "a, b: c, d", "e: f"})
}

func TestInvisibleCharactersSplitNoName(t *testing.T) {
	assert.DeepEqual(t, Words("\u200erelease/\u200b1.\u200b0\u00ad\u200bv2\u3000می\u200cرود"), []string{"release/1.0", "v2", "می\u200cرود"})
}

func FuzzLists(f *testing.F) {
	for _, seed := range []string{"a, b\nc", "`a`.", `"'a'"`, "“”", "\u200b.", "`", "- a: [b]", "[{a: }, &b *b]", "- \n- ? a", "["} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, list string) {
		for _, name := range Names(list) {
			assert.Assert(t, name != "" && !strings.ContainsFunc(name, func(r rune) bool { return r == ',' || unicode.IsSpace(r) }), "%q gives %q", list, name)
		}
		assert.Assert(t, !slices.Contains(Labels(list), ""), "%q", list)
	})
}

func TestABranchInACommentIsNone(t *testing.T) {
	for _, text := range []string{
		"a # now\n# old\n#b", "## Kept\r\na\r\n#\r\n#b", "- a # now\n#- old\n- '#b'", "[a, '#b'] # not old", "a #b\u00a0#\u00a0old",
	} {
		assert.DeepEqual(t, Branches(text), []string{"a", "#b"})
	}
}
