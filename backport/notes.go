package backport

import (
	"fmt"
	"strings"

	"github.com/org/backport-action/internal/markdown"
)

// maxNotes is the room that a body keeps for the notes, in characters.
const maxNotes = 16000

// notes tell the backport's reviewers how it differs from a clean pick. They go above the templated
// text, where nothing in the original's description can hide them.
func (r *run) notes(j *job) string {
	var notes []string
	w := j.work
	original := r.pull.Repo.Reference(r.pull.Number, j.repo)
	switch {
	case w.makeup == makeupEmpty:
		notes = append(notes, fmt.Sprintf("**This holds one empty commit.** Push the backport of %s to %s by hand.", original, markdown.Code(j.result.Branch)))
	case w.makeup == makeupConflict:
		var files []string
		for _, file := range w.series.conflicts {
			files = append(files, fmt.Sprintf("%s: %s", markdown.Code(file.Path), file.Kind))
		}
		notes = append(notes, "**This has conflicts. Resolve them before you merge.** Text files hold conflict markers. "+
			"Binary, deleted and renamed files and submodules do not, so compare those with "+original+".", bullets(files))
	case w.reused != nil:
		notes = append(notes, fmt.Sprintf("**This reuses the resolution in %s**, the merged backport to %s, because %s itself conflicts here.",
			w.reused.Repo.Reference(w.reused.Number, j.repo), markdown.Code(w.reused.Base.Name), original))
	case len(w.included) > 0:
		notes = append(notes, fmt.Sprintf("**This also includes %s**, as prerequisites: without them, %s conflicts here.",
			listPrerequisites(w.included, r.pull.Repo, j.repo), original))
	}
	if len(w.series.settled) > 0 {
		notes = append(notes, "**Conflicts were settled by `conflict_rules`.** `union` keeps both sides, `target` the target's "+
			"and `source` the pull request's.", bullets(describeSettled(w.series.settled)))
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

func describeSettled(files []SettledFile) []string {
	described := make([]string, len(files))
	for i, file := range files {
		described[i] = fmt.Sprintf("%s (%s)", markdown.Code(file.Path), file.Keep)
	}
	return described
}

func listPrerequisites(changes []Prerequisite, repo, from Repo) string {
	references := make([]string, len(changes))
	for i, change := range changes {
		references[i] = repo.Reference(change.Number, from)
	}
	return strings.Join(references, ", ")
}
