package inputs

import (
	"github.com/org/backport-action/backport"
	"github.com/org/backport-action/internal/git"
)

type textTemplate backport.Template

func (t *textTemplate) EnvDecode(text string) error {
	parsed, err := backport.ParseTextTemplate(text)
	*t = textTemplate(parsed)
	return err
}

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

type rules git.Rules

func (r *rules) EnvDecode(text string) error {
	if isNone(text) {
		return nil
	}
	parsed, err := git.ParseRules(text)
	*r = rules(parsed)
	return err
}
