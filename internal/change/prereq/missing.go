package prereq

import (
	"context"

	"github.com/org/backport-action/internal/change/presence"
	"github.com/org/backport-action/internal/change/source"
	"github.com/org/backport-action/internal/fault"
	"github.com/org/backport-action/internal/forge"
	"github.com/org/backport-action/internal/git"
)

// maxLookups bounds the API calls of one search, since the default token has 1,000 an hour.
const maxLookups = 40

// missing tells whether one target lacks a change of the base. It looks each up when first asked.
type missing struct {
	finder     *Finder
	base       baseLine
	target     *presence.History
	candidates map[int]*candidate // by position; nil for what the target has
	lookups    int
}

func (f *Finder) findMissing(ctx context.Context, l source.Landing, b presence.Branch) (*missing, error) {
	d, err := f.Source.Diverge(ctx, l, b.Repo, b.Target.Tip)
	if err != nil {
		return nil, err
	}
	base, err := readBaseLine(ctx, f.Git, d.Base)
	if err != nil {
		return nil, err
	}
	target, err := f.Presence.History(ctx, b, d.Target)
	return &missing{finder: f, base: base, target: target, candidates: map[int]*candidate{}}, err
}

// at returns the candidate that a commit belongs to, or nil if the target has it or no look-up is left.
func (m *missing) at(ctx context.Context, position int) (*candidate, error) {
	if c, known := m.candidates[position]; known {
		return c, nil
	}
	// Most of what the target has can be told from the commit alone, which costs no API call.
	step := m.base.steps[position]
	noPull := forge.Pull{Repo: step.Change.Repo, MergeCommit: step.Commit.Hash}
	alone := source.LandingOf(m.finder.Git, noPull, []git.Commit{step.Commit})
	guess := alone
	guess.Pull.Number = forge.SquashNumber(step.Commit.Subject())
	m.candidates[position] = nil
	if has, err := m.target.Has(ctx, guess); has || err != nil {
		return nil, err
	}

	// Once the look-ups are used up, further commits are passed over, and the search goes on without them.
	m.lookups++
	if m.lookups > maxLookups {
		return nil, nil
	}
	c, err := m.lookUp(ctx, position)
	if err != nil {
		return nil, err
	}
	if c == nil {
		m.candidates[position] = &candidate{landing: alone, newest: position}
		return m.candidates[position], nil
	}
	first, last := c.newest, max(m.base.before(c)-1, position)
	has, err := m.target.Has(ctx, c.landing)
	if has {
		c = nil
	}
	for i := first; i <= last; i++ {
		m.candidates[i] = c
	}
	return c, err
}

// lookUp returns the pull request that landed the commit at position, or nil if none did.
func (m *missing) lookUp(ctx context.Context, position int) (*candidate, error) {
	pull, err := m.finder.pullAt(ctx, m.base, position)
	if err != nil || pull.Number == 0 || pull.Commits > source.MaxCommits {
		return nil, err
	}
	l, err := m.finder.Source.Find(ctx, pull)
	newest, _ := m.base.endOf(pull)
	c := &candidate{landing: l, newest: newest}
	if fault.CauseOf(err) == fault.Refused || err == nil && m.base.before(c) <= position {
		return nil, nil
	}
	return c, err
}

// pullAt returns the first merge at or after position that brought its commit, or the zero Pull.
func (f *Finder) pullAt(ctx context.Context, base baseLine, position int) (forge.Pull, error) {
	commit := base.steps[position].Commit.Hash
	if pull, known := f.landedBy[commit]; known {
		return pull, nil
	}
	pull, err := askForPull(ctx, f.GitHub, base, position)
	if err != nil {
		return forge.Pull{}, err
	}
	if f.landedBy == nil {
		f.landedBy = map[git.Hash]forge.Pull{}
	}
	f.landedBy[commit] = pull
	return pull, nil
}

func askForPull(ctx context.Context, github GitHub, base baseLine, position int) (forge.Pull, error) {
	repo, commit := base.steps[position].Change.Repo, base.steps[position].Commit
	if number := forge.SquashNumber(commit.Subject()); number != 0 { // usually right, and then one call does
		pull, err := github.Pull(ctx, repo, number)
		if err == nil && pull.Merged() && pull.MergeCommit == commit.Hash {
			return pull, nil
		}
	}
	pulls, err := github.PullsWith(ctx, repo, commit.Hash)
	number, nearest := 0, -1
	for _, pull := range pulls {
		if at, onLine := base.endOf(pull); pull.Merged() && onLine && at <= position && at > nearest {
			number, nearest = pull.Number, at
		}
	}
	if err != nil || number == 0 {
		return forge.Pull{}, err
	}
	return github.Pull(ctx, repo, number)
}
