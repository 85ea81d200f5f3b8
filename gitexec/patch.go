package gitexec

import (
	"bufio"
	"bytes"
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"hash"
	"io"
	"regexp"
	"slices"
	"strconv"

	"github.com/org/backport-action/internal/git"
)

var hunkHeader = regexp.MustCompile(`^@@ -(\d+)(?:,(\d+))? \+(\d+)(?:,(\d+))? @@`)

// Hunks implements [backport.Git].
func (r *Repository) Hunks(ctx context.Context, edits []git.Edit) ([][]git.Hunk, error) {
	hunks := make([][]git.Hunk, len(edits))
	return hunks, r.diffFiles(ctx, edits, func(i int, line []byte) {
		if m := hunkHeader.FindSubmatch(line); m != nil {
			hunks[i] = append(hunks[i], git.Hunk{Old: parseLines(m[1], m[2]), New: parseLines(m[3], m[4])})
		}
	})
}

// parseLines reads "12,3", which counts from 1, and where a count of 0 means "after line 12".
func parseLines(first, count []byte) git.Lines {
	start, _ := strconv.Atoi(string(first))
	length, err := strconv.Atoi(string(count))
	if err != nil {
		length = 1
	}
	if length > 0 {
		start--
	}
	return git.Lines{Start: start, End: start + length}
}

var addedMarker = regexp.MustCompile(`^\+(<{7,} ` + targetRef + `|>{7,} ` + sourceRef + `)\b`)

// AddsMarkers implements [backport.Git].
func (r *Repository) AddsMarkers(ctx context.Context, change git.Change) (bool, error) {
	edits, err := r.Edits(ctx, change)
	if err != nil {
		return false, err
	}
	found := false
	err = r.diffFiles(ctx, edits[0], func(_ int, line []byte) { found = found || addedMarker.Match(line) })
	return found, err
}

// PatchIDs implements [backport.Git]. Unlike git patch-id, it leaves out the context, which a clean pick may change.
func (r *Repository) PatchIDs(ctx context.Context, changes ...git.Change) ([]string, error) {
	unknown := slices.DeleteFunc(slices.Clone(changes), func(c git.Change) bool { return r.patchIDs[c] != "" })
	edits, err := r.Edits(ctx, unknown...)
	if err != nil {
		return nil, err
	}
	all := slices.Concat(edits...)
	patches := make([]hash.Hash, len(all))
	err = r.diffFiles(ctx, all, func(i int, line []byte) {
		if patches[i] == nil {
			patches[i] = sha256.New()
		}
		if line[0] != '@' {
			patches[i].Write(line)
		}
	})
	if err != nil {
		return nil, err
	}
	for c, change := range unknown {
		var id []byte
		for i, edit := range edits[c] {
			id = fmt.Appendf(id, "%q %s ", edit.Path, edit.New.Mode)
			if patches[i] != nil {
				id = patches[i].Sum(id)
			} else { // no lines: a binary file or a submodule
				id = append(id, edit.New.Hash...)
			}
		}
		patches, r.patchIDs[change] = patches[len(edits[c]):], fmt.Sprintf("%x", sha256.Sum256(id))
	}
	ids := make([]string, len(changes))
	for i, change := range changes {
		ids[i] = r.patchIDs[change]
	}
	return ids, nil
}

// diffFiles visits the hunks of each edit, line by line and without context. It lines the versions up
// in two trees, named by their index, so that one download and one process serve any number of them.
func (r *Repository) diffFiles(ctx context.Context, edits []git.Edit, visit func(edit int, line []byte)) error {
	needed := map[git.Repo][]git.Entry{}
	sides := [2]map[string]git.Entry{{}, {}}
	for i, edit := range edits {
		for side, entry := range []git.Entry{edit.Old, edit.New} {
			if hasContent(entry) && edit.Old.Hash != edit.New.Hash {
				needed[edit.Change.Repo] = append(needed[edit.Change.Repo], entry)
				sides[side][fmt.Sprintf("%09d", i)] = git.Entry{Mode: modeFile, Hash: entry.Hash}
			}
		}
	}
	if len(needed) == 0 {
		return nil
	}
	if err := r.fetchFilesOf(ctx, needed); err != nil {
		return err
	}
	// Histogram is the algorithm that merges use.
	args := []string{"diff-tree", "--patch", "--unified=0", "--no-renames", "--histogram"}
	for _, side := range sides {
		tree, err := r.writeTree(ctx, side)
		if err != nil {
			return err
		}
		args = append(args, string(tree))
	}
	return r.stream(ctx, call{args: args}, func(out *bufio.Reader) error {
		current, inHunks := 0, false
		for {
			line, err := out.ReadBytes('\n')
			if errors.Is(err, io.EOF) {
				return nil
			} else if err != nil {
				return err
			}
			if rest, ok := bytes.CutPrefix(line, []byte("diff --git a/")); ok {
				current, _ = strconv.Atoi(string(rest[:9]))
				inHunks = false
			} else if inHunks || line[0] == '@' {
				inHunks = true
				visit(current, line)
			}
		}
	})
}
