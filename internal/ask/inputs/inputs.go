// Package inputs reads the action's inputs, from a workflow or from flags, and refuses bad ones.
package inputs

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strings"
	"unicode"

	"github.com/org/backport-action/backport"
	"github.com/org/backport-action/internal/fault"
	"github.com/org/backport-action/internal/git"
	"github.com/org/backport-action/internal/markdown"
	"github.com/org/backport-action/internal/template"
)

// Inputs are the checked inputs of a run.
type Inputs struct {
	Token    string
	Pulls    []int
	Commits  []string // hashes, perhaps abbreviated
	Targets  []string
	Together bool
	Force    bool
	Settings backport.Settings

	Status     bool // make the release report, and no backport
	Check      bool
	Candidates *regexp.Regexp // nil: none

	// Warnings are about values that may have been meant otherwise.
	Warnings []string
}

// Names reports whether the inputs say what to backport, so that the event does not.
func (in Inputs) Names() bool { return len(in.Pulls)+len(in.Commits) > 0 }

// parsed also has what can only be checked once all inputs are read.
type parsed struct {
	Inputs
	pulls pullList
}

// Parse reads the inputs for a repository on a server. given returns an input's text, or "".
func Parse(ctx context.Context, given func(name string) string, serverURL string, repo git.Repo) (Inputs, error) {
	p := parsed{Inputs: Inputs{Settings: backport.Settings{Repo: repo}}}
	texts := map[string]string{}
	for _, input := range Definitions {
		// The runner sets every input, so empty means the default.
		text := cmp.Or(strings.TrimFunc(strings.ReplaceAll(given(input.Name), "\r\n", "\n"), isBlank), input.Default)
		if texts[input.Name] = text; text == "" {
			continue
		}
		if err := input.read(ctx, text, &p); err != nil && input.Secret() {
			return Inputs{}, fault.Mistake(fmt.Sprintf("the input %s cannot be used: %v", markdown.Code(input.Name), err))
		} else if err != nil {
			return Inputs{}, badInput(input.Name, text, err)
		}
	}
	var err error
	if p.Pulls, err = p.pulls.numbers(serverURL, repo); err != nil {
		return Inputs{}, badInput("pr", texts["pr"], err)
	}
	if err := labelTemplate(p.Settings.DoneLabel).check(labelPattern{p.Settings.LabelPattern}); err != nil {
		return Inputs{}, badInput("done_label", texts["done_label"], err)
	}
	// A guard that lacks its mode would let every release pass.
	if p.Check && !p.Status {
		return Inputs{}, badInput("check", texts["check"], errors.New("it needs `mode: status`, or the command `backport-action status`"))
	}
	if p.Settings.TitlePattern != nil && len(p.Settings.Maintained) == 0 {
		return Inputs{}, badInput("title_pattern", texts["title_pattern"],
			errors.New("it needs the input `maintained`, which names the branches that such a title asks for"))
	}
	several := slices.ContainsFunc(p.Targets, func(name string) bool { return name != p.Targets[0] })
	if several && p.Names() && !p.Status && !template.Has(p.Settings.BranchName, template.Target) {
		return Inputs{}, badInput("branch_name", texts["branch_name"], errors.New("with several targets it must hold {target}"))
	}
	return p.Inputs, nil
}

func isBlank(r rune) bool { return unicode.IsSpace(r) || r == '\u200b' || r == '\ufeff' }

func badInput(name, text string, why error) error {
	return fault.Mistake(fmt.Sprintf("the input %s cannot be %s: %v", markdown.Code(name), markdown.Code(markdown.Shorten(text, 200)), why))
}
