package backport

import (
	"context"
	"fmt"

	"github.com/org/backport-action/internal/fault"
	"github.com/org/backport-action/internal/forge"
	"github.com/org/backport-action/internal/markdown"
)

// forkReader is what it takes to work from a fork. The client of package githubx has it.
type forkReader interface {
	Lineage(ctx context.Context, repo Repo) (forge.Lineage, error)
	Login(ctx context.Context) (string, error)
}

// forks tells which repository takes a target's branches. It asks about each repository once for a run.
type forks struct {
	github   forkReader // may be nil
	settings Settings
	lineages map[Repo]forge.Lineage
}

func newForks(github GitHub, settings Settings) *forks {
	reader, _ := github.(forkReader)
	return &forks{reader, settings, map[Repo]forge.Lineage{}}
}

// of returns the fork that takes the branches for repo, or the zero Repo if repo does so itself.
// A fork can serve only the repositories of its own network.
func (f *forks) of(ctx context.Context, repo Repo) (Repo, error) {
	named := f.settings.PushRepo
	if named == (Repo{}) || named.Is(repo) {
		return Repo{}, nil
	}
	fork, err := f.lineage(ctx, named)
	if err != nil {
		return Repo{}, fmt.Errorf("cannot read the `push_repo` %s: %w", markdown.Code(named.String()), err)
	}
	if fork.Parent.Is(repo) || fork.Root.Is(repo) {
		return fork.Repo, nil
	}
	own, err := f.lineage(ctx, repo)
	switch {
	case err != nil:
		return Repo{}, err
	case own.Root.Is(fork.Root):
		return fork.Repo, nil
	case fork.Parent != (Repo{}) && len(f.settings.TargetRepos) > 0:
		return Repo{}, nil
	}
	return Repo{}, fault.New(fault.Refused, fmt.Sprintf("the `push_repo` %s is no fork of %s. Name one, or leave the input out",
		markdown.Code(named.String()), markdown.Code(repo.String())))
}

func (f *forks) lineage(ctx context.Context, repo Repo) (forge.Lineage, error) {
	if f.github == nil {
		return forge.Lineage{}, errUnable
	}
	if known, ok := f.lineages[repo]; ok {
		return known, nil
	}
	read, err := f.github.Lineage(ctx, repo)
	if err == nil {
		f.lineages[repo] = read
	}
	return read, err
}

// ownedByToken reports whether the token is that of the person who owns a fork. In doubt it is not.
func (f *forks) ownedByToken(ctx context.Context, fork Repo) bool {
	login, _ := f.github.Login(ctx)
	return fork.Is(Repo{Owner: login, Name: fork.Name})
}
