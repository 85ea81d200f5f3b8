package fakegithub

import "strings"

// MergedAs moves the base to a commit that holds the head, as a push from
// somebody's clone does. GitHub then counts the pull request as merged.
func (p *Pull) MergedAs(rev string) {
	r := p.Repo
	defer r.server.lock()()
	p.mustBeOpen()
	sha := r.resolve(rev)
	landed := strings.Fields(r.mustGit("rev-list", "--reverse", "--first-parent", r.branches[p.base]+".."+sha))
	p.recordMerge(landed, Maintainer, r.server.tick())
	r.mustGit("update-ref", heads+p.base, sha)
	r.reloadBranches(Maintainer)
}
