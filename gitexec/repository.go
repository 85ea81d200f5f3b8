// Package gitexec drives the system's git in a private, temporary repository.
//
// The repository is shallow and blobless, and has no index and no checked-out files: a pick is a
// merge of three trees by git merge-tree, the engine behind git cherry-pick. Nothing from the
// repository or from the user's configuration can run. Only a [Clone] runs git as the user would.
package gitexec

import (
	"context"
	"crypto/sha256"
	"fmt"
	"os"
	"path/filepath"
	"time"

	"github.com/org/backport-action/internal/environ"
	"github.com/org/backport-action/internal/git"
	"github.com/org/backport-action/internal/retry"
)

const defaultStallTimeout = 30 * time.Second

// Options say where the remotes are and how to reach them.
type Options struct {
	ServerURL string // such as https://github.com
	Token     string
	// Env is the caller's environment. Only PATH, TMPDIR, and proxy and CA settings reach git.
	Env []string
	// StallTimeout is how long a server may be silent, also while git connects. A keep-alive ends a silence.
	// Zero or less means 30 seconds.
	StallTimeout time.Duration
	// Sleep waits between attempts. If it is nil, they wait on the real clock.
	Sleep func(context.Context, time.Duration) error
}

// A Repository implements [backport.Git]. It runs no git until it is first used.
type Repository struct {
	options Options

	program string // the path of git
	dir     string
	started bool
	failed  error
	config  []setting

	connections map[git.Repo]*connection
	commitsOnly bool // FetchCommits was called
	oldProtocol bool // the server cannot serve a connection

	remotes    []git.Repo
	tips       []git.Hash // the commits that were asked for
	commits    map[git.Hash]git.Commit
	edits      map[git.Change][]git.Edit
	renames    map[git.Change][]git.Edit
	patchIDs   map[git.Change]string
	spans      map[span]bool                   // whether FetchSince could bring each
	attributes map[git.Hash]attributeFiles     // by tree
	workTrees  map[[sha256.Size]byte]workTrees // by the digest of the attribute files
}

// New returns a Repository, which the caller must close.
func New(options Options) *Repository {
	if options.StallTimeout <= 0 {
		options.StallTimeout = defaultStallTimeout
	}
	if options.Sleep == nil {
		options.Sleep = retry.Sleep
	}
	return &Repository{
		options:     options,
		connections: map[git.Repo]*connection{},
		commits:     map[git.Hash]git.Commit{},
		edits:       map[git.Change][]git.Edit{},
		renames:     map[git.Change][]git.Edit{},
		patchIDs:    map[git.Change]string{},
		spans:       map[span]bool{},
		attributes:  map[git.Hash]attributeFiles{},
		workTrees:   map[[sha256.Size]byte]workTrees{},
	}
}

// Close ends the connections and removes the repository.
func (r *Repository) Close() error {
	for _, c := range r.connections {
		c.close()
	}
	clear(r.connections)
	return os.RemoveAll(r.dir) // does nothing for ""
}

func (r *Repository) start(ctx context.Context) error {
	if !r.started {
		r.started = true
		r.failed = r.create(ctx)
	}
	return r.failed
}

func (r *Repository) create(ctx context.Context) (err error) {
	r.program, err = findGit(ctx, r.options.Env)
	if err != nil {
		return err
	}
	dir, err := os.MkdirTemp(environ.Get(r.options.Env, "TMPDIR"), "backport-")
	if err != nil {
		return fmt.Errorf("cannot make a temporary folder; check TMPDIR: %w", err)
	}
	r.dir, err = filepath.Abs(dir)
	if err != nil {
		return err
	}
	if err := os.Mkdir(r.emptyWorkTree(), 0o700); err != nil {
		return err
	}
	r.config = append(r.networkSettings(ctx), r.ownSettings()...)
	_, err = r.output(ctx, call{args: []string{"init", "--quiet", "--template="}})
	return err
}

func (r *Repository) gitDir() string        { return filepath.Join(r.dir, "git") }
func (r *Repository) emptyWorkTree() string { return filepath.Join(r.dir, "empty") }
