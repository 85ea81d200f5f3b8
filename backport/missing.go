package backport

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/org/backport-action/internal/markdown"
)

// maxLookups bounds the API calls of one search, since the default token has 1,000 an hour.
const maxLookups = 40

// missing is what the base gained since the target left it, as far as the search has looked into it.
// A position counts back along the base's first-parent line, from just before the original.
type missing struct {
	*run
	divergence
	repo      Repo // the target's
	edits     [][]Edit
	positions map[Hash]int
	ownByPath map[string][]step // the target's commits, by the files that they touch

	units   map[int]*unit // nil for what the target has
	lookups int
	touched map[fileOf]touches
}

// A unit is a whole pull request, or a lone commit if its pull has no Number.
type unit struct {
	landing
	newest     int // the position of its last commit
	prefetched bool
}

func (u *unit) prerequisite() Prerequisite {
	if u.pull.Number == 0 {
		return Prerequisite{Commit: u.after.Hash, Title: markdown.Shorten(u.after.Subject(), 100)}
	}
	return Prerequisite{Number: u.pull.Number, Title: markdown.Shorten(u.pull.Title, 100)}
}

func (r *run) findMissing(ctx context.Context, j *job, l landing) (*missing, error) {
	d, err := r.diverge(ctx, l, j.repo, j.Tip)
	if err != nil {
		return nil, err
	}
	edits, err := r.Git.Edits(ctx, changesOf(slices.Concat(d.base, d.own))...)
	if err != nil {
		return nil, err
	}
	m := &missing{
		run: r, divergence: d, repo: j.repo, edits: edits[:len(d.base)],
		positions: map[Hash]int{}, ownByPath: map[string][]step{}, units: map[int]*unit{}, touched: map[fileOf]touches{},
	}
	for i, s := range d.base {
		m.positions[s.commit.Hash] = i
	}
	for i, s := range d.own {
		paths := joinPaths(edits[len(d.base)+i])
		m.ownByPath[paths] = append(m.ownByPath[paths], s)
	}
	return m, nil
}

// unitAt returns the unit that a commit belongs to, or nil if the target has it or no look-up is left.
func (m *missing) unitAt(ctx context.Context, position int) (*unit, error) {
	if u, known := m.units[position]; known {
		return u, nil
	}
	// Most of what the target has can be told from the commit alone, which costs no API call.
	commit := m.base[position].commit
	alone := m.landingOf(Pull{Repo: m.base[position].change.Repo, MergeCommit: commit.Hash}, []Commit{commit})
	guess := alone
	_, _ = fmt.Sscanf(lastNumber(commit.Subject()), "#%d", &guess.pull.Number) // stays 0 without one
	m.units[position] = nil
	if has, err := m.targetHas(ctx, guess); has || err != nil {
		return nil, err
	}

	// The search goes on among the pull requests that it knows.
	if m.lookups++; m.lookups > maxLookups {
		return nil, nil
	}
	u, err := m.lookUp(ctx, position, guess.pull.Number)
	if err != nil {
		return nil, err
	}
	if u == nil {
		m.units[position] = &unit{landing: alone, newest: position}
		return m.units[position], nil
	}
	first, last := u.newest, max(m.start(u)-1, position)
	has, err := m.targetHas(ctx, u.landing)
	if has {
		u = nil
	}
	for i := first; i <= last; i++ {
		m.units[i] = u
	}
	return u, err
}

// lookUp returns the pull request that landed the commit at position, or nil if none did.
func (m *missing) lookUp(ctx context.Context, position, numberInSubject int) (*unit, error) {
	var err error
	commit := m.base[position].commit.Hash
	pull, known := m.landedBy[commit]
	if !known {
		if pull, err = m.pullAt(ctx, position, numberInSubject); err != nil {
			return nil, err
		}
		m.landedBy[commit] = pull
	}
	if pull.Number == 0 || pull.Commits > maxCommits {
		return nil, nil
	}
	u := &unit{newest: m.positions[pull.MergeCommit]}
	u.landing, err = m.findLanding(ctx, pull)
	if CauseOf(err) == CauseRefused || err == nil && m.start(u) <= position {
		return nil, nil
	}
	return u, err
}

// pullAt asks GitHub for the first merge at or after position that brought its commit. It may return the zero Pull.
func (m *missing) pullAt(ctx context.Context, position, numberInSubject int) (Pull, error) {
	repo, commit := m.base[position].change.Repo, m.base[position].commit.Hash
	if numberInSubject != 0 { // usually right, and then one call does
		pull, err := m.GitHub.Pull(ctx, repo, numberInSubject)
		if err == nil && pull.Merged() && pull.MergeCommit == commit {
			return pull, nil
		}
	}
	pulls, err := m.GitHub.PullsWith(ctx, repo, commit)
	number, nearest := 0, -1
	for _, pull := range pulls {
		if at, onLine := m.positions[pull.MergeCommit]; pull.Merged() && onLine && at <= position && at > nearest {
			number, nearest = pull.Number, at
		}
	}
	if err != nil || number == 0 {
		return Pull{}, err
	}
	return m.GitHub.Pull(ctx, repo, number)
}

// start is the position of the commit before a unit.
func (m *missing) start(u *unit) int {
	if position, ok := m.positions[u.before.Hash]; ok {
		return position
	}
	return len(m.base)
}

// targetHas looks for our trailer, a cherry-pick line, the number in a subject or the same patch, and for a revert.
func (m *missing) targetHas(ctx context.Context, l landing) (bool, error) {
	samePatch, err := m.samePatch(ctx, l)
	number := fmt.Sprintf("(#%d)", l.pull.Number)
	return newTrace(l.pull, commitsOf(l.steps), m.repo).follow(commitsOf(m.own), func(commit Commit) bool {
		subject := commit.Subject()
		// Another repository has numbers of its own.
		return samePatch[commit.Hash] || strings.Contains(subject, number) &&
			(m.repo.Is(l.pull.Repo) || strings.Contains(subject, l.after.Subject()))
	}).holder() != nil, err
}

// samePatch returns the target's commits that repeat a landing, whole or commit by commit. A copy
// does not count once the opposite patch has followed it, whatever the message of that one says.
func (m *missing) samePatch(ctx context.Context, l landing) (map[Hash]bool, error) {
	copies := map[Hash]bool{}
	for _, changes := range [][]Change{{l.change()}, changesOf(l.steps)} {
		var found []Hash
		for _, change := range changes {
			if change.Old == change.New {
				continue
			}
			standing, err := m.standingCopy(ctx, change)
			if err != nil {
				return nil, err
			}
			if standing == "" {
				found = nil
				break
			}
			found = append(found, standing)
		}
		for _, hash := range found {
			copies[hash] = true
		}
	}
	return copies, nil
}

// standingCopy returns the target's last commit with the patch of change, or "" if there is none or it was undone.
func (m *missing) standingCopy(ctx context.Context, change Change) (Hash, error) {
	edits, err := m.Git.Edits(ctx, change)
	if err != nil {
		return "", err
	}
	lookalikes := m.ownByPath[joinPaths(edits[0])]
	if len(lookalikes) == 0 {
		return "", nil
	}
	ids, err := m.Git.PatchIDs(ctx, append(changesOf(lookalikes), change, Change{change.Repo, change.New, change.Old})...)
	if err != nil {
		return "", err
	}
	same, opposite := ids[len(lookalikes)], ids[len(lookalikes)+1]
	for i, lookalike := range slices.Backward(lookalikes) {
		switch ids[i] {
		case same:
			return lookalike.commit.Hash, nil
		case opposite:
			return "", nil
		}
	}
	return "", nil
}

func joinPaths(edits []Edit) string {
	var paths strings.Builder
	for _, edit := range edits {
		paths.WriteString(edit.Path + "\x00")
	}
	return paths.String()
}
