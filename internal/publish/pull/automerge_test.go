package pull

import (
	"testing"

	"gotest.tools/v3/assert"
	is "gotest.tools/v3/assert/cmp"

	"github.com/org/backport-action/internal/change/seal"
	"github.com/org/backport-action/internal/fault"
	"github.com/org/backport-action/internal/forge"
)

func TestOnlyAnExactPickThatIsNoDraftGetsAutoMerge(t *testing.T) {
	for name, c := range map[string]struct {
		change func(*hub)
		want   forge.MergeMethod
	}{
		"clean":                {func(*hub) {}, "rebase"},
		"union-merged":         {func(h *hub) { h.backport.Kind = seal.UnionMerged }, "rebase"},
		"switched off":         {change: func(h *hub) { h.options.AutoMerge = "" }},
		"adapted":              {change: func(h *hub) { h.backport.Kind = seal.Adapted }},
		"a conflict":           {change: func(h *hub) { h.backport.Kind = seal.Conflict }},
		"an empty commit":      {change: func(h *hub) { h.backport.Kind = seal.Empty }},
		"meant to be a draft":  {change: func(h *hub) { h.options.Draft = true }},
		"made a draft by hand": {change: func(h *hub) { h.found(); h.pull.Draft = true }},
	} {
		t.Run(name, func(t *testing.T) {
			h := newHub(t)
			h.options.AutoMerge, h.noDrafts = "rebase", true // so that being a draft is not what stops it
			c.change(h)

			h.complete()

			assert.Equal(t, h.merge, forge.AutoMerge{Method: c.want})
		})
	}
}

func TestASquashGetsTheFinalTitleAndTheTrailers(t *testing.T) {
	h := newHub(t)
	h.options.AutoMerge, h.options.Title = forge.Squash, h.template("{title}, as {backport_number}")

	h.complete()

	assert.Equal(t, h.merge, forge.AutoMerge{
		Method: forge.Squash, Headline: "Fix it, as 2 (#2)", Body: "Co-authored-by: Ann\nBackport-of: #1",
	})
}

func TestTheSquashOfABackportThatWasFoundWaitsForItsCommits(t *testing.T) {
	h := newHub(t)
	h.options.AutoMerge, h.failing["commits"] = forge.Squash, errOutage
	h.found()

	pending, _ := h.complete()
	assert.DeepEqual(t, pending, []string{"auto-merge"})
	assert.Equal(t, h.merge, forge.AutoMerge{})

	clear(h.failing)
	h.complete()
	assert.Equal(t, h.merge.Body, "Co-authored-by: Listed")
}

func TestARequestThatMustNotBeMergedUnseenIsAWarning(t *testing.T) {
	h := newHub(t)
	h.options.AutoMerge = "merge"
	h.extras.MayMerge = func() error { return fault.New(fault.Refused, "a triager asked for it") }

	pending, warnings := h.complete()

	assert.Equal(t, h.merge, forge.AutoMerge{})
	assert.Check(t, is.Len(pending, 0))
	assert.Check(t, is.Contains(warnings, "a triager asked for it"))
}
