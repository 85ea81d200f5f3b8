package resolve

import (
	"cmp"
	"context"
	"maps"
	"path"
	"slices"

	"github.com/org/backport-action/internal/change/pick"
	"github.com/org/backport-action/internal/change/seal"
	"github.com/org/backport-action/internal/fault"
	"github.com/org/backport-action/internal/git"
	"github.com/org/backport-action/internal/settle"
)

// Files reads and rewrites the files of a pick.
type Files interface {
	Edits(ctx context.Context, changes ...git.Change) ([][]git.Edit, error)
	Contents(ctx context.Context, edits []git.Edit) (map[git.Hash][]byte, error)
	Rewrite(ctx context.Context, tree git.Tree, contents map[string][]byte) (git.Tree, error)
}

// A Settling says what to do about a conflict in which the changes only touch.
type Settling int

// The settlings.
const (
	Leave Settling = iota // do not look at it
	Offer                 // say that it can be settled
	Apply
)

// A Place is where a conflict was settled.
type Place struct {
	Path string
	Diff string // against the target, with context
}

// A settler is a [pick.Git] that settles what it can in each pick, and notes the places.
type settler struct {
	pick.Git
	files Files
	// partly also settles a pick in which conflicts are left.
	partly bool
	places []Place
	// clean are the picks that had no conflict.
	clean []cleanPick
}

type cleanPick struct {
	change git.Change
	onto   git.Tree
	picked git.Pick
}

// needsMore reports whether one of the clean picks seems to use something that the target lacks. So the
// verdict on a pull request does not depend on whether it was squashed.
func (s *settler) needsMore(ctx context.Context) (bool, error) {
	for _, c := range s.clean {
		if files, err := s.read(ctx, c.change, c.onto, c.picked); err != nil || settle.NeedsMore(files) {
			return true, err
		}
	}
	return false, nil
}

// Pick implements [pick.Git].
func (s *settler) Pick(ctx context.Context, change git.Change, onto git.Tree, rules git.Rules) (git.Pick, error) {
	picked, err := s.Git.Pick(ctx, change, onto, rules)
	if err == nil && len(picked.Conflicts) == 0 {
		s.clean = append(s.clean, cleanPick{change, onto, picked})
	}
	if err != nil || len(picked.Texts) == 0 || !s.partly && len(picked.Texts) < len(picked.Conflicts) {
		return picked, err
	}
	files, err := s.read(ctx, change, onto, picked)
	if err != nil {
		return git.Pick{}, err
	}
	contents, whole := map[string][]byte{}, map[string]bool{}
	var places []Place
	for _, result := range settle.Files(files) {
		contents[result.Path], whole[result.Path] = result.Content, result.Left == 0
		for _, diff := range result.Places {
			places = append(places, Place{result.Path, diff})
		}
	}
	left := slices.DeleteFunc(slices.Clone(picked.Conflicts), func(f git.ConflictedFile) bool { return whole[f.Path] })
	if len(contents) == 0 || !s.partly && len(left) > 0 {
		return picked, nil
	}
	picked.Conflicts, s.places = left, append(s.places, places...)
	picked.Tree, err = s.files.Rewrite(ctx, picked.Tree, contents)
	return picked, err
}

// read returns the files that conflict as text, and the others that git had to merge.
func (s *settler) read(ctx context.Context, change git.Change, onto git.Tree, picked git.Pick) ([]settle.File, error) {
	made := git.Change{Repo: onto.Repo, Old: onto.Hash, New: picked.Tree.Hash}
	edits, err := s.files.Edits(ctx, change, made)
	if err != nil {
		return nil, err
	}
	sides := MergedFiles(edits[0], edits[1])
	for _, file := range picked.Settled { // a rule has the last word on these
		delete(sides, file.Path)
	}
	maps.Copy(sides, picked.Texts)
	var versions []git.Edit
	for _, side := range sides {
		versions = append(versions,
			git.Edit{Change: change, Old: side.Base, New: side.Source}, git.Edit{Change: made, Old: side.Target})
	}
	contents, err := s.files.Contents(ctx, versions)
	var files []settle.File
	for _, path := range slices.Sorted(maps.Keys(sides)) {
		side := sides[path]
		_, conflicts := picked.Texts[path]
		files = append(files, settle.File{
			Path: path, Conflicts: conflicts,
			Base: contents[side.Base.Hash], Target: contents[side.Target.Hash], Source: contents[side.Source.Hash],
		})
	}
	return files, err
}

// MergedFiles pairs what a change did with what its pick did, where the target's file was not the base's.
// A file that the target keeps in another folder is known by its name.
func MergedFiles(wanted, made []git.Edit) map[string]git.Sides {
	byPath, byName := map[string]git.Edit{}, map[string]git.Edit{}
	for _, edit := range wanted {
		byPath[edit.Path], byName[path.Base(edit.Path)] = edit, edit
	}
	sides := map[string]git.Sides{}
	for _, edit := range made {
		original := cmp.Or(byPath[edit.Path], byName[path.Base(edit.Path)])
		if original.Old.Hash != "" && original.New.Hash != "" && edit.Old.Hash != "" && edit.Old.Hash != original.Old.Hash {
			sides[edit.Path] = git.Sides{Base: original.Old, Target: edit.Old, Source: original.New}
		}
	}
	return sides
}

// CanSettle reports whether all conflicts of one change can be settled.
func (r Resolver) CanSettle(ctx context.Context, change git.Change, onto git.Tree) (bool, error) {
	if r.Files == nil {
		return false, nil
	}
	picked, err := (&settler{Git: r.Picker.Git, files: r.Files}).Pick(ctx, change, onto, r.Picker.Rules)
	return err == nil && len(picked.Conflicts) == 0, err
}

func (r Resolver) settle(ctx context.Context, request Request, result Result) Result {
	if request.Settling == Leave || r.Files == nil {
		return result
	}
	s := &settler{Git: r.Picker.Git, files: r.Files}
	series, err := pick.Picker{Git: s, Rules: r.Picker.Rules}.Apply(ctx, pick.Series{Tree: request.Onto}, request.Landing)
	if err == nil && series.Clean() {
		result.needsMore, err = s.needsMore(ctx)
	}
	switch {
	case err != nil:
		result.Warnings = append(result.Warnings, fault.Warning("cannot tell whether the conflict can be settled", err))
	case !series.Clean(), result.needsMore:
	case request.Settling == Apply:
		result.Kind, result.Series, result.Places = seal.Settled, series, s.places
	default:
		result.Resolvable = true
	}
	return result
}

// draft picks every commit with markers where it conflicts. With Apply, it settles the places that it can.
func (r Resolver) draft(ctx context.Context, request Request, result Result) (Result, error) {
	picker, s := r.Picker, &settler{Git: r.Picker.Git, files: r.Files, partly: true}
	if request.Settling == Apply && r.Files != nil && !result.needsMore {
		picker.Git = s
	}
	series, err := picker.ApplyWithMarkers(ctx, pick.Series{Tree: request.Onto}, request.Landing)
	result.Kind, result.Series, result.Places = seal.Conflict, series, s.places
	return result, err
}

// SettledPaths returns the files in which a conflict was settled.
func (r Result) SettledPaths() []string {
	var paths []string
	for _, place := range r.Places {
		paths = append(paths, place.Path)
	}
	return slices.Compact(slices.Sorted(slices.Values(paths)))
}
