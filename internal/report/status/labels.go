package status

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/org/backport-action/backport"
	"github.com/org/backport-action/internal/ask/target"
	"github.com/org/backport-action/internal/forge"
	"github.com/org/backport-action/internal/markdown"
)

// setLabels keeps the labels by which the sweep finds unfinished work.
func (s *Store) setLabels(ctx context.Context, pull forge.Pull, final state, change revision, recorded bool) error {
	var errs []error
	for _, label := range []struct {
		name    string
		applies func(row) bool
	}{{forge.LabelFailed, row.stuck}, {forge.LabelPending, row.pending}} {
		var err error
		switch wanted := slices.ContainsFunc(final.Rows, label.applies); {
		// A racing run may have removed it since the pull request was read.
		case wanted && (!pull.HasLabel(label.name) || slices.ContainsFunc(change.rows, label.applies)):
			err = s.GitHub.AddLabels(ctx, pull, []string{label.name})
		case !wanted && recorded && pull.HasLabel(label.name):
			err = s.removeLabel(ctx, pull, label.name, label.applies)
		}
		if err != nil {
			errs = append(errs, fmt.Errorf("cannot update the label `%s` of #%d: %w", label.name, pull.Number, err))
		}
	}
	return errors.Join(errs...)
}

// removeLabel puts the label back if a racing run has come to need it, or the sweep would never find that run's target.
func (s *Store) removeLabel(ctx context.Context, pull forge.Pull, name string, applies func(row) bool) error {
	if err := s.GitHub.RemoveLabel(ctx, pull, name); err != nil {
		return err
	}
	now, err := s.read(ctx, pull)
	if err != nil || !slices.ContainsFunc(now.newest.Rows, applies) {
		return err
	}
	return s.GitHub.AddLabels(ctx, pull, []string{name})
}

// keepAsLabels keeps the unfinished requests that were made by hand, where no comment can.
func (s *Store) keepAsLabels(ctx context.Context, pull forge.Pull, results []backport.Result) error {
	var errs []error
	for _, r := range results {
		label := s.RequestLabel(r.Target)
		if r.Mistyped || r.Source != target.ByHand || !r.Stuck() && !r.Pending() || pull.HasLabel(label) {
			continue
		}
		if err := s.GitHub.AddLabels(ctx, pull, []string{label}); err != nil {
			errs = append(errs, fmt.Errorf("cannot keep the request as the label %s: %w", markdown.Code(label), err))
		}
	}
	return errors.Join(errs...)
}
