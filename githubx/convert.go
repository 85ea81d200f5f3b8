package githubx

import (
	"cmp"
	"fmt"
	"strings"

	"github.com/google/go-github/v62/github"

	"github.com/org/backport-action/backport"
)

func pullIn(repo backport.Repo) func(*github.PullRequest) backport.Pull {
	return func(p *github.PullRequest) backport.Pull {
		pull := backport.Pull{
			Repo: repo, Number: p.GetNumber(), NodeID: p.GetNodeID(), URL: p.GetHTMLURL(),
			Title: p.GetTitle(), Body: p.GetBody(), Author: userOf(p.User),
			Open: p.GetState() == "open", Draft: p.GetDraft(),
			MergedAt: p.GetMergedAt().Time, UpdatedAt: p.GetUpdatedAt().Time, MergeCommit: backport.Hash(p.GetMergeCommitSHA()),
			Base:    backport.Branch{Name: p.GetBase().GetRef(), Tip: backport.Hash(p.GetBase().GetSHA())},
			Head:    backport.Branch{Name: p.GetHead().GetRef(), Tip: backport.Hash(p.GetHead().GetSHA())},
			Fork:    !strings.EqualFold(p.GetHead().GetRepo().GetFullName(), repo.String()),
			Commits: p.GetCommits(), Labels: labelNames(p.Labels), Milestone: p.GetMilestone().GetTitle(),
			Assignees: logins(p.Assignees), AutoMerge: p.AutoMerge != nil,
		}
		for _, user := range p.RequestedReviewers {
			pull.Requested = append(pull.Requested, userOf(user))
		}
		for _, team := range p.RequestedTeams {
			pull.Requested = append(pull.Requested, backport.User{Login: teamName(repo, team)})
		}
		return pull
	}
}

func userOf(u *github.User) backport.User {
	if u.GetLogin() == "ghost" { // GitHub's stand-in for deleted accounts
		return backport.User{}
	}
	return backport.User{Login: u.GetLogin(), Bot: u.GetType() == "Bot" || strings.HasSuffix(u.GetLogin(), "[bot]")}
}

func teamName(repo backport.Repo, team *github.Team) string {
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

func commitOf(c *github.RepositoryCommit) backport.Commit {
	return backport.Commit{
		Hash: backport.Hash(c.GetSHA()), Message: c.GetCommit().GetMessage(),
		Author: signatureOf(c.GetCommit().GetAuthor()), Committer: signatureOf(c.GetCommit().GetCommitter()),
	}
}

func signatureOf(a *github.CommitAuthor) backport.Signature {
	return backport.Signature{Who: fmt.Sprintf("%s <%s>", a.GetName(), a.GetEmail()), When: a.GetDate().Time}
}

func eventIn(repo backport.Repo) func(*github.IssueEvent) backport.Event {
	return func(e *github.IssueEvent) backport.Event {
		return backport.Event{
			Kind: backport.EventKind(e.GetEvent()), Actor: userOf(e.Actor), At: e.GetCreatedAt().Time,
			Subject: cmp.Or(e.GetLabel().GetName(), e.GetMilestone().GetTitle(), e.GetAssignee().GetLogin(),
				e.GetRequestedReviewer().GetLogin(), teamName(repo, e.RequestedTeam)),
		}
	}
}
