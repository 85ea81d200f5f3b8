package render

import (
	"fmt"
	"slices"
	"strings"

	"github.com/org/backport-action/backport"
	"github.com/org/backport-action/internal/change/followup"
	"github.com/org/backport-action/internal/markdown"
)

// Mistakes answers requests that could not be understood.
func (l Links) Mistakes(asker string, results []backport.Result) string {
	var reasons []string
	for _, r := range results {
		if reason := markdown.Sentence(markdown.Shorten(r.Reason, longestReason/2)); !slices.Contains(reasons, reason) && len(reasons) < 20 {
			reasons = append(reasons, reason)
		}
	}
	return markdown.Paragraphs(addressed(asker, "that could not be done."), markdown.Paragraphs(reasons...), fold("The forms of the command", l.usage()))
}

// Help answers "/backport help".
func (l Links) Help(asker string) string {
	return markdown.Paragraphs(addressed(asker, "a command starts a line, and one comment may hold several. "+
		"On an open pull request, the backport follows the merge."), l.usage())
}

// Refusal answers a command from someone who may not give one.
func (l Links) Refusal(asker string) string {
	return addressed(asker, "only people with write access to this repository can use "+l.Command.Code()+". Ask a maintainer.")
}

// MilestoneRemains answers a bare "/backport disable" on a pull request whose milestone or title asks for these targets.
func (l Links) MilestoneRemains(asker string, targets []string) string {
	return addressed(asker, l.Command.Code("disable")+" leaves alone the branches that its milestone or title asks for. To stop them too, comment "+
		l.Command.Code("disable", strings.Join(targets, " "))+".")
}

// FollowUp tells whoever merged a pull request that it reverts or fixes changes which release branches have.
func (l Links) FollowUp(merger string, gaps []followup.Gap) string {
	var lines, targets []string
	for _, gap := range gaps {
		verb, has := "fixes", "was backported to"
		if gap.Reverts {
			verb = "reverts"
		}
		if gap.Open {
			has = "has an open backport to"
		} else if gap.Waits {
			has = "is to be backported to"
		}
		lines = append(lines, fmt.Sprintf("- It %s #%d, which %s %s.", verb, gap.Original, has, markdown.Code(gap.Target.String())))
		if !slices.Contains(targets, gap.Target.String()) {
			targets = append(targets, gap.Target.String())
		}
	}
	next := "comment " + l.Command.Code(targets...)
	if l.Command.IsOff() {
		next = "run the workflow by hand with the target " + markdown.Code(strings.Join(targets, " "))
	}
	return markdown.Paragraphs(addressed(merger, "this may need a backport too. Nothing has been backported for it."),
		strings.Join(lines, "\n"), "**Next:** to backport it, "+next+".")
}

func (l Links) usage() string { return markdown.Block("text", l.Command.Usage()) }

func addressed(login, sentence string) string {
	if login == "" {
		return strings.ToUpper(sentence[:1]) + sentence[1:]
	}
	return fmt.Sprintf("@%s, %s", login, sentence)
}
