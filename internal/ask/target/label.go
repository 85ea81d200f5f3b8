package target

import (
	"regexp"
	"slices"
	"strings"
	"time"

	"github.com/org/backport-action/internal/forge"
	"github.com/org/backport-action/internal/template"
	"github.com/org/backport-action/internal/typed"
)

const requestLabelPrefix = "backport="

// LabelTarget returns the target that a request label names, as written there.
func (n Naming) LabelTarget(label string) (string, bool) {
	if end := len(requestLabelPrefix); len(label) > end && strings.EqualFold(label[:end], requestLabelPrefix) {
		return strings.TrimSpace(typed.PlainSpaces(label[end:])), true
	}
	// A pattern such as ^backport-(.+)$ must not read our own labels as requests.
	if n.LabelPattern == nil || n.IsStateLabel(label) {
		return "", false
	}
	if m := n.LabelPattern.FindStringSubmatch(label); m != nil && m[1] != "" {
		return strings.TrimSpace(typed.PlainSpaces(m[1])), true
	}
	return "", false
}

// IsStateLabel reports whether the action sets that label to tell a state. It is never a request, and never copied.
func (n Naming) IsStateLabel(label string) bool {
	if forge.IsStateLabel(label) || n.DoneLabel == (template.Template{}) {
		return forge.IsStateLabel(label)
	}
	done := template.Pattern(n.DoneLabel, template.Values{template.Target: `\S+`})
	return regexp.MustCompile("(?i)" + done.String()).MatchString(label)
}

// Copies reports whether a label that the pattern may match goes onto a backport. Requests and states never do.
func (n Naming) Copies(pattern *regexp.Regexp, label string) bool {
	_, request := n.LabelTarget(label)
	return pattern != nil && pattern.MatchString(label) && !request && !n.IsStateLabel(label)
}

// RequestLabel returns the label that keeps a request. It leaves out the owner where it can, since labels are short.
func (n Naming) RequestLabel(target forge.Target) string {
	if repo, ok := n.findRepo(target.Repo.Name); ok && repo.Is(target.Repo) {
		return requestLabelPrefix + repo.Name + ":" + target.Branch
	}
	return requestLabelPrefix + target.String()
}

// LabelNames reports whether label is a request for target alone, by its name or by an alias.
func (n Naming) LabelNames(label string, target forge.Target) bool {
	written, request := n.labelled(label)
	meant := n.meanings(written)
	return request && (names(written, target) || len(meant) == 1 && names(meant[0], target))
}

func names(named, target forge.Target) bool {
	return named.Repo.Is(target.Repo) && forge.HasName([]string{named.Branch, "origin/" + named.Branch}, target.Branch)
}

// HasLabelFor reports whether one of a pull request's labels is a request for target alone.
func (n Naming) HasLabelFor(pull forge.Pull, target forge.Target) bool {
	return slices.ContainsFunc(pull.Labels, func(label string) bool { return n.LabelNames(label, target) })
}

// LabelCovers is LabelNames with globs and aliases of several branches included.
func (n Naming) LabelCovers(label string, target forge.Target) bool {
	written, request := n.labelled(label)
	return request && (names(written, target) || slices.ContainsFunc(n.meanings(written), func(meant forge.Target) bool {
		return names(meant, target) || meant.Repo.Is(target.Repo) && matchBranch(meant.Branch, target.Branch) && n.Maintains(target)
	}))
}

// meanings returns the branches and globs that a name stands for.
func (n Naming) meanings(written forge.Target) []forge.Target {
	expanded, isAlias := n.Aliases.expand(written)
	if !isAlias {
		return []forge.Target{written}
	}
	meant := make([]forge.Target, len(expanded))
	for i, name := range expanded {
		meant[i], _ = n.Parse(name)
	}
	return meant
}

func (n Naming) labelled(label string) (forge.Target, bool) {
	text, ok := n.LabelTarget(label)
	target, _ := n.Parse(text) // a label for a repository that is not allowed can still be removed
	return target, ok
}

// Asks reports whether an event gave a pull request a request label, or a milestone that counts.
func (n Naming) Asks(event forge.Event) bool {
	_, request := n.LabelTarget(event.Subject)
	return event.Kind == forge.EventLabeled && request || event.Kind == forge.EventMilestoned && n.usesMilestones()
}

// MayHaveTargets reports, without asking GitHub, whether a pull request could have targets of its own.
func (n Naming) MayHaveTargets(pull forge.Pull) bool {
	return n.NamesTargets(pull) || n.titleAsks(pull)
}

// NamesTargets reports whether a pull request has a request label, or a milestone that counts.
func (n Naming) NamesTargets(pull forge.Pull) bool {
	return pull.Milestone != "" && n.usesMilestones() || slices.ContainsFunc(pull.Labels, func(label string) bool {
		_, request := n.LabelTarget(label)
		return request
	})
}

// LookBack is how long the sweep makes up for a lost event.
const LookBack = 48 * time.Hour

// AskedSince reports whether one of a pull request's events after a time is a request. Other updates,
// such as a comment, ask for nothing.
func (n Naming) AskedSince(events []forge.Event, since time.Time) bool {
	return slices.ContainsFunc(events, func(e forge.Event) bool { return e.At.After(since) && n.Asks(e) })
}

// AsksFor reports whether an event could have been the request for target.
func (n Naming) AsksFor(event forge.Event, target forge.Target) bool {
	return n.Asks(event) && (event.Kind == forge.EventMilestoned || n.LabelCovers(event.Subject, target))
}
