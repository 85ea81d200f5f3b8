package backport

import (
	"github.com/org/backport-action/internal/ask/target"
	"github.com/org/backport-action/internal/change/prereq"
	"github.com/org/backport-action/internal/fault"
	"github.com/org/backport-action/internal/forge"
	"github.com/org/backport-action/internal/git"
	"github.com/org/backport-action/internal/template"
)

// These names were released from this package, and now live where the pipeline's parts can share them.
// Each is documented there.
//
//nolint:revive // see above
type (
	Hash           = git.Hash
	Commit         = git.Commit
	Signature      = git.Signature
	Repo           = git.Repo
	Tree           = git.Tree
	Change         = git.Change
	Edit           = git.Edit
	Entry          = git.Entry
	Hunk           = git.Hunk
	Lines          = git.Lines
	Pick           = git.Pick
	Update         = git.Update
	ConflictedFile = git.ConflictedFile
	ConflictKind   = git.ConflictKind
	Rules          = git.Rules
	Keep           = git.Keep
	SettledFile    = git.SettledFile

	Pull        = forge.Pull
	NewPull     = forge.NewPull
	User        = forge.User
	Branch      = forge.Branch
	Target      = forge.Target
	Milestone   = forge.Milestone
	Gain        = forge.Gain
	Event       = forge.Event
	EventKind   = forge.EventKind
	AutoMerge   = forge.AutoMerge
	MergeMethod = forge.MergeMethod

	Cause        = fault.Cause
	Fault        = fault.Fault
	Template     = template.Template
	Source       = target.Source
	Prerequisite = prereq.Prerequisite
)

// The kinds of conflict, and what a rule can keep.
const (
	BothChanged     = git.BothChanged
	BothAdded       = git.BothAdded
	DeletedOnTarget = git.DeletedOnTarget
	DeletedBySource = git.DeletedBySource
	Renamed         = git.Renamed
	Binary          = git.Binary
	Submodule       = git.Submodule
	TypeChanged     = git.TypeChanged

	KeepBoth   = git.KeepBoth
	KeepTarget = git.KeepTarget
	KeepSource = git.KeepSource
)

// The state labels of an original, and GitHub's limit for a label, in characters.
const (
	LabelPending   = forge.LabelPending
	LabelFailed    = forge.LabelFailed
	MaxLabelLength = forge.MaxLabelLength
)

// What GitHub, git and the triggers report.
const (
	CauseBadToken       = fault.BadToken
	CausePermission     = fault.Permission
	CausePullsForbidden = fault.PullsForbidden
	CauseWorkflowFiles  = fault.WorkflowFiles
	CauseBranchRule     = fault.BranchRule
	CauseMoved          = fault.Moved
	CauseRateLimit      = fault.RateLimit
	CauseUnavailable    = fault.Unavailable
	CauseNoGit          = fault.NoGit
	CauseNotFound       = fault.NotFound
	CauseRefused        = fault.Refused
	CauseNoDrafts       = fault.NoDrafts
	CausePullExists     = fault.PullExists
	CauseStale          = fault.Stale
)

// CauseOf returns the cause of err, or "" for nil.
func CauseOf(err error) Cause { return fault.CauseOf(err) }

// Explain words err as sentences for a person.
func Explain(err error) string { return fault.Explain(err) }

// Mistake returns an error in what a person typed. It is answered, and not remembered.
func Mistake(text string) error { return fault.Mistake(text) }

// ParseRepo reads "owner/name".
func ParseRepo(s string) (Repo, bool) { return git.ParseRepo(s) }

// ParseRules reads lines of "path-glob: union", "target" or "source".
func ParseRules(text string) (Rules, error) { return git.ParseRules(text) }

// ParseTextTemplate reads the template of a title or body.
func ParseTextTemplate(text string) (Template, error) { return template.ParseText(text) }

// ParseLoginTemplate reads the template of one assignee.
func ParseLoginTemplate(text string) (Template, error) { return template.ParseLogin(text) }

// ParseBranchTemplate reads the template of the backport's branch.
func ParseBranchTemplate(text string) (Template, error) { return template.ParseBranch(text) }

// ParseMilestoneTemplate reads the template that turns a milestone into a branch.
func ParseMilestoneTemplate(text string) (Template, error) { return template.ParseMilestone(text) }
