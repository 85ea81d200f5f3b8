// Package sign gets verified commits onto a backport's branch: signed with a key, or made and signed by GitHub.
package sign

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/org/backport-action/internal/fault"
	"github.com/org/backport-action/internal/git"
	"github.com/org/backport-action/internal/publish/branch"
)

// A Mode says when commits are signed.
type Mode int

// The modes.
const (
	Never  Mode = iota
	Auto        // if there is a key, or a rule asks for it
	Always      // or the push fails
)

// A Signer makes the same commits again, signed.
type Signer interface {
	// Sign returns a [noSignatureError] if trying again would not help.
	Sign(ctx context.Context, b branch.Branch, built branch.Built) (branch.Built, error)
	// Check returns why GitHub does not verify a signed commit that was pushed, or nil.
	Check(ctx context.Context, b branch.Branch, commit git.Hash) error
	// Remedy says what to do about signed commits that a rule refuses.
	Remedy() string
}

// A noSignatureError says that the token gets no signature, and names the remedy.
type noSignatureError struct{ error }

func (e noSignatureError) Unwrap() error { return e.error }

// A Pusher is a [branch.Pusher] that signs first where that is wanted.
type Pusher struct {
	Plain  branch.Pusher
	Mode   Mode
	Signer Signer
	// Required reports whether the rules ask for signatures. With an error, that could not be found out.
	Required func(branch.Branch) (bool, error)
}

// An attempt is commits that are ready to be pushed, and how they came to be so.
type attempt struct {
	built    branch.Built
	signed   bool
	unsigned error // why they are not signed, although they should be
	warnings []string
}

// PushAll makes new branches, and returns the outcome of each.
func (p Pusher) PushAll(ctx context.Context, pushes []branch.Push) []branch.Pushed {
	outcomes := make([]branch.Pushed, len(pushes))
	var ready []branch.Push
	var attempts []attempt
	var owners []int
	for i, push := range pushes {
		a, err := p.prepare(ctx, push.Branch, push.Built)
		if err != nil {
			outcomes[i].Err = err
			continue
		}
		push.Built = a.built
		ready, attempts, owners = append(ready, push), append(attempts, a), append(owners, i)
	}
	for at, pushed := range p.Plain.PushAll(ctx, ready) {
		push := ready[at]
		outcomes[owners[at]] = p.conclude(ctx, push.Branch, attempts[at], pushed, func(built branch.Built) branch.Pushed {
			push.Built = built
			return p.Plain.PushAll(ctx, []branch.Push{push})[0]
		})
	}
	return outcomes
}

// Replace moves the branch of an open backport from the head that was inspected to new commits.
func (p Pusher) Replace(ctx context.Context, b branch.Branch, head git.Hash, built branch.Built) branch.Pushed {
	a, err := p.prepare(ctx, b, built)
	if err != nil {
		return branch.Pushed{Err: err}
	}
	replace := func(built branch.Built) branch.Pushed {
		return branch.Pushed{Built: built, Err: p.Plain.Replace(ctx, b, head, built)}
	}
	return p.conclude(ctx, b, a, replace(a.built), replace)
}

func (p Pusher) prepare(ctx context.Context, b branch.Branch, built branch.Built) (attempt, error) {
	wanted, err := p.Mode == Always, error(nil)
	if p.Mode == Auto {
		wanted, err = p.Required(b)
	}
	switch {
	case wanted:
		return p.sign(ctx, b, built)
	case err != nil:
		return attempt{built: built, warnings: []string{fault.Warning("cannot tell whether a rule asks for signed commits", err)}}, nil
	}
	return attempt{built: built}, nil
}

func (p Pusher) sign(ctx context.Context, b branch.Branch, built branch.Built) (attempt, error) {
	signed, err := p.Signer.Sign(ctx, b, built)
	if _, none := errors.AsType[noSignatureError](err); none && p.Mode == Auto {
		return attempt{built: built, unsigned: err, warnings: signed.Warnings}, nil
	}
	if err != nil {
		return attempt{}, fmt.Errorf("cannot sign the commits: %w", err)
	}
	return attempt{built: signed, signed: true, warnings: signed.Warnings}, nil
}

// conclude signs and pushes again if a rule that could not be read has refused the push, and words the outcome.
func (p Pusher) conclude(
	ctx context.Context, b branch.Branch, a attempt, pushed branch.Pushed, push func(branch.Built) branch.Pushed,
) branch.Pushed {
	if branch.NeedsSignatures(pushed.Err) && p.Mode == Auto && !a.signed && a.unsigned == nil {
		var err error
		if a, err = p.sign(ctx, b, a.built); err != nil {
			return branch.Pushed{Err: err}
		}
		if a.signed {
			pushed = push(a.built)
		}
	}
	pushed.Warnings = slices.Concat(a.warnings, pushed.Warnings)
	switch {
	case branch.NeedsSignatures(pushed.Err):
		pushed.Err = p.refusal(b, a, pushed.Err)
	case pushed.Err != nil || pushed.Open != nil:
	case a.unsigned != nil:
		pushed.Warnings = append(pushed.Warnings, fault.Warning("the commits are not signed, so a rule may block the merge", a.unsigned))
	case a.signed:
		if err := p.Signer.Check(ctx, b, pushed.Built.Tip()); err != nil {
			pushed.Warnings = append(pushed.Warnings, fault.Explain(err))
		}
	}
	return pushed
}
