package fakegithub

import (
	"cmp"
	"time"
)

// CloseOptions say how a pull request is closed.
type CloseOptions struct {
	By         string // default: Maintainer
	KeepBranch bool   // by default the head branch is deleted
}

// Close closes the pull request without merging it.
func (p *Pull) Close(opts CloseOptions) {
	defer p.Repo.server.lock()()
	p.mustBeOpen()
	p.close(deed{cmp.Or(opts.By, Maintainer), p.Repo.server.tick()})
	if !opts.KeepBranch && p.forkOwner == "" {
		p.Repo.deleteBranch(p.head)
	}
}

// close drops auto-merge, except that a merged pull request keeps it on record.
func (p *Pull) close(by deed) {
	p.closedAt = by.at
	p.record("closed", by)
	if !p.isMerged() && p.autoMerge.Method != "" {
		p.disableAutoMerge(by)
	}
}

func (p *Pull) canReopen() bool {
	return !p.isOpen() && !p.isMerged() && p.branchTip() == p.headSHA &&
		(p.forkOwner != "" || !p.Repo.hasOpenPullFrom(p.Repo, p.head, p.base))
}

func (p *Pull) reopen(by deed) {
	p.closedAt = time.Time{}
	p.record("reopened", by)
}

func (p *Pull) markReady(by deed) {
	if p.draft {
		p.draft = false
		p.record("ready_for_review", by)
	}
}

func (p *Pull) disableAutoMerge(by deed) {
	p.autoMerge = AutoMerge{}
	p.record("auto_merge_disabled", by)
}
