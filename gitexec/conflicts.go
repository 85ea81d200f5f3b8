package gitexec

import (
	"slices"
	"strconv"
	"strings"

	"github.com/org/backport-action/internal/git"
)

type mergeOutput struct {
	tree        git.Hash
	conflicts   []*conflict
	mergedLines bool     // both sides had changed some file
	joined      []string // the files in which a merge=union attribute kept both sides
}

// A conflict is what git merge-tree says of one path.
type conflict struct {
	path                 string
	base, target, source git.Entry
	types                []string // git's stable names, such as "modify/delete"
	related              []string // the paths that git mentions with it
}

// parseMerge reads the NUL-separated output of git merge-tree: the tree, the conflicting entries,
// an empty field, and then messages, each with its paths and its type.
func parseMerge(text string) mergeOutput {
	fields := strings.Split(text, "\x00")
	out := mergeOutput{tree: git.Hash(fields[0])}
	byPath := map[string]*conflict{}
	add := func(path string) *conflict {
		if byPath[path] == nil {
			byPath[path] = &conflict{path: path}
			out.conflicts = append(out.conflicts, byPath[path])
		}
		return byPath[path]
	}
	for fields = fields[1:]; len(fields) > 0 && fields[0] != ""; fields = fields[1:] {
		info, path, _ := strings.Cut(fields[0], "\t")
		if parts := strings.Fields(info); len(parts) == 3 {
			c := add(path)
			*map[string]*git.Entry{"1": &c.base, "2": &c.target, "3": &c.source}[parts[2]] = entryOf(parts[0], parts[1])
		}
	}
	for fields = fields[min(1, len(fields)):]; len(fields) > 0; {
		count, err := strconv.Atoi(fields[0])
		if err != nil || count < 1 || len(fields) < count+3 {
			break
		}
		paths, label := fields[1:count+1], fields[count+1]
		fields = fields[count+3:]
		out.mergedLines = out.mergedLines || label == "Auto-merging"
		kind, isConflict := strings.CutPrefix(label, "CONFLICT")
		if !isConflict {
			continue
		}
		// A conflict over a directory may have no entry.
		if !slices.ContainsFunc(paths, func(path string) bool { return byPath[path] != nil }) {
			add(paths[0])
		}
		for _, path := range paths {
			if c := byPath[path]; c != nil {
				c.types, c.related = append(c.types, strings.Trim(kind, " ()")), append(c.related, paths...)
			}
		}
	}
	return out
}

func (c *conflict) is(word string) bool {
	return slices.ContainsFunc(c.types, func(kind string) bool { return strings.Contains(kind, word) })
}

func (c *conflict) typeChanged() bool { return c.is("file/directory") || c.is("distinct") }

// name undoes the suffix with which git moves a file out of a directory's way.
func (c *conflict) name() string {
	if !c.typeChanged() {
		return c.path
	}
	return strings.TrimSuffix(strings.TrimSuffix(c.path, "~"+targetRef), "~"+sourceRef)
}

func (c *conflict) kind() git.ConflictKind {
	var absent git.Entry
	switch {
	case c.typeChanged():
		return git.TypeChanged
	case c.is("rename"):
		return git.Renamed
	case c.target == absent:
		return git.DeletedOnTarget
	case c.source == absent:
		return git.DeletedBySource
	case c.source.Mode == modeSubmodule:
		return git.Submodule
	case c.is("binary"):
		return git.Binary
	case c.base == absent:
		return git.BothAdded
	}
	return git.BothChanged
}

// conflictedFiles describes conflicts, once for each name. The edits are those of the picked change.
func conflictedFiles(conflicts []*conflict, edits []git.Edit) []git.ConflictedFile {
	if len(conflicts) == 0 {
		return nil
	}
	var files []git.ConflictedFile
	index, listed := indexEdits(edits), map[string]bool{}
	for _, c := range conflicts {
		if name := c.name(); !listed[name] {
			listed[name] = true
			files = append(files, git.ConflictedFile{Path: name, Kind: c.kind(), Origins: index.origins(c)})
		}
	}
	return files
}

func textsOf(conflicts []*conflict) map[string]git.Sides {
	var texts map[string]git.Sides
	for _, c := range conflicts {
		if c.kind() != git.BothChanged || !isRegular(c.base) || !isRegular(c.target) || !isRegular(c.source) {
			continue
		}
		if texts == nil {
			texts = map[string]git.Sides{}
		}
		texts[c.path] = git.Sides{Base: c.base, Target: c.target, Source: c.source}
	}
	return texts
}
