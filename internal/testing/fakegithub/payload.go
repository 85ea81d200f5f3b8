package fakegithub

import (
	"fmt"
	"path"
	"strings"
	"time"

	"github.com/google/go-github/v62/github"
)

// Payloads outlive the lock, so none of them points into live state.

// Payload returns the repository as the API and webhooks show it.
func (r *Repo) Payload() *github.Repository {
	defer r.server.lock()()
	return r.payload()
}

// PullPayload returns the pull request as the API and webhooks show it.
func (p *Pull) PullPayload() *github.PullRequest {
	defer p.Repo.server.lock()()
	return p.fullPayload()
}

// IssuePayload returns the issue as the API and webhooks show it.
func (i *Issue) IssuePayload() *github.Issue {
	defer i.Repo.server.lock()()
	return i.issuePayload()
}

// CommentPayload returns a comment as the API and webhooks show it.
func (r *Repo) CommentPayload(c Comment) *github.IssueComment {
	defer r.server.lock()()
	return r.commentPayload(&c)
}

func (r *Repo) payload() *github.Repository {
	return &github.Repository{
		ID:            new(r.id),
		Name:          new(path.Base(r.currentName())),
		FullName:      new(r.currentName()),
		Owner:         UserPayload(r.owner()),
		DefaultBranch: new(r.DefaultBranch),
		Fork:          new(r.parent != nil),
		HTMLURL:       new(r.htmlURL()),
		CloneURL:      new(r.htmlURL() + ".git"),
	}
}

func (i *Issue) htmlURL() string {
	if i.pull != nil {
		return fmt.Sprintf("%s/pull/%d", i.Repo.htmlURL(), i.Number)
	}
	return fmt.Sprintf("%s/issues/%d", i.Repo.htmlURL(), i.Number)
}

func (i *Issue) issuePayload() *github.Issue {
	out := &github.Issue{
		ID:        new(i.id),
		Number:    new(i.Number),
		State:     new(i.state()),
		Locked:    new(i.locked),
		Title:     new(i.title),
		Body:      optional(i.body),
		User:      UserPayload(i.author),
		HTMLURL:   new(i.htmlURL()),
		Labels:    mapSlice(i.labels, labelPayload),
		Assignees: mapSlice(i.assignees, UserPayload),
		Milestone: milestonePayload(i.milestone),
		CreatedAt: timestamp(i.createdAt),
		UpdatedAt: timestamp(i.updatedAt),
		ClosedAt:  timestamp(i.closedAt),
	}
	if i.pull != nil {
		out.PullRequestLinks = &github.PullRequestLinks{
			URL:      new(fmt.Sprintf("%s/repos/%s/pulls/%d", i.Repo.server.APIURL, i.Repo.currentName(), i.Number)),
			HTMLURL:  out.HTMLURL,
			MergedAt: timestamp(i.pull.mergedAt),
		}
	}
	return out
}

// listPayload is the shorter shape that lists have.
func (p *Pull) listPayload() *github.PullRequest {
	i := p.issuePayload()
	out := &github.PullRequest{
		AuthorAssociation: p.Repo.association(p.author),
		ID:                i.ID, Number: i.Number, State: i.State, Title: i.Title, Body: i.Body, User: i.User,
		HTMLURL: i.HTMLURL, Labels: i.Labels, Assignees: i.Assignees, Milestone: i.Milestone,
		CreatedAt: i.CreatedAt, UpdatedAt: i.UpdatedAt, ClosedAt: i.ClosedAt, Locked: i.Locked,

		URL:                i.PullRequestLinks.URL,
		NodeID:             new(p.nodeID()),
		Draft:              new(p.draft),
		MergedAt:           timestamp(p.mergedAt),
		MergeCommitSHA:     optional(p.mergeSHA),
		RequestedReviewers: mapSlice(p.reviewers, UserPayload),
		RequestedTeams:     mapSlice(p.teams, teamPayload),
		Head:               branchPayload(p.headOwner(), p.head, p.headSHA, p.headRepoPayload()),
		Base:               branchPayload(p.Repo.owner(), p.base, p.baseSHA, p.Repo.payload()),
	}
	if auto := p.autoMerge; auto.Method != "" {
		out.AutoMerge = &github.PullRequestAutoMerge{
			EnabledBy:     UserPayload(auto.EnabledBy),
			MergeMethod:   new(string(auto.Method)),
			CommitTitle:   optional(auto.Headline),
			CommitMessage: optional(auto.Body),
		}
	}
	return out
}

func (p *Pull) fullPayload() *github.PullRequest {
	out := p.listPayload()
	out.Merged, out.MergedBy, out.Commits = new(p.isMerged()), UserPayload(p.mergedBy), new(len(p.commits))
	return out
}

func (p *Pull) headRepoPayload() *github.Repository {
	if p.forkDeleted {
		return nil
	}
	if p.fork != nil {
		return p.fork.payload()
	}
	repo := p.Repo.payload()
	if p.forkOwner != "" {
		name := p.forkOwner + "/" + repo.GetName()
		url := p.Repo.server.URL + "/" + name
		repo.Owner, repo.FullName, repo.Fork = UserPayload(p.forkOwner), &name, new(true)
		repo.ID, repo.HTMLURL, repo.CloneURL = new(p.Repo.id+repo.Owner.GetID()), &url, new(url+".git")
	}
	return repo
}

func branchPayload(owner, name, sha string, repo *github.Repository) *github.PullRequestBranch {
	return &github.PullRequestBranch{Label: new(owner + ":" + name), Ref: &name, SHA: &sha, Repo: repo, User: UserPayload(owner)}
}

func (r *Repo) commentPayload(c *Comment) *github.IssueComment {
	return &github.IssueComment{
		ID:                new(c.ID),
		Body:              new(c.Body),
		User:              UserPayload(c.Author),
		AuthorAssociation: r.association(c.Author),
		HTMLURL:           new(fmt.Sprintf("%s#issuecomment-%d", r.issues[c.Number-1].htmlURL(), c.ID)),
		CreatedAt:         timestamp(c.CreatedAt),
		UpdatedAt:         timestamp(c.UpdatedAt),
	}
}

func commitPayload(c Commit) *github.RepositoryCommit {
	signature := func(p Person, at time.Time) *github.CommitAuthor {
		return &github.CommitAuthor{Name: &p.Name, Email: &p.Email, Date: timestamp(at)}
	}
	return &github.RepositoryCommit{
		SHA:     &c.SHA,
		Parents: mapSlice(c.Parents, func(sha string) *github.Commit { return &github.Commit{SHA: &sha} }),
		Commit: &github.Commit{
			Message:   new(strings.TrimRight(c.Message, "\n")),
			Tree:      &github.Tree{SHA: &c.Tree},
			Author:    signature(c.Author, c.AuthorDate),
			Committer: signature(c.Committer, c.CommitDate),
		},
	}
}

func milestonePayload(m *milestone) *github.Milestone {
	if m == nil {
		return nil
	}
	return &github.Milestone{ID: new(m.id), Number: new(m.number), Title: new(m.title), State: new(m.state)}
}

func labelPayload(name string) *github.Label { return &github.Label{Name: &name} }
func teamPayload(slug string) *github.Team   { return &github.Team{Slug: &slug, Name: &slug} }

func optional(text string) *string {
	if text == "" {
		return nil
	}
	return &text
}

func timestamp(t time.Time) *github.Timestamp {
	if t.IsZero() {
		return nil
	}
	return &github.Timestamp{Time: t.UTC()}
}

func (r *Repo) association(login string) *string {
	if r.role(login) == RoleStranger {
		return new("NONE")
	}
	return new("COLLABORATOR") // also for those who cannot write
}
