package release

import (
	"cmp"
	"context"
	"fmt"
	"regexp"
	"time"

	"github.com/org/backport-action/backport"
	"github.com/org/backport-action/internal/change/presence"
	"github.com/org/backport-action/internal/change/source"
	"github.com/org/backport-action/internal/fault"
	"github.com/org/backport-action/internal/forge"
	"github.com/org/backport-action/internal/git"
)

// GitHub is what a report asks. Nothing in it writes.
type GitHub interface {
	ClosedInto(ctx context.Context, repo git.Repo, base string, more func(page []forge.Pull) bool) ([]forge.Pull, error)
	OpenInto(ctx context.Context, repo git.Repo, base string) ([]forge.Pull, error)
	ClosedSince(ctx context.Context, repo git.Repo, base string, since time.Time) ([]forge.Pull, error)
	Pull(ctx context.Context, repo git.Repo, number int) (forge.Pull, error)
	PullCommits(ctx context.Context, pull forge.Pull) ([]git.Commit, error)
	Events(ctx context.Context, pull forge.Pull) ([]forge.Event, error)
	CanWrite(ctx context.Context, repo git.Repo, login string) (bool, error)
	Remaining() (calls int, known bool)
}

// A Surveyor makes reports.
type Surveyor struct {
	Settings backport.Settings
	GitHub   GitHub
	Git      source.CommitFetcher
	Finder   *backport.TargetFinder
	// Records reads an original's status comment. It is called concurrently.
	Records func(ctx context.Context, number int) (backport.Record, error)
	// Progress is told what is being done, by one goroutine at a time.
	Progress func(doing string)
	Now      func() time.Time
}

// A Request says what to report on.
type Request struct {
	Targets    []string       // branches or globs; empty: the maintained ones
	Candidates *regexp.Regexp // for titles; nil: none
}

// Survey reads, and then decides. Short of API calls it returns an incomplete report, and no error.
func (s Surveyor) Survey(ctx context.Context, request Request) (Report, error) {
	r := &reading{Surveyor: s, calls: &ration{GitHub: s.GitHub}}
	report := Report{Repo: s.Settings.Repo}
	err := r.readAll(forge.WithMeter(ctx, &r.meter), request)
	if err != nil && fault.CauseOf(err) != fault.RateLimit || ctx.Err() != nil {
		return report, cmp.Or(ctx.Err(), err)
	}
	report.Base = r.base.Branch
	for _, b := range r.branches {
		if b.reported {
			report.Targets = append(report.Targets, b.Target)
		}
	}
	if err == nil {
		report.Rows = rowsOf(r.facts, request.Candidates)
	}
	if err := cmp.Or(err, r.calls.failure()); err != nil {
		report.Incomplete = fault.Explain(fmt.Errorf("the report is incomplete: %w", err))
	}
	return report, nil
}

// A reading gathers the facts for one report.
type reading struct {
	Surveyor
	facts

	calls  *ration
	meter  forge.Meter
	family *source.Family
	into   [][]forge.Pull // each branch's pull requests
	merged []forge.Pull   // the base's

	directory directory
	others    []*change         // that reverts and fixes name, and that are no originals
	indexes   []*presence.Index // of each branch
}

func (r *reading) readAll(ctx context.Context, request Request) error {
	if err := r.findBranches(ctx, request.Targets); err != nil {
		return err
	}
	for _, read := range []func(context.Context) error{
		r.fetchHistory, r.listPulls, r.findArrivals, r.findLinks, r.compare, r.findRequests, r.readRecords,
	} {
		if err := read(ctx); err != nil {
			return err
		}
	}
	return nil
}
