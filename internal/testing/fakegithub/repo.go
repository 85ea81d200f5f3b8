package fakegithub

import (
	"cmp"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"sync"
)

// Repo is a repository with its issues and pull requests.
type Repo struct {
	Name          string // owner/name
	DefaultBranch string
	Dir           string // the bare repository; change its refs through Git only

	server     *Server
	id         int64
	parent     *Repo // that it is a fork of, or nil
	settings   Settings
	branches   map[string]string // name to commit; spares most requests a git process
	known      knownCommits
	diffs      sync.Map // a pair of trees to its changed files; needs no lock
	roles      map[string]Role
	issues     []*Issue // number N is at index N-1
	pulls      []*Pull
	comments   []*Comment
	milestones []*milestone
	stacks     []*Stack      // number N is at index N-1
	unlisted   map[int64]int // an ID to the number of lists that will still lack it
}

// Settings are the ways in which a repository can be awkward. The zero value
// allows everything.
type Settings struct {
	NoDrafts            bool   // draft pull requests are not supported
	NoPullsByActions    bool   // ActionsBot may not create pull requests
	NoTeamReviews       bool   // teams cannot be asked for a review
	NoForeignEdits      bool   // editing or deleting another's comment is 403
	AutoMergeRefusal    string // the error of enablePullRequestAutoMerge
	PushRefusal         string // what the pre-receive hook says as it refuses
	PushRefusalTimes    int    // refuse only so many pushes; 0 is all of them
	CommitPullsLag      int    // so many look-ups of commits/SHA/pulls find nothing
	CommentsLag         int    // a comment posted through the API is missing from so many lists
	PullsLag            int    // a pull request opened through the API is missing from so many lists that should have it
	HeadLag             int    // so many attempts to open a pull request find its head invalid
	NewPullLag          int    // so many writes cannot resolve a pull request opened through the API
	UnstableLag         int    // so many attempts to turn on auto-merge find an unstable status
	MultiSelectProperty bool   // the API shows a custom property whose value is a list
	MovedTo             string // the new owner/name; the old one redirects
	MovedStatusOfWrites int    // how API writes are redirected: 307 (if 0) or 301

	Signatures Signatures
}

const bareConfig = `[core]
	repositoryformatversion = 0
	bare = true
	fsync = none
[gc]
	auto = 0
[fastimport]
	unpackLimit = 0
[uploadpack]
	allowFilter = true
	allowAnySHA1InWant = true
[receive]
	hideRefs = refs/pull
	autogc = false
`

// NewRepo adds an empty repository, named owner/name. The first commit to its
// default branch is the root of its history.
func (s *Server) NewRepo(name, defaultBranch string) *Repo {
	defer s.lock()()
	if s.repoNamed(name) != nil {
		panic("fakegithub: repository " + name + " exists")
	}
	r := &Repo{
		Name:          name,
		DefaultBranch: defaultBranch,
		server:        s,
		id:            s.nextID(),
		branches:      map[string]string{},
		unlisted:      map[int64]int{},
		roles:         map[string]Role{Author: RoleWrite, Maintainer: RoleAdmin},
	}
	// Laid out by hand: git init and git config would cost seven processes.
	r.Dir = filepath.Join(s.dir, fmt.Sprintf("%d.git", r.id))
	for _, folder := range []string{"objects/pack", "objects/info", "refs/heads"} {
		must(os.MkdirAll(filepath.Join(r.Dir, folder), 0o755))
	}
	must(os.WriteFile(filepath.Join(r.Dir, "HEAD"), []byte("ref: "+heads+defaultBranch+"\n"), 0o644))
	must(os.WriteFile(filepath.Join(r.Dir, "config"), []byte(bareConfig), 0o644))
	s.repos = append(s.repos, r)
	return r
}

// Configure replaces all of the repository's settings.
func (r *Repo) Configure(settings Settings) {
	defer r.server.lock()()
	r.settings = settings
}

// repoNamed finds a repository by its first name or the one it moved to.
func (s *Server) repoNamed(name string) *Repo {
	for _, r := range s.repos {
		if strings.EqualFold(name, r.Name) || strings.EqualFold(name, r.currentName()) {
			return r
		}
	}
	return nil
}

func (r *Repo) currentName() string { return cmp.Or(r.settings.MovedTo, r.Name) }

func (r *Repo) owner() string {
	owner, _, _ := strings.Cut(r.currentName(), "/")
	return owner
}

func (r *Repo) htmlURL() string { return r.server.URL + "/" + r.currentName() }
