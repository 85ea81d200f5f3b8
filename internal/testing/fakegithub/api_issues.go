package fakegithub

import (
	"cmp"
	"encoding/json"
	"net/http"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/google/go-github/v62/github"
)

const maxAssignees = 10

func listIssues(c *call) response {
	var since time.Time
	if text := c.query.Get("since"); text != "" {
		var err error
		if since, err = time.Parse(time.RFC3339, text); err != nil {
			return invalidField("Issue", "since")
		}
	}
	labels := strings.FieldsFunc(c.query.Get("labels"), func(r rune) bool { return r == ',' })
	issues := filter(c.repo.issues, func(i *Issue) bool {
		lacks := func(label string) bool { return i.labels.index(label) < 0 }
		return c.wantsState(i.state()) && !i.updatedAt.Before(since) && !slices.ContainsFunc(labels, lacks)
	})
	c.sort(issues, "desc")
	return replyPage(c, issues, (*Issue).issuePayload)
}

func (c *call) wantsState(state string) bool {
	wanted := cmp.Or(c.query.Get("state"), "open")
	return wanted == "all" || wanted == state
}

// sort expects the issues in the order of their creation.
func (c *call) sort(issues []*Issue, defaultDirection string) {
	if c.query.Get("sort") == "updated" {
		slices.SortStableFunc(issues, func(a, b *Issue) int { return a.updatedAt.Compare(b.updatedAt) })
	}
	if cmp.Or(c.query.Get("direction"), defaultDirection) == "desc" {
		slices.Reverse(issues)
	}
}

// editIssue replaces the labels, the assignees and the milestone, where each is given. One bad value, such as
// a person who cannot be assigned, fails the whole edit.
func editIssue(c *call, i *Issue) response {
	in, ok := decode[struct {
		Labels, Assignees nameSet
		Milestone         json.RawMessage // a number, or null for none
	}](c)
	if !ok {
		return badJSON()
	}
	milestone := i.milestone
	switch text := string(in.Milestone); text {
	case "":
	case "null":
		milestone = nil
	default:
		number, err := strconv.Atoi(text)
		if err != nil || number < 1 || number > len(c.repo.milestones) {
			return invalidField("Issue", "milestone")
		}
		milestone = c.repo.milestones[number-1]
	}
	if slices.ContainsFunc(in.Labels, badLabel) {
		return invalidField("Label", "name")
	}
	if slices.ContainsFunc(in.Assignees, func(login string) bool { return c.repo.role(login) == RoleStranger }) {
		return invalidField("Issue", "assignees")
	}
	by := c.deed()
	replace(i.labels, in.Labels, func(l string) { i.removeLabel(l, by) }, func(l string) { i.addLabel(l, by) })
	replace(i.assignees, in.Assignees, func(a string) { i.unassign(a, by) }, func(a string) { i.assign(a, by) })
	i.setMilestone(milestone, by)
	return reply(http.StatusOK, i.issuePayload())
}

// replace turns one set into another, unless that is nil.
func replace(have, want nameSet, remove, add func(name string)) {
	if want == nil {
		return
	}
	for _, name := range filter(have, func(name string) bool { return want.index(name) < 0 }) {
		remove(name)
	}
	for _, name := range want {
		add(name)
	}
}

func listEvents(c *call, i *Issue) response {
	events := slices.Clone(i.events)
	slices.SortStableFunc(events, func(a, b *github.IssueEvent) int { return a.CreatedAt.Compare(b.CreatedAt.Time) })
	return replyPage(c, events, func(e *github.IssueEvent) *github.IssueEvent { return e })
}

// addAssignees silently passes over those who cannot be assigned.
func addAssignees(c *call, i *Issue) response {
	in, ok := decode[struct{ Assignees []string }](c)
	if !ok {
		return badJSON()
	}
	by := c.deed()
	for _, login := range in.Assignees {
		i.assign(login, by)
	}
	return reply(http.StatusCreated, i.issuePayload())
}

func addLabels(c *call, i *Issue) response {
	names, ok := decode[[]string](c)
	if !ok {
		wrapped, ok := decode[struct{ Labels []string }](c)
		if !ok {
			return badJSON()
		}
		names = wrapped.Labels
	}
	if len(names) == 0 {
		return unprocessable("Invalid request.\n\nAt least 1 label is required.")
	}
	if slices.ContainsFunc(names, badLabel) {
		return invalidField("Label", "name")
	}
	by := c.deed()
	for _, name := range names {
		i.addLabel(name, by)
	}
	return reply(http.StatusOK, mapSlice(i.labels, labelPayload))
}

func badLabel(name string) bool { return name == "" || longerThan(maxLabel, name) }

func removeLabel(c *call, i *Issue) response {
	if !i.removeLabel(c.args[1], c.deed()) {
		return refuse(http.StatusNotFound, "Label does not exist")
	}
	return reply(http.StatusOK, mapSlice(i.labels, labelPayload))
}
