package fakegithub

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"time"

	"github.com/google/go-github/v62/github"
)

// Pull is a live handle on a pull request. Snapshot reads it.
type Pull struct {
	*Issue

	head, base  string
	headSHA     string
	baseSHA     string // goes stale, as on GitHub
	forkOwner   string // "" for a branch of the repository itself
	fork        *Repo  // nil unless the pull request was opened from one that Fork made
	forkDeleted bool
	shared      bool // maintainers may push to the fork's branch
	draft       bool
	byAPI       bool
	commits     []string // as of the head's last move, oldest first
	reviews     []*github.PullRequestReview
	reviewers   nameSet
	teams       nameSet
	autoMerge   AutoMerge
	landed      []string // what the merge added to the base's first-parent line
	mergeSHA    string
	mergedBy    string
	mergedAt    time.Time
	unresolved  int // the writes that will still not find it
	stack       *Stack
}

// Pull returns the pull request with this number.
func (r *Repo) Pull(number int) *Pull {
	defer r.server.lock()()
	if number < 1 || number > len(r.issues) || r.issues[number-1].pull == nil {
		panic(fmt.Sprintf("fakegithub: %s has no pull request %d", r.Name, number))
	}
	return r.issues[number-1].pull
}

// OpenedByAPI returns the pull requests that clients opened, in any state,
// oldest first.
func (r *Repo) OpenedByAPI() []*Pull {
	defer r.server.lock()()
	return filter(r.pulls, func(p *Pull) bool { return p.byAPI })
}

func (r *Repo) addPull(issue *Issue, head, base string) *Pull {
	issue.pull = &Pull{Issue: issue, head: head, base: base}
	r.pulls = append(r.pulls, issue.pull)
	return issue.pull
}

func (p *Pull) mustBeOpen() {
	if !p.isOpen() {
		panic(fmt.Sprintf("fakegithub: pull request %d is closed", p.Number))
	}
}

func (p *Pull) ref() string    { return fmt.Sprintf("refs/pull/%d/head", p.Number) }
func (p *Pull) nodeID() string { return fmt.Sprintf("PR_%d", p.id) }
func (p *Pull) isMerged() bool { return !p.mergedAt.IsZero() }

func (p *Pull) headOwner() string {
	if p.forkOwner != "" {
		return p.forkOwner
	}
	return p.Repo.owner()
}

// branchTip is "" once the head branch is gone. A fork need not have a
// repository here: then its commits live under refs/pull alone.
func (p *Pull) branchTip() string {
	if p.fork != nil {
		return p.fork.branches[p.head]
	}
	if p.forkOwner != "" {
		return p.headSHA
	}
	return p.Repo.branches[p.head]
}

func (p *Pull) moveHead(sha string) {
	p.writeRef(sha)
	p.headSHA = sha
	p.commits = p.Repo.commitsBetween(p.base, sha)
	p.touch(p.Repo.server.tick())
}

// writeRef needs no git, since nobody else may write under refs/pull. The
// rename keeps a fetch from seeing half a file.
func (p *Pull) writeRef(sha string) {
	path := filepath.Join(p.Repo.Dir, p.ref())
	must(os.MkdirAll(filepath.Dir(path), 0o755))
	must(os.WriteFile(path+".lock", []byte(sha+"\n"), 0o644))
	must(os.Rename(path+".lock", path))
}

func (r *Repo) commitsBetween(baseBranch, sha string) []string {
	if d, ok := r.known.diverge(r.branches[baseBranch], sha); ok {
		return d.ahead
	}
	return strings.Fields(r.mustGit("rev-list", "--reverse", "--topo-order", r.branches[baseBranch]+".."+sha))
}

func (p *Pull) requestReviews(people, teams []string, by deed) {
	for _, login := range people {
		if p.reviewers.add(login) {
			p.record("review_requested", by).RequestedReviewer = UserPayload(login)
		}
	}
	for _, slug := range teams {
		if p.teams.add(slug) {
			p.record("review_requested", by).RequestedTeam = teamPayload(slug)
		}
	}
}

func (p *Pull) addReview(state string, by deed) {
	review := &github.PullRequestReview{ID: new(p.Repo.server.nextID()), User: UserPayload(by.login), State: &state}
	p.reviews = append(p.reviews, review)
	if state != "PENDING" {
		review.SubmittedAt = timestamp(by.at)
		p.reviewers.remove(by.login)
		p.touch(by.at)
	}
}
