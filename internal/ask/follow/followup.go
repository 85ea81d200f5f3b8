package follow

import (
	"context"
	"fmt"
	"slices"

	"github.com/org/backport-action/backport"
	"github.com/org/backport-action/internal/ask/target"
	"github.com/org/backport-action/internal/change/followup"
	"github.com/org/backport-action/internal/fault"
	"github.com/org/backport-action/internal/forge"
	"github.com/org/backport-action/internal/git"
)

// A Sequel is a follow-up: a merged pull request that reverts or fixes earlier ones.
type Sequel struct {
	Number int
	links  []followup.Link
}

// readLinks returns what the commits and the descriptions of the newly merged pull requests revert or
// fix, and the pull requests that brought those.
func (f *Follower) readLinks(ctx context.Context, commits []git.Commit, merged, known []forge.Pull) ([]followup.Link, []Sequel, error) {
	texts := slices.Clone(commits)
	for _, pull := range merged {
		if followup.MayLink(pull) {
			texts = append(texts, followup.Description(pull))
		}
	}
	finder := &followup.Finder{GitHub: f.GitHub, Repo: f.Settings.Repo, Known: known}
	links, err := finder.Links(ctx, texts)
	if err == nil {
		links, err = f.withStacks(ctx, links, known)
	}
	if err != nil {
		return nil, nil, fmt.Errorf("cannot find what the new commits revert or fix: %w", err)
	}
	// One text of a commit may say exactly what another leaves open.
	exact := slices.DeleteFunc(slices.Clone(links), func(l followup.Link) bool { return l.Original == 0 })
	links = slices.DeleteFunc(links, func(l followup.Link) bool {
		return l.Original == 0 && slices.ContainsFunc(exact, func(e followup.Link) bool { return e.Reverts && e.Commit.Hash == l.Commit.Hash })
	})

	var followUps []Sequel
	for _, link := range exact {
		number, err := finder.PullOf(ctx, string(link.Commit.Hash))
		if err != nil {
			return nil, nil, fmt.Errorf("cannot find the pull request of %s: %w", link.Commit.Hash.Short(), err)
		}
		// A backport of a revert or of a fix says the same, and has been where it is needed.
		pull, listed := forge.Newest(known, func(p forge.Pull) bool { return p.Number == number })
		if number == 0 || number == link.Original || listed && f.IsBackport(pull) {
			continue
		}
		at := slices.IndexFunc(followUps, func(u Sequel) bool { return u.Number == number })
		if at < 0 {
			at, followUps = len(followUps), append(followUps, Sequel{Number: number})
		}
		if !slices.ContainsFunc(followUps[at].links, func(l followup.Link) bool { return l.Original == link.Original }) {
			followUps[at].links = append(followUps[at].links, link)
		}
	}
	return links, followUps, nil
}

// Gaps returns the branches that have what a follow-up reverts or fixes, and that it neither has reached
// nor asks for. It also returns whoever merged the follow-up.
func (f *Follower) Gaps(ctx context.Context, round Round, u Sequel, record backport.Record) (gaps []followup.Gap, merger string, err error) {
	if err := f.shortOfCalls(round); err != nil {
		return nil, "", err
	}
	var later forge.Pull
	for _, link := range u.links {
		original, earlier, wanted, err := f.wentTo(ctx, link.Original, record)
		if err != nil {
			return nil, "", err
		}
		if len(wanted) == 0 {
			continue
		}
		if later.Number == 0 {
			later, err = f.GitHub.Pull(ctx, f.Settings.Repo, u.Number)
		}
		if err != nil {
			return nil, "", fmt.Errorf("cannot read #%d: %w", u.Number, err)
		}
		own := f.Finder.Own(ctx, later)
		wanted = slices.DeleteFunc(wanted, func(r backport.Request) bool {
			asked := slices.ContainsFunc(own, func(o backport.Request) bool { return o.Target.Is(r.Target) })
			return asked || later.Base.Name != original.Base.Name
		})
		gaps = append(gaps, f.gapsAmong(ctx, link, original, later, earlier, wanted)...)
	}
	if !later.MergedBy.Bot {
		merger = later.MergedBy.Login
	}
	if merger == "" && !later.Author.Bot { // a merge queue, say, merged it
		merger = later.Author.Login
	}
	return gaps, merger, nil
}

// wentTo returns an original, its record, and a request for each branch that it may have gone to and
// that has no row in the follow-up's record.
func (f *Follower) wentTo(
	ctx context.Context, number int, followUps backport.Record,
) (original forge.Pull, record backport.Record, requests []backport.Request, err error) {
	original, err = f.GitHub.Pull(ctx, f.Settings.Repo, number)
	if fault.CauseOf(err) == fault.NotFound || err == nil && !original.Merged() {
		return original, nil, nil, nil
	}
	if err == nil {
		record, err = f.Records(ctx, number)
	}
	if err != nil {
		return original, nil, nil, fmt.Errorf("cannot read #%d: %w", number, err)
	}
	var names []string
	for _, row := range record {
		names = append(names, row.Target.String())
	}
	for _, own := range f.Finder.Own(ctx, original) {
		names = append(names, own.Target.String())
	}
	requests = slices.DeleteFunc(f.Finder.Named(ctx, slices.DeleteFunc(names, func(name string) bool { return name == "" })),
		func(r backport.Request) bool { return r.Err != nil || followUps.Find(r.Target).Status != "" })
	for i := range requests {
		requests[i].Source = target.ByBackport
	}
	return original, record, requests, nil
}

// gapsAmong asks the pipeline what the branches have now: a row may be out of date.
func (f *Follower) gapsAmong(
	ctx context.Context, link followup.Link, original, later forge.Pull, record backport.Record, requests []backport.Request,
) []followup.Gap {
	ask := func(pull forge.Pull, record backport.Record) backport.Record {
		if len(requests) == 0 {
			return nil
		}
		return f.DryRun(ctx, backport.Batch{Pull: pull, Via: backport.ViaFollow, Requests: requests}, record)
	}
	before := ask(original, record)
	// A fix is likeliest while its change soaks, and may be forgotten by the time that arrives.
	waits := func(to forge.Target) bool {
		status := before.Find(to).Status
		return unfinished(record.Find(to)) && status != backport.StatusExists && status != backport.StatusPresent
	}
	requests = slices.DeleteFunc(slices.Clone(requests), func(r backport.Request) bool {
		row := before.Find(r.Target)
		arrived := row.Status == backport.StatusPresent && row.Cause != ""
		// The open backport of a reverted change is stopped, and so needs no revert.
		return !arrived && (link.Reverts || row.Status != backport.StatusExists && !waits(r.Target))
	})
	after := ask(later, nil)
	var gaps []followup.Gap
	for _, request := range requests {
		if after.Find(request.Target).Status == "" {
			open := before.Find(request.Target).Status == backport.StatusExists
			gaps = append(gaps, followup.Gap{Link: link, Target: request.Target, Open: open, Waits: waits(request.Target)})
		}
	}
	return gaps
}
