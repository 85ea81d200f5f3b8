// Package settle merges the changes that git calls a conflict although they only touch, or insert at one
// point. A settled file differs from the target's by exactly the lines that the picked commit removes and
// adds. That puts them in the right place, but cannot show that they work there. Its functions are pure.
package settle

import (
	"bytes"
	"slices"
	"strings"
)

// maxLines bounds the time of a diff, which is quadratic at worst.
const maxLines = 50_000

// A File is one file of a picked commit. A version that does not exist is nil.
type File struct {
	Path   string
	Base   []byte // before the commit
	Target []byte
	Source []byte // after the commit
	// Conflicts means that git found a conflict in its text. The other files only serve the guards.
	Conflicts bool
}

// A Result is a conflicting file in which something was settled.
type Result struct {
	Path    string
	Content []byte
	// Places shows each settled place as a diff against the target.
	Places []string
	// Left counts the places that were not settled. They have conflict markers in Content.
	Left int
}

// Files settles what it can in the conflicting files of one commit's pick. It returns nothing if the
// commit seems to use something that the target lacks.
func Files(files []File) []Result {
	var results []Result
	for _, f := range files {
		if !f.Conflicts || !f.isText() || isLockFile(f.Path) || mixesLineEnds(f) {
			continue
		}
		if result := settleFile(f); len(result.Places) > 0 {
			results = append(results, result)
		}
	}
	if len(results) == 0 || NeedsMore(files) {
		return nil
	}
	return results
}

// NeedsMore reports whether a commit seems to use something that the target lacks.
func NeedsMore(files []File) bool { return slices.ContainsFunc(files, usesUnknownName) }

func (f File) isText() bool {
	return !slices.ContainsFunc([][]byte{f.Base, f.Target, f.Source}, func(text []byte) bool {
		return bytes.IndexByte(text, 0) >= 0 || bytes.Count(text, []byte("\n")) > maxLines
	})
}

func settleFile(f File) Result {
	base, regions := split(f.Base), regionsOf(f)
	// Git's diff may see a conflict where ours sees none. Then any of the changes may be the doubtful one.
	unseen := !slices.ContainsFunc(regions, func(r region) bool { return r.contested(base) })
	gained := gainedLines(f)
	result := Result{Path: f.Path}
	var whole script
	var places [][2]int
	at := 0
	for _, r := range regions {
		from, to := r.span()
		whole, at = whole.with(kept, base[at:from]), to
		merged, ok := r.merge(base)
		switch doubtful := r.contested(base) || unseen && slices.ContainsFunc(merged, changes); {
		case !doubtful:
		case ok && !repeatsAny(merged, gained):
			places = append(places, [2]int{len(whole), len(whole) + len(merged)})
		default:
			merged = r.withMarkers(base)
			result.Left++
		}
		whole = append(whole, merged...)
	}
	whole = whole.with(kept, base[at:])
	for _, place := range places {
		result.Places = append(result.Places, whole.diff(place[0], place[1]))
	}
	result.Content = []byte(strings.Join(whole.lines(), ""))
	return result
}

func changes(s step) bool { return s.sign != kept }

// version returns the region's lines as one side has them.
func (r region) version(base []string, source bool) []string {
	from, to := r.span()
	return r.side(source).apply(base, from, to).lines()
}

// contested reports whether both sides changed the region, with different results.
func (r region) contested(base []string) bool {
	return len(r.side(true)) > 0 && len(r.side(false)) > 0 && !slices.Equal(r.version(base, true), r.version(base, false))
}

// merge reports false if the two sides really clash.
func (r region) merge(base []string) (script, bool) {
	from, to := r.span()
	sources, targets := r.side(true), r.side(false)
	if len(targets) > 0 && !r.contested(base) {
		return targets.apply(base, from, to), true
	}
	for _, s := range sources {
		for _, t := range targets {
			blocks := s.inserts() && t.inserts() && standApart(s.lines, t.lines)
			if s.clashes(t) && !blocks || repeats(s, t) {
				return nil, false
			}
		}
	}
	merged := r.apply(base, from, to)
	// A last line without its end would be joined to the line that follows it.
	lines := merged.lines()
	return merged, !slices.ContainsFunc(lines[:max(len(lines)-1, 0)], unended)
}

// withMarkers labels the sides as the action's picks do.
func (r region) withMarkers(base []string) script {
	return script{}.with(kept, slices.Concat(
		[]string{"<<<<<<< TARGET\n"}, ended(r.version(base, false)),
		[]string{"=======\n"}, ended(r.version(base, true)), []string{">>>>>>> SOURCE\n"}))
}
