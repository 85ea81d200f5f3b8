package release

import (
	"regexp"
	"testing"

	"gotest.tools/v3/assert"

	"github.com/org/backport-action/backport"
	"github.com/org/backport-action/internal/fault"
	"github.com/org/backport-action/internal/forge"
	"github.com/org/backport-action/internal/git"
)

var (
	widget   = git.Repo{Owner: "acme", Name: "widget"}
	newer    = forge.Target{Branch: "1.1"}
	older    = forge.Target{Branch: "1.0"}
	undo     = &git.Commit{Hash: "abcdef0123456789"}
	ninth    = &forge.Pull{Repo: widget, Number: 9}
	disabled = backport.Result{Target: newer, Status: backport.StatusSkipped, Cause: fault.Disabled}
)

// with returns a change that stands so on the target, and has those rows.
func with(s standing, rows ...backport.Result) *change {
	s.since = true
	c := &change{on: []standing{s, {}}, record: rows}
	c.Pull = forge.Pull{Repo: widget, Number: 1, Title: "Add it"}
	return c
}

func (c *change) but(edit func(*change)) *change {
	edit(c)
	return c
}

func (c *change) undoneBy(revert *change) *change {
	if c.revert, c.revertedBy = undo, revert; revert != nil {
		revert.Pull.Number = 2
	}
	return c
}

func asking(ask backport.Ask) backport.Result {
	return backport.Result{Target: newer, Status: backport.StatusConflict, Ask: ask}
}

func TestTheFirstStateThatAppliesCounts(t *testing.T) {
	has, asked := standing{has: true, place: 5}, standing{own: true}
	onOlder := func(c *change) { c.on[1].has = true }
	titled := func(c *change) { c.Pull.Title = "fix: It" }
	fixing := func(earlier *change) func(*change) { return func(c *change) { c.links = []link{{earlier: earlier}} } }
	for name, c := range map[string]struct {
		change *change
		state  State
		next   Step
	}{
		"there, with a backport open too": {with(standing{has: true, open: ninth}), Present, Step{}},
		"there, and reverted":             {with(has).undoneBy(with(standing{})), Reverted, Step{Kind: Ask, Pull: 2}},
		"reverted by a push":              {with(has).undoneBy(nil), Reverted, Step{Kind: Pick, Commit: undo.Hash}},
		"the revert is on its way":        {with(has).undoneBy(with(standing{open: ninth})), Reverted, Step{Kind: Merge, Pull: 9}},
		"the revert is disabled":          {with(has).undoneBy(with(standing{}, disabled)), Present, Step{}},
		"the revert is labelled again":    {with(has).undoneBy(with(standing{labelled: true}, disabled)), Reverted, Step{Kind: Ask, Pull: 2}},
		"the revert came first":           {with(has).undoneBy(with(standing{has: true, place: 4})), Reverted, Step{Kind: Ask, Pull: 2}},
		"the revert's pick was empty":     {with(has).undoneBy(with(standing{has: true, byRow: true, place: 6})), Reverted, Step{Kind: Ask, Pull: 2}},
		"the revert has arrived":          {with(standing{has: true, own: true, place: 5}).undoneBy(with(standing{has: true, place: 6})), Declined, Step{}},

		"open after a close": {with(standing{open: ninth, closed: ninth}), Open, Step{Kind: Merge, Pull: 9}},
		"open, and reverted": {with(standing{open: ninth}).undoneBy(nil), Open, Step{Kind: Close, Pull: 9}},

		"disabled":                       {with(asked, disabled), Declined, Step{}},
		"closed":                         {with(standing{backported: true, closed: ninth}), Declined, Step{}},
		"reverted before it arrived":     {with(asked).undoneBy(nil), Declined, Step{}},
		"reverted on the target":         {with(standing{own: true, revert: undo}), Declined, Step{}},
		"labelled after a disable":       {with(standing{own: true, labelled: true}, disabled), Missing, Step{Kind: Ask, Pull: 1}},
		"asked despite the close":        {with(standing{own: true, closed: ninth}, asking(backport.Ask{ClosedBackport: 9})), Missing, Step{Kind: Resolve, Pull: 1}},
		"asked despite the revert":       {with(asked, asking(backport.Ask{BaseRevert: undo.Hash})).undoneBy(nil), Missing, Step{Kind: Resolve, Pull: 1}},
		"asked despite the target's":     {with(standing{own: true, revert: undo}, asking(backport.Ask{TargetRevert: undo.Hash})), Missing, Step{Kind: Resolve, Pull: 1}},
		"merged after a close, and lost": {with(standing{backported: true, closed: ninth, gone: ninth}), Missing, Step{Kind: Ask, Pull: 1}},
		"soaking": {
			with(asked, backport.Result{Target: newer, Status: backport.StatusWaiting, Cause: fault.Soak}), Missing, Step{Kind: AskNow, Pull: 1},
		},

		"a state label alone":           {with(standing{stateLabel: true}), Missing, Step{Kind: Ask, Pull: 1}},
		"a state label for another row": {with(standing{stateLabel: true}, backport.Result{Target: older, Status: backport.StatusFailed}), "", Step{}},
		"a state label, rows unread": {
			with(standing{stateLabel: true}).but(func(c *change) { c.hasTargets, c.unread = true, true }), Missing, Step{Kind: Ask, Pull: 1},
		},

		"an asked follow-up":          {with(asked).but(fixing(with(has))), Missing, Step{Kind: Ask, Pull: 1}},
		"a follow-up that is a gap":   {with(standing{}).but(fixing(with(has))).but(onOlder), FollowUp, Step{Kind: Ask, Pull: 1}},
		"a fix of what it lacks":      {with(standing{}).but(fixing(with(standing{}))), "", Step{}},
		"a gap that is a candidate":   {with(standing{}).but(onOlder).but(titled), Gap, Step{Kind: Ask, Pull: 1}},
		"a candidate":                 {with(standing{}).but(titled), Candidate, Step{Kind: Ask, Pull: 1}},
		"a candidate, since reverted": {with(standing{}).but(titled).undoneBy(nil), Candidate, Step{}},
		"older than the branch":       {with(asked).but(func(c *change) { c.on[0].since = false }), "", Step{}},
	} {
		t.Run(name, func(t *testing.T) {
			rows := rowsOf(facts{
				home: widget, base: forge.Target{Branch: "main"}, originals: []*change{c.change},
				branches: []branch{{Target: newer, reported: true, older: []int{1}}, {Target: older}},
			}, regexp.MustCompile("^fix"))

			row := append(rows, Row{})[0]
			assert.Equal(t, row.State, c.state, row.Reason)
			assert.Equal(t, row.Next, c.next)
		})
	}
}

func TestOnlyACompleteReportWithNothingThatBlocksIsReady(t *testing.T) {
	for _, state := range ByUrgency {
		blocks := state == Missing || state == Open || state == Reverted
		assert.Equal(t, Report{Rows: []Row{{State: state}}}.Ready(), !blocks, state)
	}
	assert.Assert(t, !Report{Incomplete: "Near the limit."}.Ready())
}
