package forge

import (
	"strconv"

	"github.com/org/backport-action/internal/git"
)

// Lone reports whether this is no pull request, but stands for one commit of its base. That commit is its
// MergeCommit, and gives its title and body.
func (p Pull) Lone() bool { return p.Number == 0 && p.MergeCommit != "" }

// IDOf returns what tells an original from the others of its repository: its number, or a lone commit's hash.
func IDOf(original Pull) string {
	if original.Lone() {
		return string(original.MergeCommit)
	}
	return strconv.Itoa(original.Number)
}

// ShortID is IDOf as templates and people write it.
func ShortID(original Pull) string { return git.Hash(IDOf(original)).Short() }

// NameOf refers to an original, for readers in the repository from.
func NameOf(original Pull, from git.Repo) string {
	switch {
	case !original.Lone():
		return original.Repo.Reference(original.Number, from)
	case original.Repo.Is(from):
		return ShortID(original)
	}
	return original.Repo.String() + "@" + ShortID(original)
}

// ParseID returns the original of repo that IDOf or ShortID has named, with no more than what names it.
func ParseID(id string, repo git.Repo) Pull {
	if number, err := strconv.Atoi(id); err == nil && len(id) < 12 {
		return Pull{Repo: repo, Number: number}
	}
	return Pull{Repo: repo, MergeCommit: git.Hash(id)}
}
