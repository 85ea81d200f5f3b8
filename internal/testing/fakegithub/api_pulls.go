package fakegithub

import (
	"fmt"
	"net/http"
	"strings"

	"github.com/google/go-github/v62/github"
)

func getPull(_ *call, p *Pull) response { return reply(http.StatusOK, p.answer(p.fullPayload())) }

func listPulls(c *call) response {
	// Without an owner, GitHub ignores the head filter.
	owner, head, byHead := strings.Cut(c.query.Get("head"), ":")
	base := c.query.Get("base")
	issues := filter(c.repo.issues, func(i *Issue) bool {
		p := i.pull
		return p != nil && c.wantsState(p.state()) && (base == "" || p.base == base) &&
			(!byHead || p.head == head && p.answersTo(owner)) && c.repo.listed(p.id)
	})
	// Unlike issues, pull requests sorted by update come oldest first by default.
	defaultDirection := "desc"
	if c.query.Get("sort") == "updated" {
		defaultDirection = "asc"
	}
	c.sort(issues, defaultDirection)
	return replyPage(c, issues, func(i *Issue) pullAnswer { return i.pull.listAnswer() })
}

func createPull(c *call) response {
	r := c.repo
	in, ok := decode[github.NewPullRequest](c)
	if !ok {
		return badJSON()
	}
	from, head := r.headRepo(in)
	base := in.GetBase()
	switch {
	case r.settings.NoPullsByActions && c.who.Login == ActionsBot:
		return refuse(http.StatusForbidden, "GitHub Actions is not permitted to create or approve pull requests.")
	case r.branches[base] == "":
		return invalidField("PullRequest", "base")
	case from == nil || from.branches[head] == "" || lags(&r.settings.HeadLag):
		return invalidField("PullRequest", "head")
	case from != r && (in.MaintainerCanModify == nil || *in.MaintainerCanModify) && from.owner() != c.who.Login:
		return invalidField("PullRequest", "fork_collab")
	case strings.TrimSpace(in.GetTitle()) == "":
		return validationFailed(fieldError{Resource: "PullRequest", Field: "title", Code: "missing_field"})
	case longerThan(maxTitle, in.GetTitle()):
		return tooLong("Issue", "title", maxTitle)
	case longerThan(maxBody, in.GetBody()):
		return tooLong("Issue", "body", maxBody)
	case in.GetDraft() && r.settings.NoDrafts:
		return unprocessable("Draft pull requests are not supported in this repository.")
	case r.hasOpenPullFrom(from, head, base):
		return invalidPull(fmt.Sprintf("A pull request already exists for %s:%s.", from.owner(), head))
	}
	commits := r.commitsBetween(base, from.branches[head])
	if len(commits) == 0 {
		return invalidPull(fmt.Sprintf("No commits between %s and %s", base, head))
	}
	p := r.addPull(r.newIssue(in.GetTitle(), in.GetBody(), c.who.Login, r.server.tick()), head, base)
	p.byAPI, p.draft, p.commits = true, in.GetDraft(), commits
	p.headSHA, p.baseSHA = from.branches[head], r.branches[base]
	if from != r {
		p.fork, p.forkOwner, p.shared = from, from.owner(), in.MaintainerCanModify == nil || *in.MaintainerCanModify
	}
	p.writeRef(p.headSHA)
	r.unlisted[p.id], p.unresolved = r.settings.PullsLag, r.settings.NewPullLag
	return reply(http.StatusCreated, p.answer(p.fullPayload()))
}

func editPull(c *call, p *Pull) response {
	in, ok := decode[struct{ Title, Body, State *string }](c)
	reopen := in.State != nil && *in.State == "open" && !p.isOpen()
	switch {
	case !ok:
		return badJSON()
	case in.Title != nil && longerThan(maxTitle, *in.Title):
		return tooLong("Issue", "title", maxTitle)
	case in.Body != nil && longerThan(maxBody, *in.Body):
		return tooLong("Issue", "body", maxBody)
	case reopen && !p.canReopen():
		return invalidPull("state cannot be changed.")
	}
	by := c.deed()
	if in.Title != nil {
		p.rename(*in.Title, by)
	}
	if in.Body != nil {
		p.body = *in.Body
	}
	if reopen {
		p.reopen(by)
	}
	if in.State != nil && *in.State == "closed" && p.isOpen() {
		p.close(by)
	}
	p.touch(by.at)
	return reply(http.StatusOK, p.answer(p.fullPayload()))
}

func listReviews(c *call, p *Pull) response {
	return replyPage(c, p.reviews, func(r *github.PullRequestReview) *github.PullRequestReview { return r })
}

// requestReviewers asks everybody or, if one name is bad, nobody.
func requestReviewers(c *call, p *Pull) response {
	in, ok := decode[github.ReviewersRequest](c)
	if !ok {
		return badJSON()
	}
	notCollaborator := unprocessable("Reviews may only be requested from collaborators. One or more of the users " +
		"or teams you specified is not a collaborator of the " + c.repo.currentName() + " repository.")
	for _, login := range in.Reviewers {
		if strings.EqualFold(login, p.author) {
			return unprocessable("Review cannot be requested from pull request author.")
		}
		if c.repo.role(login) == RoleStranger {
			return notCollaborator
		}
	}
	for _, slug := range in.TeamReviewers {
		if strings.Contains(slug, "/") {
			return notCollaborator
		}
		if c.repo.settings.NoTeamReviews {
			// Here GitHub's errors are plain strings.
			return reply(http.StatusUnprocessableEntity, struct {
				Message string   `json:"message"`
				Errors  []string `json:"errors"`
			}{"Validation Failed", []string{"Could not resolve to a node with the global id of 'T_" + slug + "'."}})
		}
	}
	p.requestReviews(in.Reviewers, in.TeamReviewers, c.deed())
	return reply(http.StatusCreated, p.listAnswer())
}

func (r *Repo) hasOpenPullFrom(from *Repo, head, base string) bool {
	for _, p := range r.pulls {
		if p.isOpen() && !p.forkDeleted && p.headOwner() == from.owner() && p.head == head && p.base == base {
			return true
		}
	}
	return false
}

func invalidPull(message string) response {
	return validationFailed(fieldError{Resource: "PullRequest", Code: "custom", Message: message})
}
