package backport

import (
	"slices"
	"strings"
)

// The state labels of an original.
const (
	LabelPending = "backport-pending"
	LabelFailed  = "backport-failed"
)

// MaxLabelLength is GitHub's limit, in characters.
const MaxLabelLength = 50

const (
	labelConflict      = "backport-conflict"
	requestLabelPrefix = "backport="
)

func isStateLabel(label string) bool {
	return containsFold([]string{LabelPending, LabelFailed, labelConflict}, label)
}

// labelTarget returns the target that a request label names, as written there.
func (s Settings) labelTarget(label string) (string, bool) {
	if n := len(requestLabelPrefix); len(label) > n && strings.EqualFold(label[:n], requestLabelPrefix) {
		return strings.TrimSpace(label[n:]), true
	}
	// A pattern such as ^backport-(.+)$ must not read our own labels as requests.
	if s.LabelPattern == nil || isStateLabel(label) {
		return "", false
	}
	if m := s.LabelPattern.FindStringSubmatch(label); m != nil && m[1] != "" {
		return m[1], true
	}
	return "", false
}

// requestLabel leaves out the owner where it can, since labels are short.
func (s Settings) requestLabel(target Target) string {
	if repo, ok := s.findRepo(target.Repo.Name); ok && repo.Is(target.Repo) {
		return requestLabelPrefix + repo.Name + ":" + target.Branch
	}
	return requestLabelPrefix + target.String()
}

// labelNames reports whether label is a request for target by its name.
func (s Settings) labelNames(label string, target Target) bool {
	named, ok := s.labelled(label)
	return ok && named.Repo.Is(target.Repo) && containsFold([]string{named.Branch, "origin/" + named.Branch}, target.Branch)
}

// labelCovers is labelNames with globs included.
func (s Settings) labelCovers(label string, target Target) bool {
	named, ok := s.labelled(label)
	return s.labelNames(label, target) || ok && named.Repo.Is(target.Repo) && matchBranch(named.Branch, target.Branch)
}

func (s Settings) labelled(label string) (Target, bool) {
	text, ok := s.labelTarget(label)
	target, _ := s.parseTarget(text) // a label for a repository that is not allowed can still be removed
	return target, ok
}

// Asks reports whether an event gave a pull request a request label, or a milestone that counts.
func (s Settings) Asks(event Event) bool {
	_, requestLabel := s.labelTarget(event.Subject)
	return event.Kind == eventLabeled && requestLabel || event.Kind == eventMilestoned && s.MilestoneBranch.text != ""
}

// MayHaveTargets reports, without asking GitHub, whether a pull request could have targets of its own.
func (s Settings) MayHaveTargets(pull Pull) bool {
	return pull.Milestone != "" && s.Asks(Event{Kind: eventMilestoned}) ||
		slices.ContainsFunc(pull.Labels, func(label string) bool { return s.Asks(Event{Kind: eventLabeled, Subject: label}) })
}

// asksFor reports whether an event could have been the request for target.
func (s Settings) asksFor(event Event, target Target) bool {
	return s.Asks(event) && (event.Kind == eventMilestoned || s.labelCovers(event.Subject, target))
}
