package local

import (
	"context"
	"fmt"
	"slices"

	"github.com/org/backport-action/internal/change/pick"
	"github.com/org/backport-action/internal/change/prereq"
	"github.com/org/backport-action/internal/change/presence"
	"github.com/org/backport-action/internal/change/source"
	"github.com/org/backport-action/internal/fault"
	"github.com/org/backport-action/internal/forge"
	"github.com/org/backport-action/internal/git"
	"github.com/org/backport-action/internal/publish/pull"
)

// refuseEarly fails if a clean pick is empty or partial only because an earlier change's backport is still open.
// That would look like success, and the target would keep what the original undoes.
func (r *Resolver) refuseEarly(ctx context.Context, job *Job, f facts, alone trial) error {
	whole, err := pick.Whole(ctx, r.Git, f.has.Rest, pick.Series{Tree: alone.onto}, alone.Series)
	if whole || err != nil {
		return err
	}
	ctx, cancel := context.WithTimeout(ctx, searchTime)
	defer cancel()
	finder := prereq.Finder{GitHub: r.GitHub, Git: r.Git, Source: f.presence.Source, Presence: f.presence, Picker: pick.Picker{Git: r.Git}}
	awaited, err := finder.Awaited(ctx, prereq.Order{ // Asked makes the search thorough
		Landing: f.has.Rest, Target: f.has.Branch, Onto: alone.onto, Queue: openBackports{r, f}, Least: prereq.Asked,
	})
	if err != nil {
		return fmt.Errorf("cannot tell whether it has to wait for an earlier change: %w", err)
	}
	if len(awaited) == 0 {
		return nil
	}
	var earlier []prereq.Prerequisite
	for _, change := range awaited {
		earlier = append(earlier, change.Prerequisite)
	}
	return stopf("it builds on %s, which must reach the target first: picked now, some of it would be lost. "+
		"Merge or close what is open for that, and run this again. To pick it anyway, add `--force`",
		pull.ListPrerequisites(earlier, job.Repo, job.Repo))
}

// openBackports is the [prereq.Queue] of the changes that have an open backport.
type openBackports struct {
	r *Resolver
	f facts
}

func (q openBackports) Numbers(context.Context) (map[int]bool, error) {
	numbers := map[int]bool{}
	for _, number := range slices.Concat(q.f.presence.OpenOriginals(q.f.has.Branch, q.f.backport.Original.Repo)) {
		numbers[number] = true
	}
	return numbers, nil
}

func (q openBackports) Pulls(ctx context.Context, numbers []int) (merged []forge.Pull, all bool, _ error) {
	for _, number := range numbers {
		original, err := q.r.GitHub.Pull(ctx, q.f.backport.Original.Repo, number)
		if err != nil && fault.CauseOf(err) != fault.NotFound { // a backport's text may name any number
			return nil, false, err
		}
		if original.Merged() {
			merged = append(merged, original)
		}
	}
	return merged, true, nil
}

func (q openBackports) Place(ctx context.Context, l source.Landing) (prereq.Place, error) {
	query := presence.Query{Original: l.Pull, Repo: q.f.backport.Repo, Target: q.f.has.Branch.Target}
	backports, err := q.f.presence.Backports(ctx, l, query)
	if at := slices.IndexFunc(backports, func(b presence.Backport) bool { return b.Open }); at >= 0 {
		return prereq.Place{Progress: prereq.Coming, Backport: backports[at].Pull}, err
	}
	return prereq.Place{}, err
}

func (q openBackports) ChangeOf(ctx context.Context, open forge.Pull) (git.Change, error) {
	fork, err := q.r.GitHub.MergeBase(ctx, open)
	if err != nil {
		return git.Change{}, err
	}
	return q.f.presence.Source.OpenChange(ctx, open, fork)
}
