package inputs

import (
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/org/backport-action/backport"
	"github.com/org/backport-action/internal/ask/slash"
	"github.com/org/backport-action/internal/ask/target"
	"github.com/org/backport-action/internal/forge"
	"github.com/org/backport-action/internal/git"
	"github.com/org/backport-action/internal/markdown"
	"github.com/org/backport-action/internal/typed"
)

// items reads a list of names that can be switched off.
func items(text string) []string {
	if isNone(text) {
		return nil
	}
	return typed.Names(text)
}

// branches refuses the "!" with which a workflow's own filters take a branch out of a glob: the glob would still reach it.
func branches(text string) ([]string, error) {
	names := typed.Branches(text)
	for _, name := range names {
		if strings.HasPrefix(name, "!") && slices.ContainsFunc(names, target.IsGlob) {
			return nil, fmt.Errorf("%s cannot take a branch out of a glob. Name the branches that are wanted", markdown.Code(name))
		}
	}
	return names, nil
}

type branchList []string

func (l *branchList) EnvDecode(text string) (err error) {
	// "none" stays a name: to drop it would send the backport to the default target instead.
	if *l, err = branches(text); err != nil {
		return err
	} else if len(*l) == 0 {
		return errors.New("it takes branches, globs such as release/*, or repo:branch")
	}
	if count := len(slices.Compact(slices.Sorted(slices.Values(*l)))); count > backport.MaxTargets {
		return fmt.Errorf("it has %d targets, and the limit is %d. Ask for fewer at a time", count, backport.MaxTargets)
	}
	return nil
}

// maintainedList is nil when any branch may be a target.
type maintainedList []string

// otherPattern finds the marks of a regular expression or a template.
var otherPattern = regexp.MustCompile(`[$\\{}()|]|(^|[^[])\^|(^|/)\.`)

func (l *maintainedList) EnvDecode(text string) (err error) {
	if isNone(text) || text == "[]" {
		return nil
	}
	if *l, err = branches(text); err != nil {
		return err
	}
	// A pattern that matches no branch would skip every backport, in green runs.
	if len(*l) == 0 || slices.ContainsFunc(*l, otherPattern.MatchString) {
		return errors.New("it takes branches, or globs such as release/*, and no regular expression or braces")
	}
	return nil
}

type oneBranch string

func (b *oneBranch) EnvDecode(text string) error {
	if isNone(text) {
		return nil
	}
	names := typed.Branches(text)
	if len(names) > 1 {
		return errors.New("it takes one branch, or one glob such as release/*")
	}
	*b = oneBranch(strings.Join(names, ""))
	return nil
}

type repoList []git.Repo

func (l *repoList) EnvDecode(text string) error {
	for _, name := range items(text) {
		repo, ok := git.ParseRepo(name)
		if !ok {
			return fmt.Errorf("%s is not owner/name", markdown.Code(name))
		}
		*l = append(*l, repo)
	}
	return nil
}

type oneRepo git.Repo

func (r *oneRepo) EnvDecode(text string) error {
	if isNone(text) {
		return nil
	}
	var repos repoList
	if err := repos.EnvDecode(text); err != nil || len(repos) != 1 {
		return errors.New("it takes one repository, as owner/name")
	}
	*r = oneRepo(repos[0])
	return nil
}

type labelList []string

func (l *labelList) EnvDecode(text string) error {
	if isNone(text) {
		return nil
	}
	*l = typed.Labels(text)
	for _, label := range *l {
		if utf8.RuneCountInString(label) > forge.MaxLabelLength {
			return fmt.Errorf("%s is over GitHub's %d characters", markdown.Code(label), forge.MaxLabelLength)
		}
	}
	return nil
}

type commandNames slash.Names

func (n *commandNames) EnvDecode(text string) error {
	if isNone(text) {
		*n = commandNames(slash.Off)
		return nil
	}
	names := typed.Labels(text)
	if len(names) == 1 && strings.HasPrefix(names[0], "[") { // unlike a label, no name has brackets
		names = typed.Labels(strings.Trim(names[0], "[]"))
	}
	if len(names) == 0 {
		return errors.New("it takes none, or names such as /backport or @bot backport")
	}
	parsed, err := slash.NewNames(names)
	*n = commandNames(parsed)
	return err
}

// people is items for logins. The spaces of "{{ author }}" do not split it.
func people(text string) []string {
	return items(strings.NewReplacer("{{ ", "{{", " }}", "}}").Replace(text))
}

type reviewerList []string

var reviewerPattern = regexp.MustCompile(`^[\w${}-]+(\[bot\]|/[\w.-]+)?$`)

func (l *reviewerList) EnvDecode(text string) error {
	for _, name := range people(text) {
		if name = strings.TrimPrefix(name, "@"); !reviewerPattern.MatchString(name) {
			return fmt.Errorf("%s is not a login, {author}, {merger} or org/team", markdown.Code(name))
		}
		if _, err := backport.ParseLoginTemplate(name); err != nil {
			return err
		}
		*l = append(*l, name)
	}
	return nil
}

type assigneeList []backport.Template

var assigneePattern = regexp.MustCompile(`^[\w${}-]+(\[bot\])?$`)

func (l *assigneeList) EnvDecode(text string) error {
	for _, name := range people(text) {
		if name = strings.TrimPrefix(name, "@"); !assigneePattern.MatchString(name) {
			return fmt.Errorf("%s is not a login, {author} or {merger}", markdown.Code(name))
		}
		template, err := backport.ParseLoginTemplate(name)
		if err != nil {
			return err
		}
		*l = append(*l, template)
	}
	return nil
}
