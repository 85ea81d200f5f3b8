package gitexec

import (
	"context"

	"github.com/org/backport-action/internal/fault"
	"github.com/org/backport-action/internal/git"
)

// SetRef points a ref that is no branch at a commit, whatever it held. An empty hash deletes the ref, if it is there.
func (r *Repository) SetRef(ctx context.Context, repo git.Repo, ref string, to git.Hash) (err error) {
	for range 3 { // a racing run may set it between the server's list of refs and our push
		if err = r.pushRefs(ctx, repo, []refUpdate{{ref: ref, to: to, forced: true}})[0]; fault.CauseOf(err) != fault.Stale {
			break
		}
	}
	return err
}
