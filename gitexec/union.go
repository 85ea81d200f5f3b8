package gitexec

import (
	"bytes"
	"context"
	"regexp"

	"github.com/org/backport-action/internal/git"
)

// Git does not say when a merge=union attribute has kept both sides of a conflict. A second merge,
// without that attribute, shows it.

var unionAttribute = regexp.MustCompile(`([ \t]merge=)union(\s|$)`)

// withoutUnion returns attribute files in which the ordinary merge takes the place of union.
func withoutUnion(contents map[git.Hash][]byte) (plain map[git.Hash][]byte, differs bool) {
	plain = map[git.Hash][]byte{}
	for hash, content := range contents {
		plain[hash] = unionAttribute.ReplaceAll(content, []byte("${1}text${2}"))
		differs = differs || !bytes.Equal(plain[hash], content)
	}
	return plain, differs
}

// joinedFiles repeats the last merge in a work tree without the attribute, and returns what conflicts only then.
func (r *Repository) joinedFiles(ctx context.Context, merge call, first mergeOutput) ([]string, error) {
	second, err := r.mergeTree(ctx, merge)
	conflicted := map[string]bool{}
	for _, c := range first.conflicts {
		conflicted[c.path] = true
	}
	var joined []string
	for _, c := range second.conflicts {
		if !conflicted[c.path] {
			joined = append(joined, c.path)
		}
	}
	return joined, err
}
