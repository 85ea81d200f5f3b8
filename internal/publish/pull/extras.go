package pull

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/org/backport-action/internal/change/seal"
	"github.com/org/backport-action/internal/fault"
	"github.com/org/backport-action/internal/forge"
	"github.com/org/backport-action/internal/git"
	"github.com/org/backport-action/internal/markdown"
	"github.com/org/backport-action/internal/template"
)

// Extras is what is known about an open backport that is to get its labels, reviewers and the like.
type Extras struct {
	Backport Backport
	Pull     forge.Pull
	// Steps names the extras to set. Nil means all.
	Steps []string
	// Commits are set if this run made them, and Events if an earlier run opened the backport.
	Commits []git.Commit
	Events  []forge.Event
	// JustOpened means that this run has opened it a moment ago, so nobody else has set anything on it.
	JustOpened bool

	// These are called only if their extra is due.

	Reviewed  func() ([]forge.User, error)    // those who reviewed the original
	Milestone func() (forge.Milestone, error) // the target's, or the zero Milestone
	MayMerge  func() error                    // why the request must not be merged unseen, or nil
}

// removed reports whether a person took something off the backport, so that it must not be put back.
func (e Extras) removed(kind forge.EventKind, subject string) bool {
	return slices.ContainsFunc(e.Events, func(event forge.Event) bool {
		return event.Kind == kind && (subject == "" || strings.EqualFold(event.Subject, subject))
	})
}

// lacking returns the wanted names that the backport neither has nor had.
func (e Extras) lacking(wanted, present []string, removal forge.EventKind) []string {
	return slices.DeleteFunc(forge.DistinctNames(wanted), func(name string) bool {
		return forge.HasName(present, name) || e.removed(removal, name)
	})
}

// unlessOutsideAuthor drops GitHub's refusal of an outside author, which is usual and needs nobody.
func (e Extras) unlessOutsideAuthor(names []string, err error) error {
	if len(names) == 1 && e.Backport.isOutsideAuthor(names[0]) && fault.CauseOf(err) == fault.Refused {
		return nil
	}
	return err
}

// The names of the steps are stored in status comments. Auto-merge comes last: it uses the final
// title, and labels may be what blocks a merge.
var steps = []struct {
	name string
	set  func(Publisher, context.Context, *Extras) error
}{
	{"text", Publisher.fillInNumber},
	{"labels", Publisher.addLabels},
	{"assignees", Publisher.assign},
	{"milestone", Publisher.setMilestone},
	{"reviewers", Publisher.requestReviews},
	{"auto-merge", Publisher.enableAutoMerge},
}

// AllSteps names every extra.
func AllSteps() []string {
	var names []string
	for _, step := range steps {
		names = append(names, step.name)
	}
	return names
}

// Complete sets the extras. The backport stands whatever fails: it returns a warning for each failure,
// and the steps that a later run should try again.
func (p Publisher) Complete(ctx context.Context, e Extras) (pending, warnings []string) {
	if e.JustOpened {
		e.Pull = p.setAtOnce(ctx, e)
	}
	for _, step := range steps {
		if e.Steps != nil && !slices.Contains(e.Steps, step.name) {
			continue
		}
		err := step.set(p, ctx, &e)
		if err == nil {
			continue
		}
		what := fmt.Sprintf("cannot set the %s of %s", step.name, e.Pull.Repo.Reference(e.Pull.Number, e.Backport.Original.Repo))
		warnings = append(warnings, fault.Warning(what, err))
		if fault.CauseOf(err) != fault.Refused {
			pending = append(pending, step.name)
		}
	}
	return pending, warnings
}

// fillInNumber completes a text that uses {backport_number}, unless a person has rewritten it.
func (p Publisher) fillInNumber(ctx context.Context, e *Extras) error {
	first, final := p.Options.text(e.Backport, 0), p.Options.text(e.Backport, e.Pull.Number)
	title, body := e.Pull.Title, e.Pull.Body
	switch title {
	case first.title:
		title = final.title
	case first.undraftedTitle:
		title = final.undraftedTitle
	}
	const spaces = " \t\r\n" // GitHub may have trimmed the end
	written := strings.TrimRight(strings.TrimSuffix(strings.TrimRight(body, spaces), handOverMarker), spaces)
	notes, unedited := strings.CutSuffix(written, strings.TrimRight(first.body, spaces))
	if unedited && first.body != final.body {
		body = notes + final.body
		if HandedOver(e.Pull) {
			body = withHandOver(body)
		}
	}
	if title == e.Pull.Title && body == e.Pull.Body {
		return nil
	}
	e.Pull.Title = title
	return p.GitHub.EditPull(ctx, e.Pull, title, body)
}

func (p Publisher) addLabels(ctx context.Context, e *Extras) error {
	return addAll(e.lacking(p.Options.labels(e.Backport), e.Pull.Labels, forge.EventUnlabeled), func(names []string) error {
		return p.GitHub.AddLabels(ctx, e.Pull, names)
	})
}

func (o Options) labels(b Backport) []string {
	labels := slices.Clone(o.Labels)
	if b.Kind == seal.Conflict {
		labels = append(labels, forge.LabelConflict)
	}
	if b.Kind == seal.Settled {
		labels = append(labels, forge.LabelAdapted)
	}
	for _, label := range b.Original.Labels {
		if o.CopiesLabel(label) {
			labels = append(labels, label)
		}
	}
	return labels
}

func (p Publisher) assign(ctx context.Context, e *Extras) error {
	wanted := e.lacking(p.Options.assignees(e.Backport), e.Pull.Assignees, forge.EventUnassigned)
	var dropped []string
	err := addAll(wanted, func(names []string) error {
		assigned, err := p.GitHub.Assign(ctx, e.Pull, names)
		if err == nil {
			dropped = append(dropped, e.lacking(names, assigned, forge.EventUnassigned)...)
		}
		return e.unlessOutsideAuthor(names, err)
	})
	dropped = slices.DeleteFunc(dropped, e.Backport.isOutsideAuthor)
	if len(dropped) == 0 || err != nil && fault.CauseOf(err) != fault.Refused { // a later run tries all of them again
		return err
	}
	return errors.Join(err, fault.New(fault.Refused, "GitHub left out "+markdown.Codes(dropped)+
		". It assigns at most 10, and only people with access to the repository"))
}

func (o Options) assignees(b Backport) []string {
	values := b.people()
	var logins []string
	for _, t := range o.Assignees {
		logins = append(logins, template.Fill(t, values))
	}
	return logins
}

func (p Publisher) setMilestone(ctx context.Context, e *Extras) error {
	if e.Pull.Milestone != "" || e.removed(forge.EventDemilestoned, "") {
		return nil
	}
	milestone, err := e.Milestone()
	if err != nil || milestone.Number == 0 {
		return err
	}
	return p.GitHub.SetMilestone(ctx, e.Pull, milestone)
}

// addAll adds the names together, then one by one if GitHub refuses: one bad name fails the whole call.
func addAll(names []string, add func([]string) error) error {
	if len(names) == 0 {
		return nil
	}
	err := add(names)
	if cause := fault.CauseOf(err); cause != fault.Refused && cause != fault.Permission {
		return err
	}
	if len(names) == 1 {
		return fmt.Errorf("%s: %w", markdown.Code(names[0]), err)
	}
	var permanent, transient []error
	for _, name := range names {
		if err := addAll([]string{name}, add); fault.CauseOf(err) == fault.Refused {
			permanent = append(permanent, err)
		} else {
			transient = append(transient, err)
		}
	}
	return errors.Join(append(transient, permanent...)...) // its cause is that of the first, so a transient one keeps the step pending
}
