package prereq

import (
	"context"
	"math"

	"github.com/org/backport-action/internal/change/presence"
	"github.com/org/backport-action/internal/change/source"
	"github.com/org/backport-action/internal/fault"
	"github.com/org/backport-action/internal/forge"
	"github.com/org/backport-action/internal/git"
)

// A budget bounds the look-ups of one search, since the default token has 1,000 calls an hour.
type budget struct {
	lookups int
	// calls is the number after which no look-up starts. One takes a single call if the commit's
	// subject names its pull request, and up to five after a rebase merge.
	calls int
}

var (
	searchBudget = budget{lookups: 24, calls: 34}
	// orderBudget is larger, since a change that is passed over there is not waited for.
	orderBudget = budget{lookups: 40, calls: math.MaxInt}
)

// missing tells whether one target lacks a change of the base. It looks each up when first asked.
type missing struct {
	finder     *Finder
	goal       source.Landing
	base       baseLine
	target     *presence.History
	candidates map[int][]*candidate // by position, without what the target has
	had        map[int][]*candidate // what the target has, by the position at which it was looked up
	// open are the changes that count as missing whatever the target's history says: their backport is open.
	open map[int]bool

	budget     budget
	meter      forge.Meter
	lookups    int
	passedOver bool // a commit, for lack of budget
}

func (f *Finder) findMissing(ctx context.Context, l source.Landing, b presence.Branch, spend budget) (*missing, error) {
	d, err := f.Source.Diverge(ctx, l, b.Repo, b.Target.Tip, b.Gain.Fork)
	if err != nil {
		return nil, err
	}
	base, err := readBaseLine(ctx, f.Git, d.Base)
	if err != nil {
		return nil, err
	}
	target, err := f.Presence.History(ctx, b, d.Target)
	return &missing{
		finder: f, goal: l, base: base, target: target, budget: spend,
		candidates: map[int][]*candidate{}, had: map[int][]*candidate{},
	}, err
}

// at returns the candidate that a commit belongs to, or of a stack's merge commit the members, newest first.
// It leaves out what the target has, and what no look-up is left for.
func (m *missing) at(ctx context.Context, position int) ([]*candidate, error) {
	if found, known := m.candidates[position]; known {
		return found, nil
	}
	ctx = forge.WithMeter(ctx, &m.meter)
	m.candidates[position] = nil
	if m.passedOver { // nothing would come of comparing its patch
		return nil, nil
	}
	if has, err := m.hasCommit(ctx, position); has || err != nil {
		return nil, err
	}
	if !m.spend() {
		return nil, nil
	}
	found, err := m.lookUp(ctx, position)
	if err != nil {
		return nil, err
	}
	if found == nil {
		m.candidates[position] = []*candidate{{landing: m.alone(m.base.steps[position].Commit), newest: position}}
		return m.candidates[position], nil
	}
	var lacking []*candidate
	for _, c := range found {
		switch has, err := m.has(ctx, c.landing, c.number()); {
		case err != nil:
			return nil, err
		case has:
			m.had[position] = append(m.had[position], c)
		default:
			lacking = append(lacking, c)
		}
	}
	for i := found[0].newest; i <= max(m.base.before(found[0])-1, position); i++ {
		m.candidates[i] = lacking
	}
	return lacking, nil
}

// hasCommit tells most of what the target has from the commit alone, which costs no API call.
func (m *missing) hasCommit(ctx context.Context, position int) (bool, error) {
	commit := m.base.steps[position].Commit
	guess := m.alone(commit)
	guess.Pull.Number = forge.SquashNumber(commit.Subject())
	has, err := m.has(ctx, guess, forge.MergeNumber(commit.Subject()))
	if has {
		m.had[position] = []*candidate{{landing: guess, newest: position}}
	}
	return has, err
}

// alone returns a commit of the base as one without a pull request.
func (m *missing) alone(commit git.Commit) source.Landing {
	noPull := forge.Pull{Repo: m.goal.Pull.Repo, MergeCommit: commit.Hash, Base: m.goal.Pull.Base}
	return source.LandingOf(m.finder.Git, noPull, []git.Commit{commit})
}

// spend takes one look-up from the budget. Once that is used up, further changes are passed over, and
// the search goes on without them.
func (m *missing) spend() bool {
	if m.lookups == m.budget.lookups || m.meter.Calls() >= m.budget.calls {
		m.passedOver = true
		return false
	}
	m.lookups++
	return true
}

func (m *missing) has(ctx context.Context, l source.Landing, number int) (bool, error) {
	if m.goal.Holds(l.Pull) { // it is picked anyway
		return true, nil
	}
	if m.open[number] {
		return false, nil
	}
	return m.target.Has(ctx, l)
}

// lookUp returns the pull requests that landed the commit at position, or nil if none did.
func (m *missing) lookUp(ctx context.Context, position int) ([]*candidate, error) {
	pull, err := m.finder.pullAt(ctx, m.base, position)
	if err != nil || pull.Number == 0 || pull.Commits > source.MaxCommits {
		return nil, err
	}
	l, err := m.finder.Source.Find(ctx, pull)
	// A merge commit that landed several members of a stack is more than any of them.
	atMerge := pull.MergeCommit == m.base.steps[position].Commit.Hash
	if err == nil && pull.Stack.Number != 0 && atMerge && l.After.Hash != pull.MergeCommit {
		return m.members(ctx, pull, position)
	}
	newest, _ := m.base.endOf(pull)
	c := &candidate{landing: l, newest: newest}
	if fault.CauseOf(err) == fault.Refused || err == nil && m.base.before(c) <= position {
		return nil, nil
	}
	return []*candidate{c}, err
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
	if number := forge.MergeNumber(commit.Subject()); number != 0 { // usually right, and then one call does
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
