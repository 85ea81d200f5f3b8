package branch

import (
	"cmp"
	"context"
	"fmt"
	"regexp"
	"time"

	"github.com/org/backport-action/internal/change/pick"
	"github.com/org/backport-action/internal/change/seal"
	"github.com/org/backport-action/internal/change/source"
	"github.com/org/backport-action/internal/fault"
	"github.com/org/backport-action/internal/forge"
	"github.com/org/backport-action/internal/git"
	"github.com/org/backport-action/internal/markdown"
	"github.com/org/backport-action/internal/publish/message"
)

// Store is the private repository that the commits are made in.
type Store interface {
	ReadFile(ctx context.Context, tree git.Tree, path string) ([]byte, error)
	WriteCommit(ctx context.Context, commit git.Commit) (git.Hash, error)
}

// A Builder turns picks into commits. It pushes nothing.
type Builder struct {
	Git         Store
	Committer   string // "Name <address>"
	SignOff     bool
	VersionFile string
	Now         func() time.Time

	versions map[git.Hash]string // by merged commit
}

// Built is what a branch is to hold.
type Built struct {
	Kind     seal.Kind
	Commits  []git.Commit // oldest first
	Warnings []string
}

// Tip returns the last commit.
func (b Built) Tip() git.Hash { return b.Commits[len(b.Commits)-1].Hash }

// Base returns the commit of the target that the first one sits on.
func (b Built) Base() git.Hash { return b.Commits[0].Parents[0] }

// Build makes a sealed commit of each pick, on top of parent.
func (b *Builder) Build(ctx context.Context, to Branch, parent git.Hash, kind seal.Kind, picks []pick.Picked) (Built, error) {
	built, committer := Built{Kind: kind}, b.committer()
	for _, picked := range picks {
		version, err := b.versionAt(ctx, to.Original.Repo, picked.From.After)
		if err != nil { // an old change may predate the file, which is no reason to hold it back
			what := "no version was read from the `version_file` " + markdown.Code(b.VersionFile)
			built.Warnings = append(built.Warnings, fault.Warning(what, err))
		}
		destination := message.Destination{Repo: to.Repo, Branch: to.Target, BaseVersion: version}
		if b.SignOff {
			destination.SignOff = b.Committer
		}
		commit := git.Commit{
			Tree: picked.Tree, Parents: []git.Hash{parent}, Message: message.For(picked, destination),
			Author: cmp.Or(picked.Source.Author, committer), Committer: committer,
		}
		commit.Seal = seal.For(commit, to.Original, to.Name, kind)
		commit.Hash, err = b.Git.WriteCommit(ctx, commit)
		if err != nil {
			return Built{}, fmt.Errorf("cannot commit: %w", err)
		}
		parent, built.Commits = commit.Hash, append(built.Commits, commit)
	}
	return built, nil
}

// Placeholder returns the one empty commit of a backport that is to be filled by hand.
func Placeholder(to Branch, merged git.Commit, tree git.Hash) pick.Picked {
	subject := fmt.Sprintf("Backport %s to %s by hand", forge.NameOf(to.Original, to.Repo), to.Target)
	return pick.Picked{Source: git.Commit{Message: subject}, From: source.Landing{Pull: to.Original, After: merged}, Tree: tree}
}

func (b *Builder) committer() git.Signature {
	return git.Signature{Who: b.Committer, When: b.Now().UTC().Truncate(time.Second)}
}

var majorMinor = regexp.MustCompile(`\d+\.\d+`)

// versionAt reads the version file of a merged commit. It returns an error once for each such commit,
// so that several targets give one warning.
func (b *Builder) versionAt(ctx context.Context, repo git.Repo, merged git.Commit) (string, error) {
	if version, known := b.versions[merged.Hash]; known || b.VersionFile == "" {
		return version, nil
	}
	content, err := b.Git.ReadFile(ctx, git.Tree{Repo: repo, Hash: merged.Tree}, b.VersionFile)
	version := string(majorMinor.Find(content))
	if version == "" && err == nil {
		err = fault.New(fault.Refused,
			"it is missing from the merged commit, or holds no X.Y. Check its path from the repository's root")
	}
	if b.versions == nil {
		b.versions = map[git.Hash]string{}
	}
	b.versions[merged.Hash] = version
	return version, err
}
