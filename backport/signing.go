package backport

import (
	"context"

	"golang.org/x/sync/errgroup"

	"github.com/org/backport-action/internal/publish/branch"
	"github.com/org/backport-action/internal/publish/sign"
)

// Signing says when commits are signed, and with what. The zero value signs nothing.
type Signing struct {
	Mode SignMode
	Key  sign.Key // nil: GitHub signs
}

// A SignMode says when commits are signed.
type SignMode = sign.Mode

// What a SignMode can be.
const (
	SignNever  = sign.Never
	SignAuto   = sign.Auto // if there is a key, or a rule asks for it
	SignAlways = sign.Always
)

func (s Signing) goesByRules() bool { return s.Mode == SignAuto && s.Key == nil }

// newRules has no rules for a program's own GitHub that cannot read them.
func newRules(github GitHub) *sign.Rules {
	reader, _ := github.(sign.RuleReader)
	return &sign.Rules{GitHub: reader}
}

func (p *Pipeline) newSigningPusher(ctx context.Context, plain branch.Pusher) sign.Pusher {
	signing := p.Settings.Signing
	pusher := sign.Pusher{Plain: plain, Mode: signing.Mode, Required: func(b branch.Branch) (bool, error) {
		if !signing.goesByRules() {
			return true, nil
		}
		return p.memory.rules.Require(ctx, b)
	}}
	if signing.Key != nil {
		verifier, _ := p.GitHub.(sign.Verifier)
		pusher.Signer = sign.WithKey{Key: signing.Key, Git: p.Git, GitHub: verifier}
		return pusher
	}
	committer, _ := p.GitHub.(sign.Committer)
	uploader, _ := p.Git.(sign.Uploader)
	pusher.Signer = sign.ByGitHub{GitHub: committer, Git: uploader}
	return pusher
}

// readRules starts to read the rules for the plans that are about to be picked, so that the push need not wait.
func (pl planner) readRules(ctx context.Context, plans []plan) (wait func()) {
	var heads []branch.Branch
	for _, p := range plans {
		// A known conflict will most likely push nothing.
		if !p.decided() && p.task.recorded.Conflict == nil && pl.settings.Signing.goesByRules() && !pl.settings.DryRun {
			heads = append(heads, p.head())
		}
	}
	done := make(chan struct{})
	go func() {
		defer close(done)
		var group errgroup.Group
		group.SetLimit(concurrentLookups / 2) // each makes two
		for _, head := range heads {
			group.Go(func() error {
				_, err := pl.memory.rules.Require(ctx, head)
				return err
			})
		}
		_ = group.Wait() // the rules repeat their errors to the push
	}()
	return func() { <-done }
}
