package fakegithub

import (
	"slices"
	"time"
)

// PullSnapshot is a pull request at one moment. Empty lists are nil.
type PullSnapshot struct {
	Number      int
	URL         string
	Title, Body string
	Author      string
	Open        bool
	Draft       bool
	Merged      bool
	Head, Base  string // branch names
	HeadOwner   string
	HeadSHA     string
	BaseSHA     string
	Commits     []string // oldest first
	Labels      []string
	Assignees   []string
	Reviewers   []string // asked, and yet to review
	Teams       []string
	Milestone   string
	AutoMerge   AutoMerge // zero when off
	MergeSHA    string
	Landed      []string // what the merge added to the base's first-parent line
	MergedAt    time.Time

	MaintainersMayPush bool
}

// Snapshot returns the pull request's present state.
func (p *Pull) Snapshot() PullSnapshot {
	defer p.Repo.server.lock()()
	return PullSnapshot{
		Number: p.Number, URL: p.htmlURL(), Title: p.title, Body: p.body, Author: p.author,
		Open: p.isOpen(), Draft: p.draft, Merged: p.isMerged(),
		Head: p.head, Base: p.base, HeadOwner: p.headOwner(), MaintainersMayPush: p.shared,
		HeadSHA: p.headSHA, BaseSHA: p.baseSHA,
		Commits:   slices.Clone(p.commits),
		Labels:    p.labels.list(),
		Assignees: p.assignees.list(),
		Reviewers: p.reviewers.list(),
		Teams:     p.teams.list(),
		Milestone: milestonePayload(p.milestone).GetTitle(),
		AutoMerge: p.autoMerge,
		MergeSHA:  p.mergeSHA, Landed: slices.Clone(p.landed), MergedAt: p.mergedAt,
	}
}
