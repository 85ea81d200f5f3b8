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
	path := filepath.Join(r.gitDir(), "shallow")
	data, err := os.ReadFile(path)
	if errors.Is(err, fs.ErrNotExist) {
		return nil
	} else if err != nil {
		return err
	}
	absent := func(hash git.Hash) bool { return r.commits[hash].Hash == "" }
	var cuts []git.Hash
	for field := range strings.FieldsSeq(string(data)) {
		if hash := git.Hash(field); absent(hash) || slices.ContainsFunc(r.commits[hash].Parents, absent) {
			cuts = append(cuts, hash)
		}
	}
	return os.WriteFile(path, []byte(lines(cuts)), 0o600)
}
