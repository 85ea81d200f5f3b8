package e2e

import (
	"cmp"
	"fmt"
	"maps"
	"math/rand/v2"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/org/backport-action/internal/testing/fakegithub"
)

// A spot is a line that stories change. Spots lie so far apart that git merges each by itself.
type spot struct {
	file string
	line int // 0 for a file of one line, which exists only while the spot has a value
}

var sharedSpots = []spot{{"a.txt", 3}, {"a.txt", 20}, {"b.txt", 3}}

// spotValues are a branch's content. A spot that is as it was at the start has the value "".
type spotValues map[spot]string

// A spotEdit is one commit.
type spotEdit struct {
	spot
	from, to string
}

// A fit is what git makes of some edits.
type fit int

const (
	fitsWhole fit = iota
	fitsInPart
	fitsEmpty
	fitsNot
)

func (v spotValues) fit(edits []spotEdit) fit {
	needed := 0
	for _, e := range edits {
		switch v[e.spot] {
		case e.from:
			needed++
		case e.to:
		default:
			return fitsNot
		}
	}
	switch needed {
	case len(edits):
		return fitsWhole
	case 0:
		return fitsEmpty
	}
	return fitsInPart
}

// apply sets the spots, whatever they held, and returns a commit for each.
func (v spotValues) apply(edits []spotEdit) (changes []fakegithub.Change) {
	for _, e := range edits {
		v[e.spot] = e.to
		changes = append(changes, fakegithub.Change{Files: fakegithub.Files{e.file: v.file(e.spot)}})
	}
	return changes
}

func (v spotValues) file(at spot) fakegithub.File {
	switch {
	case at.line == 0 && v[at] == "":
		return fakegithub.Deleted()
	case at.line == 0:
		return fakegithub.Text(v[at] + "\n")
	}
	replaced := changed{}
	for other, value := range v {
		if other.file == at.file && value != "" {
			replaced[other.line] = value
		}
	}
	return fakegithub.Text(lines(at.file, replaced))
}

func undoing(edits []spotEdit) (undo []spotEdit) {
	for _, e := range edits {
		undo = append(undo, spotEdit{e.spot, e.to, e.from})
	}
	return undo
}

// A storyChange is a pull request that was merged into main, and what people have done about it since.
type storyChange struct {
	*fakegithub.Pull
	title string
	edits []spotEdit

	asked    bool      // it has the request label
	askedAt  time.Time // when it last got that label, or was merged with it
	declined bool      // a person has closed its backport since then

	revertedOnBase   bool
	revertedOnTarget bool
	arrival          *arrival // nil while the target lacks it
	handMade         []*fakegithub.Pull
}

// An arrival is a copy on the target.
type arrival struct {
	commits []string
	edits   []spotEdit // what it changed there
}

// A story is what people do to a repository with one target, step by step, and what they know of it.
type story struct {
	*world
	random       *rand.Rand
	told         []string
	changes      []*storyChange
	main, target spotValues
	lastWriter   map[spot]int // the change that last set a spot on the target; 0 for anything else
	patches      [][]spotEdit // what the copies and reverts on the target have changed
	values       int
}

func newStory(w *world, seed uint64) *story {
	return &story{
		world: w, random: rand.New(rand.NewPCG(seed, 12)),
		main: spotValues{}, target: spotValues{}, lastWriter: map[spot]int{},
	}
}

func (s *story) tell(format string, args ...any) {
	s.told = append(s.told, fmt.Sprintf(format, args...))
}

func oneOf[T any](s *story, items ...T) T { return items[s.random.IntN(len(items))] }

// someChange returns a random one of those that suit, or nil.
func (s *story) someChange(suits func(*storyChange) bool) *storyChange {
	suitable := slices.DeleteFunc(slices.Clone(s.changes), func(c *storyChange) bool { return !suits(c) })
	if len(suitable) == 0 {
		return nil
	}
	return oneOf(s, suitable...)
}

// step lets somebody do one thing.
func (s *story) step() news {
	for {
		// Each returns nil if it cannot be done now. To be named twice is to be twice as likely.
		act := oneOf(s, s.mergeNew, s.mergeNew, s.mergeNew, s.mergeNew, s.mergeUndoing, s.mergeRevert, s.pushRevert,
			s.toggleLabel, s.toggleLabel, s.copyByHand, s.copyByHand, s.mergeSomeBackport, s.mergeSomeBackport,
			s.mergeSomeBackport, s.closeSomeBackport, s.revertOnTarget, s.divergeOnTarget)
		if n := act(); n != nil {
			return *n
		}
	}
}

func (s *story) newValue() string {
	s.values++
	return fmt.Sprint("value ", s.values)
}

func (s *story) mergeNew() *news {
	spots := append(slices.Clone(sharedSpots), spot{file: fmt.Sprint("own-", s.values)})
	var edits []spotEdit
	for _, i := range s.random.Perm(len(spots))[:oneOf(s, 1, 1, 2)] {
		edits = append(edits, spotEdit{spots[i], s.main[spots[i]], s.newValue()})
	}
	return s.mergeChange(fmt.Sprint("Bring value ", s.values), edits, "")
}

func (s *story) canUndo(c *storyChange) bool { return s.main.fit(undoing(c.edits)) == fitsWhole }

// mergeUndoing takes a change back without saying so.
func (s *story) mergeUndoing() *news {
	c := s.someChange(s.canUndo)
	if c == nil {
		return nil
	}
	return s.mergeChange(fmt.Sprint("Think again, take ", len(s.changes)), undoing(c.edits), "")
}

func (s *story) mergeRevert() *news {
	c := s.someChange(s.canUndo)
	if c == nil {
		return nil
	}
	c.revertedOnBase = true
	var body strings.Builder
	for _, commit := range c.Snapshot().Landed {
		fmt.Fprintf(&body, "\n\nThis reverts commit %s.", commit)
	}
	return s.mergeChange(`Revert "`+c.title+`"`, undoing(c.edits), body.String())
}

func (s *story) mergeChange(title string, edits []spotEdit, body string) *news {
	c := &storyChange{title: title, edits: edits, asked: s.random.IntN(4) > 0, askedAt: s.hub.Now()}
	commits := s.main.apply(edits)
	commits[0].Message = title + body
	var targets []string
	if c.asked {
		targets = []string{release}
	}
	c.Pull = s.openFor(targets, title, commits...)
	s.changes = append(s.changes, c)
	method := oneOf(s, landingMethods...)
	s.tell("#%d, %s, is merged by %s, asking for %v: %q", c.Number, title, method, targets, describeEdits(edits))
	return new(s.merges(c.Pull, fakegithub.MergeOptions{Method: method}))
}

func describeEdits(edits []spotEdit) (words []string) {
	for _, e := range edits {
		words = append(words, fmt.Sprintf("%s:%d %s > %s", e.file, e.line, cmp.Or(e.from, "-"), cmp.Or(e.to, "-")))
	}
	return words
}

func (s *story) pushRevert() *news {
	c := s.someChange(s.canUndo)
	if c == nil {
		return nil
	}
	s.tell("#%d is reverted on main, without a pull request", c.Number)
	c.revertedOnBase = true
	s.main.apply(undoing(c.edits))
	return new(s.reverts("main", c.Snapshot().Landed...))
}

func (s *story) toggleLabel() *news {
	c := s.someChange(func(*storyChange) bool { return true })
	if c == nil {
		return nil
	}
	if c.asked = !c.asked; !c.asked {
		s.tell("#%d loses its label", c.Number)
		return new(s.unlabels(c.Pull))
	}
	s.tell("#%d is labelled", c.Number)
	c.askedAt, c.declined = s.hub.Now(), false
	return new(s.labels(fakegithub.Maintainer, c.Pull))
}

// openBackports returns the action's and people's.
func (s *story) openBackports(c *storyChange) []*fakegithub.Pull {
	return slices.DeleteFunc(slices.Concat(s.backportsOf(c.Pull), c.handMade), func(pull *fakegithub.Pull) bool {
		return !pull.Snapshot().Open
	})
}

// copyByHand backports a change that is not on its way, with one kind of evidence or another.
func (s *story) copyByHand() *news {
	c := s.someChange(func(c *storyChange) bool {
		fit := s.target.fit(c.edits)
		return c.arrival == nil && len(s.openBackports(c)) == 0 && (fit == fitsWhole || fit == fitsNot)
	})
	if c == nil {
		return nil
	}
	files := fakegithub.Files{}
	for _, commit := range maps.Clone(s.target).apply(s.adapt(c.edits)) {
		maps.Copy(files, commit.Files)
	}
	commit := fakegithub.Change{Files: files, Message: "Take it back to the release"}
	if s.random.IntN(2) == 0 {
		return s.openByHand(c, commit)
	}
	var picked []string
	for _, landed := range c.Snapshot().Landed {
		picked = append(picked, pickedFrom(landed))
	}
	commit.Message = oneOf(s,
		commit.Message+"\n\n"+strings.Join(picked, "\n"),
		commit.Message+"\n\nBackport-of: #"+number(c.Pull),
		fmt.Sprintf("%s (backport #%d)", commit.Message, c.Number))
	s.tell("#%d is copied to the target by the commit %q", c.Number, commit.Message)
	n := s.pushes(commit)
	s.arrive(c, s.repo.SHA(release))
	return &n
}

// adapt gives a new file another name and text, so that the original would still apply beside the copy.
func (s *story) adapt(edits []spotEdit) []spotEdit {
	edits = slices.Clone(edits)
	for i, e := range edits {
		if e.line == 0 && e.to != "" {
			edits[i] = spotEdit{spot: spot{file: fmt.Sprint("adapted-", s.values)}, to: s.newValue()}
		}
	}
	return edits
}

func (s *story) openByHand(c *storyChange, commit fakegithub.Change) *news {
	spec := oneOf(s,
		fakegithub.PullSpec{Title: "[1.0] Backport of #" + number(c.Pull)},
		fakegithub.PullSpec{Title: "For the release", Body: "Cherry-pick of " + c.Snapshot().URL},
		fakegithub.PullSpec{Title: "For the release (backport #" + number(c.Pull) + ")", Author: "rev2", Fork: true})
	spec.Base, spec.Changes = release, []fakegithub.Change{commit}
	pull := s.repo.Open(spec)
	c.handMade = append(c.handMade, pull)
	s.tell("#%d gets the hand-made backport #%d, %q", c.Number, pull.Number, spec.Title)
	return new(newsOf(pull, "opened"))
}

func (s *story) canMergeBackport(c *storyChange) bool {
	return slices.ContainsFunc(s.openBackports(c), (*fakegithub.Pull).Mergeable)
}

func (s *story) mergeSomeBackport() *news {
	c := s.someChange(s.canMergeBackport)
	if c == nil {
		return nil
	}
	open := s.openBackports(c)
	backport, method := open[slices.IndexFunc(open, (*fakegithub.Pull).Mergeable)], oneOf(s, landingMethods...)
	s.tell("#%d, the backport of #%d, is merged by %s", backport.Number, c.Number, method)
	n := s.merges(backport, fakegithub.MergeOptions{Method: method, KeepBranch: s.random.IntN(2) == 0})
	s.arrive(c, backport.Snapshot().Landed...)
	return &n
}

func (s *story) closeSomeBackport() *news {
	c := s.someChange(func(c *storyChange) bool { return len(s.openBackports(c)) > 0 })
	if c == nil {
		return nil
	}
	backport := s.openBackports(c)[0]
	s.tell("#%d, the backport of #%d, is closed", backport.Number, c.Number)
	c.declined = true
	return new(s.closes(backport))
}

func (s *story) revertOnTarget() *news {
	c := s.someChange(func(c *storyChange) bool {
		return c.arrival != nil && len(c.arrival.edits) > 0 && s.target.fit(undoing(c.arrival.edits)) == fitsWhole
	})
	if c == nil {
		return nil
	}
	s.tell("the copy of #%d is reverted on the target", c.Number)
	n := s.reverts(release, c.arrival.commits...)
	c.arrival, c.revertedOnTarget = nil, true
	s.readTarget(0)
	return &n
}

func (s *story) divergeOnTarget() *news {
	if len(s.changes) == 0 {
		return nil
	}
	at := oneOf(s, sharedSpots...)
	edits := []spotEdit{{at, s.target[at], s.newValue()}}
	s.tell("the target gets a change of its own: %q", describeEdits(edits))
	s.lastWriter[at] = 0
	return new(s.pushes(s.target.apply(edits)...))
}

// arrive records a copy, and fails the test if the target had one already.
func (s *story) arrive(c *storyChange, commits ...string) {
	if c.arrival != nil {
		s.t.Fatalf("#%d has reached the target twice", c.Number)
	}
	c.arrival = &arrival{commits, s.readTarget(c.Number)}
}

// readTarget catches up with the real branch, and returns what the writer has changed there.
func (s *story) readTarget(writer int) (edits []spotEdit) {
	now := spotValues{}
	// The second pattern always matches, since git grep fails when it finds nothing.
	for line := range strings.Lines(s.repo.Git("grep", "-n", "-e", "^value", "-e", "^a.txt 1$", release)) {
		words := strings.Split(strings.TrimSpace(line), ":")
		at := spot{file: words[1]}
		if strings.HasSuffix(at.file, ".txt") {
			at.line, _ = strconv.Atoi(words[2])
		}
		if at.line != 1 {
			now[at] = words[3]
		}
	}
	either := maps.Clone(s.target)
	maps.Copy(either, now)
	for at := range either {
		if now[at] != s.target[at] {
			edits, s.lastWriter[at] = append(edits, spotEdit{at, s.target[at], now[at]}), writer
		}
	}
	s.target, s.patches = now, append(s.patches, edits)
	return edits
}
