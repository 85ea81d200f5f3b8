package branch

import (
	"context"
	"errors"
	"fmt"
	"strings"
	"testing"
	"time"

	"gotest.tools/v3/assert"
	is "gotest.tools/v3/assert/cmp"

	"github.com/org/backport-action/internal/change/pick"
	"github.com/org/backport-action/internal/change/seal"
	"github.com/org/backport-action/internal/change/source"
	"github.com/org/backport-action/internal/forge"
	"github.com/org/backport-action/internal/git"
)

const bot = "Bot <bot@example.com>"

var (
	widget = git.Repo{Owner: "acme", Name: "widget"}
	noon   = time.Date(2030, 1, 2, 12, 0, 0, 0, time.UTC)
	ann    = git.Signature{Who: "Ann <ann@example.com>", When: noon.Add(-time.Hour)}
	ours   = Branch{
		Original: forge.Pull{Repo: widget, Number: 1, Base: forge.Branch{Name: "main"}},
		Repo:     widget, Name: "backport-1", Target: "stable",
	}
)

// A store keeps commits, and gives each a new hash.
type store struct {
	commits  map[git.Hash]git.Commit
	versions map[git.Hash]string // the version file, by tree
	failure  error
}

func newStore() *store { return &store{commits: map[git.Hash]git.Commit{}} }

func (s *store) ReadFile(_ context.Context, tree git.Tree, _ string) ([]byte, error) {
	return []byte(s.versions[tree.Hash]), nil
}

func (s *store) WriteCommit(_ context.Context, commit git.Commit) (git.Hash, error) {
	commit.Hash = git.Hash(fmt.Sprint("commit ", len(s.commits)))
	s.commits[commit.Hash] = commit
	return commit.Hash, s.failure
}

func (s *store) builder() *Builder {
	return &Builder{Git: s, Committer: bot, Now: func() time.Time { return noon.Add(time.Millisecond) }}
}

// picksOf returns a pick for each tree, all from one original whose merged commit has the tree "merged".
func picksOf(trees ...git.Hash) (picks []pick.Picked) {
	from := source.Landing{Pull: ours.Original, After: git.Commit{Hash: "merged", Tree: "merged"}}
	commit := git.Commit{Hash: "abc", Author: ann, Message: "Fix"}
	for _, tree := range trees {
		picks = append(picks, pick.Picked{Source: commit, From: from, Tree: tree})
	}
	return picks
}

func TestPicksBecomeALineOfSealedCommitsByTheirAuthors(t *testing.T) {
	s := newStore()

	built, err := s.builder().Build(t.Context(), ours, "target", seal.Adapted, picksOf("one", "two"))

	assert.NilError(t, err)
	tip := s.commits[built.Tip()]
	first := s.commits[tip.Parents[0]]
	assert.DeepEqual(t, built, Built{Kind: seal.Adapted, Commits: []git.Commit{first, tip}})
	assert.DeepEqual(t, []git.Hash{first.Parents[0], first.Tree, tip.Tree}, []git.Hash{"target", "one", "two"})
	for _, commit := range built.Commits {
		assert.Equal(t, commit.Author, ann)
		assert.Equal(t, commit.Committer, git.Signature{Who: bot, When: noon})
		assert.Equal(t, seal.Read(commit, ours.Original, ours.Name), seal.Adapted)
		assert.Check(t, strings.HasSuffix(commit.Message, "Backported-to: stable\nBackport-of: #1\n"), commit.Message)
	}
}

func TestEachCommitGetsTheVersionOfItsOwnOriginalAndTheSignOff(t *testing.T) {
	s, picks := newStore(), picksOf("prerequisite", "fix")
	picks[0].From.After = git.Commit{Hash: "earlier", Tree: "earlier"}
	s.versions = map[git.Hash]string{"earlier": "24.03.1", "merged": "v3 = '24.09.0dev1'\n"}
	builder := s.builder()
	builder.VersionFile, builder.SignOff = "VERSION", true

	built, err := builder.Build(t.Context(), ours, "target", seal.Adapted, picks)

	assert.NilError(t, err)
	assert.Check(t, is.Len(built.Warnings, 0))
	assert.Check(t, is.Contains(built.Commits[0].Message, "\nBackported-from: main (24.03)\n"))
	assert.Check(t, is.Contains(built.Commits[1].Message, "\nBackported-from: main (24.09)\n"))
	assert.Check(t, is.Contains(built.Commits[1].Message, "\nSigned-off-by: "+bot+"\n"))
}

func TestAMissingVersionFileIsOneWarning(t *testing.T) {
	builder := newStore().builder()
	builder.VersionFile = "VERSION"

	built, err := builder.Build(t.Context(), ours, "target", seal.Clean, picksOf("one", "two"))

	assert.NilError(t, err)
	assert.Assert(t, is.Len(built.Warnings, 1))
	assert.Check(t, is.Contains(built.Warnings[0], "`version_file` `VERSION`"))
	assert.Check(t, is.Contains(built.Commits[1].Message, "\nBackported-from: main\n"))
}

func TestAPlaceholderIsTheCommittersOwnCommitAndNamesTheOriginal(t *testing.T) {
	placeholder := Placeholder(ours, git.Commit{}, "unchanged")

	built, err := newStore().builder().Build(t.Context(), ours, "target", seal.Empty, []pick.Picked{placeholder})

	assert.NilError(t, err)
	commit := built.Commits[0]
	assert.Equal(t, commit.Tree, git.Hash("unchanged"))
	assert.Equal(t, commit.Author, commit.Committer)
	assert.Equal(t, commit.Message,
		"Backport #1 to stable by hand\n\nBackported-from: main\nBackported-to: stable\nBackport-of: #1\n")
}

func TestACommitThatCannotBeWrittenFailsTheBuild(t *testing.T) {
	s := newStore()
	s.failure = errors.New("no room")

	_, err := s.builder().Build(t.Context(), ours, "target", seal.Clean, picksOf("one"))

	assert.Error(t, err, "cannot commit: no room")
}
