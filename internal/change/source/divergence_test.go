package source

import (
	"fmt"
	"strings"
	"testing"

	"gotest.tools/v3/assert"

	"github.com/org/backport-action/internal/fault"
	"github.com/org/backport-action/internal/git"
)

// diverge compares the base up to before with a target, when only those two commits have been fetched.
func (h *history) diverge(t *testing.T, before, tip git.Hash) Divergence {
	t.Helper()
	assert.NilError(t, h.Fetch(t.Context(), git.Repo{}, 1, before, tip))
	h.depths = nil
	d, err := h.finder().Diverge(t.Context(), Landing{Before: h.commits[before]}, git.Repo{}, tip, "")
	assert.NilError(t, err)
	return d
}

func TestADivergenceHasTheBasesFirstParentsAndAllOfTheTargetsOwnCommits(t *testing.T) {
	h := newHistory("fork root +shared; a fork +a; side fork +side; m a side; x fork +x; y fork +y; tip x y")

	d := h.diverge(t, "m", "tip")

	assert.Equal(t, sketchOf(d.Base), "m +side; a +a")
	assert.Equal(t, sketchOf(d.Target), "x +x; y +y; tip +y")
}

func TestBranchesWithNoCommonHistoryDivergeFromTheirRoots(t *testing.T) {
	d := newHistory("a root +a; other +first; tip other +x").diverge(t, "a", "tip")

	assert.Equal(t, sketchOf(d.Base), "a +a")
	assert.Equal(t, sketchOf(d.Target), "tip +x")
}

func TestHistoryIsDeepenedOnlyUntilTheBranchesMeet(t *testing.T) {
	line := []string{"0 root"}
	for i := range 1000 {
		line = append(line, fmt.Sprint(i+1, i))
	}
	for behind, depths := range map[int][]int{10: {160}, 200: {160, 640}} {
		h := newHistory(fmt.Sprintf("%s; tip %d", strings.Join(line, ";"), 1000-behind))

		d := h.diverge(t, "1000", "tip")

		assert.Equal(t, len(d.Base), behind)
		assert.DeepEqual(t, h.depths, depths)
	}
}

func TestATargetThatCannotBeFetchedHasNoDivergence(t *testing.T) {
	h := newHistory("a root +a")
	assert.NilError(t, h.Fetch(t.Context(), git.Repo{}, 1, "a"))

	_, err := h.finder().Diverge(t.Context(), Landing{Before: h.commits["a"]}, git.Repo{}, "gone", "")

	assert.Equal(t, fault.CauseOf(err), fault.NotFound)
}
