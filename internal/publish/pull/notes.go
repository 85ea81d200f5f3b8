package pull

import (
	"fmt"
	"strings"

	"github.com/org/backport-action/internal/change/prereq"
	"github.com/org/backport-action/internal/change/resolve"
	"github.com/org/backport-action/internal/change/seal"
	"github.com/org/backport-action/internal/git"
	"github.com/org/backport-action/internal/markdown"
)

// maxNotes is the room that a body keeps for the notes, in characters.
const maxNotes = 16000

// Notes tell the backport's reviewers how it differs from a clean pick. They go above the templated
// text, where nothing in the original's description can hide them.
func Notes(b Backport, work resolve.Result) string {
	var notes []string
	switch {
	case work.Kind == seal.Empty:
		notes = append(notes, fmt.Sprintf("**This holds one empty commit.** Push the backport of %s to %s by hand.",
			b.link(), markdown.Code(b.Head)))
	case work.Kind == seal.Conflict:
		var files []string
		for _, file := range work.Series.Conflicts {
			files = append(files, fmt.Sprintf("%s: %s", markdown.Code(file.Path), file.Kind))
		}
		notes = append(notes, "**This has conflicts. Resolve them before you merge.** Text files hold conflict markers. "+
			"Binary, deleted and renamed files and submodules do not, so compare those with "+b.link()+".", bullets(files))
	case work.Reused != nil:
		notes = append(notes, fmt.Sprintf(
			"**This reuses the resolution in %s**, the merged backport to %s, because %s itself conflicts here.",
			work.Reused.Repo.Reference(work.Reused.Number, b.Repo), markdown.Code(work.Reused.Base.Name), b.link()))
	case len(work.Included()) > 0:
		notes = append(notes, fmt.Sprintf("**This also includes %s**, as prerequisites: without them, %s conflicts here.",
			ListPrerequisites(work.Included(), b.Original.Repo, b.Repo), b.link()))
	}
	if settled := work.Series.Settled; len(settled) > 0 {
		notes = append(notes, "**Conflicts were settled by `conflict_rules`.** `union` keeps both sides, "+
			"`target` the target's and `source` the pull request's.", bullets(DescribeSettled(settled)))
	}
	if len(notes) == 0 {
		return ""
	}
	return markdown.Paragraphs(notes...) + "\n\n"
}

// bullets fits two lists and their headings into maxNotes.
func bullets(items []string) string {
	var list strings.Builder
	for i, item := range items {
		if list.Len()+len(item) > maxNotes/2-1000 {
			fmt.Fprintf(&list, "- and %d more", len(items)-i)
			break
		}
		fmt.Fprintf(&list, "- %s\n", item)
	}
	return strings.TrimSpace(list.String())
}

// DescribeSettled names each file with its rule.
func DescribeSettled(files []git.SettledFile) []string {
	described := make([]string, len(files))
	for i, file := range files {
		described[i] = fmt.Sprintf("%s (%s)", markdown.Code(file.Path), file.Keep)
	}
	return described
}

// ListPrerequisites refers to pull requests of repo, for readers in from.
func ListPrerequisites(changes []prereq.Prerequisite, repo, from git.Repo) string {
	references := make([]string, len(changes))
	for i, change := range changes {
		references[i] = repo.Reference(change.Number, from)
	}
	return strings.Join(references, ", ")
}
