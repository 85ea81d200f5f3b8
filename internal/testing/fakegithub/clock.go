package fakegithub

import "time"

// clockLag leaves room for ticks: a program that reads the wall clock must not
// see merges in the future.
const clockLag = 10 * time.Minute

// Now returns the server's time, which dates commits, merges, comments and
// events. It starts ten minutes behind the wall clock and stands still, but
// for one second with everything that it dates.
func (s *Server) Now() time.Time {
	defer s.lock()()
	return s.now
}

// SetNow sets the clock. With a fixed time, commit hashes repeat from run to run.
func (s *Server) SetNow(now time.Time) {
	defer s.lock()()
	s.now = now.UTC().Truncate(time.Second)
}

// Advance moves the clock, backwards if d is negative.
func (s *Server) Advance(d time.Duration) {
	defer s.lock()()
	s.now = s.now.Add(d).Truncate(time.Second)
}

func (s *Server) tick() time.Time {
	s.now = s.now.Add(time.Second)
	return s.now
}

// timeOr returns the chosen time, or the next tick if none was chosen.
func (s *Server) timeOr(chosen time.Time) time.Time {
	if chosen.IsZero() {
		return s.tick()
	}
	return chosen.UTC().Truncate(time.Second)
}
