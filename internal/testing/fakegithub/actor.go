package fakegithub

import (
	"fmt"
	"time"
)

// Actor does things to an issue or a pull request in somebody's name, whatever
// their role:
//
//	pull.By("triager").At(yesterday).Label("backport release/1.0")
type Actor struct {
	issue *Issue
	login string
	at    time.Time
}

// By returns an actor who acts at the server's time.
func (i *Issue) By(login string) Actor { return Actor{issue: i, login: login} }

// At returns the same actor, acting at another time.
func (a Actor) At(at time.Time) Actor {
	a.at = at
	return a
}

// Label adds labels.
func (a Actor) Label(names ...string) {
	a.do(func(by deed) {
		for _, name := range names {
			a.issue.addLabel(name, by)
		}
	})
}

// Unlabel removes a label.
func (a Actor) Unlabel(name string) {
	a.do(func(by deed) { a.issue.removeLabel(name, by) })
}

// Milestone sets the milestone, creating it if need be. "" removes it.
func (a Actor) Milestone(title string) {
	a.do(func(by deed) { a.issue.setMilestone(a.issue.Repo.milestoneTitled(title), by) })
}

// Comment posts a comment.
func (a Actor) Comment(body string) (posted Comment) {
	a.do(func(by deed) { posted = *a.issue.addComment(body, by) })
	return posted
}

// Lock locks the conversation, so that the API refuses new comments and reactions.
func (a Actor) Lock() { a.setLocked(true, "locked") }

// Unlock undoes Lock.
func (a Actor) Unlock() { a.setLocked(false, "unlocked") }

func (a Actor) setLocked(locked bool, event string) {
	a.do(func(by deed) {
		a.issue.locked = locked
		a.issue.record(event, by)
	})
}

// Unassign removes an assignee.
func (a Actor) Unassign(login string) {
	a.do(func(by deed) { a.issue.unassign(login, by) })
}

// Review reviews a pull request, with a state such as "APPROVED".
func (a Actor) Review(state string) {
	a.do(func(by deed) { a.issue.pull.addReview(state, by) })
}

// Unrequest withdraws the request for a review from a person or a team's slug.
func (a Actor) Unrequest(name string) {
	a.do(func(by deed) {
		p := a.issue.pull
		if login := p.reviewers.remove(name); login != "" {
			p.record("review_request_removed", by).RequestedReviewer = UserPayload(login)
		}
		if slug := p.teams.remove(name); slug != "" {
			p.record("review_request_removed", by).RequestedTeam = teamPayload(slug)
		}
	})
}

// DisableAutoMerge switches a pull request's auto-merge off.
func (a Actor) DisableAutoMerge() {
	a.do(a.issue.pull.disableAutoMerge)
}

// Reopen reopens a pull request, after restoring its branch if that was deleted.
// It panics where GitHub would refuse.
func (a Actor) Reopen() {
	a.do(func(by deed) {
		p := a.issue.pull
		if p.branchTip() == "" {
			p.Repo.mustGit("update-ref", heads+p.head, p.headSHA)
			p.Repo.branches[p.head] = p.headSHA
		}
		if !p.canReopen() {
			panic(fmt.Sprintf("fakegithub: pull request %d cannot be reopened", p.Number))
		}
		p.reopen(by)
	})
}

// MarkReady turns a draft into an ordinary pull request.
func (a Actor) MarkReady() { a.do(a.issue.pull.markReady) }

// EditTitle replaces the title.
func (a Actor) EditTitle(title string) {
	a.do(func(by deed) { a.issue.rename(title, by) })
}

// EditBody replaces the description.
func (a Actor) EditBody(body string) {
	a.do(func(by deed) {
		a.issue.body = body
		a.issue.touch(by.at)
	})
}

func (a Actor) do(action func(deed)) {
	server := a.issue.Repo.server
	defer server.lock()()
	action(deed{a.login, server.timeOr(a.at)})
}
