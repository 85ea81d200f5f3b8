package backport

import (
	"context"
	"slices"

	"github.com/org/backport-action/internal/change/compare"
)

// contentReader is what a comparison takes beyond the released Git. The repository of package gitexec has it.
type contentReader interface {
	Contents(ctx context.Context, edits []Edit) (map[Hash][]byte, error)
}

// A comparer reads what the comparison of two changes needs.
type comparer struct {
	contentReader
	git interface {
		Edits(ctx context.Context, changes ...Change) ([][]Edit, error)
		Renames(ctx context.Context, change Change) ([]Edit, error)
		Hunks(ctx context.Context, edits []Edit) ([][]Hunk, error)
	}
}

// newComparer returns nil for a program's own Git that lacks the ability.
func newComparer(git Git) *comparer {
	if contents, able := git.(contentReader); able {
		return &comparer{contents, git}
	}
	return nil
}

func (c comparer) differences(ctx context.Context, original, backport Change) ([]compare.Difference, error) {
	edits, err := c.git.Edits(ctx, original, backport, Change{Repo: backport.Repo, Old: original.Old, New: backport.Old})
	if err != nil {
		return nil, err
	}
	local := map[string]bool{} // the files that only one of the two starts with
	for _, edit := range edits[2] {
		local[edit.Path] = edit.Old == Entry{} || edit.New == Entry{}
	}
	var renames []Edit
	for _, change := range []Change{original, backport} {
		found, err := c.git.Renames(ctx, change)
		if err != nil {
			return nil, err
		}
		renames = append(renames, found...)
	}
	ofOriginal, ofBackport := compare.JoinRenames(edits[0], renames), compare.JoinRenames(edits[1], renames)
	ofOriginal, ofBackport = withoutIdentical(ofOriginal, ofBackport), withoutIdentical(ofBackport, ofOriginal)

	all := slices.Concat(ofOriginal, ofBackport)
	contents, err := c.Contents(ctx, all)
	if err != nil {
		return nil, err
	}
	hunks, err := c.git.Hunks(ctx, all)
	if err != nil {
		return nil, err
	}
	files := make([]compare.File, len(all))
	for i, edit := range all {
		files[i] = compare.File{
			Edit: edit, Before: contents[edit.Old.Hash], After: contents[edit.New.Hash], Hunks: hunks[i], Local: local[edit.OldPath],
		}
	}
	return compare.Changes(files[:len(ofOriginal)], files[len(ofOriginal):]), nil
}

// withoutIdentical drops the edits that others has too, version for version, so that those are not downloaded.
func withoutIdentical(edits, others []Edit) []Edit {
	has := map[Edit]bool{}
	for _, edit := range others {
		edit.Change = Change{}
		has[edit] = true
	}
	return slices.DeleteFunc(slices.Clone(edits), func(edit Edit) bool {
		edit.Change = Change{}
		return has[edit]
	})
}

// onlyUpdated reports whether a backport's change is what git makes of the compared one on a newer commit
// of the target, as with "Update branch". In doubt it is not, which only costs a comparison.
func (r *reader) onlyUpdated(ctx context.Context, compared Comparison, now Change) bool {
	if r.git.Fetch(ctx, now.Repo, 1, compared.Base, compared.Head) != nil {
		return false
	}
	base, _ := r.git.Commit(compared.Base)
	head, _ := r.git.Commit(compared.Head)
	if base.Tree == now.Old {
		return head.Tree == now.New
	}
	before, onto := Change{Repo: now.Repo, Old: base.Tree, New: head.Tree}, Tree{Repo: now.Repo, Hash: now.Old}
	if r.picker.Git.Prefetch(ctx, []Change{before}, onto) != nil {
		return false
	}
	again, err := r.git.Pick(ctx, before, onto, Rules{})
	return err == nil && len(again.Conflicts) == 0 && again.Tree.Hash == now.New
}
