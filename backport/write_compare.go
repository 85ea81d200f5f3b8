package backport

import (
	"context"
	"errors"

	"github.com/org/backport-action/internal/fault"
	"github.com/org/backport-action/internal/publish/comparison"
)

// newComparisons returns nil for a program's own GitHub that lacks the abilities.
func newComparisons(github GitHub) *comparison.Publisher {
	if able, ok := github.(comparison.GitHub); ok {
		return &comparison.Publisher{GitHub: able}
	}
	return nil
}

// tellFindings labels the compared backports and comments on them. A failure is a warning.
func (w writer) tellFindings(ctx context.Context, p plan) plan {
	if w.comparisons == nil {
		return p
	}
	for _, finding := range p.findings {
		err := w.comparisons.Publish(ctx, finding)
		if err == nil {
			continue
		}
		// Every sweep would be refused again.
		if cause := CauseOf(err); cause != fault.Locked && cause != fault.Refused {
			p.result.Comparison.Due = true
		}
		if !errors.Is(err, comparison.ErrMoved) {
			p = p.warned(fault.Warning("cannot tell "+p.task.refer(finding.Backport.Number)+" how it compares with the original", err))
		}
	}
	return p
}
