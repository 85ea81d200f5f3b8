package backport

import (
	"context"

	"github.com/org/backport-action/internal/change/presence"
)

// labelLister lists pull requests by a label.
type labelLister interface {
	presence.Lister
	Labelled(ctx context.Context, repo Repo, label string, open bool) ([]Pull, error)
}

// memory is what the batches of one run share.
type memory struct {
	github   labelLister
	lists    *presence.Lists
	labelled map[string][]Pull
	results  map[int]Record // by original
}

func newMemory(github labelLister) *memory {
	return &memory{github, presence.NewLists(github), map[string][]Pull{}, map[int]Record{}}
}

// note keeps results, which in a dry run nothing else records.
func (m *memory) note(results []Result) {
	for _, result := range results {
		if !result.Mistyped {
			m.results[result.Pull] = append(Record{result}, m.results[result.Pull]...)
		}
	}
}

// withLabel lists the originals of repo that have a state label.
func (m *memory) withLabel(ctx context.Context, repo Repo, label string) ([]Pull, error) {
	if pulls, known := m.labelled[label]; known {
		return pulls, nil
	}
	pulls, err := m.github.Labelled(ctx, repo, label, false)
	if err == nil {
		m.labelled[label] = pulls
	}
	return pulls, err
}
