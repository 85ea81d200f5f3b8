package backport

import (
	"fmt"
	"regexp"
	"strings"
)

// A Repo names a repository on GitHub.
type Repo struct {
	Owner, Name string
}

var repoPattern = regexp.MustCompile(`^([A-Za-z0-9][\w-]*)/([\w.-]*[\w-][\w.-]*)$`)

// ParseRepo reads "owner/name".
func ParseRepo(s string) (Repo, bool) {
	m := repoPattern.FindStringSubmatch(s)
	if m == nil {
		return Repo{}, false
	}
	return Repo{m[1], m[2]}, true
}

func (r Repo) String() string { return r.Owner + "/" + r.Name }

// Is compares as GitHub does, without regard to letter case.
func (r Repo) Is(other Repo) bool { return strings.EqualFold(r.String(), other.String()) }

// Reference is how text in the repository from refers to a pull request of r.
func (r Repo) Reference(number int, from Repo) string {
	if r.Is(from) {
		return fmt.Sprintf("#%d", number)
	}
	return fmt.Sprintf("%s#%d", r, number)
}

// A Target is a branch that should get a change.
type Target struct {
	Repo   Repo // zero for the repository of the original
	Branch string
}

// String returns "branch", or "owner/name:branch" for another repository.
func (t Target) String() string {
	if t.Repo == (Repo{}) {
		return t.Branch
	}
	return t.Repo.String() + ":" + t.Branch
}

// Is reports whether both name the same branch.
func (t Target) Is(other Target) bool { return t.Branch == other.Branch && t.Repo.Is(other.Repo) }

// In returns the target's repository, given that of the original.
func (t Target) In(home Repo) Repo {
	if t.Repo == (Repo{}) {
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
		if repo, ok := ParseRepo(name); ok {
			*t = Target{repo, branch}
		}
	}
	return nil
}

var notInBranchName = regexp.MustCompile(`[\x00-\x20\x7f~^:?*\[\\]|\.\.|@\{|//|(^|/)\.|\.lock(/|$)|^[/-]|[/.]$|^@?$`)

// validBranch follows git check-ref-format --branch.
func validBranch(name string) bool { return !notInBranchName.MatchString(name) }
