package clone

import (
	"context"
	"regexp"
	"strconv"
	"strings"

	"github.com/org/backport-action/internal/git"
)

// A Status lists the tracked files that differ from HEAD.
type Status struct {
	Unmerged []Unmerged
	Staged   []string
	Unstaged []string
}

// An Unmerged is a conflicting path with its three versions in the index.
type Unmerged struct {
	Path                 string
	Base, Target, Source git.Entry
}

// Clean reports whether there is nothing to commit or to lose.
func (s Status) Clean() bool { return len(s.Unmerged)+len(s.Staged)+len(s.Unstaged) == 0 }

// Status counts a submodule only by what is staged: a checkout leaves its folder at the old commit.
func (c Clone) Status(ctx context.Context) (Status, error) {
	out, err := c.Git.Run(ctx, "", "status", "--porcelain=v2", "-z", "--untracked-files=no", "--no-renames", "--ignore-submodules=dirty")
	var s Status
	for _, record := range records(out) {
		switch record[0] {
		case 'u':
			f := strings.SplitN(record, " ", 11)
			s.Unmerged = append(s.Unmerged, Unmerged{f[10], entryOf(f[3], f[7]), entryOf(f[4], f[8]), entryOf(f[5], f[9])})
		case '1':
			f := strings.SplitN(record, " ", 9)
			if f[1][0] != '.' {
				s.Staged = append(s.Staged, f[8])
			}
			if f[1][1] != '.' && f[2][0] != 'S' {
				s.Unstaged = append(s.Unstaged, f[8])
			}
		}
	}
	return s, err
}

func entryOf(mode, hash string) git.Entry {
	if mode == "000000" {
		return git.Entry{}
	}
	return git.Entry{Mode: mode, Hash: git.Hash(hash)}
}

// A Marker is a line that has the form of a conflict marker.
type Marker struct {
	Path, Line string
}

var markerLine = regexp.MustCompile(`^\+((?:<{7,}|>{7,}|\|{7,})(?: .*)?|={7})$`)

// StagedMarkers lists those that the index has and a commit lacks, in the paths or else everywhere.
func (c Clone) StagedMarkers(ctx context.Context, since git.Hash, paths ...string) ([]Marker, error) {
	return c.markers(ctx, []string{"diff-index", "--cached", string(since)}, paths)
}

// MarkersOf lists those that a commit adds.
func (c Clone) MarkersOf(ctx context.Context, commit git.Hash) ([]Marker, error) {
	return c.markers(ctx, []string{"diff-tree", "-r", string(commit)}, nil)
}

// markers reads every file as text: git merges one with the attribute -diff like any other.
func (c Clone) markers(ctx context.Context, diff, paths []string) ([]Marker, error) {
	diff = append(diff, "--patch", "--text", "--unified=0", "--find-renames", "--no-prefix", "--")
	for _, path := range paths {
		diff = append(diff, ":(literal)"+path)
	}
	out, err := c.Git.Run(ctx, "", diff...)
	var found []Marker
	var path string
	inHeader := false
	for line := range strings.Lines(out) {
		line = strings.TrimRight(line, "\r\n")
		inHeader = strings.HasPrefix(line, "diff ") || inHeader && !strings.HasPrefix(line, "@@")
		if name, ok := strings.CutPrefix(line, "+++ "); ok && inHeader {
			path = strings.TrimSuffix(name, "\t")
			if unquoted, err := strconv.Unquote(path); err == nil {
				path = unquoted
			}
		} else if m := markerLine.FindStringSubmatch(line); m != nil {
			found = append(found, Marker{path, m[1]})
		}
	}
	return found, err
}
