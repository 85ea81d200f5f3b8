package slash

import (
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"gotest.tools/v3/assert"
)

func oneOf(random *rand.Rand, choices ...string) string { return choices[random.IntN(len(choices))] }

// randomCommand returns a command, and one of the ways in which a person might write it.
func randomCommand(random *rand.Rand) (Command, string) {
	var c Command
	var words []string
	for range random.IntN(4) {
		word := oneOf(random, "release/1.0", "v2", "lts:master", ":main", "acme/lts:1.x", "release/*", "été", "a-b_c", "now")
		quote := oneOf(random, "", "", "`", `"`, "'")
		c.Words, words = append(c.Words, word), append(words, quote+word+quote)
	}
	addOption := func(spellings ...string) {
		words = slices.Insert(words, random.IntN(len(words)+1), oneOf(random, spellings...))
	}
	if c.Disable = random.IntN(4) == 0; c.Disable {
		words = slices.Insert(words, 0, oneOf(random, "disable", "Disable"))
	}
	if c.Now = !c.Disable && random.IntN(3) == 0; c.Now {
		addOption("--now", "—now", "--NOW")
	}
	if c.WithPrerequisites = !c.Disable && random.IntN(3) == 0; c.WithPrerequisites {
		addOption("--with-prerequisites", "–with-prerequisites")
	}
	return c, oneOf(random, "/backport ", "/BACKPORT\t", "  /Backport  ") + strings.Join(words, oneOf(random, " ", ", ", "\t", "\u00a0"))
}

func TestCommandsAreFoundInOrderAmongAnyProse(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	for range 2000 {
		var want []Command
		var parts []string
		for range random.IntN(8) {
			if random.IntN(2) == 0 {
				parts = append(parts, oneOf(random, inert...))
				continue
			}
			c, line := randomCommand(random)
			want, parts = append(want, c), append(parts, line)
		}
		comment := strings.Join(parts, oneOf(random, "\n", "\n\n"))
		comment = strings.ReplaceAll(comment, "\n", oneOf(random, "\n", "\r\n"))
		if !assert.Check(t, slices.EqualFunc(usual.Parse(comment), want, sameCommand)) {
			t.Fatalf("%q gives %+v, want %+v", comment, usual.Parse(comment), want)
		}
	}
}

func sameCommand(a, b Command) bool {
	return a.Help == b.Help && a.Disable == b.Disable && a.Now == b.Now && a.WithPrerequisites == b.WithPrerequisites &&
		a.Mistake == b.Mistake && slices.Equal(a.Words, b.Words)
}

func TestAnyJumbleOfMarkupKeepsTheRules(t *testing.T) {
	random := rand.New(rand.NewPCG(3, 4))
	for range 3000 {
		var text strings.Builder
		for range random.IntN(14) {
			text.WriteString(oneOf(random, "/backport", "\n/backport ", "\n", "\r", " ", "`", "```", "~~~", "<!--", "-->", "<!-->",
				"<pre>", "</pre>", ">", "--now", "disable", "help", ":", ".", ",", "'", "x", "\xff", "İ"))
		}
		checkParse(t, text.String())
	}
}

func FuzzParse(f *testing.F) {
	for _, seed := range append([]string{usual.Usage(), "/backport `a`, b. <!-- c -->", "/backport disable\r\n/backport —now"}, inert...) {
		f.Add(seed)
	}
	f.Fuzz(checkParse)
}

func checkParse(t *testing.T, comment string) {
	t.Helper()
	commands := usual.Parse(comment)
	assert.Assert(t, len(commands) <= strings.Count(strings.ToLower(comment), "/backport"), "%q", comment)
	for _, c := range commands {
		answered := c.Help || c.Mistake != ""
		assert.Assert(t, !answered || !c.Disable && len(c.Words) == 0, "%q is both answered and carried out", comment)
		for _, word := range c.Words {
			assert.Assert(t, !strings.HasPrefix(word, "-"), "%q gives an option as a target", comment)
		}
	}

	lines := strings.NewReplacer("\r\n", "\n", "\r", "\n").Replace(comment)
	fence := strings.Repeat("`", strings.Count(comment, "`")+3)
	for _, hidden := range []string{
		"> " + strings.ReplaceAll(lines, "\n", "\n> "),
		fence + "\n" + comment + "\n" + fence,
		"<!--\n" + strings.ReplaceAll(comment, ">", "") + "\n-->",
	} {
		assert.Equal(t, len(usual.Parse(hidden)), 0, "%q", hidden)
	}
}
