package prereq

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/org/backport-action/internal/change/pick"
	"github.com/org/backport-action/internal/change/source"
	"github.com/org/backport-action/internal/git"
)

const (
	maxPrerequisites = 5
	// A chain may grow past maxPrerequisites, since trimming often shortens it.
	maxChain = 9
	// maxDetours is how often one chain may pass over the likeliest candidate.
	maxDetours = 8
	maxTrials  = 600
)

var errExhausted = errors.New("the search reached its bounds")

// A search looks for earlier changes after which a pick is clean.
//
// When a pick conflicts, the candidates are the missing changes to its lines, newest first. The
// search adds the first and picks again, which may move the conflict to that candidate. If this
// leads nowhere, it starts over with one detour allowed, then two: wrong guesses near the start
// are found early, and a hopeless branch cannot use up the time.
type search struct {
	picker  pick.Picker
	missing *missing
	history *lineHistory
	goal    *candidate // the original

	trials     map[string]pick.Series // by the candidates picked so far
	prefetched map[*candidate]bool
	blamed     map[*candidate]bool // those that changed the lines of the conflict, directly or through another
	suspects   []Prerequisite      // the first few of those, to show if nothing is proven
}

func newSearch(picker pick.Picker, missing *missing, history *lineHistory, l source.Landing, onto git.Tree) *search {
	goal := &candidate{landing: l, newest: -1}
	return &search{
		picker: picker, missing: missing, history: history, goal: goal,
		trials:     map[string]pick.Series{"": {Tree: onto}},
		prefetched: map[*candidate]bool{goal: true},
		blamed:     map[*candidate]bool{},
	}
}

func (s *search) find(ctx context.Context) (Finding, error) {
	for detours := range maxDetours + 1 {
		chain, err := s.extend(ctx, nil, detours)
		if err != nil {
			return Finding{}, err
		}
		if chain == nil {
			continue
		}
		_, series, err := s.try(ctx, chain)
		found := Finding{Series: series}
		for _, c := range chain {
			found.Proven = append(found.Proven, c.prerequisite())
		}
		return found, err
	}
	return Finding{}, nil
}

// extend returns a trimmed chain that starts from chain and makes the pick clean, or nil.
func (s *search) extend(ctx context.Context, chain []*candidate, detours int) ([]*candidate, error) {
	blocked, state, err := s.try(ctx, chain)
	switch {
	case err != nil:
		return nil, err
	case blocked == nil:
		trimmed, err := s.trim(ctx, chain)
		if len(trimmed) > maxPrerequisites {
			return nil, err
		}
		return trimmed, err
	case len(chain) == maxChain:
		return nil, nil
	}
	touches, err := s.history.behind(ctx, blocked, state.Conflicts)
	if err != nil {
		return nil, err
	}
	passed := slices.Clone(chain)
	for i, position := range slices.Concat(touches.lines, touches.elsewhere) {
		found, err := s.missing.at(ctx, position)
		if err == nil {
			found, err = s.touching(ctx, found, state.Conflicts)
		}
		if err != nil {
			return nil, err
		}
		for _, c := range found {
			if slices.Contains(passed, c) || oldestFirst(c, blocked) > 0 {
				continue
			}
			passed = append(passed, c)
			// A change elsewhere in the file is worth a try, but to blame it or what it needs would mislead.
			if i < len(touches.lines) && (blocked == s.goal || s.blamed[blocked]) {
				s.suspect(c)
			}
			longer := append(slices.Clone(chain), c)
			slices.SortFunc(longer, oldestFirst)
			if proven, err := s.extend(ctx, longer, detours); proven != nil || err != nil {
				return proven, err
			}
			if detours--; detours < 0 {
				return nil, nil
			}
		}
	}
	return nil, nil
}

// try picks the chain and then the goal. It returns the first that conflicts, or nil.
func (s *search) try(ctx context.Context, chain []*candidate) (*candidate, pick.Series, error) {
	key, state := "", s.trials[""]
	for _, c := range append(slices.Clone(chain), s.goal) {
		key += fmt.Sprint(c.newest, ".", c.member, " ")
		if _, tried := s.trials[key]; !tried {
			next, err := s.apply(ctx, state, c)
			if err != nil {
				return nil, pick.Series{}, err
			}
			s.trials[key] = next
		}
		state = s.trials[key]
		if !state.Clean() {
			return c, state, nil
		}
	}
	return nil, state, nil
}

func (s *search) apply(ctx context.Context, onto pick.Series, c *candidate) (pick.Series, error) {
	if len(s.trials) > maxTrials {
		return pick.Series{}, errExhausted
	}
	if !s.prefetched[c] {
		s.prefetched[c] = true
		if err := s.picker.Prefetch(ctx, c.landing, s.trials[""].Tree); err != nil {
			return pick.Series{}, err
		}
	}
	return s.picker.Apply(ctx, onto, c.landing)
}

// trim drops members until none can be left out. Dropping one may free another, so it starts over each time.
func (s *search) trim(ctx context.Context, chain []*candidate) ([]*candidate, error) {
	for i := range slices.Backward(chain) {
		shorter := slices.Delete(slices.Clone(chain), i, i+1)
		blocked, _, err := s.try(ctx, shorter)
		if err != nil {
			return nil, err
		}
		if blocked == nil {
			return s.trim(ctx, shorter)
		}
	}
	return chain, nil
}

// suspect keeps the first changes that the search came upon, which are the likeliest.
func (s *search) suspect(c *candidate) {
	s.blamed[c] = true
	if len(s.suspects) < maxPrerequisites && !slices.Contains(s.suspects, c.prerequisite()) {
		s.suspects = append(s.suspects, c.prerequisite())
	}
}
