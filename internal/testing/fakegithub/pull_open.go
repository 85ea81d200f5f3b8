package fakegithub

import (
	"cmp"
	"fmt"
	"time"
)

// PullSpec describes a pull request to open. Its reviewers, and its author
// unless it comes from a fork, get RoleWrite if they have no role yet.
type PullSpec struct {
	Changes     []Change // one commit each; a message defaults to the title
	Title       string   // default: "Fix the widget"
	Body        string
	Author      string // default: Author
	Base        string // default: the default branch
	Head        string // default: topic-N; an existing branch is built upon
	Draft       bool
	Labels      []string // set by Maintainer, as is the milestone
	Milestone   string
	Reviews     []Review
	Reviewers   []string // asked, and yet to review
	Teams       []string // slugs
	Fork        bool     // the head is in the author's fork
	ForkDeleted bool     // as Fork, but head.repo is null
	StackedOn   *Pull    // start from its head, and so carry its commits
}

// Review is a submitted review.
type Review struct {
	Login string // "" is a deleted account
	State string // default: "APPROVED"
}

// Open opens a pull request.
func (r *Repo) Open(spec PullSpec) *Pull {
	defer r.server.lock()()
	im := r.newImporter()
	baseSHA := im.tip(cmp.Or(spec.Base, r.DefaultBranch))
	p := r.newPull(spec, r.server.tick())
	p.baseSHA = baseSHA
	start := cmp.Or(p.branchTip(), baseSHA)
	if spec.StackedOn != nil {
		start = spec.StackedOn.headSHA
	}
	p.headSHA = start
	if start != baseSHA {
		p.commits = r.commitsBetween(p.base, start)
	}
	p.queueCommits(im, spec.Changes...)
	p.publish(im)
	return p
}

// AddCommits adds one commit per change to the head, and returns its new tip.
func (p *Pull) AddCommits(changes ...Change) string {
	defer p.Repo.server.lock()()
	p.mustBeOpen()
	im := p.Repo.newImporter()
	p.queueCommits(im, changes...)
	p.publish(im)
	p.touch(p.Repo.server.now)
	return p.headSHA
}

// MergeBaseIntoHead merges the base branch into the head and returns the merge
// commit. The resolution, which may be nil, is part of that commit, and must
// settle any conflicts.
func (p *Pull) MergeBaseIntoHead(resolution Files) string {
	r := p.Repo
	defer r.server.lock()()
	p.mustBeOpen()
	tree, err := r.mergeCommits(p.headSHA, r.branches[p.base])
	if len(resolution) == 0 || tree == "" {
		must(err)
	}
	im := r.newImporter()
	p.headSHA = im.commit(draft{
		Change: Change{
			Files:   resolution,
			Message: fmt.Sprintf("Merge branch '%s' into %s", p.base, p.head),
			Author:  personOf(p.author),
		},
		parents: []string{p.headSHA, r.branches[p.base]},
		tree:    tree,
	})
	p.publish(im)
	p.commits = r.commitsBetween(p.base, p.headSHA)
	p.touch(r.server.now)
	return p.headSHA
}

// newPull does the part of opening that needs no git.
func (r *Repo) newPull(spec PullSpec, at time.Time) *Pull {
	issue := r.newIssue(cmp.Or(spec.Title, "Fix the widget"), spec.Body, cmp.Or(spec.Author, Author), at)
	p := r.addPull(issue, cmp.Or(spec.Head, fmt.Sprintf("topic-%d", issue.Number)), cmp.Or(spec.Base, r.DefaultBranch))
	p.draft, p.forkDeleted = spec.Draft, spec.ForkDeleted
	if spec.Fork || spec.ForkDeleted {
		p.forkOwner = p.author
	} else {
		r.welcome(p.author)
	}
	for _, name := range spec.Labels {
		p.addLabel(name, deed{Maintainer, at})
	}
	p.setMilestone(r.milestoneTitled(spec.Milestone), deed{Maintainer, at})
	for _, review := range spec.Reviews {
		r.welcome(review.Login)
		p.addReview(cmp.Or(review.State, "APPROVED"), deed{review.Login, at})
	}
	for _, login := range spec.Reviewers {
		r.welcome(login)
	}
	p.requestReviews(spec.Reviewers, spec.Teams, deed{p.author, at})
	return p
}

func (p *Pull) queueCommits(im *importer, changes ...Change) {
	for _, change := range changes {
		message := p.title
		if len(p.commits) > 0 {
			message = fmt.Sprintf("%s, part %d", p.title, len(p.commits)+1)
		}
		change.Message = cmp.Or(change.Message, message)
		change.Author = cmp.Or(change.Author, personOf(p.author))
		p.headSHA = im.commit(draft{Change: change, parents: []string{p.headSHA}})
		p.commits = append(p.commits, p.headSHA)
	}
}

// publish writes the queued commits and points the pull request's refs at its head.
func (p *Pull) publish(im *importer) {
	im.refs[p.ref()] = p.headSHA
	if p.forkOwner == "" {
		im.refs[heads+p.head] = p.headSHA
	}
	im.run()
	p.resolveMarks(im)
	p.Repo.followBranches()
}

func (p *Pull) resolveMarks(im *importer) {
	p.headSHA, p.baseSHA, p.mergeSHA = im.hash(p.headSHA), im.hash(p.baseSHA), im.hash(p.mergeSHA)
	for _, commits := range [][]string{p.commits, p.landed} {
		for i, commit := range commits {
			commits[i] = im.hash(commit)
		}
	}
}
