package render

import (
	"fmt"
	"html"
	"strings"

	"github.com/org/backport-action/backport"
	"github.com/org/backport-action/internal/forge"
	"github.com/org/backport-action/internal/git"
	"github.com/org/backport-action/internal/markdown"
)

const (
	unfoldedConflicts = 3
	unfoldedFiles     = 5
	listedFiles       = 100
)

// conflicts returns a section for each different conflict. Many are folded to a line each.
func (l Links) conflicts(results []backport.Result, withOriginal bool, mostFiles int) []string {
	groups := groupsOf(results)
	sections := make([]string, len(groups))
	for i, g := range groups {
		original := ""
		if withOriginal {
			original = nameOf(g[0]) + " to "
		}
		body := l.explain(g, results, fileList(g[0].Conflict, mostFiles))
		if len(groups) > unfoldedConflicts {
			code := func(name string) string { return "<code>" + html.EscapeString(markdown.Printable(name)) + "</code>" }
			sections[i] = fold(fmt.Sprintf("%s%s %s", original, listTargets(g, code), verdict(g)), body)
		} else {
			heading := fmt.Sprintf("#### %s%s %s", original, listTargets(g, markdown.Code), verdict(g))
			sections[i] = markdown.Paragraphs(heading, body)
		}
	}
	return sections
}

func listTargets(g group, code func(string) string) string {
	names := g.targets()
	for i, name := range names {
		names[i] = code(name)
	}
	return andList(names)
}

// verdict ends a heading that starts with the targets.
func verdict(g group) string {
	r, s := g[0], "s"
	if len(g) > 1 {
		s = ""
	}
	if len(r.Prerequisites) > 0 && !r.Conflict.Resolvable {
		return "need" + s + " " + numbers(r.Prerequisites) + " first"
	}
	var where string
	switch total := len(r.Conflict.Files) + r.Conflict.Omitted; total {
	case 0: // the draft is known, and its files are not
	case 1:
		where = " in 1 file"
	default:
		where = fmt.Sprintf(" in %d files", total)
	}
	if r.Preview() {
		return "would conflict" + where
	}
	return "conflict" + s + where
}

// explain says why, and the one thing to do next. Any other way is folded.
func (l Links) explain(g group, results []backport.Result, files string) string {
	r := g[0]
	settle := l.askAgain(g, "--resolve", "auto_resolve: apply")
	if r.Preview() && r.Conflict.Resolvable {
		return markdown.Paragraphs(files, "The changes only touch. To have the action settle that after the merge, "+settle+".")
	}
	if r.Preview() {
		return markdown.Paragraphs(files,
			"There is nothing to do yet. If it still conflicts after the merge, this comment will say how to go on.")
	}
	if other, ok := resolvedElsewhere(r, results); ok {
		next := fmt.Sprintf("There is nothing to do yet. Once %s is merged, the action tries its resolution here.",
			l.link(other.Target.In(l.Repo), other.Number))
		return markdown.Paragraphs(files, next, fold("Or resolve it now", l.resolving(r, "")))
	}
	var others string
	if len(g) > 1 {
		others = fmt.Sprintf("Once that backport is merged, the action tries its resolution on %s by itself.",
			listTargets(g[1:], markdown.Code))
	}
	include := l.askAgain(g, "--with-prerequisites", "prerequisites: include")
	if r.Conflict.Resolvable {
		why := l.guess(r.Conflict)
		next := "**Next:** " + settle + ". The backport then shows each settled place, for a reviewer to check."
		if len(r.Prerequisites) > 0 {
			why, next = l.proof(r), next+" To bring "+numbers(r.Prerequisites)+" along instead, "+include+"."
		}
		return markdown.Paragraphs(files, why, next, fold("Or resolve it by hand", markdown.Paragraphs(l.resolving(r, ""), others)))
	}
	if len(r.Prerequisites) == 0 {
		lead := "**Next:** resolve it by hand"
		if len(g) > 1 {
			lead += " for " + markdown.Code(r.Target.String())
		}
		return markdown.Paragraphs(files, l.guess(r.Conflict), l.resolving(r, lead+". "), others)
	}
	next := "**Next:** " + include
	if len(r.Prerequisites) > 1 {
		next += " to take them all."
	} else {
		next += " to take both."
	}
	return markdown.Paragraphs(l.proof(r), next,
		fold("Or resolve the conflict by hand", markdown.Paragraphs(files, l.resolving(r, ""), others)))
}

// askAgain tells how to ask with an option. Where no command can be given, it takes the input.
func (l Links) askAgain(g group, option, input string) string {
	if g[0].Commit != "" || l.Command.IsOff() {
		return "run it again with " + markdown.Code(input)
	}
	return "comment " + l.Command.Code(option, strings.Join(g.targets(), " "))
}

// resolving says how to resolve a conflict by hand, after lead.
func (l Links) resolving(r backport.Result, lead string) string {
	backport := l.link(r.Target.In(l.Repo), r.Number)
	switch {
	case r.Number == 0:
		return l.byHand(r, lead+"In")
	case r.Conflict.Drafted && !takesResolve(r):
		return lead + "Push the resolution to " + backport + ", and mark it ready for review."
	case r.Conflict.Drafted:
		return markdown.Paragraphs(l.offerResolve(r, lead+"In", "updates "+backport),
			"Or push the resolution to that draft yourself, and mark it ready for review. The command leaves it alone after that.")
	}
	return fmt.Sprintf("%sMerge %s into the branch of %s, resolve the conflicts, and push.",
		lead, markdown.Code(r.Target.Branch), backport)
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
		references[i] = forge.NameOf(change.In(git.Repo{}), git.Repo{})
	}
	return andList(references)
}
