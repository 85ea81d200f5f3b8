package git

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
