package pull

import (
	"testing"

	"gotest.tools/v3/assert"
	is "gotest.tools/v3/assert/cmp"

	"github.com/org/backport-action/internal/change/seal"
	"github.com/org/backport-action/internal/forge"
)

func newHubWithReviews(t *testing.T) *hub {
	t.Helper()
	h := newHub(t)
	h.options.CopyReviewers, h.options.Reviewers = true, []string{"extra", "ANN"}
	h.backport.Original.Requested = users("bo", "acme/core")
	h.extras.Reviewed = func() ([]forge.User, error) { return users("ann", "Author", "lint[bot]", "", "opener"), nil }
	return h
}

func TestThoseWhoReviewedOrWereAskedAreAskedAgain(t *testing.T) {
	for name, c := range map[string]struct {
		change func(*hub)
		want   []forge.User
	}{
		"not bots, nor either author":       {func(*hub) {}, users("ann", "bo", "acme/core", "extra")},
		"no team of another owner":          {func(h *hub) { h.backport.Repo = longTerm }, users("ann", "bo", "extra")},
		"only those named, without copying": {func(h *hub) { h.options.CopyReviewers = false }, users("extra", "ANN")},
		"nobody for a conflict":             {func(h *hub) { h.backport.Kind = seal.Conflict }, nil},
		"nobody for an empty commit":        {func(h *hub) { h.backport.Kind = seal.Empty }, nil},
		"not one who has reviewed the backport": {
			func(h *hub) { h.found(); h.reviewed = users("bo") }, users("ann", "acme/core", "extra"),
		},
		"nobody while its reviews cannot be read": {func(h *hub) { h.found(); h.failing["reviews"] = errOutage }, nil},
	} {
		t.Run(name, func(t *testing.T) {
			h := newHubWithReviews(t)
			c.change(h)

			h.complete()

			assert.DeepEqual(t, h.pull.Requested, c.want)
		})
	}
}

func TestATeamThatCannotBeAskedStopsNobodyElse(t *testing.T) {
	h := newHubWithReviews(t)
	h.failing["acme/core"] = errRefused

	pending, warnings := h.complete()

	assert.DeepEqual(t, h.pull.Requested, users("ann", "bo", "extra"))
	assert.Check(t, is.Len(pending, 0))
	assert.Check(t, is.Contains(warnings, "`acme/core`"))
}

func TestUnreadableReviewsOfTheOriginalStopNobodyElse(t *testing.T) {
	h := newHubWithReviews(t)
	h.extras.Reviewed = func() ([]forge.User, error) { return nil, errOutage }

	pending, _ := h.complete()

	assert.DeepEqual(t, h.pull.Requested, users("bo", "acme/core", "extra", "ANN"))
	assert.DeepEqual(t, pending, []string{"reviewers"})
}
