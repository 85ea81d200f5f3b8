package backport

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"time"
)

const (
	searchTime       = 60 * time.Second
	maxPrerequisites = 5
	// A chain may grow past maxPrerequisites, since trimming often shortens it.
	maxChain = 9
	// maxDetours is how often one chain may pass over the likeliest candidate.
	maxDetours = 8
	maxTrials  = 600
)

var errSearchExhausted = errors.New("the search reached its bounds")

// A finding is the answer to "why does this conflict?".
type finding struct {
	proven   []Prerequisite // oldest first
	series   series         // the target with the proven ones and the original picked
	suspects []Prerequisite // if none could be proven

	nothingMissing bool
}

// A search looks for earlier pull requests after which a pick is clean.
//
// When a pick conflicts, the candidates are the missing changes to its lines, newest first. The
// search adds the first and picks again, which may move the conflict to that candidate. If this
// leads nowhere, it starts over with one detour allowed, then two: wrong guesses near the start
// are found early, and a hopeless branch cannot use up the time.
type search struct {
	*missing
	goal     *unit
	trials   map[string]series // by the pull requests picked so far
	blamed   map[*unit]bool
	suspects []Prerequisite // the first of the blamed
}

func (r *run) findPrerequisites(ctx context.Context, j *job, l landing, onto Tree, deadline time.Time) finding {
	ctx, cancel := context.WithDeadline(ctx, deadline)
	defer cancel()
	s := &search{goal: &unit{landing: l, newest: -1, prefetched: true}, trials: map[string]series{"": {tree: onto}}, blamed: map[*unit]bool{}}
	var found finding
	var err error
	if s.missing, err = r.findMissing(ctx, j, l); err == nil {
		found, err = s.find(ctx)
	}
	switch {
	case errors.Is(ctx.Err(), context.DeadlineExceeded) && err != nil:
		j.warn("no prerequisites were proven", refuse(CauseRefused, "the search ran out of its 60 seconds"))
	case err != nil && !errors.Is(err, errSearchExhausted):
		j.warn("the search for prerequisites failed", err)
	}
	if len(found.proven) == 0 {
		found.suspects = s.suspects
		found.nothingMissing = err == nil && len(s.suspects) == 0 && s.lookups <= maxLookups
	}
	return found
}

func (s *search) find(ctx context.Context) (found finding, err error) {
	var chain []*unit
	for detours := 0; detours <= maxDetours && chain == nil; detours++ {
		if chain, err = s.extend(ctx, nil, detours); err != nil {
			return finding{}, err
		}
	}
	if chain == nil {
		return finding{}, nil
	}
	for _, u := range chain {
		found.proven = append(found.proven, u.prerequisite())
	}
	if _, found.series, err = s.try(ctx, chain); err != nil {
		return finding{}, err
	}
	return found, nil
}

// extend returns a trimmed cure that grew from chain, or nil.
func (s *search) extend(ctx context.Context, chain []*unit, detours int) ([]*unit, error) {
	blocked, state, err := s.try(ctx, chain)
	switch {
	case err != nil:
		return nil, err
	case blocked == nil:
		if chain, err = s.trim(ctx, chain); len(chain) > maxPrerequisites {
			return nil, err
		}
		return chain, err
	case len(chain) == maxChain:
		return nil, nil
	}
	candidates, err := s.candidates(ctx, blocked, state.conflicts)
	if err != nil {
		return nil, err
	}
	passed := slices.Clone(chain)
	for i, position := range slices.Concat(candidates.lines, candidates.bystanders) {
		u, err := s.unitAt(ctx, position)
		if err != nil {
			return nil, err
		}
		if u == nil || slices.Contains(passed, u) {
			continue
		}
		passed = append(passed, u)
		// A change elsewhere in the file is worth a try, but to blame it or what it needs would mislead.
		if i < len(candidates.lines) && (blocked == s.goal || s.blamed[blocked]) {
			s.suspect(u)
		}
		if u.pull.Number == 0 { // nobody reviewed it as a unit, and the list holds only pull requests
			continue
		}
		longer := append(slices.Clone(chain), u)
		slices.SortFunc(longer, func(a, b *unit) int { return b.newest - a.newest })
		if cure, err := s.extend(ctx, longer, detours); cure != nil || err != nil {
			return cure, err
		}
		if detours--; detours < 0 {
			break
		}
	}
	return nil, nil
}

// try picks the chain and then the goal. It returns the first that conflicts, or nil.
func (s *search) try(ctx context.Context, chain []*unit) (*unit, series, error) {
	key, state := "", s.trials[""]
	for _, u := range append(slices.Clone(chain), s.goal) {
		key += fmt.Sprint(u.pull.Number, " ")
		next, tried := s.trials[key]
		if !tried {
			if len(s.trials) > maxTrials {
				return nil, series{}, errSearchExhausted
			}
			var err error
			if !u.prefetched {
				u.prefetched, err = true, s.Git.Prefetch(ctx, changesOf(u.steps), s.trials[""].tree)
			}
			if err == nil {
				next, err = s.apply(ctx, state, u.landing, stopAtConflict)
			}
			if err != nil {
				return nil, series{}, err
			}
			s.trials[key] = next
		}
		if state = next; len(state.conflicts) > 0 {
			return u, state, nil
		}
	}
	return nil, state, nil
}

// trim drops members until none can be left out. Dropping one may free another, so it starts over each time.
func (s *search) trim(ctx context.Context, chain []*unit) ([]*unit, error) {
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

// suspect keeps the first changes that the search came upon, which are the likeliest. A commit
// without a pull request ends a chain that might have been the cure, so it gets a place too.
func (s *search) suspect(u *unit) {
	s.blamed[u] = true
	room := maxPrerequisites
	if u.pull.Number == 0 && !slices.ContainsFunc(s.suspects, func(e Prerequisite) bool { return e.Number == 0 }) {
		room++
	}
	if len(s.suspects) < room && !slices.Contains(s.suspects, u.prerequisite()) {
		s.suspects = append(s.suspects, u.prerequisite())
	}
}
