package githubx

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/google/go-github/v62/github"

	"github.com/org/backport-action/internal/forge"
	"github.com/org/backport-action/internal/git"
)

func pullIn(repo git.Repo) func(pullAnswer) forge.Pull {
	return func(p pullAnswer) forge.Pull {
		pull := forge.Pull{
			Repo: repo, Number: p.GetNumber(), NodeID: p.GetNodeID(), URL: p.GetHTMLURL(),
			Title: p.GetTitle(), Body: p.GetBody(), Author: userOf(p.User),
			Insider: slices.Contains([]string{"OWNER", "MEMBER", "COLLABORATOR"}, p.GetAuthorAssociation()),
			Open:    p.GetState() == "open", Draft: p.GetDraft(),
			MergedAt: p.GetMergedAt().Time, UpdatedAt: p.GetUpdatedAt().Time, MergeCommit: git.Hash(p.GetMergeCommitSHA()),
			CreatedAt: p.GetCreatedAt().Time, ClosedAt: p.GetClosedAt().Time, MergedBy: userOf(p.MergedBy),
			Base:    forge.Branch{Name: cmp.Or(p.Stack.Base.Ref, p.Base.Ref), Tip: p.Base.SHA},
			Head:    forge.Branch{Name: p.Head.Ref, Tip: p.Head.SHA},
			Fork:    !strings.EqualFold(p.Head.Repo.FullName, repo.String()),
			Commits: p.GetCommits(), Labels: labelNames(p.Labels), Milestone: p.GetMilestone().GetTitle(),
			Assignees: logins(p.Assignees), AutoMerge: p.AutoMerge != nil, Locked: p.GetLocked(),
		}
		pull.IntoDefault = pull.Base.Name == p.Base.Repo.DefaultBranch
		if pull.Fork {
			pull.HeadRepo, _ = git.ParseRepo(p.Head.Repo.FullName)
		}
		if p.Stack.Number != 0 {
			pull.Stack = forge.Stack{Number: p.Stack.Number, Position: p.Stack.Position, Parent: p.Base.Ref}
		}
		for _, user := range p.RequestedReviewers {
			pull.Requested = append(pull.Requested, userOf(user))
		}
		for _, team := range p.RequestedTeams {
			pull.Requested = append(pull.Requested, forge.User{Login: teamName(repo, team)})
		}
		return pull
	}
}

// issueIn converts a pull request that comes in the shape of an issue, without its branches and commits.
func issueIn(repo git.Repo, issue *github.Issue) forge.Pull {
	return forge.Pull{
		Repo: repo, Number: issue.GetNumber(), URL: issue.GetHTMLURL(), Title: issue.GetTitle(),
		Author: userOf(issue.User), Open: issue.GetState() == "open", Locked: issue.GetLocked(),
		MergedAt: issue.PullRequestLinks.GetMergedAt().Time, UpdatedAt: issue.GetUpdatedAt().Time,
		Labels: labelNames(issue.Labels), Milestone: issue.GetMilestone().GetTitle(),
		Assignees: logins(issue.Assignees),
	}
}

func commentOf(c *github.IssueComment) Comment {
	return Comment{ID: c.GetID(), Author: userOf(c.User), Body: c.GetBody()}
}

func userOf(u *github.User) forge.User {
	if u.GetLogin() == "ghost" { // GitHub's stand-in for deleted accounts
		return forge.User{}
	}
	return forge.User{Login: u.GetLogin(), Bot: u.GetType() == "Bot" || strings.HasSuffix(u.GetLogin(), "[bot]")}
}

func teamName(repo git.Repo, team *github.Team) string {
	if team == nil {
		return ""
	}
	return repo.Owner + "/" + team.GetSlug()
}

func logins(users []*github.User) []string {
	var names []string
	for _, user := range users {
		names = append(names, user.GetLogin())
	}
	return names
}

func labelNames(labels []*github.Label) []string {
	var names []string
	for _, label := range labels {
		names = append(names, label.GetName())
	}
	return names
}

func commitOf(c *github.RepositoryCommit) git.Commit {
	var parents []git.Hash
	for _, parent := range c.Parents {
		parents = append(parents, git.Hash(parent.GetSHA()))
	}
	return git.Commit{
		Hash: git.Hash(c.GetSHA()), Parents: parents, Message: c.GetCommit().GetMessage(),
		Author: signatureOf(c.GetCommit().GetAuthor()), Committer: signatureOf(c.GetCommit().GetCommitter()),
	}
}

func signatureOf(a *github.CommitAuthor) git.Signature {
	return git.Signature{Who: fmt.Sprintf("%s <%s>", a.GetName(), a.GetEmail()), When: a.GetDate().Time}
}

func eventIn(repo git.Repo) func(*github.IssueEvent) forge.Event {
	return func(e *github.IssueEvent) forge.Event {
		return forge.Event{
			Kind: forge.EventKind(e.GetEvent()), Actor: userOf(e.Actor), At: e.GetCreatedAt().Time,
			Subject: cmp.Or(e.GetLabel().GetName(), e.GetMilestone().GetTitle(), e.GetAssignee().GetLogin(),
				e.GetRequestedReviewer().GetLogin(), teamName(repo, e.RequestedTeam), e.GetRename().GetFrom()),
		}
	}
}
