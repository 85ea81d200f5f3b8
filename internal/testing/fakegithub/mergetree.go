package fakegithub

import (
	"fmt"
	"strings"
)

// mergeCommits merges two commits without a work tree. After a conflict the
// error says where, and the tree holds the markers.
func (r *Repo) mergeCommits(ours, theirs string) (tree string, err error) {
	if d, ok := r.known.diverge(ours, theirs); ok && d.behind == 0 {
		return r.commitsNamed(theirs)[0].Tree, nil
	}
	out, err := r.tryGit("merge-tree", "--write-tree", "--name-only", ours, theirs)
	tree, conflicts, _ := strings.Cut(out, "\n")
	if err != nil {
		return tree, fmt.Errorf("%w%s", err, conflicts)
	}
	return tree, nil
}

// mergeTrees applies the difference between the commit base and theirs to ours.
// Git 2.39's merge-tree cannot be told the base, so both sides are wrapped in
// throwaway children of it.
func (r *Repo) mergeTrees(base, ours, theirs string) string {
	childOfBase := func(treeish string) string {
		return r.mustGit("commit-tree", "-p", base, "-m", "Throwaway", treeish+"^{tree}")
	}
	tree, err := r.mergeCommits(childOfBase(ours), childOfBase(theirs))
	must(err)
	return tree
}
