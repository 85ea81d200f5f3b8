package fakegithub

import (
	"cmp"
	"fmt"
	"maps"
)

// Bulk collects history that one git process then writes.
type Bulk struct {
	im    *importer
	pulls []*Pull
}

// Bulk builds large histories quickly. The server is locked while build runs,
// so build may use b and nothing else of it. The clock ticks once per pull
// request and not for plain commits, lest thousands carry it into the future.
func (r *Repo) Bulk(build func(b *Bulk)) {
	defer r.server.lock()()
	b := &Bulk{im: r.newImporter()}
	build(b)
	b.im.run()
	for _, p := range b.pulls {
		p.resolveMarks(b.im)
	}
	r.followBranches()
}

// Commit adds a commit to a branch.
func (b *Bulk) Commit(branch string, change Change) {
	change.Date = cmp.Or(change.Date, b.im.repo.server.now)
	b.im.commitTo(branch, change)
}

// CreateBranch makes a branch where another one now is.
func (b *Bulk) CreateBranch(name, fromBranch string) {
	b.im.refs[heads+name] = b.im.tip(fromBranch)
}

// Squashed adds a pull request that was opened on the tip of its base and
// squashed at once, and returns its number. The spec cannot be stacked, and its
// changes must not undo or rename each other's files.
func (b *Bulk) Squashed(spec PullSpec) int {
	r := b.im.repo
	at := r.server.tick()
	p := r.newPull(spec, at)
	p.baseSHA = b.im.tip(p.base)
	p.headSHA = p.baseSHA
	squash := Change{
		Files:     Files{},
		Message:   fmt.Sprintf("%s (#%d)", p.title, p.Number),
		Author:    personOf(p.author),
		Committer: webFlow,
		Date:      at,
	}
	for _, change := range spec.Changes {
		change.Date = cmp.Or(change.Date, at)
		p.queueCommits(b.im, change)
		maps.Copy(squash.Files, change.Files)
	}
	b.im.refs[p.ref()] = p.headSHA
	p.recordMerge([]string{b.im.commitTo(p.base, squash)}, Maintainer, at)
	b.pulls = append(b.pulls, p)
	return p.Number
}
