package follow

import (
	"context"
	"testing"
	"time"

	"gotest.tools/v3/assert"

	"github.com/org/backport-action/backport"
	"github.com/org/backport-action/internal/change/presence"
	"github.com/org/backport-action/internal/fault"
	"github.com/org/backport-action/internal/forge"
	"github.com/org/backport-action/internal/git"
)

var (
	widget = git.Repo{Owner: "acme", Name: "widget"}
	noon   = time.Date(2026, 1, 1, 12, 0, 0, 0, time.UTC)
	v1     = forge.Target{Branch: "v1"}
	open   = forge.Pull{Repo: widget, Number: 9, Open: true, Base: forge.Branch{Name: "v1"}, Head: forge.Branch{Tip: "head"}}
)

// moved is a GitHub on which the target went from "old" to each tip as the tip's name says.
type moved struct{ GitHub }

func (moved) Movement(_ context.Context, _ git.Repo, _, to git.Hash) (forge.Movement, error) {
	return map[git.Hash]forge.Movement{
		"elsewhere": {Known: true, Paths: []string{"other"}},
		"here":      {Known: true, Paths: []string{"file"}},
		"reverting": {Known: true, Commits: []git.Commit{{Message: `Revert "Fix it"`}}},
	}[to], nil
}

func (moved) Branches(context.Context, git.Repo, string) ([]forge.Branch, error) {
	return []forge.Branch{{Name: "at-work"}}, nil
}

type question struct {
	round   Round
	lead    Lead
	row     backport.Result
	tip     git.Hash
	earlier backport.Result // the row of what it waits for
}

func TestWhichRowsStillHold(t *testing.T) {
	seen := backport.Seen{Tip: "old", Paths: []string{"file"}, Backports: []string{presence.Stamp(open)}}
	seen.Settings = backport.Settings{}.Fingerprint()
	needsFour := []backport.Prerequisite{{Number: 4}}
	var (
		exists   = backport.Result{Status: backport.StatusExists, Number: 9}
		conflict = backport.Result{Status: backport.StatusConflict, Conflict: &backport.Conflict{}}
		present  = backport.Result{Status: backport.StatusPresent}
		soaks    = backport.Result{Status: backport.StatusWaiting, Cause: fault.Soak}
		waits    = backport.Result{Status: backport.StatusWaiting, Cause: fault.Order, Prerequisites: needsFour}
	)
	onEvent := func(ended int) func(*question) {
		return func(q *question) { q.round = Round{moved: v1, ended: map[int]bool{ended: true}} }
	}
	at := func(tip git.Hash) func(*question) { return func(q *question) { q.tip = tip } }
	behind := func(row backport.Result) func(*question) { return func(q *question) { q.earlier = row } }
	pushedTo := func(q *question) {
		q.lead.backports = []forge.Pull{open}
		q.lead.backports[0].Head.Tip = "pushed"
	}
	type changes = []func(*question)
	for name, c := range map[string]struct {
		row     backport.Result
		changes changes
		holds   bool
	}{
		"no row":                        {backport.Result{}, nil, false},
		"open":                          {exists, changes{func(q *question) { q.lead.backports = []forge.Pull{open} }}, true},
		"open, and pushed to":           {exists, changes{pushedTo}, false},
		"open, and no longer listed":    {exists, changes{func(q *question) { q.round.listed = nil }}, false},
		"open, and the target moved":    {exists, changes{at("elsewhere")}, false},
		"open, and reverted":            {exists, changes{func(q *question) { q.lead.reverted = true }}, false},
		"open, with a step pending":     {exists, changes{func(q *question) { q.row.Undone = []string{"labels"} }}, false},
		"from the first release":        {exists, changes{func(q *question) { q.row.Seen = backport.Seen{} }}, false},
		"a conflict":                    {conflict, nil, true},
		"a conflict, with new rules":    {conflict, changes{func(q *question) { q.row.Seen.Settings = "other" }}, false},
		"a conflict that is worked on":  {conflict, changes{func(q *question) { q.row.Branch = "at-work" }}, false},
		"present, and the target moved": {present, changes{at("here")}, true},
		"present, and a revert came":    {present, changes{at("reverting")}, false},
		"present, and it was cut again": {present, changes{at("recut")}, false},
		"soaking":                       {soaks, changes{at("here")}, true},
		"soaked":                        {soaks, changes{func(q *question) { q.lead.Pull.MergedAt = noon.Add(-time.Hour) }}, false},
		"failed":                        {backport.Result{Status: backport.StatusFailed}, nil, false},
		"waiting for what has ended":    {waits, nil, false},
		"waiting for one that waits":    {waits, changes{behind(soaks)}, true},
		"waiting, and the target moved": {waits, changes{behind(soaks), at("elsewhere")}, false},
		"waiting for a conflict":        {waits, changes{behind(conflict)}, false},

		"what it waits for has ended":  {waits, changes{onEvent(4)}, false},
		"something else has ended":     {waits, changes{onEvent(5), at("here")}, true},
		"a push to its files":          {exists, changes{onEvent(5), at("here")}, false},
		"a push to other files":        {conflict, changes{onEvent(5), at("elsewhere")}, true},
		"a forced push":                {exists, changes{onEvent(5), at("recut")}, false},
		"a push of a copy of it":       {exists, changes{onEvent(1), at("elsewhere"), func(q *question) { q.lead.copied = true }}, false},
		"its prerequisite has arrived": {conflict, changes{onEvent(4), at("elsewhere"), func(q *question) { q.row.Prerequisites = needsFour }}, false},
	} {
		q := question{
			round: Round{sweep: true, listed: refsOf([]forge.Pull{open})}, lead: Lead{Pull: forge.Pull{MergedAt: noon}},
			row: c.row, tip: "old",
		}
		q.row.Target, q.row.Seen = v1, seen
		for _, change := range c.changes {
			change(&q)
		}
		f := &Follower{Settings: backport.Settings{Repo: widget, Soak: time.Hour}, GitHub: moved{}, Now: func() time.Time { return noon }}
		q.earlier.Target = v1
		f.Records = func(context.Context, int) (backport.Record, error) { return backport.Record{q.earlier}, nil }
		requests := []backport.Request{{Target: v1, Tip: q.tip}}

		assert.NilError(t, f.markUpToDate(t.Context(), q.round, q.lead, backport.Record{q.row}, requests))

		assert.Check(t, requests[0].UpToDate == c.holds, name)
	}
}
