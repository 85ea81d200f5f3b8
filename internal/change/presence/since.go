package presence

import (
	"context"
	"slices"

	"github.com/org/backport-action/internal/change/source"
	"github.com/org/backport-action/internal/forge"
)

// Since returns the original's backports among the latest pull requests that were opened, merged or
// closed after the branch was read, newest first.
func (c *Checker) Since(ctx context.Context, l source.Landing, b Branch, latest []forge.Pull) ([]Backport, error) {
	known := func(p forge.Pull) bool {
		return p.Base.Name != b.Target.Name || !p.Open && p.UpdatedAt.Before(b.since()) ||
			slices.ContainsFunc(b.Pulls, func(old forge.Pull) bool { return old.Number == p.Number && old.Open == p.Open })
	}
	return c.backportsAmong(ctx, changeOf(l, c.Git), b.Query, slices.DeleteFunc(newestFirst(latest), known))
}
