package backport

import (
	"context"
	"fmt"

	"github.com/org/backport-action/internal/markdown"
)

// MaxTargets is the most that one pull request may have in a run.
const MaxTargets = 50

const maxCommits = 1000

// admit settles the requests that need no look at the target.
func (r *run) admit(ctx context.Context, j *job) error {
	switch {
	case j.Disable:
		return r.disable(ctx, j)
	case j.UpToDate:
		j.result = j.recorded
		j.result.Pull = r.pull.Number
	case !r.via.personal() && r.stillDisabled(j):
		j.finish(StatusSkipped, causeDisabled, j.recorded.Reason)
	case r.via == ViaEvent && r.pull.Open && CauseOf(j.Err) == causeNoBranch:
		j.finish(StatusWaiting, causeUnmerged, Explain(j.Err)) // it may be cut before the merge
	case j.Err != nil:
		j.result.Mistyped = !r.via.automatic() && j.Source == sourceHand && j.NamesNothing()
		return j.Err
	case !r.pull.Merged() && !r.pull.Open:
		return Mistake(fmt.Sprintf("#%d was closed without being merged, so there is nothing to backport. Ask on the one that was merged", r.pull.Number))
	case r.pull.Open && r.via != ViaCommand && r.via != ViaEvent:
		return Mistake(fmt.Sprintf("#%d is not merged yet. Ask again after the merge, or comment %s there to have it follow the merge",
			r.pull.Number, markdown.Code("/backport "+j.Target.String())))
	case j.repo.Is(r.pull.Repo) && j.Target.Branch == r.pull.Base.Name:
		j.finish(StatusSkipped, "", "This is the pull request's own base.")
	case r.pull.Commits > maxCommits:
		return r.overLimit(fmt.Sprintf("%d commits, and the limit is 1,000. Backport it by hand", r.pull.Commits))
	}
	return nil
}

// overLimit is remembered only for the sweep's sake, which would otherwise report it every time.
func (r *run) overLimit(text string) error {
	text = fmt.Sprintf("#%d has %s", r.pull.Number, text)
	if r.via.automatic() {
		return refuse(CauseRefused, text)
	}
	return Mistake(text)
}
