package gitexec

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/org/backport-action/internal/git"
)

// joinHistory removes the cuts in history whose other side another fetch has brought. Git keeps them,
// and a remote refuses a push that ends at a cut which none of its branches holds.
func (r *Repository) joinHistory() error {
	cuts, err := r.readCuts()
	if err != nil || len(cuts) == 0 {
		return err
	}
	absent := func(hash git.Hash) bool { return r.commits[hash].Hash == "" }
	return r.writeCuts(slices.DeleteFunc(cuts, func(hash git.Hash) bool {
		return !absent(hash) && !slices.ContainsFunc(r.commits[hash].Parents, absent)
	}))
}

// readCuts returns the commits that git takes to have no parents.
func (r *Repository) readCuts() ([]git.Hash, error) {
	data, err := os.ReadFile(r.shallowFile())
	if errors.Is(err, fs.ErrNotExist) {
		return nil, nil
	}
	var cuts []git.Hash
	for field := range strings.FieldsSeq(string(data)) {
		cuts = append(cuts, git.Hash(field))
	}
	return cuts, err
}

func (r *Repository) writeCuts(cuts []git.Hash) error {
	if len(cuts) == 0 { // even an empty file makes a repository shallow
		return os.RemoveAll(r.shallowFile())
	}
	slices.Sort(cuts)
	return os.WriteFile(r.shallowFile(), []byte(lines(slices.Compact(cuts))), 0o600)
}

func (r *Repository) shallowFile() string { return filepath.Join(r.gitDir(), "shallow") }
