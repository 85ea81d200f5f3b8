package fakegithub

import (
	"time"

	"github.com/google/go-github/v62/github"
)

// Issue is a plain issue, or the part of a pull request that is one.
type Issue struct {
	Number int
	Repo   *Repo

	pull      *Pull // nil for a plain issue
	id        int64
	title     string
	body      string
	author    string
	labels    nameSet
	assignees nameSet
	milestone *milestone
	locked    bool
	events    []*github.IssueEvent
	createdAt time.Time
	updatedAt time.Time
	closedAt  time.Time
}

// OpenIssue opens a plain issue.
func (r *Repo) OpenIssue(title string) *Issue {
	defer r.server.lock()()
	return r.newIssue(title, "", Author, r.server.tick())
}

func (r *Repo) newIssue(title, body, author string, at time.Time) *Issue {
	i := &Issue{
		Number: len(r.issues) + 1, Repo: r, id: r.server.nextID(),
		title: title, body: body, author: author, createdAt: at, updatedAt: at,
	}
	r.issues = append(r.issues, i)
	return i
}

func (i *Issue) isOpen() bool { return i.closedAt.IsZero() }

func (i *Issue) state() string {
	if i.isOpen() {
		return "open"
	}
	return "closed"
}

func (i *Issue) touch(at time.Time) {
	if at.After(i.updatedAt) {
		i.updatedAt = at
	}
}

// deed says who does something, and when.
type deed struct {
	login string
	at    time.Time
}

// record adds an event, to which the caller may add its subject.
func (i *Issue) record(kind string, by deed) *github.IssueEvent {
	event := &github.IssueEvent{
		ID:        new(i.Repo.server.nextID()),
		Event:     &kind,
		Actor:     UserPayload(by.login),
		CreatedAt: timestamp(by.at),
	}
	i.events = append(i.events, event)
	i.touch(by.at)
	return event
}

func (i *Issue) rename(title string, by deed) {
	if title != i.title {
		i.record("renamed", by).Rename = &github.Rename{From: new(i.title), To: &title}
		i.title = title
	}
}

func (i *Issue) addLabel(name string, by deed) {
	if i.labels.add(name) {
		i.record("labeled", by).Label = labelPayload(name)
	}
}

func (i *Issue) removeLabel(name string, by deed) bool {
	removed := i.labels.remove(name)
	if removed != "" {
		i.record("unlabeled", by).Label = labelPayload(removed)
	}
	return removed != ""
}

// assign passes over those who cannot be assigned.
func (i *Issue) assign(login string, by deed) {
	if i.Repo.role(login) != RoleStranger && len(i.assignees) < maxAssignees && i.assignees.add(login) {
		i.record("assigned", by).Assignee = UserPayload(login)
	}
}

func (i *Issue) unassign(login string, by deed) {
	if removed := i.assignees.remove(login); removed != "" {
		i.record("unassigned", by).Assignee = UserPayload(removed)
	}
}

// setMilestone takes nil for none. Its events carry the title alone, as GitHub's do.
func (i *Issue) setMilestone(m *milestone, by deed) {
	if m == i.milestone {
		return
	}
	if i.milestone != nil {
		i.record("demilestoned", by).Milestone = &github.Milestone{Title: new(i.milestone.title)}
	}
	if m != nil {
		i.record("milestoned", by).Milestone = &github.Milestone{Title: new(m.title)}
	}
	i.milestone = m
}
