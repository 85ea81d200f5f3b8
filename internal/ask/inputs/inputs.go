// Package inputs reads the action's inputs, from a workflow or from flags, and refuses bad ones.
package inputs

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/sethvargo/go-envconfig"

	"github.com/org/backport-action/backport"
	"github.com/org/backport-action/internal/fault"
	"github.com/org/backport-action/internal/forge"
	"github.com/org/backport-action/internal/git"
	"github.com/org/backport-action/internal/markdown"
	"github.com/org/backport-action/internal/template"
)

// Inputs are the checked inputs of a run.
type Inputs struct {
	Token    string
	Pulls    []int
	Targets  []string
	Force    bool
	Settings backport.Settings
}

// values has a field for each of the Definitions. Each type decodes and checks itself.
type values struct {
	Token            string            `env:"github_token"`
	Pulls            pullList          `env:"pr"`
	Targets          branchList        `env:"target"`
	DefaultTarget    oneBranch         `env:"default_target"`
	Maintained       maintainedList    `env:"maintained"`
	CherryPick       boolean           `env:"cherry_pick"`
	DryRun           boolean           `env:"dry_run"`
	Force            boolean           `env:"force"`
	LabelPattern     labelPattern      `env:"label_pattern"`
	MilestoneBranch  milestoneTemplate `env:"milestone_branch"`
	MilestoneCascade boolean           `env:"milestone_cascade"`
	TargetRepos      repoList          `env:"target_repos"`
	Soak             duration          `env:"soak"`
	OnConflict       onConflict        `env:"on_conflict"`
	Rules            rules             `env:"conflict_rules"`
	Prerequisites    prerequisites     `env:"prerequisites"`
	AutoResolve      autoResolve       `env:"auto_resolve"`
	BranchName       branchTemplate    `env:"branch_name"`
	PullTitle        textTemplate      `env:"pull_title"`
	PullBody         textTemplate      `env:"pull_body"`
	Draft            boolean           `env:"draft"`
	Labels           labelList         `env:"labels"`
	CopyLabels       pattern           `env:"copy_labels"`
	CopyReviewers    boolean           `env:"copy_reviewers"`
	Reviewers        reviewerList      `env:"reviewers"`
	Assignees        assigneeList      `env:"assignees"`
	AutoMerge        mergeMethod       `env:"auto_merge"`
	DoneLabel        labelTemplate     `env:"done_label"`
	VersionFile      filePath          `env:"version_file"`
	SignOff          boolean           `env:"sign_off"`
	Committer        identity          `env:"committer"`
}

// source gives go-envconfig each input's text. The runner sets every input, so empty means the default.
type source struct {
	given func(name string) string
	// The latest look-up, which is the one at fault when decoding stops.
	name, text string
}

func (s *source) Lookup(name string) (string, bool) {
	s.name, s.text = name, strings.TrimSpace(strings.ReplaceAll(s.given(name), "\r\n", "\n"))
	if s.text == "" {
		s.text = Definitions[slices.IndexFunc(Definitions, func(d Definition) bool { return d.Name == name })].Default
	}
	return s.text, s.text != ""
}

// Parse reads the inputs for a repository on a server. given returns an input's text, or "".
func Parse(ctx context.Context, given func(name string) string, serverURL string, repo git.Repo) (Inputs, error) {
	var v values
	from := &source{given: given}
	// DefaultNoInit keeps an input without a value from its decoder.
	if err := envconfig.ProcessWith(ctx, &envconfig.Config{Target: &v, Lookuper: from, DefaultNoInit: true}); err != nil {
		for errors.Unwrap(err) != nil { // go-envconfig adds the name of the Go field
			err = errors.Unwrap(err)
		}
		return Inputs{}, badInput(from.name, from.text, err)
	}
	pulls, err := v.Pulls.numbers(serverURL, repo)
	if err != nil {
		text, _ := from.Lookup("pr")
		return Inputs{}, badInput("pr", text, err)
	}
	if err := v.DoneLabel.check(v.LabelPattern); err != nil {
		text, _ := from.Lookup("done_label")
		return Inputs{}, badInput("done_label", text, err)
	}
	return Inputs{Token: v.Token, Pulls: pulls, Targets: v.Targets, Force: bool(v.Force), Settings: backport.Settings{
		Repo: repo, TargetRepos: v.TargetRepos, Maintained: v.Maintained,
		DefaultTarget: string(v.DefaultTarget), LabelPattern: v.LabelPattern.compiled,
		MilestoneBranch: backport.Template(v.MilestoneBranch), MilestoneCascade: bool(v.MilestoneCascade),
		Soak: time.Duration(v.Soak), DryRun: bool(v.DryRun), EmptyCommit: !bool(v.CherryPick),
		DraftConflicts: v.OnConflict == "draft", Rules: git.Rules(v.Rules), AutoResolve: backport.AutoResolve(v.AutoResolve),
		FindPrerequisites: v.Prerequisites != "", IncludePrerequisites: v.Prerequisites == "include",
		BranchName: backport.Template(v.BranchName), PullTitle: backport.Template(v.PullTitle), PullBody: backport.Template(v.PullBody),
		Draft: bool(v.Draft), Labels: v.Labels, CopyLabels: v.CopyLabels.compiled,
		CopyReviewers: bool(v.CopyReviewers), Reviewers: v.Reviewers, Assignees: v.Assignees,
		AutoMerge: forge.MergeMethod(v.AutoMerge), VersionFile: string(v.VersionFile),
		DoneLabel: template.Template(v.DoneLabel),
		SignOff:   bool(v.SignOff), Committer: string(v.Committer),
	}}, nil
}

func badInput(name, text string, why error) error {
	return fault.Mistake(fmt.Sprintf("the input %s cannot be %s: %v", markdown.Code(name), markdown.Code(markdown.Shorten(text, 200)), why))
}
