package follow

import (
	"context"
	"fmt"
	"slices"
	"time"

	"github.com/org/backport-action/internal/ask/target"
	"github.com/org/backport-action/internal/change/followup"
	"github.com/org/backport-action/internal/change/presence"
	"github.com/org/backport-action/internal/fault"
	"github.com/org/backport-action/internal/forge"
	"github.com/org/backport-action/internal/git"
)

const (
	// reservedCalls are left for finishing a backport, and for the repository's other workflows.
	reservedCalls = 50
	// callsPerPull is a generous guess at what one pull request costs.
	callsPerPull = 20
	// A sweep reads so many of a base's newest commits for reverts and fixes: a page, or with work in hand three.
	fewCommits, manyCommits = 100, 300
)

// Sweep returns the round of the schedule: unfinished work, every open backport, and what happened in
// the last two days, whose events may have been lost.
func (f *Follower) Sweep(ctx context.Context) (Round, error) {
	round := Round{sweep: true, since: f.Now().Add(-target.LookBack)}
	l := f.newLeads()
	if err := f.addUnfinished(ctx, l); err != nil {
		return Round{}, fmt.Errorf("cannot list the pull requests to sweep: %w", err)
	}
	open, closed, err := f.listAll(ctx, round.since)
	if err != nil {
		return Round{}, fmt.Errorf("cannot list the pull requests to sweep: %w", err)
	}
	round.listed = refsOf(open)
	for _, pull := range slices.Concat(open, closed) {
		originals := l.addBackport(pull)
		labelled := len(f.Settings.Labels) > 0 && pull.HasLabel(f.Settings.Labels[0])
		if pull.Open && (len(originals) > 0 || labelled || presence.NamesCommit(pull)) {
			round.Open = append(round.Open, pull)
		}
	}
	if _, err := f.addEndedByCommit(ctx, l, closed); fault.CauseOf(err) == fault.RateLimit {
		return Round{}, err
	} else if err != nil {
		f.Warn(fault.Warning("cannot follow every backport", err))
	}
	merged := slices.DeleteFunc(closed, func(p forge.Pull) bool { return !p.Merged() || !p.Repo.Is(l.home) })
	for _, pull := range merged {
		if recent := f.mayAsk(pull, round.since); recent || l.byNumber[pull.Number] != nil {
			lead := l.of(pull.Number)
			lead.Pull, lead.recent = pull, recent
		}
	}

	links, followUps, err := f.sweepBases(ctx, l, open, merged, round.since)
	round.FollowUps, round.reverts = followUps, revertsIn(links)
	if fault.CauseOf(err) == fault.RateLimit {
		return Round{}, err
	} else if err != nil {
		f.Warn(fault.Warning("cannot look for recent reverts and fixes", err))
	}
	for _, pull := range merged { // the base's commits may have shown a title that has changed since
		if f.mayAsk(pull, round.since) {
			lead := l.of(pull.Number)
			lead.Pull, lead.recent = pull, true
		}
	}
	round.Leads = l.sorted()
	for _, lead := range round.Leads {
		round.Order = append(round.Order, lead.Pull.Number)
	}
	if calls, known := f.GitHub.Remaining(); known && calls < reservedCalls+callsPerPull*len(round.Leads) {
		round.Leads = inTurns(round.Leads, f.Settings.Soak, f.Now())
	}
	return round, nil
}

// mayAsk reports whether a pull request could have made a request since then. A title asks only at the merge.
func (f *Follower) mayAsk(pull forge.Pull, since time.Time) bool {
	return f.Finder.MayHaveTargets(pull) && (pull.MergedAt.After(since) || f.Finder.Names().Naming().NamesTargets(pull))
}

// listAll looks in every repository that may be a target. Another that cannot be read stops nothing.
func (f *Follower) listAll(ctx context.Context, since time.Time) (open, closed []forge.Pull, err error) {
	home := f.Settings.Repo
	for _, repo := range append([]git.Repo{home}, slices.DeleteFunc(slices.Clone(f.Settings.TargetRepos), home.Is)...) {
		// In this order, one that is closed between the two reads is in both, and not in neither.
		nowOpen, err := f.GitHub.OpenPulls(ctx, repo)
		var nowClosed []forge.Pull
		if err == nil {
			nowClosed, err = f.GitHub.ClosedSince(ctx, repo, "", since)
		}
		if err != nil && (repo == home || fault.CauseOf(err) == fault.RateLimit) {
			return nil, nil, err
		} else if err != nil {
			f.Warn(fault.Warning(fmt.Sprintf("cannot list the open backports of %s", repo), err))
		}
		open, closed = append(open, nowOpen...), append(closed, nowClosed...)
	}
	return open, closed, nil
}

// sweepBases marks the leads that recent commits of the default branch revert, and returns the links and follow-ups.
// On other bases, only the text of a merged pull request is read.
func (f *Follower) sweepBases(
	ctx context.Context, l leads, open, merged []forge.Pull, since time.Time,
) ([]followup.Link, []Sequel, error) {
	limit := fewCommits
	for _, lead := range l.byNumber {
		if lead.unfinished || len(lead.backports) > 0 {
			limit = manyCommits
		}
	}
	if len(l.byNumber) == 0 && len(merged) == 0 && !slices.ContainsFunc(open, presence.NamesCommit) {
		return nil, nil, nil
	}
	base, err := f.Finder.DefaultBranch(ctx)
	if err != nil {
		return nil, nil, err
	}
	commits, err := f.GitHub.RecentCommits(ctx, l.home, base, since, limit)
	if err != nil {
		return nil, nil, err
	}
	slices.Reverse(commits)
	recent := slices.DeleteFunc(slices.Clone(merged), func(p forge.Pull) bool { return p.MergedAt.Before(since) })
	f.Finder.Names().DoubtTitles(commits, recent)
	links, followUps, err := f.readLinks(ctx, commits, recent, merged)
	l.addCarriedReverts(open, links)
	for _, link := range links {
		for number, lead := range l.byNumber {
			lead.reverted = lead.reverted || link.Reverts && (link.Original == number || link.Original == 0 && !link.OfCommits)
		}
	}
	return links, followUps, err
}

// shortOfCalls returns the error that ends a sweep, once it is near the rate limit.
func (f *Follower) shortOfCalls(round Round) error {
	if calls, known := f.GitHub.Remaining(); round.sweep && known && calls < reservedCalls {
		return &fault.Fault{Cause: fault.RateLimit, Detail: fmt.Sprintf("%d calls are left", calls)}
	}
	return nil
}
