package render

import (
	"fmt"
	"strings"

	"github.com/org/backport-action/backport"
	"github.com/org/backport-action/internal/markdown"
)

const (
	unfoldedFiles = 5
	listedFiles   = 100
)

// conflict says what happened, why, and the one thing to do next. The other ways are folded.
func (s Site) conflict(r backport.Result) string {
	target := markdown.Code(r.Target.String())
	files := fileList(r.Conflict)
	if r.Preview() {
		return paragraphs("#### "+target+" would conflict", files)
	}
	heading := fmt.Sprintf("#### #%d conflicts on %s", r.Pull, target)
	withPrerequisites := markdown.Code("/backport --with-prerequisites " + r.Target.String())
	switch {
	case r.Number != 0:
		draft := s.link(r.Target.In(s.Repo), r.Number)
		next := "**Next:** resolve the conflicts in " + draft + ", and mark it ready for review."
		if len(r.Prerequisites) > 0 {
			next = "**Next:** close " + draft + " and comment " + withPrerequisites + ". Or resolve the conflicts there."
		}
		return paragraphs(heading, files, why(r), next)
	case len(r.Prerequisites) > 0:
		all := "both"
		if len(r.Prerequisites) > 1 {
			all = "them all"
		}
		return paragraphs(heading, files, why(r), "**Next:** comment "+withPrerequisites+" to take "+all+".",
			fold("Or resolve it by hand", s.byHand(r, "In")))
	}
	return paragraphs(heading, files, why(r), s.byHand(r, "**Next:** resolve it by hand. In"))
}

func fileList(c *backport.Conflict) string {
	var lines []string
	for _, file := range c.Files[:min(len(c.Files), listedFiles)] {
		lines = append(lines, fmt.Sprintf("- %s: %s", markdown.Code(markdown.Shorten(file.Path, 300)), markdown.Text(string(file.Kind))))
	}
	total := len(c.Files) + c.Omitted
	if total > len(lines) {
		lines = append(lines, fmt.Sprintf("- and %d more", total-len(lines)))
	}
	if total > unfoldedFiles {
		return fold(fmt.Sprintf("%d files conflict", total), strings.Join(lines, "\n"))
	}
	return strings.Join(lines, "\n")
}

func why(r backport.Result) string {
	switch {
	case len(r.Prerequisites) == 1:
		return fmt.Sprintf("**This needs %s first**; with it, it applies cleanly.", describe(r.Prerequisites[0]))
	case len(r.Prerequisites) > 1:
		return fmt.Sprintf("**This needs %d earlier pull requests first**; with them, it applies cleanly.\n\n%s", len(r.Prerequisites), earlierList(r.Prerequisites))
	case len(r.Conflict.Suspects) > 0:
		return "The target lacks earlier changes to these files. These are the likeliest cause, though unproven:\n\n" + earlierList(r.Conflict.Suspects)
	}
	return ""
}

func earlierList(changes []backport.Earlier) string {
	lines := make([]string, len(changes))
	for i, change := range changes {
		lines[i] = "- " + describe(change)
	}
	return strings.Join(lines, "\n")
}

func describe(change backport.Earlier) string {
	if change.Number == 0 {
		return fmt.Sprintf("%s (%s), a commit without a pull request", change.Commit, markdown.Code(change.Title))
	}
	return fmt.Sprintf("#%d (%s)", change.Number, markdown.Code(change.Title))
}
