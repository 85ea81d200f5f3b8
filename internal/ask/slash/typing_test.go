package slash

import (
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"gotest.tools/v3/assert"
	"gotest.tools/v3/assert/cmp"
)

func TestAnyUsualTypingGivesTheCleanCommand(t *testing.T) {
	random := rand.New(rand.NewPCG(7, 8))
	for range 2000 {
		var want, written []string
		for range 1 + random.IntN(3) {
			branch := oneOf(random, "release/1.1", "8.x", "v2", "lts:1.10", "stable_1/2.0")
			mark := oneOf(random, "", "", "**", "*", "_", "`", "***")
			want, written = append(want, branch), append(written, mark+branch+mark)
		}
		space := oneOf(random, " ", "\u00a0", "\u3000", " \u200b", "\u2009\u200e")
		comment := oneOf(random, "", "\u00a0", "\u200b") + oneOf(random, "/backport", "**/backport**", "/Backport") +
			oneOf(random, space, ","+space, ":"+space, space+"to"+space, "\n", " to\r\n", "\n\n", ":\n- ") +
			strings.Join(written, oneOf(random, space, ", ", " and ", "\n", ",\n")) +
			oneOf(random, "", "?", ".", "\n\nThanks!")

		commands := usual.Parse(comment)

		assert.Assert(t, len(commands) == 1 && slices.Equal(commands[0].Words, want), "%q gives %+v", comment, commands)
	}
}

func TestAGlobNeedsAStarThatIsNotEmphasis(t *testing.T) {
	for text, want := range map[string]Command{
		"release/*":                to("release/*"),
		"release/1.* stable/2.*":   to("release/1.*", "stable/2.*"),
		"release/*.*":              to("release/*.*"),
		"release/*.x stable/*.x":   to("release/*.x", "stable/*.x"),
		"*-stable release/**":      to("*-stable", "release/**"),
		`release/\* **v1.***`:      to("release/*", "v1.*"),
		"`*1.1*` release/*?":       to("*1.1*", "release/*"),
		"release/**1.1**":          to("release/1.1"),
		"[a](https://example.com)": to("a"),
		"[a, b]":                   to("a", "b"),
		"a ?":                      to("a"),
		":to":                      to(":to"),
	} {
		t.Run(text, func(t *testing.T) { assert.DeepEqual(t, usual.Parse("/backport "+text), []Command{want}) })
	}
}

func TestWhatCouldMeanTwoThingsIsAnswered(t *testing.T) {
	for comment, want := range map[string]string{
		"/backport release/1.?":                   "needs a `*`",
		"/backport release/1.[01]":                "needs a `*`",
		"/backport release/1.1**":                 "bold or as a glob",
		"/backport ** release/1.1 **":             "bold or as a glob",
		"/backport to":                            "no branch follows",
		"/backport ?":                             "no branch follows",
		"/backport?":                              "a space must follow",
		"/backport\nrelease/1.0 does not need it": "below the command",
		"/backport\n```\nrelease/1.0\n```":        "below the command",
	} {
		commands := usual.Parse(comment)
		assert.Assert(t, len(commands) == 1 && len(commands[0].Words) == 0, "%q gives %+v", comment, commands)
		assert.Check(t, cmp.Contains(commands[0].Mistake, want), comment)
	}
}

func TestWordsBelowACommandThatMayBeTargetsAreKeptForALookUp(t *testing.T) {
	for text, want := range map[string]Command{
		"\nThanks for this":                       {Below: []string{"Thanks"}},
		"\nfor release/1.0":                       {Below: []string{"for", "release/1.0"}},
		"\n- [x] 1.0\n- [ ] 1.1":                  {Below: []string{"1.0", "1.1"}},
		"\n\nThanks\n\nWe need it (in 1.0).":      {Below: []string{"Thanks", "1.0"}},
		"\n\nThanks\n> 1.0 is old":                {Below: []string{"Thanks"}},
		" a,\nstable":                             {Words: []string{"a"}, Below: []string{"stable"}},
		" a\n\nrelease/1.0":                       {Words: []string{"a"}, Below: []string{"release/1.0"}},
		"\n- 1.0\n- 1.1 (the last LTS)":           {Words: []string{"1.0"}, Below: []string{"1.1"}},
		" 1.0\n1.0 only":                          to("1.0"),
		" a\nrelease/1.0 does not need it":        to("a"),
		" a\n\nThese do not need it:\n- 1.0\n- 2": to("a"),
	} {
		t.Run(text, func(t *testing.T) { assert.DeepEqual(t, usual.Parse("/backport"+text), []Command{want}) })
	}
}

func TestTheCommandAnswersToItsOwnNamesAlone(t *testing.T) {
	names, err := NewNames([]string{"/pick", "@bot", "@bot  backport"})
	assert.NilError(t, err)

	assert.DeepEqual(t, names.Parse("/PICK a\n@bot, backport to b\n/backport c\n/pickle d\n@bots e"), []Command{to("a"), to("b")})
	assert.Equal(t, names.Code("--now", "a"), "`/pick --now a`")
	assert.Assert(t, !strings.Contains(names.Usage()+names.Parse("/pick --nwo")[0].Mistake, "/backport"))
	assert.Equal(t, len(Off.Parse("/backport a")), 0)
}
