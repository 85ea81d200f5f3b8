package trigger

import (
	"context"
	"testing"
	"time"

	"gotest.tools/v3/assert"

	"github.com/org/backport-action/internal/forge"
	"github.com/org/backport-action/internal/git"
)

// laggingHub has #1, which was merged into main as the commit "tip". Its clock moves only by Sleep.
type laggingHub struct {
	GitHub
	linkedAfter, closedAfter time.Duration
	waited                   time.Duration
}

func (h *laggingHub) Sleep(_ context.Context, d time.Duration) error {
	h.waited += d
	return nil
}

func (h *laggingHub) mergedAfter(lag time.Duration) []forge.Pull {
	if h.waited < lag {
		return nil
	}
	return []forge.Pull{{Number: 1, MergedAt: time.Unix(1, 0), MergeCommit: "tip", Base: forge.Branch{Name: "main"}}}
}

func (h *laggingHub) Pull(context.Context, git.Repo, int) (forge.Pull, error) {
	open := forge.Pull{Number: 1, Open: true, Base: forge.Branch{Name: "main"}}
	return append(h.mergedAfter(h.closedAfter), open)[0], nil
}

func (h *laggingHub) PullsWith(context.Context, git.Repo, git.Hash) ([]forge.Pull, error) {
	return h.mergedAfter(h.linkedAfter), nil
}

func (h *laggingHub) ClosedSince(context.Context, git.Repo, string, time.Time) ([]forge.Pull, error) {
	return h.mergedAfter(h.closedAfter), nil
}

func TestAPushWaitsAsLongAsItLooksLikeAMerge(t *testing.T) {
	const s, never = time.Second, time.Hour
	for name, c := range map[string]struct {
		subject                  string
		byGitHub, forced         bool
		linkedAfter, closedAfter time.Duration

		found  int
		waited time.Duration
	}{
		"linked at once":           {closedAfter: never, found: 1},
		"only listed":              {linkedAfter: never, found: 1},
		"briefly unknown":          {linkedAfter: 2 * s, closedAfter: never, found: 1, waited: 3 * s},
		"committed by GitHub":      {byGitHub: true, linkedAfter: 13 * s, closedAfter: never, found: 1, waited: 15 * s},
		"named, and shown as open": {subject: "Fix (#1)", linkedAfter: never, closedAfter: 5 * s, found: 1, waited: 6 * s},
		"edited in the browser":    {byGitHub: true, linkedAfter: never, closedAfter: never, waited: 15 * s},
		"pushed directly":          {linkedAfter: never, closedAfter: never, waited: 3 * s},
		"forced":                   {forced: true, linkedAfter: never, closedAfter: never},
	} {
		t.Run(name, func(t *testing.T) {
			hub := &laggingHub{linkedAfter: c.linkedAfter, closedAfter: c.closedAfter}
			search := mergeSearch{github: hub, branch: "main", byGitHub: c.byGitHub, forced: c.forced, sleep: hub.Sleep}

			merged, err := search.find(t.Context(), []git.Commit{{Hash: "first"}, {Hash: "tip", Message: c.subject}})

			assert.NilError(t, err)
			assert.Equal(t, len(merged), c.found)
			assert.Equal(t, hub.waited, c.waited)
		})
	}
}
