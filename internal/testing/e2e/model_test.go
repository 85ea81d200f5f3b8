package e2e

import (
	"flag"
	"fmt"
	"maps"
	"slices"
	"strings"
	"testing"
	"time"

	"gotest.tools/v3/assert"

	"github.com/org/backport-action/internal/testing/fakegithub"
	"github.com/org/backport-action/internal/testing/fakerunner"
)

var (
	storySeeds = flag.Uint64("seeds", 3, "how many random stories to tell")
	storySteps = flag.Int("steps", 12, "how many things people do in each random story")
)

// For more stories: go test ./internal/testing/e2e -run RandomStory -seeds 200
func TestAfterARandomStoryEachChangeHasArrivedOnceOrItsRowSaysWhyNot(t *testing.T) {
	t.Parallel()
	for seed := range *storySeeds {
		t.Run(fmt.Sprint("seed ", seed), func(t *testing.T) {
			m := &model{story: newStory(newWorld(t, release), seed), foundEmpty: map[int]bool{}}
			t.Cleanup(func() {
				if t.Failed() {
					t.Logf("the story of seed %d:\n%s", seed, strings.Join(m.told, "\n"))
				}
			})

			for range *storySteps {
				m.deliver(m.step())
			}
			last := m.settle()

			for _, c := range m.changes {
				m.checkEnding(c, last)
			}
		})
	}
}

// A model runs the action along a story, and holds what it says against what the story knows.
type model struct {
	*story
	foundEmpty map[int]bool // the changes that were rightly called present without a copy
}

// deliver sends one of the events, or loses them. Now and then a sweep follows, and then days may pass.
func (m *model) deliver(n news) {
	var ways []way
	if n.pull != nil {
		ways = append(ways, byPullEvent)
	}
	if n.push.Ref != "" {
		ways = append(ways, byPush)
	}
	if m.random.IntN(3) > 0 {
		m.runAndCheck(oneOf(m.story, ways...), n)
	}
	if m.random.IntN(6) == 0 {
		m.runAndCheck(bySweep, news{})
		if m.random.IntN(2) == 0 {
			m.tell("three days pass")
			m.hub.Advance(72 * time.Hour)
		}
	}
}

// settle sweeps and merges until nothing changes, and returns the last sweep.
func (m *model) settle() outcome {
	m.tell("from here on there are only sweeps, and merges of backports")
	for range 2*len(m.changes) + 3 {
		run := m.runAndCheck(bySweep, news{})
		quiet := len(m.writes()) == 0
		for m.mergeSomeBackport() != nil {
			quiet = false
		}
		if quiet {
			return run
		}
	}
	m.t.Fatalf("the sweeps never come to rest: %v", m.writes())
	return outcome{}
}

func (m *model) change(number int) *storyChange {
	i := slices.IndexFunc(m.changes, func(c *storyChange) bool { return c.Number == number })
	assert.Assert(m.t, i >= 0, "#%d is no original", number)
	return m.changes[i]
}

func (m *model) runAndCheck(how way, n news) outcome {
	run := m.hears(how, n)
	m.tell("    %s: %v", how, run.inTurn())
	for _, result := range run.results {
		m.checkResult(m.change(result.PR), result)
	}
	for _, c := range m.changes {
		assert.Assert(m.t, len(m.openBackports(c)) <= 1, "#%d has several open backports", c.Number)
	}
	return run
}

// fitInTurn is how a change fits once the open backports of earlier ones are merged.
func (m *model) fitInTurn(c *storyChange) fit {
	target := maps.Clone(m.target)
	for _, earlier := range m.changes[:slices.Index(m.changes, c)] {
		if len(m.openBackports(earlier)) > 0 && target.fit(earlier.edits) != fitsNot {
			target.apply(earlier.edits)
		}
	}
	return target.fit(c.edits)
}

// checkResult holds a result against the target as it is now.
func (m *model) checkResult(c *storyChange, result fakerunner.Result) {
	alone := m.target.fit(c.edits)
	mustWait := alone != fitsWhole && m.fitInTurn(c) == fitsWhole
	open, arrived := len(m.openBackports(c)) > 0, c.arrival != nil
	refute := func(wrong bool, why string) {
		if wrong {
			m.t.Errorf("#%d is %s, but %s: %s", c.Number, result.Status, why, result.Reason)
			m.tell("    WRONG: #%d %s", c.Number, result.Status)
		}
	}
	switch result.Status {
	case "created":
		refute(arrived, "the target has it")
		refute(!c.asked || c.declined, "nobody wants it")
		refute(mustWait, "it has to wait")
	case "exists":
		refute(!open, "no backport is open")
	case "waiting":
		refute(arrived, "the target has it")
		refute(alone == fitsWhole, "it depends on nothing")
	case "conflict":
		refute(arrived, "the target has it")
		refute(alone != fitsNot, "it applies")
		refute(mustWait && !open, "it only has to wait")
	case "present":
		if !arrived {
			// Whoever takes a reverted change to the target does so in spite of its revert.
			overruled := m.foundEmpty[c.Number] && strings.HasPrefix(c.title, "Revert")
			refute(mustWait && !overruled, "it has to wait")
			refute(alone != fitsEmpty && !m.isOvertaken(c) && !overruled, "the target lacks it")
			m.foundEmpty[c.Number] = true
		}
	case "failed":
		refute(true, "nothing is broken")
	}
}

// isOvertaken reports whether the target once had a change's lines, and no earlier change has replaced them.
func (m *model) isOvertaken(c *storyChange) bool {
	samePatch := slices.ContainsFunc(m.patches, func(patch []spotEdit) bool {
		return !slices.ContainsFunc(c.edits, func(e spotEdit) bool { return !slices.Contains(patch, e) })
	})
	return (samePatch || m.foundEmpty[c.Number]) && !slices.ContainsFunc(c.edits, func(e spotEdit) bool {
		writer := m.lastWriter[e.spot]
		return m.target[e.spot] == e.from && writer != 0 && writer < c.Number
	})
}

// checkEnding holds a row against the end of the story, when no backport is left that could be merged.
func (m *model) checkEnding(c *storyChange, last outcome) {
	stuck := len(m.openBackports(c)) > 0
	if !c.asked {
		pending := hasLabel(c.Pull, "backport-pending") || hasLabel(c.Pull, "backport-failed")
		assert.Check(m.t, stuck || !pending, "#%d is not asked for, but has %v", c.Number, c.Snapshot().Labels)
		return
	}
	row := rowFor(c.Pull)
	says := func(word string) bool { return strings.Contains(strings.ToLower(row.details), word) }
	var holds bool
	switch {
	case rowSays(c.Pull, "merged", "present"):
		// The sweep looks at a settled row only for two days.
		old := m.hub.Now().Sub(c.askedAt) > 48*time.Hour
		holds = c.arrival != nil || m.foundEmpty[c.Number] || old && c.revertedOnTarget
	case rowSays(c.Pull, "skipped"):
		holds = says("closed") && (c.declined || c.revertedOnBase) || says("revert") && (c.revertedOnBase || c.revertedOnTarget)
	case rowSays(c.Pull, "conflict"):
		holds = c.arrival == nil && m.target.fit(c.edits) == fitsNot
	case rowSays(c.Pull, "waiting"):
		earlier := last.resultOf(c.Pull, release).Prerequisites
		holds = !slices.ContainsFunc(earlier, func(number int) bool { return !m.isStuck(m.change(number)) })
	case rowSays(c.Pull, "open", "created"):
		holds = slices.ContainsFunc(c.handMade, func(pull *fakegithub.Pull) bool { return pull.Snapshot().Open })
	}
	assert.Check(m.t, holds, "the story does not bear out the row of #%d: %+v", c.Number, row)
}

// isStuck needs no recursion: the row of a change that waits is checked in its turn.
func (m *model) isStuck(c *storyChange) bool {
	return len(m.openBackports(c)) > 0 || c.asked && rowSays(c.Pull, "waiting")
}
