package backport

import (
	"context"

	"github.com/org/backport-action/internal/change/presence"
	"github.com/org/backport-action/internal/forge"
	"github.com/org/backport-action/internal/publish/sign"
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
	results  map[string]Record // by the original's ID
	// members has the records of carried originals as they were first read, by ID.
	members map[string]Record
	// carried has the targets to which this run has carried an original, which GitHub's lists may not show yet.
	carried map[string][]Target
	pulls   map[int]Pull // the originals that were read for the order of changes
	rules   *sign.Rules
	forks   *forks
}

func newMemory(github GitHub, settings Settings) *memory {
	lister := extend(github)
	return &memory{
		github: lister, lists: presence.NewLists(lister), labelled: map[string][]Pull{}, results: map[string]Record{},
		members: map[string]Record{}, carried: map[string][]Target{}, pulls: map[int]Pull{},
		rules: newRules(github), forks: newForks(github, settings),
	}
}

// note keeps results, which in a dry run nothing else records.
func (m *memory) note(original Pull, results []Result) {
	id := forge.IDOf(original)
	for _, result := range results {
		if !result.Mistyped {
			m.results[id] = append(Record{result}, m.results[id]...)
		}
	}
}

func (m *memory) noteCarried(p plan) {
	if p.create == nil {
		return
	}
	originals, _ := carriedIn(p.create.work.Series, p.carried)
	for _, original := range originals {
		id := forge.IDOf(original)
		m.carried[id] = append(m.carried[id], p.task.Target)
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
