package backport

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/org/backport-action/internal/markdown"
)

// extras is what is known about a backport while it gets its labels, reviewers and the like.
type extras struct {
	backport Pull
	makeup   makeup
	// A backport that this run opened has its commits here. One that was found has its events.
	commits []Commit
	events  []Event
}

// removed reports whether a person took something off the backport, so that it must not be put back.
func (e extras) removed(kind EventKind, subject string) bool {
	return slices.ContainsFunc(e.events, func(event Event) bool {
		return event.Kind == kind && (subject == "" || strings.EqualFold(event.Subject, subject))
	})
}

// lacking returns the wanted names that the backport neither has nor had.
func (e extras) lacking(wanted, present []string, removal EventKind) []string {
	return slices.DeleteFunc(distinct(wanted), func(name string) bool { return containsFold(present, name) || e.removed(removal, name) })
}

type extra struct {
	name string // stored in status comments
	add  func(*run, context.Context, *job, *extras) error
}

// Auto-merge comes last: it uses the final title, and labels may be what blocks a merge.
var allExtras = []extra{
	{"text", (*run).fillInNumber},
	{"labels", (*run).addLabels},
	{"assignees", (*run).assign},
	{"milestone", (*run).setMilestone},
	{"reviewers", (*run).requestReviews},
	{"auto-merge", (*run).enableAutoMerge},
}

// addExtras adds the named extras, or all of them for nil. The backport stands whatever fails.
func (r *run) addExtras(ctx context.Context, j *job, e extras, names []string) {
	for _, extra := range allExtras {
		if names != nil && !slices.Contains(names, extra.name) {
			continue
		}
		if err := extra.add(r, ctx, j, &e); err != nil {
			j.warn(fmt.Sprintf("cannot set the %s of %s", extra.name, j.repo.Reference(e.backport.Number, r.pull.Repo)), err)
			if CauseOf(err) != CauseRefused {
				j.result.Undone = append(j.result.Undone, extra.name)
			}
		}
	}
}

// fillInNumber completes a text that uses {backport_number}, unless a person has rewritten it.
func (r *run) fillInNumber(ctx context.Context, j *job, e *extras) error {
	first, final := r.pullText(j, e.makeup, 0), r.pullText(j, e.makeup, e.backport.Number)
	title, body := e.backport.Title, e.backport.Body
	switch title {
	case first.title:
		title = final.title
	case first.undraftedTitle:
		title = final.undraftedTitle
	}
	// GitHub may have trimmed the end.
	if notes, ok := strings.CutSuffix(strings.TrimRight(body, spaces), strings.TrimRight(first.body, spaces)); ok && first.body != final.body {
		body = notes + final.body
	}
	if title == e.backport.Title && body == e.backport.Body {
		return nil
	}
	e.backport.Title = title
	return r.GitHub.EditPull(ctx, e.backport, title, body)
}

func (r *run) addLabels(ctx context.Context, _ *job, e *extras) error {
	labels := slices.Clone(r.Settings.Labels)
	if e.makeup == makeupConflict {
		labels = append(labels, labelConflict)
	}
	for _, label := range r.pull.Labels {
		_, request := r.Settings.labelTarget(label)
		if r.Settings.CopyLabels != nil && r.Settings.CopyLabels.MatchString(label) && !request && !isStateLabel(label) {
			labels = append(labels, label)
		}
	}
	return addAll(e.lacking(labels, e.backport.Labels, eventUnlabeled), func(names []string) error {
		return r.GitHub.AddLabels(ctx, e.backport, names)
	})
}

func (r *run) assign(ctx context.Context, j *job, e *extras) error {
	values := r.values(j.Target)
	if r.pull.Author.Bot { // GitHub cannot assign one
		values[fieldAuthor] = ""
	}
	var logins []string
	for _, template := range r.Settings.Assignees {
		logins = append(logins, template.fill(values.get))
	}
	if logins = e.lacking(logins, e.backport.Assignees, eventUnassigned); len(logins) == 0 {
		return nil
	}
	return addAll(logins, func(names []string) error {
		assigned, err := r.GitHub.Assign(ctx, e.backport, names)
		if dropped := e.lacking(names, assigned, eventUnassigned); err == nil && len(dropped) > 0 {
			j.warn("cannot assign "+markdown.Codes(dropped), refuse(CauseRefused, "GitHub assigns at most 10, and only people with access to the repository"))
		}
		return err
	})
}

func (r *run) setMilestone(ctx context.Context, j *job, e *extras) error {
	if r.Settings.MilestoneBranch.text == "" || e.backport.Milestone != "" || e.removed(eventDemilestoned, "") {
		return nil
	}
	milestone, err := r.Finder.milestoneOf(ctx, j.Target, r.pull)
	if err != nil || milestone.Number == 0 {
		return err
	}
	return r.GitHub.SetMilestone(ctx, e.backport, milestone)
}

// addAll adds the names together, then one by one if GitHub refuses: one bad name fails the whole call.
func addAll(names []string, add func([]string) error) error {
	if len(names) == 0 {
		return nil
	}
	err := add(names)
	if cause := CauseOf(err); cause != CauseRefused && cause != CausePermission {
		return err
	}
	if len(names) == 1 {
		return fmt.Errorf("%s: %w", markdown.Code(names[0]), err)
	}
	var lasting, passing []error
	for _, name := range names {
		if err := addAll([]string{name}, add); CauseOf(err) == CauseRefused {
			lasting = append(lasting, err)
		} else {
			passing = append(passing, err)
		}
	}
	return errors.Join(append(passing, lasting...)...) // the first decides whether a later run tries again
}
