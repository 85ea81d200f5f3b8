package trigger

import (
	"context"
	"slices"
	"strings"

	"github.com/org/backport-action/backport"
	"github.com/org/backport-action/internal/fault"
	"github.com/org/backport-action/internal/forge"
)

// together asks for one backport of the originals, which are oldest first, for each of their targets.
// It returns them newest first, since the newest carries the others.
func (t *Triggers) together(ctx context.Context, names []name) []Original {
	batches := make([]backport.Batch, len(names))
	members := map[forge.Target][]string{}
	var unfit error
	for i, n := range names {
		batches[i] = t.batchOf(ctx, n)
		for _, request := range batches[i].Requests {
			members[request.Target] = append(members[request.Target], forge.IDOf(n.pull))
		}
		if !isFit(n) {
			unfit = fault.Mistake(forge.NameOf(n.pull, t.Settings.Repo) +
				" cannot be backported, so neither is what goes together with it. Ask again without it")
		}
	}
	var originals []Original
	for i, batch := range slices.Backward(batches) {
		for at, request := range batch.Requests {
			if ids := members[request.Target]; len(ids) > 1 {
				batch.Requests[at].Ask.Together = strings.Join(ids, " ")
			}
		}
		if unfit != nil && isFit(names[i]) {
			batch = batch.Failing(unfit)
		}
		originals = append(originals, planOf(batch.Pull.Number, Work{Batch: &batch}).Originals...)
	}
	return originals
}

func isFit(n name) bool { return n.err == nil && n.pull.Merged() }
