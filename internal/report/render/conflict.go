package render

import (
	"fmt"
	"html"
	"slices"
	"strings"

	"github.com/org/backport-action/backport"
	"github.com/org/backport-action/internal/markdown"
)

const (
	unfoldedConflicts = 3
	unfoldedFiles     = 5
	listedFiles       = 100
)

// conflicts returns a section for each result with a conflict. Many are folded to a line each.
func (l Links) conflicts(results []backport.Result, withOriginal bool, mostFiles int) []string {
	results = slices.DeleteFunc(slices.Clone(results), func(r backport.Result) bool { return r.Conflict == nil })
	sections := make([]string, len(results))
	for i, r := range results {
		original := ""
		if withOriginal {
			original = fmt.Sprintf("#%d to ", r.Pull)
		}
		body := l.explain(r, fileList(r.Conflict, mostFiles))
		if len(results) > unfoldedConflicts {
			target := html.EscapeString(markdown.Printable(r.Target.String()))
			sections[i] = fold(fmt.Sprintf("%s<code>%s</code> %s", original, target, verdict(r)), body)
		} else {
			sections[i] = markdown.Paragraphs(fmt.Sprintf("#### %s%s %s", original, markdown.Code(r.Target.String()), verdict(r)), body)
		}
	}
	return sections
}

// verdict ends a heading that starts with the target.
func verdict(r backport.Result) string {
	if len(r.Prerequisites) > 0 {
		return "needs " + numbers(r.Prerequisites) + " first"
	}
	files := "1 file"
	if total := len(r.Conflict.Files) + r.Conflict.Omitted; total != 1 {
		files = fmt.Sprintf("%d files", total)
	}
	if r.Preview() {
		return "would conflict in " + files
	}
	return "conflicts in " + files
}

// explain says why, and the one thing to do next. Any other way is folded.
func (l Links) explain(r backport.Result, files string) string {
	command := markdown.Code("/backport --with-prerequisites " + r.Target.String())
	take := " to take both."
	if len(r.Prerequisites) > 1 {
		take = " to take them all."
	}
	draft := l.link(r.Target.In(l.Repo), r.Number)
	switch {
	case r.Preview():
		return markdown.Paragraphs(files, "There is nothing to do yet. If it still conflicts after the merge, this comment will say how to go on.")
	case r.Number != 0 && len(r.Prerequisites) > 0:
		return markdown.Paragraphs(l.proof(r), "**Next:** close the draft "+draft+", then comment "+command+take,
			"Or resolve the conflicts in that draft:", files)
	case r.Number != 0:
		return markdown.Paragraphs(files, l.guess(r.Conflict), "**Next:** resolve the conflicts in "+draft+", and mark it ready for review.")
	case len(r.Prerequisites) > 0:
		return markdown.Paragraphs(l.proof(r), "**Next:** comment "+command+take, fold("Or resolve the conflict by hand", markdown.Paragraphs(files, l.byHand(r, "In"))))
	}
	return markdown.Paragraphs(files, l.guess(r.Conflict), l.byHand(r, "**Next:** resolve it by hand. In"))
}

func fileList(c *backport.Conflict, most int) string {
	var lines []string
	for _, file := range c.Files[:min(len(c.Files), most)] {
		lines = append(lines, fmt.Sprintf("- %s: %s", markdown.Code(markdown.Shorten(file.Path, 300)), markdown.Text(string(file.Kind))))
	}
	listed := len(lines)
	if total := len(c.Files) + c.Omitted; total > listed {
		lines = append(lines, fmt.Sprintf("- and %d more", total-listed))
	}
	if listed > unfoldedFiles {
		return fold("The conflicting files", strings.Join(lines, "\n"))
	}
	return strings.Join(lines, "\n")
}

func (l Links) proof(r backport.Result) string {
	if len(r.Prerequisites) == 1 {
		return "The target lacks " + l.describe(r.Prerequisites[0]) + ". With it, this applies cleanly."
	}
	return markdown.Paragraphs("The target lacks these, oldest first. With them, this applies cleanly.", l.prerequisiteList(r.Prerequisites))
}

func (l Links) guess(c *backport.Conflict) string {
	switch {
	case len(c.Suspects) == 1:
		return "Likeliest cause, unproven: the target lacks " + l.describe(c.Suspects[0]) + "."
	case len(c.Suspects) > 1:
		return markdown.Paragraphs("Likeliest cause, unproven: the target lacks these earlier changes.", l.prerequisiteList(c.Suspects))
	case c.NothingMissing:
		return "No missing change explains it, so the target has probably gone its own way here."
	}
	return ""
}

func (l Links) prerequisiteList(changes []backport.Prerequisite) string {
	lines := make([]string, len(changes))
	for i, change := range changes {
		lines[i] = "- " + l.describe(change)
	}
	return strings.Join(lines, "\n")
}

func (l Links) describe(change backport.Prerequisite) string {
	if change.Number == 0 {
		return fmt.Sprintf("[%s](%s/commit/%s) (%s), a commit without a pull request", change.Commit.Short(), l.url(l.Repo), change.Commit, markdown.Code(change.Title))
	}
	return fmt.Sprintf("%s (%s)", l.link(l.Repo, change.Number), markdown.Code(change.Title))
}

func numbers(changes []backport.Prerequisite) string {
	references := make([]string, len(changes))
	for i, change := range changes {
		references[i] = fmt.Sprintf("#%d", change.Number)
	}
	return andList(references)
}
