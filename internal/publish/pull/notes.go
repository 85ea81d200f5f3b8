package pull

import (
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/org/backport-action/internal/change/prereq"
	"github.com/org/backport-action/internal/change/presence"
	"github.com/org/backport-action/internal/change/resolve"
	"github.com/org/backport-action/internal/change/seal"
	"github.com/org/backport-action/internal/forge"
	"github.com/org/backport-action/internal/git"
	"github.com/org/backport-action/internal/markdown"
)

// maxNotes is the room that a body keeps for the notes, in characters.
const maxNotes = 16000

// How each note starts. Open backports have these, and a later run finds its notes by them.
const (
	emptyNote    = "**This holds one empty commit.**"
	conflictNote = "**This has conflicts. Resolve them before you merge.**"
	reuseNote    = "**This reuses the resolution in "
	rulesNote    = "**Conflicts were settled by `conflict_rules`.**"
	unionNote    = "**A `merge=union` attribute joined conflicting lines.**"
	revertNote   = "**The original was reverted"

	carriedRevertNote = "**A part of this was reverted on its base: "
	mayIncludeNote    = "**This may also include "
)

// Notes tell the backport's reviewers how it differs from a clean pick. They go above the templated
// text, where nothing in the original's description can hide them.
func Notes(b Backport, work resolve.Result) string {
	var notes []string
	if b.Revert != nil {
		notes = append(notes, fmt.Sprintf(revertNote+" on %s by %s.** Check that it is still wanted here.",
			markdown.Code(b.Original.Base.Name), forge.DescribeCommit(*b.Revert, b.Original.Repo, b.Repo)))
	}
	if len(b.Carried) > 0 {
		notes = append(notes, carriedRevertsNote(b), togetherNote(b))
	}
	switch {
	case work.Kind == seal.Empty:
		notes = append(notes, fmt.Sprintf(emptyNote+" Push the backport of %s to %s by hand.",
			b.link(), markdown.Code(b.Head)))
	case work.Kind == seal.Conflict:
		var files []string
		for _, file := range work.Series.Conflicts {
			files = append(files, fmt.Sprintf("%s: %s", markdown.Code(file.Path), file.Kind))
		}
		notes = append(notes, conflictNote+" Text files hold conflict markers. "+
			"Binary, deleted and renamed files and submodules do not, so compare those with "+b.link()+".", bullets(files))
	case work.Reused != nil:
		notes = append(notes, fmt.Sprintf(
			reuseNote+"%s**, the merged backport to %s, because %s itself conflicts here.",
			work.Reused.Repo.Reference(work.Reused.Number, b.Repo), markdown.Code(work.Reused.Base.Name), b.link()))
	case len(work.Included()) > 0:
		notes = append(notes, fmt.Sprintf(presence.IncludesNote+"%s**, as prerequisites: without them, %s conflicts here.",
			ListPrerequisites(work.Included(), b.Original.Repo, b.Repo), b.link()))
	}
	if settled := work.Series.Settled; len(settled) > 0 {
		notes = append(notes, rulesNote+" `union` keeps both sides, "+
			"`target` the target's and `source` the pull request's.", bullets(DescribeSettled(settled)))
	}
	if len(work.Series.Joined) > 0 {
		var files []string
		for _, path := range work.Series.Joined {
			files = append(files, markdown.Code(path))
		}
		notes = append(notes, unionNote+" Both sides were kept, so check these files for lines that are there twice.",
			bullets(files))
	}
	if len(work.Places) > 0 {
		notes = append(notes, placesNote(b, work))
	}
	if len(notes) == 0 {
		return ""
	}
	return markdown.Paragraphs(notes...) + "\n\n"
}

// HasConflictNotice reports whether a backport is labelled or described as holding conflicts.
func HasConflictNotice(pull forge.Pull) bool {
	return pull.HasLabel(forge.LabelConflict) || withoutNotes(pull.Body, conflictNote) != pull.Body
}

// WarnsInTitle reports whether a backport that could not be a draft still says that it has conflicts.
func WarnsInTitle(pull forge.Pull) bool {
	return strings.HasPrefix(pull.Title, titleWarnings[seal.Conflict])
}

// TellsOfRevert reports whether a backport was made in spite of that revert, and says so.
func TellsOfRevert(pull forge.Pull, revert git.Hash) bool {
	line, _, _ := strings.Cut(pull.Body, "\n")
	return strings.HasPrefix(line, revertNote) && strings.Contains(line, revert.Short())
}

var (
	allNotes = []string{
		revertNote, carriedRevertNote, emptyNote, conflictNote, reuseNote, presence.IncludesNote, rulesNote, unionNote, settledNote,
		mayIncludeNote,
	}
	notesWithFiles = []string{conflictNote, rulesNote, unionNote}
	// A note is one line, and some have a list of files below. A person's edit may bring CRLF.
	noteLine = regexp.MustCompile(`^.*\s*`)
	fileList = regexp.MustCompile("^(?:- (?:`|and \\d+ more).*\\n?)+\\s*")
)

// withoutNotes removes, from the notes at the top of a description, those that start in one of the ways.
func withoutNotes(body string, starts ...string) string {
	var kept strings.Builder
	for {
		at := slices.IndexFunc(allNotes, func(start string) bool { return strings.HasPrefix(body, start) })
		if at < 0 {
			return kept.String() + body
		}
		note := noteLine.FindString(body)
		if slices.Contains(notesWithFiles, allNotes[at]) {
			note += fileList.FindString(body[len(note):])
		}
		if allNotes[at] == settledNote {
			note += placeList.FindString(body[len(note):])
		}
		if !slices.Contains(starts, allNotes[at]) {
			kept.WriteString(note)
		}
		body = body[len(note):]
	}
}

// withComingNotes returns a description that is safe whether or not the pick with these notes gets pushed. It
// keeps the notes of other kinds, and names included changes in words that no run takes for evidence.
func withComingNotes(body, notes string) string {
	notes = strings.ReplaceAll(notes, presence.IncludesNote, mayIncludeNote)
	renewed := slices.DeleteFunc(slices.Clone(allNotes), func(start string) bool { return withoutNotes(notes, start) == notes })
	return notes + withoutNotes(body, renewed...)
}

// bullets fits three lists and their headings into maxNotes.
func bullets(items []string) string {
	var list strings.Builder
	for i, item := range items {
		if list.Len()+len(item) > maxNotes/3-700 {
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

// ListPrerequisites refers to changes of repo, for readers in from.
func ListPrerequisites(changes []prereq.Prerequisite, repo, from git.Repo) string {
	references := make([]string, len(changes))
	for i, change := range changes {
		references[i] = forge.NameOf(change.In(repo), from)
	}
	return strings.Join(references, ", ")
}
