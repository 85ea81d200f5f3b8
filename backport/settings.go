package backport

import (
	"regexp"
	"time"

	"github.com/org/backport-action/internal/ask/slash"
	"github.com/org/backport-action/internal/ask/target"
	"github.com/org/backport-action/internal/change/resolve"
	"github.com/org/backport-action/internal/publish/pull"
)

// Settings are the inputs that stay the same for every request of a run.
type Settings struct {
	Repo        Repo // where the originals are
	TargetRepos []Repo
	PushRepo    Repo     // a fork that takes the branches; zero: none
	Maintained  []string // the branches or globs that still get fixes; empty: all

	Aliases      target.Aliases
	TitlePattern *regexp.Regexp // of the titles that ask for every maintained branch; nil: none do
	Command      slash.Names    // its names; the zero value is /backport

	DefaultTarget    string
	LabelPattern     *regexp.Regexp // nil: only backport=<target> labels are requests
	MilestoneBranch  Template       // empty: milestones name no targets
	MilestoneCascade bool
	Soak             time.Duration
	DoneLabel        Template // for an original whose backport has arrived; empty: none

	DryRun               bool
	EmptyCommit          bool // instead of the pick
	DraftConflicts       bool
	Rules                Rules
	FindPrerequisites    bool
	IncludePrerequisites bool
	AutoResolve          AutoResolve

	BranchName          Template
	PullTitle, PullBody Template
	Draft               bool
	Labels              []string
	CopyLabels          *regexp.Regexp // nil: none
	CopyReviewers       bool
	OnlyApprovers       bool        // of the reviewers that are copied
	Reviewers           []string    // logins, {author}, {merger}, and teams as "org/slug"
	Assignees           []Template  // each gives one login
	AutoMerge           MergeMethod // empty: off

	VersionFile string
	SignOff     bool
	Committer   string // "Name <address>"
	Signing     Signing
}

// AutoResolve says what becomes of a conflict in which the changes only touch. The zero value leaves it alone.
type AutoResolve string

// What AutoResolve can be.
const (
	ResolveReport AutoResolve = "report" // say that it can be settled
	ResolveApply  AutoResolve = "apply"
)

// Asks reports whether an event gave a pull request a request label, or a milestone that counts.
func (s Settings) Asks(event Event) bool { return s.naming().Asks(event) }

// AsksFor reports whether an event could have been the request for a target.
func (s Settings) AsksFor(event Event, to Target) bool { return s.naming().AsksFor(event, to) }

// HasLabelFor reports whether one of a pull request's labels asks for a target by its name.
func (s Settings) HasLabelFor(pull Pull, to Target) bool { return s.naming().HasLabelFor(pull, to) }

// MayHaveTargets reports, without asking GitHub, whether a pull request could have targets of its own.
func (s Settings) MayHaveTargets(pull Pull) bool { return s.naming().MayHaveTargets(pull) }

// NamedAsBackport reports whether a pull request's branch has the name of a backport to its base.
func (s Settings) NamedAsBackport(pull Pull) bool { return s.naming().NamedAsBackport(pull) }

// RequestLabel returns the label that asks for a target.
func (s Settings) RequestLabel(to Target) string { return s.naming().RequestLabel(to) }

func (s Settings) naming() target.Naming {
	return target.Naming{
		Repo: s.Repo, TargetRepos: s.TargetRepos, PushRepo: s.PushRepo, LabelPattern: s.LabelPattern,
		MilestoneBranch: s.MilestoneBranch, MilestoneCascade: s.MilestoneCascade, BranchName: s.BranchName,
		DoneLabel: s.DoneLabel, Aliases: s.Aliases, Maintained: s.Maintained, TitlePattern: s.TitlePattern,
	}
}

func (s Settings) pullOptions() pull.Options {
	return pull.Options{
		Title: s.PullTitle, Body: s.PullBody, Draft: s.Draft, Labels: s.Labels, CopiesLabel: s.copiesLabel,
		CopyReviewers: s.CopyReviewers, OnlyApprovers: s.OnlyApprovers,
		Reviewers: s.Reviewers, Assignees: s.Assignees, AutoMerge: s.AutoMerge,
	}
}

func (s Settings) copiesLabel(label string) bool {
	return s.naming().Copies(s.CopyLabels, label)
}

// Fingerprint changes when a conflict might go another way than it did.
func (s Settings) Fingerprint() string {
	return resolve.Fingerprint(s.Rules, s.DraftConflicts, s.FindPrerequisites, s.IncludePrerequisites,
		s.AutoResolve == ResolveReport, s.AutoResolve == ResolveApply)
}

func (s Settings) prerequisitePolicy(ask Ask) resolve.Policy {
	switch {
	case ask.WithPrerequisites:
		return resolve.IncludeFirst
	case s.IncludePrerequisites:
		return resolve.Include
	case s.FindPrerequisites:
		return resolve.Report
	}
	return resolve.Ignore
}

func (s Settings) settling(ask Ask) resolve.Settling {
	switch {
	case ask.Resolve || s.AutoResolve == ResolveApply:
		return resolve.Apply
	case s.AutoResolve == ResolveReport:
		return resolve.Offer
	}
	return resolve.Leave
}
