package pull

import (
	"strings"
	"testing"
	"unicode/utf8"

	"gotest.tools/v3/assert"
	is "gotest.tools/v3/assert/cmp"

	"github.com/org/backport-action/internal/change/seal"
)

func TestABackportIsOpenedFromItsHeadWithTheNotesAboveItsText(t *testing.T) {
	h := newHub(t)

	warnings := h.open("A note.\n\n")

	assert.Check(t, is.Len(warnings, 0))
	assert.Equal(t, h.pull.Head.Name+" to "+h.pull.Base.Name, "backport-1 to stable")
	assert.Equal(t, h.pull.Title, "[stable] Fix it")
	assert.Equal(t, h.pull.Body, "A note.\n\nBackport of #1 to `stable`.\n\nWhy.")
}

func TestUnfinishedWorkIsADraftOrElseSaysSoInItsTitle(t *testing.T) {
	for _, c := range []struct {
		kind         seal.Kind
		asked, draft bool
		warning      string
	}{
		{kind: seal.Clean},
		{kind: seal.Adapted},
		{kind: seal.Clean, asked: true, draft: true},
		{kind: seal.Conflict, draft: true, warning: "[has conflicts] "},
		{kind: seal.Empty, draft: true, warning: "[empty, to be filled] "},
	} {
		t.Run(string(c.kind), func(t *testing.T) {
			h := newHub(t)
			h.backport.Kind, h.options.Draft = c.kind, c.asked
			h.open("")
			assert.Equal(t, h.pull.Draft, c.draft)
			assert.Equal(t, h.pull.Title, "[stable] Fix it")

			h.noDrafts = true
			warnings := h.open("")
			assert.Check(t, !h.pull.Draft)
			assert.Equal(t, h.pull.Title, c.warning+"[stable] Fix it")
			assert.Equal(t, len(warnings) == 1, c.draft)
		})
	}
}

func TestATitleIsOneLineOfText(t *testing.T) {
	for _, c := range []struct{ template, title, want string }{
		{"{number} {author} {url} {base} {target}", "", "1 author https://example.com/1 main stable"},
		{"{subject}", "", "Caf\uFFFD"},
		{"[{target}] {title}", "[main] Fix it", "[stable] Fix it"},
		{"[{target}] {title}", "[stable] Fix it", "[stable] Fix it"},
		{"[{target}] {title}", "[ui] Fix it", "[stable] [ui] Fix it"},
		{"{title}\r\n{body}\n", "Fix it", "Fix it Why."},
		{"{title} (#{backport_number})", "Fix it", "Fix it"},
		{"{title}", " ", "Backport #1"},
	} {
		h := newHub(t)
		h.options.Title, h.backport.Original.Title, h.backport.Subject = h.template(c.template), c.title, "Caf\xe9"

		h.open("")

		assert.Equal(t, h.pull.Title, c.want)
	}
}

func TestInAnotherRepositoryReferencesNameTheSource(t *testing.T) {
	h := newHub(t)
	h.backport.Repo, h.backport.Original.Body = longTerm, "Fixes #7, not `#8`."
	h.options.Title = h.template("#{number}, or acme/widget#{number}")

	h.open("")

	assert.Equal(t, h.pull.Title, "acme/widget#1, or acme/widget#1")
	assert.Equal(t, h.pull.Body, "Backport of acme/widget#1 to `stable`.\n\nFixes acme/widget#7, not `#8`.")
}

func TestABacktickInTheTargetStaysInItsCodeSpan(t *testing.T) {
	h := newHub(t)
	h.backport.Target = "a`b"

	h.open("")

	assert.Check(t, is.Contains(h.pull.Body, "to `` a`b ``."))
}

func TestLongTextIsShortenedAndKeepsTheLink(t *testing.T) {
	h := newHub(t)
	h.options.Body = h.template("{body}\n\nFrom {url}")
	h.backport.Original.Title = strings.Repeat("é", 251) + " (#1)"
	h.backport.Original.Body = strings.Repeat("🙂", maxBody)

	h.open("")

	assert.Equal(t, h.pull.Title, "[stable] "+strings.Repeat("é", 241)+"… (#1)")
	assert.Equal(t, utf8.RuneCountInString(h.pull.Body), maxBody)
	assert.Equal(t, strings.TrimLeft(h.pull.Body, "🙂"),
		"…\n\nFrom https://example.com/1\n\n(Shortened. The whole text is in #1.)")
}
