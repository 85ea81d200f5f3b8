package sign

import (
	"context"
	"fmt"

	"github.com/org/backport-action/internal/change/seal"
	"github.com/org/backport-action/internal/fault"
	"github.com/org/backport-action/internal/forge"
	"github.com/org/backport-action/internal/git"
	"github.com/org/backport-action/internal/markdown"
	"github.com/org/backport-action/internal/publish/branch"
)

// A Key returns the armored signature of a commit's text.
type Key interface {
	Sign(payload string) (string, error)
}

// Verifier tells what GitHub makes of a commit's signature.
type Verifier interface {
	Verification(ctx context.Context, repo git.Repo, commit git.Hash) (forge.Verification, error)
}

// WithKey signs in the private repository. The commits keep their authors, messages and form of seal.
type WithKey struct {
	Key    Key
	Git    branch.Store
	GitHub Verifier // may be nil
}

const keyRemedy = "Add the public half of `signing_key` to an account as a signing key, " +
	"and set `committer` to a verified address of that account"

// Sign implements [Signer].
func (k WithKey) Sign(ctx context.Context, b branch.Branch, built branch.Built) (_ branch.Built, err error) {
	signed, parent := branch.Built{Kind: built.Kind}, built.Base()
	for _, commit := range built.Commits {
		commit.Parents = []git.Hash{parent}
		commit.Seal = seal.For(commit, b.Original, b.Name, built.Kind)
		if commit.Signed, err = k.Key.Sign(git.Encode(commit)); err != nil {
			return branch.Built{}, err
		}
		if commit.Hash, err = k.Git.WriteCommit(ctx, commit); err != nil {
			return branch.Built{}, err
		}
		parent, signed.Commits = commit.Hash, append(signed.Commits, commit)
	}
	return signed, nil
}

// Check implements [Signer]. It is only advice, so it has none if GitHub cannot be asked.
func (k WithKey) Check(ctx context.Context, b branch.Branch, commit git.Hash) error {
	if k.GitHub == nil {
		return nil
	}
	if found, err := k.GitHub.Verification(ctx, b.Home(), commit); err == nil && !found.Verified {
		return fault.New(fault.Refused,
			fmt.Sprintf("GitHub does not verify the commits' signatures (%s). %s", markdown.Code(found.Reason), keyRemedy))
	}
	return nil
}

// Remedy implements [Signer].
func (WithKey) Remedy() string { return keyRemedy + ". " + rangeRemedy }
