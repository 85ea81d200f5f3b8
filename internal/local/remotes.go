package local

import (
	"context"
	"fmt"
	"slices"

	"github.com/org/backport-action/internal/git"
)

// Forks tells what a repository was forked from.
type Forks interface {
	// Parent returns the zero Repo for one that is no fork.
	Parent(ctx context.Context, repo git.Repo) (git.Repo, error)
}

// A Remote is one of the clone's remotes, and the repository that it stands for.
type Remote struct {
	Name string
	Repo git.Repo
}

// Remotes says how the clone reaches the server.
type Remotes struct {
	ServerURL string
	// Named has the clone's own repository first: origin, if there is one.
	Named []Remote
}

// Project returns the clone's own repository, or its parent if that is a fork. Named must not be empty.
func (r Remotes) Project(ctx context.Context, github Forks) (git.Repo, error) {
	own := r.Named[0].Repo
	parent, err := github.Parent(ctx, own)
	if err != nil {
		return git.Repo{}, fmt.Errorf("cannot read %s: %w", own, err)
	}
	if parent == (git.Repo{}) {
		return own, nil
	}
	return parent, nil
}

// pushRepo returns the clone's own repository if that is a fork of repo, and else repo.
func (r Remotes) pushRepo(ctx context.Context, github Forks, repo git.Repo) (git.Repo, error) {
	if len(r.Named) == 0 || r.Named[0].Repo.Is(repo) {
		return repo, nil
	}
	project, err := r.Project(ctx, github)
	if project.Is(repo) {
		return r.Named[0].Repo, nil
	}
	return repo, err
}

// address returns the remote of a repository, or its URL if the clone has none.
func (r Remotes) address(repo git.Repo) string {
	if at := slices.IndexFunc(r.Named, func(remote Remote) bool { return remote.Repo.Is(repo) }); at >= 0 {
		return r.Named[at].Name
	}
	return r.url(repo)
}

func (r Remotes) url(repo git.Repo) string { return r.ServerURL + "/" + repo.String() + ".git" }
