package forge

import (
	"strings"

	"github.com/org/backport-action/internal/git"
)

// A Target is a branch that should get a change.
type Target struct {
	Repo   git.Repo // zero for the repository of the original
	Branch string
}

// String returns "branch", or "owner/name:branch" for another repository.
func (t Target) String() string {
	if t.Repo == (git.Repo{}) {
		return t.Branch
	}
	return t.Repo.String() + ":" + t.Branch
}

// Is reports whether both name the same branch.
func (t Target) Is(other Target) bool { return t.Branch == other.Branch && t.Repo.Is(other.Repo) }

// In returns the target's repository, given that of the original.
func (t Target) In(home git.Repo) git.Repo {
	if t.Repo == (git.Repo{}) {
		return home
	}
	return t.Repo
}

// MarshalText implements encoding.TextMarshaler.
func (t Target) MarshalText() ([]byte, error) { return []byte(t.String()), nil }

// UnmarshalText implements encoding.TextUnmarshaler.
func (t *Target) UnmarshalText(text []byte) error {
	*t = Target{Branch: string(text)}
	if name, branch, ok := strings.Cut(t.Branch, ":"); ok {
		if repo, ok := git.ParseRepo(name); ok {
			*t = Target{repo, branch}
		}
	}
	return nil
}
