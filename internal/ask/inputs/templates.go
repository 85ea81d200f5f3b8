package inputs

import (
	"errors"
	"fmt"
	"strings"
	"unicode/utf8"

	"github.com/org/backport-action/backport"
	"github.com/org/backport-action/internal/ask/target"
	"github.com/org/backport-action/internal/forge"
	"github.com/org/backport-action/internal/git"
	"github.com/org/backport-action/internal/template"
	"github.com/org/backport-action/internal/typed"
)

type textTemplate backport.Template

func (t *textTemplate) EnvDecode(text string) error {
	parsed, err := backport.ParseTextTemplate(text)
	*t = textTemplate(parsed)
	return err
}

func (t textTemplate) doubts() []string { return template.Foreign(template.Template(t)) }

type branchTemplate backport.Template

func (t *branchTemplate) EnvDecode(text string) error {
	parsed, err := backport.ParseBranchTemplate(text)
	*t = branchTemplate(parsed)
	return err
}

type milestoneTemplate backport.Template

func (t *milestoneTemplate) EnvDecode(text string) error {
	if isOff(text) {
		return nil
	}
	parsed, err := backport.ParseMilestoneTemplate(text)
	*t = milestoneTemplate(parsed)
	return err
}

type labelTemplate template.Template

func (t *labelTemplate) EnvDecode(text string) error {
	if isOff(text) {
		return nil
	}
	parsed, err := template.ParseLabel(text)
	if err != nil {
		return err
	}
	*t = labelTemplate(parsed)
	if words := template.Fill(parsed, nil); strings.TrimSpace(words) == "" {
		return errors.New("it needs words of its own, as in `backported {target}`")
	} else if utf8.RuneCountInString(words) > forge.MaxLabelLength {
		return fmt.Errorf("it is over GitHub's %d characters", forge.MaxLabelLength)
	}
	return nil
}

func (t labelTemplate) doubts() []string { return textTemplate(t).doubts() }

// check refuses a label that is the request for its target. As a state label, it would switch all requests off.
func (t labelTemplate) check(requests labelPattern) error {
	const branch = "1.0"
	label := template.Fill(template.Template(t), template.Values{template.Target: branch})
	if asked, _ := (target.Naming{LabelPattern: requests.compiled}).LabelTarget(label); asked == branch {
		return errors.New("it gives the labels that ask for a backport. Use other words, as in `backported {target}`")
	}
	return nil
}

type rules git.Rules

func (r *rules) EnvDecode(text string) error {
	if isNone(text) {
		return nil
	}
	parsed, err := git.ParseRules(strings.Join(typed.Lines(text), "\n"))
	*r = rules(parsed)
	return err
}
