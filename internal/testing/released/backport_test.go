package released

import (
	"context"
	"regexp"
	"testing"
	"time"

	"gotest.tools/v3/assert"

	"github.com/org/backport-action/backport"
)

type releasedGit interface {
	AddsMarkers(context.Context, backport.Change) (bool, error)
	Commit(backport.Hash) (backport.Commit, bool)
	Edits(context.Context, ...backport.Change) ([][]backport.Edit, error)
	Fetch(context.Context, backport.Repo, int, ...backport.Hash) error
	Hunks(context.Context, []backport.Edit) ([][]backport.Hunk, error)
	PatchIDs(context.Context, ...backport.Change) ([]string, error)
	Pick(context.Context, backport.Change, backport.Tree, backport.Rules) (backport.Pick, error)
	Prefetch(context.Context, []backport.Change, ...backport.Tree) error
	Push(context.Context, backport.Repo, []backport.Update) []error
	ReadFile(context.Context, backport.Tree, string) ([]byte, error)
	Renames(context.Context, backport.Change) ([]backport.Edit, error)
	WriteCommit(context.Context, backport.Commit) (backport.Hash, error)
}

type releasedGitHub interface {
	AddLabels(context.Context, backport.Pull, []string) error
	Assign(context.Context, backport.Pull, []string) ([]string, error)
	Branches(context.Context, backport.Repo, string) ([]backport.Branch, error)
	CanWrite(context.Context, backport.Repo, string) (bool, error)
	ClosedSince(context.Context, backport.Repo, string, time.Time) ([]backport.Pull, error)
	CreatePull(context.Context, backport.Repo, backport.NewPull) (backport.Pull, error)
	DefaultBranch(context.Context, backport.Repo) (string, error)
	EditPull(context.Context, backport.Pull, string, string) error
	EnableAutoMerge(context.Context, backport.Pull, backport.AutoMerge) error
	Events(context.Context, backport.Pull) ([]backport.Event, error)
	MergeBase(context.Context, backport.Pull) (backport.Hash, error)
	OpenMilestones(context.Context, backport.Repo) ([]backport.Milestone, error)
	Pull(context.Context, backport.Repo, int) (backport.Pull, error)
	PullCommits(context.Context, backport.Pull) ([]backport.Commit, error)
	PullsFrom(context.Context, backport.Repo, string) ([]backport.Pull, error)
	PullsWith(context.Context, backport.Repo, backport.Hash) ([]backport.Pull, error)
	RemoveLabel(context.Context, backport.Pull, string) error
	RequestReviews(context.Context, backport.Pull, []string) error
	Reviewers(context.Context, backport.Pull) ([]backport.User, error)
	SetMilestone(context.Context, backport.Pull, backport.Milestone) error
	SinceMerge(context.Context, backport.Repo, backport.Hash, backport.Pull) (backport.Gain, error)
}

// This compiles only while every released name of backport has its released type.
func _() {
	is[func(error) backport.Cause](backport.CauseOf)
	is[func(error) string](backport.Explain)
	is[func(string) error](backport.Mistake)
	is[func(backport.GitHub, backport.Settings, string) *backport.TargetFinder](backport.NewTargetFinder)
	is[func(string) (backport.Template, error)](backport.ParseBranchTemplate)
	is[func(string) (backport.Template, error)](backport.ParseLoginTemplate)
	is[func(string) (backport.Template, error)](backport.ParseMilestoneTemplate)
	is[func(string) (backport.Repo, bool)](backport.ParseRepo)
	is[func(string) (backport.Rules, error)](backport.ParseRules)
	is[func(string) (backport.Template, error)](backport.ParseTextTemplate)

	is[*bool](&new(backport.Ask).Now)
	is[*bool](&new(backport.Ask).WithPrerequisites)
	is[*bool](&new(backport.Ask).Empty)
	is[*bool](&new(backport.Ask).Anew)
	is[*string](&new(backport.Ask).By)
	is[*backport.Hash](&new(backport.Ask).BaseRevert)
	is[*backport.Hash](&new(backport.Ask).TargetRevert)
	is[*int](&new(backport.Ask).ClosedBackport)
	isComparable[backport.Ask]()

	is[*backport.MergeMethod](&new(backport.AutoMerge).Method)
	is[*string](&new(backport.AutoMerge).Headline)
	is[*string](&new(backport.AutoMerge).Body)
	isComparable[backport.AutoMerge]()

	is[*backport.Pull](&new(backport.Batch).Pull)
	is[*backport.Via](&new(backport.Batch).Via)
	is[*[]backport.Request](&new(backport.Batch).Requests)
	is[*backport.Event](&new(backport.Batch).Event)
	is[func(backport.Batch, backport.Record) []backport.Target](backport.Batch.Withdrawn)
	is[func(backport.Batch, error) backport.Batch](backport.Batch.Failing)

	is[*string](&new(backport.Branch).Name)
	is[*backport.Hash](&new(backport.Branch).Tip)
	isComparable[backport.Branch]()

	isString[backport.Cause]()

	is[*backport.Repo](&new(backport.Change).Repo)
	is[*backport.Hash](&new(backport.Change).Old)
	is[*backport.Hash](&new(backport.Change).New)
	isComparable[backport.Change]()

	is[*backport.Hash](&new(backport.Commit).Hash)
	is[*backport.Hash](&new(backport.Commit).Tree)
	is[*[]backport.Hash](&new(backport.Commit).Parents)
	is[*backport.Signature](&new(backport.Commit).Author)
	is[*backport.Signature](&new(backport.Commit).Committer)
	is[*string](&new(backport.Commit).Seal)
	is[*string](&new(backport.Commit).Message)
	is[func(backport.Commit) string](backport.Commit.Subject)

	is[*[]backport.ConflictedFile](&new(backport.Conflict).Files)
	is[*int](&new(backport.Conflict).Omitted)
	is[*bool](&new(backport.Conflict).Drafted)
	is[*[]backport.Hash](&new(backport.Conflict).Picks)
	is[*bool](&new(backport.Conflict).Range)
	is[*bool](&new(backport.Conflict).Mainline)
	is[*[]backport.Prerequisite](&new(backport.Conflict).Suspects)
	is[*bool](&new(backport.Conflict).NothingMissing)

	isString[backport.ConflictKind]()

	is[*string](&new(backport.ConflictedFile).Path)
	is[*backport.ConflictKind](&new(backport.ConflictedFile).Kind)
	is[*[]string](&new(backport.ConflictedFile).Origins)

	is[*backport.Change](&new(backport.Edit).Change)
	is[*string](&new(backport.Edit).OldPath)
	is[*string](&new(backport.Edit).Path)
	is[*backport.Entry](&new(backport.Edit).Old)
	is[*backport.Entry](&new(backport.Edit).New)
	isComparable[backport.Edit]()

	is[*string](&new(backport.Entry).Mode)
	is[*backport.Hash](&new(backport.Entry).Hash)
	isComparable[backport.Entry]()

	is[*backport.EventKind](&new(backport.Event).Kind)
	is[*string](&new(backport.Event).Subject)
	is[*backport.User](&new(backport.Event).Actor)
	is[*time.Time](&new(backport.Event).At)
	isComparable[backport.Event]()

	isString[backport.EventKind]()

	is[*backport.Cause](&new(backport.Fault).Cause)
	is[*string](&new(backport.Fault).Detail)
	isComparable[backport.Fault]()
	is[func(*backport.Fault) string]((*backport.Fault).Error)

	is[*bool](&new(backport.Gain).HasMerge)
	is[*[]backport.Commit](&new(backport.Gain).Commits)
	is[*bool](&new(backport.Gain).Complete)

	is[backport.Git](releasedGit(nil))
	is[releasedGit](backport.Git(nil))

	is[backport.GitHub](releasedGitHub(nil))
	is[releasedGitHub](backport.GitHub(nil))

	isString[backport.Hash]()
	is[func(backport.Hash) string](backport.Hash.Short)

	is[*backport.Lines](&new(backport.Hunk).Old)
	is[*backport.Lines](&new(backport.Hunk).New)
	isComparable[backport.Hunk]()

	isString[backport.Keep]()

	is[*int](&new(backport.Lines).Start)
	is[*int](&new(backport.Lines).End)
	isComparable[backport.Lines]()

	isString[backport.MergeMethod]()

	is[*int](&new(backport.Milestone).Number)
	is[*string](&new(backport.Milestone).Title)
	isComparable[backport.Milestone]()

	is[*string](&new(backport.NewPull).Head)
	is[*string](&new(backport.NewPull).Base)
	is[*string](&new(backport.NewPull).Title)
	is[*string](&new(backport.NewPull).Body)
	is[*bool](&new(backport.NewPull).Draft)
	isComparable[backport.NewPull]()

	is[*backport.Tree](&new(backport.Pick).Tree)
	is[*[]backport.ConflictedFile](&new(backport.Pick).Conflicts)
	is[*[]backport.SettledFile](&new(backport.Pick).Settled)

	is[*backport.Settings](&new(backport.Pipeline).Settings)
	is[*backport.GitHub](&new(backport.Pipeline).GitHub)
	is[*backport.Git](&new(backport.Pipeline).Git)
	is[**backport.TargetFinder](&new(backport.Pipeline).Finder)
	is[*func() time.Time](&new(backport.Pipeline).Now)
	is[*func(message string)](&new(backport.Pipeline).Progress)
	is[func(*backport.Pipeline, context.Context, backport.Batch, backport.Record) []backport.Result]((*backport.Pipeline).Run)

	is[*int](&new(backport.Prerequisite).Number)
	is[*backport.Hash](&new(backport.Prerequisite).Commit)
	is[*string](&new(backport.Prerequisite).Title)
	isComparable[backport.Prerequisite]()

	is[*backport.Repo](&new(backport.Pull).Repo)
	is[*int](&new(backport.Pull).Number)
	is[*string](&new(backport.Pull).NodeID)
	is[*string](&new(backport.Pull).URL)
	is[*string](&new(backport.Pull).Title)
	is[*string](&new(backport.Pull).Body)
	is[*backport.User](&new(backport.Pull).Author)
	is[*bool](&new(backport.Pull).Open)
	is[*bool](&new(backport.Pull).Draft)
	is[*time.Time](&new(backport.Pull).MergedAt)
	is[*time.Time](&new(backport.Pull).UpdatedAt)
	is[*backport.Hash](&new(backport.Pull).MergeCommit)
	is[*backport.Branch](&new(backport.Pull).Base)
	is[*backport.Branch](&new(backport.Pull).Head)
	is[*bool](&new(backport.Pull).Fork)
	is[*int](&new(backport.Pull).Commits)
	is[*[]string](&new(backport.Pull).Labels)
	is[*string](&new(backport.Pull).Milestone)
	is[*[]string](&new(backport.Pull).Assignees)
	is[*[]backport.User](&new(backport.Pull).Requested)
	is[*bool](&new(backport.Pull).AutoMerge)
	is[func(backport.Pull) bool](backport.Pull.Merged)
	is[func(backport.Pull, string) bool](backport.Pull.HasLabel)

	is[[]backport.Result](backport.Record{})
	is[func(backport.Record, backport.Target) backport.Result](backport.Record.Find)

	is[*string](&new(backport.Repo).Owner)
	is[*string](&new(backport.Repo).Name)
	isComparable[backport.Repo]()
	is[func(backport.Repo) string](backport.Repo.String)
	is[func(backport.Repo, backport.Repo) bool](backport.Repo.Is)
	is[func(backport.Repo, int, backport.Repo) string](backport.Repo.Reference)

	is[*backport.Target](&new(backport.Request).Target)
	is[*backport.Hash](&new(backport.Request).Tip)
	is[*backport.Source](&new(backport.Request).Source)
	is[*backport.Ask](&new(backport.Request).Ask)
	is[*bool](&new(backport.Request).Disable)
	is[*bool](&new(backport.Request).UpToDate)
	is[*error](&new(backport.Request).Err)
	isComparable[backport.Request]()
	is[func(backport.Request) bool](backport.Request.NamesNothing)

	is[*int](&new(backport.Result).Pull)
	is[*backport.Target](&new(backport.Result).Target)
	is[*backport.Status](&new(backport.Result).Status)
	is[*backport.Cause](&new(backport.Result).Cause)
	is[*string](&new(backport.Result).Reason)
	is[*int](&new(backport.Result).Number)
	is[*string](&new(backport.Result).URL)
	is[*string](&new(backport.Result).Branch)
	is[**backport.Conflict](&new(backport.Result).Conflict)
	is[*[]backport.Prerequisite](&new(backport.Result).Prerequisites)
	is[*backport.Source](&new(backport.Result).Source)
	is[*backport.Ask](&new(backport.Result).Ask)
	is[*[]string](&new(backport.Result).Undone)
	is[*[]string](&new(backport.Result).Warnings)
	is[*bool](&new(backport.Result).Mistyped)
	is[*bool](&new(backport.Result).Known)
	is[func(backport.Result) bool](backport.Result.Stuck)
	is[func(backport.Result) bool](backport.Result.NeedsPerson)
	is[func(backport.Result) bool](backport.Result.Pending)
	is[func(backport.Result) bool](backport.Result.Preview)
	is[func(backport.Result) bool](backport.Result.AtWork)
	is[func(backport.Result) bool](backport.Result.Disabled)
	is[func(backport.Result, backport.Result) bool](backport.Result.SameProblem)

	is[func(backport.Rules, string) backport.Keep](backport.Rules.For)

	is[*backport.Repo](&new(backport.Settings).Repo)
	is[*[]backport.Repo](&new(backport.Settings).TargetRepos)
	is[*string](&new(backport.Settings).DefaultTarget)
	is[**regexp.Regexp](&new(backport.Settings).LabelPattern)
	is[*backport.Template](&new(backport.Settings).MilestoneBranch)
	is[*bool](&new(backport.Settings).MilestoneCascade)
	is[*time.Duration](&new(backport.Settings).Soak)
	is[*bool](&new(backport.Settings).DryRun)
	is[*bool](&new(backport.Settings).EmptyCommit)
	is[*bool](&new(backport.Settings).DraftConflicts)
	is[*backport.Rules](&new(backport.Settings).Rules)
	is[*bool](&new(backport.Settings).FindPrerequisites)
	is[*bool](&new(backport.Settings).IncludePrerequisites)
	is[*backport.Template](&new(backport.Settings).BranchName)
	is[*backport.Template](&new(backport.Settings).PullTitle)
	is[*backport.Template](&new(backport.Settings).PullBody)
	is[*bool](&new(backport.Settings).Draft)
	is[*[]string](&new(backport.Settings).Labels)
	is[**regexp.Regexp](&new(backport.Settings).CopyLabels)
	is[*bool](&new(backport.Settings).CopyReviewers)
	is[*[]string](&new(backport.Settings).Reviewers)
	is[*[]backport.Template](&new(backport.Settings).Assignees)
	is[*backport.MergeMethod](&new(backport.Settings).AutoMerge)
	is[*string](&new(backport.Settings).VersionFile)
	is[*bool](&new(backport.Settings).SignOff)
	is[*string](&new(backport.Settings).Committer)
	is[func(backport.Settings, backport.Event) bool](backport.Settings.Asks)
	is[func(backport.Settings, backport.Pull) bool](backport.Settings.MayHaveTargets)
	is[func(backport.Settings, backport.Pull) bool](backport.Settings.NamedAsBackport)

	is[*string](&new(backport.SettledFile).Path)
	is[*backport.Keep](&new(backport.SettledFile).Keep)
	isComparable[backport.SettledFile]()

	is[*string](&new(backport.Signature).Who)
	is[*time.Time](&new(backport.Signature).When)
	isComparable[backport.Signature]()

	isString[backport.Source]()

	isString[backport.Status]()

	is[*backport.Repo](&new(backport.Target).Repo)
	is[*string](&new(backport.Target).Branch)
	isComparable[backport.Target]()
	is[func(backport.Target) string](backport.Target.String)
	is[func(backport.Target, backport.Target) bool](backport.Target.Is)
	is[func(backport.Target, backport.Repo) backport.Repo](backport.Target.In)
	is[func(backport.Target) ([]byte, error)](backport.Target.MarshalText)
	is[func(*backport.Target, []byte) error]((*backport.Target).UnmarshalText)

	is[func(*backport.TargetFinder, []backport.Request, backport.Pull, backport.Record) []backport.Request]((*backport.TargetFinder).Disabling)
	is[func(*backport.TargetFinder, context.Context) (string, error)]((*backport.TargetFinder).DefaultBranch)
	is[func(*backport.TargetFinder, context.Context, []string) []backport.Request]((*backport.TargetFinder).Named)
	is[func(*backport.TargetFinder, context.Context, []string) []backport.Request]((*backport.TargetFinder).Commanded)
	is[func(*backport.TargetFinder, context.Context, backport.Pull) []backport.Request]((*backport.TargetFinder).Labelled)
	is[func(*backport.TargetFinder, context.Context, backport.Pull) []backport.Request]((*backport.TargetFinder).Own)
	is[func(*backport.TargetFinder, context.Context, backport.Pull, backport.Record) []backport.Request]((*backport.TargetFinder).Implied)
	is[func(*backport.TargetFinder, context.Context, backport.Record) []backport.Request]((*backport.TargetFinder).Remembered)

	isComparable[backport.Template]()

	is[*backport.Repo](&new(backport.Tree).Repo)
	is[*backport.Hash](&new(backport.Tree).Hash)
	isComparable[backport.Tree]()

	is[*string](&new(backport.Update).Branch)
	is[*backport.Hash](&new(backport.Update).From)
	is[*backport.Hash](&new(backport.Update).To)
	isComparable[backport.Update]()

	is[*string](&new(backport.User).Login)
	is[*bool](&new(backport.User).Bot)
	isComparable[backport.User]()

	isInt[backport.Via]()
}

func TestConstantsKeepTheirTypesAndValues(t *testing.T) {
	assert.Equal(t, backport.Binary, backport.ConflictKind("binary, and both changed"))
	assert.Equal(t, backport.BothAdded, backport.ConflictKind("both added"))
	assert.Equal(t, backport.BothChanged, backport.ConflictKind("both changed"))
	assert.Equal(t, backport.CauseBadToken, backport.Cause("bad-token"))
	assert.Equal(t, backport.CauseBranchRule, backport.Cause("branch-rule"))
	assert.Equal(t, backport.CauseMoved, backport.Cause("moved"))
	assert.Equal(t, backport.CauseNoDrafts, backport.Cause("no-drafts"))
	assert.Equal(t, backport.CauseNoGit, backport.Cause("no-git"))
	assert.Equal(t, backport.CauseNotFound, backport.Cause("not-found"))
	assert.Equal(t, backport.CausePermission, backport.Cause("permission"))
	assert.Equal(t, backport.CausePullExists, backport.Cause("pull-exists"))
	assert.Equal(t, backport.CausePullsForbidden, backport.Cause("pulls-forbidden"))
	assert.Equal(t, backport.CauseRateLimit, backport.Cause("rate-limit"))
	assert.Equal(t, backport.CauseRefused, backport.Cause("refused"))
	assert.Equal(t, backport.CauseStale, backport.Cause("stale"))
	assert.Equal(t, backport.CauseUnavailable, backport.Cause("unavailable"))
	assert.Equal(t, backport.CauseWorkflowFiles, backport.Cause("workflow-files"))
	assert.Equal(t, backport.DeletedBySource, backport.ConflictKind("deleted by the pull request, but changed on the target"))
	assert.Equal(t, backport.DeletedOnTarget, backport.ConflictKind("changed by the pull request, but deleted or missing on the target"))
	assert.Equal(t, backport.KeepBoth, backport.Keep("union"))
	assert.Equal(t, backport.KeepSource, backport.Keep("source"))
	assert.Equal(t, backport.KeepTarget, backport.Keep("target"))
	assert.Equal(t, backport.LabelFailed, "backport-failed")
	assert.Equal(t, backport.LabelPending, "backport-pending")
	assert.Equal(t, backport.MaxLabelLength, 50)
	assert.Equal(t, backport.MaxTargets, 50)
	assert.Equal(t, backport.Renamed, backport.ConflictKind("renamed or moved, and the two sides disagree"))
	assert.Equal(t, backport.StatusClean, backport.Status("clean"))
	assert.Equal(t, backport.StatusConflict, backport.Status("conflict"))
	assert.Equal(t, backport.StatusCreated, backport.Status("created"))
	assert.Equal(t, backport.StatusExists, backport.Status("exists"))
	assert.Equal(t, backport.StatusFailed, backport.Status("failed"))
	assert.Equal(t, backport.StatusPresent, backport.Status("present"))
	assert.Equal(t, backport.StatusSkipped, backport.Status("skipped"))
	assert.Equal(t, backport.StatusWaiting, backport.Status("waiting"))
	assert.Equal(t, backport.Submodule, backport.ConflictKind("submodule, and both moved it"))
	assert.Equal(t, backport.TypeChanged, backport.ConflictKind("a different type of file on each side"))
	assert.Equal(t, backport.ViaCommand, backport.Via(4))
	assert.Equal(t, backport.ViaDispatch, backport.Via(3))
	assert.Equal(t, backport.ViaEvent, backport.Via(0))
	assert.Equal(t, backport.ViaInput, backport.Via(2))
	assert.Equal(t, backport.ViaSweep, backport.Via(1))
}
