package trigger

import (
	"cmp"
	"context"
	"maps"
	"slices"
	"sync"
	"time"

	"github.com/org/backport-action/internal/fault"
	"github.com/org/backport-action/internal/forge"
	"github.com/org/backport-action/internal/git"
	"github.com/org/backport-action/internal/retry"
)

const (
	// With more commits than this, one list of pull requests is cheaper than a look-up for each.
	fewCommits = 4
	// listedPeriod is how far that list goes back from the earliest merge that is known.
	listedPeriod = 7 * 24 * time.Hour
	// laggingPeriod is how far it goes back for a merge that GitHub has not linked to its commits yet.
	laggingPeriod = time.Hour
	// briefPauses is how many of the pauses for lag a push gets when nothing says that it is a merge.
	briefPauses = 2
	// readsAtOnce keeps clear of GitHub's limit on concurrent requests.
	readsAtOnce = 8
)

// A mergeSearch finds the pull requests that one push merged. For some seconds after a merge, GitHub may
// not have linked its commits to the pull request, and may still show that as open.
type mergeSearch struct {
	github   GitHub
	repo     git.Repo
	branch   string
	forced   bool // which no merge is
	byGitHub bool // it committed the tip, as its merge buttons do
	now      time.Time
	sleep    retry.Sleeper

	commits []git.Commit // oldest first
	order   map[git.Hash]int
	stacks  map[int]bool // whose members have been listed

	mu     sync.Mutex // guards the maps below while reads overlap
	merged map[int]forge.Pull
	// candidates are named by a subject or a stack. One is true until it is known not to be open into the branch.
	candidates map[int]bool
}

// find returns them in the order in which they landed.
func (s *mergeSearch) find(ctx context.Context, commits []git.Commit) ([]forge.Pull, error) {
	if len(commits) == 0 {
		return nil, nil
	}
	s.commits, s.order = commits, map[git.Hash]int{}
	s.stacks, s.merged, s.candidates = map[int]bool{}, map[int]forge.Pull{}, map[int]bool{}
	for i, commit := range commits {
		s.order[commit.Hash] = i
	}
	err := s.lookUp(ctx)
	if err == nil {
		err = s.outlastLag(ctx)
	}
	return slices.SortedFunc(maps.Values(s.merged), func(a, b forge.Pull) int {
		return cmp.Or(s.order[a.MergeCommit]-s.order[b.MergeCommit], a.Stack.Position-b.Stack.Position, a.Number-b.Number)
	}), err
}

func (s *mergeSearch) tip() git.Commit { return s.commits[len(s.commits)-1] }

// lookUp starts at the oldest commit, and at the pull request that the newest names. Most pushes are one
// pull request, which those two reads settle.
func (s *mergeSearch) lookUp(ctx context.Context) error {
	var first []forge.Pull
	reads := []func() error{func() (err error) {
		first, err = s.github.PullsWith(ctx, s.repo, s.commits[0].Hash)
		s.add(first...)
		return err
	}}
	if number := forge.MergeNumber(s.tip().Subject()); number != 0 {
		reads = append(reads, func() error { return s.readCandidate(ctx, number) })
	}
	if err := together(reads); err != nil {
		return err
	}
	if slices.ContainsFunc(first, s.isWholePush) {
		return s.readStacks(ctx)
	}

	rest := s.commits[1:]
	if len(s.commits) > fewCommits {
		rest = []git.Commit{s.tip()}
	}
	reads = nil
	for _, commit := range rest {
		if !s.merges(commit.Hash) {
			reads = append(reads, func() error { return s.readLinked(ctx, commit.Hash) })
		}
	}
	if err := together(reads); err != nil {
		return err
	}
	return s.readUnlinked(ctx)
}

// isWholePush takes a pull request of the oldest commit. With a merge commit, that may be older than other merges.
func (s *mergeSearch) isWholePush(pull forge.Pull) bool {
	own := s.merged[pull.Number].Commits // 0 if it is not known
	hasOthers := own > 0 && len(s.commits) > own+1 && pull.Stack.Number == 0
	return pull.MergeCommit == s.tip().Hash && s.pushMerged(pull) && !hasOthers
}

// readUnlinked finds merges without the links from their commits: in the list of closed pull requests,
// and by the numbers in the subjects.
func (s *mergeSearch) readUnlinked(ctx context.Context) error {
	earliest := s.now // the run may be a late repeat
	for _, pull := range s.merged {
		if pull.MergedAt.Before(earliest) {
			earliest = pull.MergedAt
		}
	}
	var err error
	if len(s.commits) > fewCommits {
		err = s.readClosed(ctx, earliest.Add(-listedPeriod))
	} else if slices.ContainsFunc(s.commits, func(c git.Commit) bool { return !s.merges(c.Hash) }) {
		err = s.readClosed(ctx, earliest.Add(-laggingPeriod))
	}
	if err != nil {
		return err
	}
	var reads []func() error
	for _, commit := range slices.Backward(s.commits) {
		number := forge.MergeNumber(commit.Subject())
		_, read := s.candidates[number]
		// A merge of another branch brings hundreds of old numbers; lag concerns only the newest.
		if number != 0 && !read && s.merged[number].Number == 0 && !s.merges(commit.Hash) && len(reads) < payloadCommits {
			s.candidates[number] = true
			reads = append(reads, func() error { return s.readCandidate(ctx, number) })
		}
	}
	if err := together(reads); err != nil {
		return err
	}
	return s.readStacks(ctx)
}

// outlastLag looks again while a candidate is shown as open, or the tip has no pull request.
func (s *mergeSearch) outlastLag(ctx context.Context) error {
	for round, pause := range retry.LagPauses() {
		var reads []func() error
		for number, open := range s.candidates {
			if open && s.merged[number].Number == 0 {
				reads = append(reads, func() error { return s.readCandidate(ctx, number) })
			}
		}
		if tip := s.tip().Hash; !s.merges(tip) && (s.byGitHub || round < briefPauses) {
			reads = append(reads,
				func() error { return s.readLinked(ctx, tip) },
				func() error { return s.readClosed(ctx, s.now.Add(-laggingPeriod)) })
		}
		if len(reads) == 0 || s.forced {
			return nil
		}
		if err := s.sleep(ctx, pause); err != nil {
			return err
		}
		if err := together(reads); err != nil {
			return err
		}
		if err := s.readStacks(ctx); err != nil {
			return err
		}
	}
	return nil
}

// readStacks adds the other members of the stacks found. A merge commit is linked only to the lowest.
func (s *mergeSearch) readStacks(ctx context.Context) error {
	var reads []func() error
	for _, pull := range s.merged {
		if pull.Stack.Number == 0 || s.stacks[pull.Stack.Number] {
			continue
		}
		s.stacks[pull.Stack.Number] = true
		members, err := s.github.StackMembers(ctx, s.repo, pull.Stack.Number)
		if err != nil && fault.CauseOf(err) != fault.NotFound {
			return err
		}
		for _, member := range members {
			_, pushed := s.order[member.Head.Tip]
			if s.merged[member.Number].Number == 0 && (pushed || member.Merged()) {
				reads = append(reads, func() error { return s.readCandidate(ctx, member.Number) })
			}
		}
	}
	return together(reads)
}

func (s *mergeSearch) readLinked(ctx context.Context, commit git.Hash) error {
	pulls, err := s.github.PullsWith(ctx, s.repo, commit)
	s.add(pulls...)
	return err
}

func (s *mergeSearch) readClosed(ctx context.Context, since time.Time) error {
	pulls, err := s.github.ClosedSince(ctx, s.repo, s.branch, since)
	s.add(pulls...)
	return err
}

func (s *mergeSearch) readCandidate(ctx context.Context, number int) error {
	pull, err := s.github.Pull(ctx, s.repo, number)
	if err != nil && fault.CauseOf(err) != fault.NotFound {
		return err
	}
	s.add(pull)
	s.mu.Lock()
	defer s.mu.Unlock()
	s.candidates[number] = pull.Open && pull.Base.Name == s.branch
	return nil
}

// add takes the pull requests that this push merged. It keeps a whole one rather than a list's shorter form.
func (s *mergeSearch) add(pulls ...forge.Pull) {
	s.mu.Lock()
	defer s.mu.Unlock()
	for _, pull := range pulls {
		if s.pushMerged(pull) && s.merged[pull.Number].Commits == 0 {
			s.merged[pull.Number] = pull
		}
	}
}

func (s *mergeSearch) pushMerged(pull forge.Pull) bool {
	_, pushed := s.order[pull.MergeCommit]
	return pushed && pull.Merged() && pull.Base.Name == s.branch
}

// merges reports whether the commit is the merge of a pull request that has been found.
func (s *mergeSearch) merges(commit git.Hash) bool {
	for _, pull := range s.merged {
		if pull.MergeCommit == commit {
			return true
		}
	}
	return false
}

// together runs reads side by side, and returns the error of the first that failed.
func together(reads []func() error) error {
	for group := range slices.Chunk(reads, readsAtOnce) {
		errs := make([]error, len(group))
		var running sync.WaitGroup
		for i, read := range group {
			running.Go(func() { errs[i] = read() })
		}
		running.Wait()
		if err := cmp.Or(errs...); err != nil {
			return err
		}
	}
	return nil
}
