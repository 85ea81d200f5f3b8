package fakegithub

import (
	"cmp"
	"fmt"
	"strings"
	"time"
)

// MergeMethod is one of GitHub's three merge buttons.
type MergeMethod string

// The merge methods, as the REST API spells them.
const (
	Squash      MergeMethod = "squash"
	Rebase      MergeMethod = "rebase"
	MergeCommit MergeMethod = "merge"
)

// AutoMerge is a stored request to merge once the checks pass. Only Pull.Merge
// ever acts on it.
type AutoMerge struct {
	Method         MergeMethod
	Headline, Body string
	EnabledBy      string
}

// MergeOptions say how a pull request is merged.
type MergeOptions struct {
	Method  MergeMethod // default: auto-merge's, else Squash
	Message string      // of a squash or merge commit; default: auto-merge's, else GitHub's
	By      string      // default: Maintainer

	// At dates the merge and its commits; default: the server's clock. Events
	// of the pull request that would follow it are moved before it. To age the
	// rest of the history too, set the clock back instead.
	At time.Time

	KeepBranch   bool // by default the head branch is deleted
	FreshBaseSHA bool // base.sha is the base just before the merge, not at the opening
}

// Merge merges the pull request and returns it. It panics on a conflict.
func (p *Pull) Merge(opts MergeOptions) *Pull {
	r := p.Repo
	defer r.server.lock()()
	p.mustBeOpen()
	im, at, before := r.newImporter(), r.server.timeOr(opts.At), r.branches[p.base]

	var landed []string
	if method := cmp.Or(opts.Method, p.autoMerge.Method, Squash); method == Rebase {
		landed = p.queueRebase(im, before, at)
	} else {
		tree, err := r.mergeCommits(before, p.headSHA)
		must(err)
		d := draft{
			Change:  Change{Message: opts.Message, Author: personOf(p.author), Committer: webFlow, Date: at},
			parents: []string{before},
			tree:    tree,
		}
		if method == MergeCommit {
			d.parents, d.Author = append(d.parents, p.headSHA), personOf(cmp.Or(opts.By, Maintainer))
		}
		if d.Message == "" {
			d.Message = p.mergeMessage(method)
		}
		landed = []string{im.commit(d)}
	}

	if opts.FreshBaseSHA {
		p.baseSHA = before
	}
	if !opts.At.IsZero() {
		p.backdate(at.Add(-time.Second))
	}
	p.recordMerge(landed, cmp.Or(opts.By, Maintainer), at)
	p.mergeSHA = cmp.Or(p.mergeSHA, before) // a rebase may land nothing
	im.refs[heads+p.base] = p.mergeSHA
	if !opts.KeepBranch && p.forkOwner == "" {
		im.refs[heads+p.head] = noCommit
		p.retargetStack()
	}
	im.run()
	p.resolveMarks(im)
	r.followBranches()
	return p
}

// Mergeable reports whether the head merges into the base without conflicts.
func (p *Pull) Mergeable() bool {
	defer p.Repo.server.lock()()
	_, err := p.Repo.mergeCommits(p.Repo.branches[p.base], p.headSHA)
	return err == nil
}

func (p *Pull) mergeMessage(method MergeMethod) string {
	headline, body := fmt.Sprintf("Merge pull request #%d from %s/%s", p.Number, p.headOwner(), p.head), p.title
	if method == Squash {
		headline, body = p.squashMessage()
	}
	return strings.TrimSpace(cmp.Or(p.autoMerge.Headline, headline) + "\n\n" + cmp.Or(p.autoMerge.Body, body))
}

// squashMessage is GitHub's default: a lone commit's message, or else the
// title over a list of the commits.
func (p *Pull) squashMessage() (headline, body string) {
	commits := p.Repo.commitsNamed(p.commits...)
	headline, body = p.title, strings.Join(mapSlice(commits, func(c Commit) string { return "* " + c.Message }), "\n")
	if len(commits) == 1 {
		headline, body = splitMessage(commits[0].Message)
	}
	return fmt.Sprintf("%s (#%d)", headline, p.Number), body
}

// queueRebase replays the commits on top of onto, without merges and without
// those that are or become empty. The committer changes, and so does every hash.
func (p *Pull) queueRebase(im *importer, onto string, at time.Time) (landed []string) {
	r := p.Repo
	commits := r.mustLog("--reverse", "--topo-order", "--no-merges", onto+".."+p.headSHA)
	trees := map[string]string{}
	for _, c := range r.commitsNamed(append(mapSlice(commits, func(c Commit) string { return c.Parents[0] }), onto)...) {
		trees[c.SHA] = c.Tree
	}
	tip, tipTree := onto, trees[onto]
	for _, c := range commits {
		tree := c.Tree
		if parent := c.Parents[0]; trees[parent] != tipTree {
			tree = r.mergeTrees(parent, tipTree, c.Tree)
		}
		if tree == tipTree {
			continue
		}
		change := Change{Message: c.Message, Author: c.Author, Committer: webFlow, Date: at}
		tip, tipTree = im.commit(draft{Change: change, parents: []string{tip}, tree: tree, authorDate: c.AuthorDate}), tree
		landed = append(landed, tip)
	}
	return landed
}

func (p *Pull) recordMerge(landed []string, login string, at time.Time) {
	p.landed, p.mergedBy, p.mergedAt = landed, login, at
	if len(landed) > 0 {
		p.mergeSHA = landed[len(landed)-1]
	}
	p.record("merged", deed{login, at})
	p.close(deed{login, at})
}

// backdate keeps a label that was set before a merge from seeming newer than it.
func (p *Pull) backdate(latest time.Time) {
	times := []*time.Time{&p.createdAt, &p.updatedAt}
	for _, event := range p.events {
		times = append(times, &event.CreatedAt.Time)
	}
	for _, t := range times {
		if t.After(latest) {
			*t = latest
		}
	}
}

// retargetStack gives the pull requests that were based on this one's head its
// base instead, as GitHub does when the branch is deleted after a merge.
func (p *Pull) retargetStack() {
	for _, other := range p.Repo.pulls {
		if other.isOpen() && other.base == p.head {
			other.base = p.base
			other.commits = p.Repo.commitsBetween(other.base, other.headSHA)
		}
	}
}
