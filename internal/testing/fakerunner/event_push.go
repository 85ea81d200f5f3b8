package fakerunner

import (
	"cmp"
	"slices"
	"strings"

	"github.com/google/go-github/v62/github"

	"github.com/org/backport-action/internal/testing/fakegithub"
)

const (
	noCommit   = "0000000000000000000000000000000000000000"
	cutCommits = 20
)

// PushSpec describes a push that has happened.
type PushSpec struct {
	Ref     string // a branch, or a full ref such as refs/tags/v1; default: the default branch
	Before  string // a revision; "" for a new branch or tag
	After   string // a revision; default: where Ref is now
	Deleted bool   // Ref is gone, and After does not count
	CutTo20 bool   // list only the newest 20 commits
	ByDate  bool   // list the commits by their dates, and not along the history
	Sender  string // default: fakegithub.Maintainer
}

// pushEvent sends the commit keys even when they are empty, as GitHub does.
type pushEvent struct {
	github.PushEvent
	Commits    []*github.HeadCommit `json:"commits"`
	HeadCommit *github.HeadCommit   `json:"head_commit"`
	Repo       *github.Repository   `json:"repository"`
}

// Push is a push event. A new branch lists the commits that the default branch
// lacks, and a tag lists none.
func Push(repo *fakegithub.Repo, spec PushSpec) Event {
	ref, sender := fullRef(cmp.Or(spec.Ref, repo.DefaultBranch)), cmp.Or(spec.Sender, fakegithub.Maintainer)
	before, after := noCommit, noCommit
	if spec.Before != "" {
		before = repo.SHA(spec.Before)
	}
	if !spec.Deleted {
		after = repo.SHA(cmp.Or(spec.After, ref))
	}
	payload := pushEvent{
		PushEvent: github.PushEvent{
			Ref:     &ref,
			Before:  &before,
			After:   &after,
			Created: new(before == noCommit),
			Deleted: &spec.Deleted,
			Forced:  new(before != noCommit && after != noCommit && len(repo.Log(after+".."+before)) > 0),
			Sender:  fakegithub.UserPayload(sender),
		},
		Commits: []*github.HeadCommit{},
		Repo:    repo.Payload(),
	}
	if spec.Deleted {
		return onDefaultBranch(repo, "push", sender, payload)
	}

	payload.HeadCommit = pushedCommit(repo.Log(after + "^!")[0])
	if !strings.HasPrefix(ref, tags) {
		commits := repo.Log(cmp.Or(spec.Before, heads+repo.DefaultBranch) + ".." + after)
		if spec.ByDate {
			slices.SortStableFunc(commits, func(a, b fakegithub.Commit) int { return a.CommitDate.Compare(b.CommitDate) })
		}
		if spec.CutTo20 {
			commits = commits[max(0, len(commits)-cutCommits):]
		}
		for _, commit := range commits {
			payload.Commits = append(payload.Commits, pushedCommit(commit))
		}
	}
	return newEvent("push", ref, after, sender, payload)
}

func pushedCommit(c fakegithub.Commit) *github.HeadCommit {
	return &github.HeadCommit{
		ID:        &c.SHA,
		TreeID:    &c.Tree,
		Distinct:  new(true),
		Message:   new(strings.TrimRight(c.Message, "\n")),
		Timestamp: &github.Timestamp{Time: c.CommitDate},
		Author:    &github.CommitAuthor{Name: &c.Author.Name, Email: &c.Author.Email},
		Committer: &github.CommitAuthor{Name: &c.Committer.Name, Email: &c.Committer.Email},
	}
}
