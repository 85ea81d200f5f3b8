package slash

import (
	"strings"
	"testing"

	"gotest.tools/v3/assert"
)

var usual Names

func to(words ...string) Command { return Command{Words: words} }

func TestEveryFormOfTheCommandIsRead(t *testing.T) {
	for comment, want := range map[string][]Command{
		"/backport":                        {{}},
		"/backport.":                       {{}},
		"/backport a b":                    {to("a", "b")},
		"/BackPort Release/1.0":            {to("Release/1.0")},
		"/backport: a, b.":                 {to("a", "b")},
		"/backport\t`a`\u00a0“b”  ":        {to("a", "b")},
		"\ufeff  /backport a":              {to("a")},
		"/backport repo:a o/repo:b :c":     {to("repo:a", "o/repo:b", ":c")},
		"/backport İzmir":                  {to("İzmir")},
		"/backport a <!-- b -->":           {to("a")},
		"/backport a help disable now":     {to("a", "help", "disable", "now")},
		"/backport disable":                {{Disable: true}},
		"/backport DISABLE repo a":         {{Disable: true, Words: []string{"repo", "a"}}},
		"/backport disable disable":        {{Disable: true, Words: []string{"disable"}}},
		"/backport --now a":                {{Now: true, Words: []string{"a"}}},
		"/backport a —NOW":                 {{Now: true, Words: []string{"a"}}},
		"/backport --with-prerequisites":   {{WithPrerequisites: true}},
		"/backport --Force a":              {{Force: true, Words: []string{"a"}}},
		"/backport help":                   {{Help: true}},
		"/backport a --help":               {{Help: true}},
		"Hi\r\n/backport a\r/backport b\n": {to("a"), to("b")},
	} {
		t.Run(comment, func(t *testing.T) { assert.DeepEqual(t, usual.Parse(comment), want) })
	}
}

func TestAMistypedCommandSaysWhatIsWrong(t *testing.T) {
	for comment, want := range map[string]string{
		"/backport --nwo a":         "`--nwo` is not an option",
		"/backport a -":             "`-` is not an option",
		"/backport disable --now a": "takes no options",
		"/backport=release/1.0":     "a space must follow",
		"/backport:release/1.0":     "a space must follow",
	} {
		t.Run(comment, func(t *testing.T) {
			commands := usual.Parse(comment)
			assert.Equal(t, len(commands), 1)
			assert.Assert(t, strings.Contains(commands[0].Mistake, want), commands[0].Mistake)
			assert.Equal(t, len(commands[0].Words), 0)
		})
	}
}

// inert are texts that mention the command and do not give it. Each ends the blocks that it opens.
var inert = []string{
	"Please /backport x",
	"/backports x",
	"/backport-x",
	"/backport/x",
	"`/backport x`",
	"Write `this:\n/backport x\n` to ask",
	"``\n/backport `x`\n``",
	"- /backport x",
	"> /backport x",
	">> /backport x",
	"    /backport x",
	"\t/backport x",
	"```\n/backport x\n```",
	"~~~sh\n/backport x\n~~~",
	"````\n```\n/backport x\n```\n````",
	"```\n~~~\n/backport x\n```",
	"```\n    ```\n/backport x\n```",
	"1. ```\n   /backport x\n   ```",
	"<pre>\n/backport x\n</PRE>",
	"<blockquote>\n/backport x\n</blockquote>",
	"<!-- /backport x -->",
	"<!-- a --> /backport x",
	"<!--\n/backport x\n-->",
	"<!--\n```\n/backport x\n-->",
	"See <!--\n/backport x\n-->",
	"<!--\n--> and <!--\n/backport x\n-->",
	"```\n<!--\n```",
	"Write `<!--` or ```a``` here",
}

func TestQuotesCodeAndCommentsHoldNoCommand(t *testing.T) {
	for _, text := range inert {
		t.Run(text, func(t *testing.T) {
			assert.Equal(t, len(usual.Parse(text)), 0)
			assert.DeepEqual(t, usual.Parse(text+"\n/backport a"), []Command{to("a")})
		})
	}
}

func TestABlockThatNeverEndsHidesTheRest(t *testing.T) {
	for _, opening := range []string{"```", "<!--", "<pre>"} {
		assert.Equal(t, len(usual.Parse(opening+"\n/backport x")), 0, opening)
	}
	assert.DeepEqual(t, usual.Parse("An arrow <!-- in a sentence\n/backport a"), []Command{to("a")})
}

func TestTheUsageShowsOnlyFormsThatWork(t *testing.T) {
	for line := range strings.SplitSeq(usual.Usage(), "\n") {
		form, _, _ := strings.Cut(line, "  ")
		commands := usual.Parse(form)
		assert.Equal(t, len(commands), 1, form)
		assert.Equal(t, commands[0].Mistake, "")
	}
}
