package forge

import (
	"time"
)

// An Event is an entry in a pull request's history.
type Event struct {
	Kind    EventKind
	Subject string // the label, milestone, assignee or reviewer, or the title before a rename
	Actor   User
	At      time.Time
}

// An EventKind is GitHub's name for a kind of Event.
type EventKind string

// The kinds of event that matter to a backport.
const (
	EventLabeled          EventKind = "labeled"
	EventMilestoned       EventKind = "milestoned"
	EventUnlabeled        EventKind = "unlabeled"
	EventDemilestoned     EventKind = "demilestoned"
	EventUnassigned       EventKind = "unassigned"
	EventReviewerRemoved  EventKind = "review_request_removed"
	EventAutoMergeStopped EventKind = "auto_merge_disabled"
	EventMerged           EventKind = "merged"
	EventRenamed          EventKind = "renamed"
)
