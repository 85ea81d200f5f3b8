package fakegithub

import (
	"fmt"
	"net/http"
	"os"
	"path"
	"path/filepath"
	"regexp"
	"strings"

	"github.com/google/go-github/v62/github"
)

// Fork adds owner's fork, with the branches as they are now. As on GitHub, the two share their objects.
func (r *Repo) Fork(owner string) *Repo { return r.ForkAs(owner, path.Base(r.Name)) }

// ForkAs is Fork under another name, which the repository's own owner needs.
func (r *Repo) ForkAs(owner, name string) *Repo {
	fork := r.server.NewRepo(owner+"/"+name, r.DefaultBranch)
	defer r.server.lock()()
	fork.parent, fork.roles = r, map[string]Role{strings.ToLower(owner): RoleAdmin}
	objects := filepath.Join(fork.Dir, "objects")
	must(os.RemoveAll(objects))
	must(os.Symlink(filepath.Join(r.Dir, "objects"), objects))
	var refs strings.Builder
	for name, sha := range r.branches {
		fmt.Fprintf(&refs, "%s %s%s\n", sha, heads, name)
		fork.branches[name] = sha
	}
	must(os.WriteFile(filepath.Join(fork.Dir, "packed-refs"), []byte(refs.String()), 0o644))
	return fork
}

// headRepo finds the repository and the branch that a new pull request comes from. The repository may be nil.
func (r *Repo) headRepo(in github.NewPullRequest) (*Repo, string) {
	owner, branch, qualified := strings.Cut(in.GetHead(), ":")
	if !qualified {
		return r, owner
	}
	if strings.EqualFold(owner, r.owner()) && (in.HeadRepo == nil || strings.EqualFold(in.GetHeadRepo(), r.Name)) {
		return r, branch
	}
	for _, fork := range r.server.repos {
		named := in.HeadRepo == nil || strings.EqualFold(in.GetHeadRepo(), fork.Name)
		if fork.parent == r && strings.EqualFold(fork.owner(), owner) && named {
			return fork, branch
		}
	}
	return nil, branch
}

// shutsOut reports whether an identity is an outsider here.
func (r *Repo) shutsOut(who Identity) bool {
	return who.Outsider && !strings.EqualFold(who.Login, r.owner())
}

var openToOutsiders = regexp.MustCompile(`^(POST /pulls|PATCH /pulls/\d+|POST /issues/\d+/comments)$`)

// refusesOutsiders holds for most writes, and for asking what access somebody has.
func refusesOutsiders(method, path string) bool {
	return method != http.MethodGet && !openToOutsiders.MatchString(method+" "+path) || strings.HasPrefix(path, "/collaborators/")
}

// answersTo reports whether the owner in a filter by head finds the pull request. The repository's own owner means no fork.
func (p *Pull) answersTo(owner string) bool {
	return strings.EqualFold(p.headOwner(), owner) && (p.fork == nil || !strings.EqualFold(owner, p.Repo.owner()))
}
