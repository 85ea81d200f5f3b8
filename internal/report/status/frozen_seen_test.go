package status

import (
	"os"
	"testing"

	"gotest.tools/v3/assert"

	"github.com/org/backport-action/backport"
	"github.com/org/backport-action/internal/testing/fakegithub"
)

// Comments like this one are on people's pull requests. Never regenerate it: if this fails, the reader is wrong.
func TestACommentOfVersion1WithWhatWasSeenIsReadWhole(t *testing.T) {
	o := newOriginal(t)
	frozen, err := os.ReadFile("testdata/v1-seen.md")
	assert.NilError(t, err)
	o.By(fakegithub.ActionsBot).Comment(string(frozen))

	record, err := o.load()

	assert.NilError(t, err)
	assert.DeepEqual(t, record, frozenRecordWithSeen)
	assert.Assert(t, record[1].Stuck() && record[2].Pending())
	assert.DeepEqual(t, o.publish(opened)[:len(record)], frozenRecordWithSeen)
}

var frozenRecordWithSeen = backport.Record{
	{
		Pull: 1, Target: to("forced"), Status: backport.StatusExists, Number: 12, URL: "https://github.example.com/acme/widget/pull/12",
		Branch: "backport-1-to-forced", Source: "hand",
		Ask:  backport.Ask{Anew: true, By: "maintainer", ForcedAt: "aaaa", TargetRevert: "bbbb", ClosedBackport: 9},
		Seen: backport.Seen{Tip: "aaaa", Backports: []string{"12 ccccccc false false", "9 closed"}, Paths: []string{"src/é.txt"}, Own: true},
	},
	{
		Pull: 1, Target: to("stuck"), Status: backport.StatusConflict, Reason: "It conflicts.", Branch: "backport-1-to-stuck", Source: "label",
		Conflict: &backport.Conflict{Files: []backport.ConflictedFile{{Path: "a", Kind: "both changed"}}, Picks: []backport.Hash{"dddd"}},
		Seen:     backport.Seen{Tip: "eeee", Paths: []string{"a", "b"}, Settings: "0123abcd"},
	},
	{
		Pull: 1, Target: to("behind"), Status: backport.StatusWaiting, Cause: "order", Source: "label",
		Prerequisites: []backport.Prerequisite{{Number: 7, Commit: "ffff", Title: "Earlier"}},
	},
	{Pull: 1, Target: to("merged"), Status: backport.StatusPresent, Cause: "merged", Number: 13, Source: "backport", Undone: []string{"arrival"}},
	{Pull: 1, Target: to("copied"), Status: backport.StatusPresent, Cause: "copied"},
	{Pull: 1, Target: to("closed"), Status: backport.StatusSkipped, Cause: "closed", Number: 14},
	{Pull: 1, Target: to("reverted"), Status: backport.StatusSkipped, Cause: "reverted", Number: 15},
	{Pull: 1, Target: to("theirs"), Status: backport.StatusExists, Cause: "by-hand", Number: 16},
}

// Never regenerate this one either.
func TestACommentOfVersion1WithSettledGroupedAndComparedRowsIsReadWhole(t *testing.T) {
	o := newOriginal(t)
	frozen, err := os.ReadFile("testdata/v1-settled.md")
	assert.NilError(t, err)
	o.By(fakegithub.ActionsBot).Comment(string(frozen))
	const exists = backport.StatusExists
	want := backport.Record{
		{Pull: 1, Target: to("settled"), Status: exists, Number: 12, Resolved: []string{"NEWS"}, Ask: backport.Ask{Resolve: true}, Disables: 2},
		{
			Pull: 1, Target: to("touching"), Status: backport.StatusConflict, Prerequisites: []backport.Prerequisite{{Commit: "aaaa", Title: "Pushed"}},
			Conflict: &backport.Conflict{Files: []backport.ConflictedFile{{Path: "a", Kind: "both changed"}}, Resolvable: true},
		},
		{Pull: 1, Target: to("carried"), Status: exists, Number: 13, Carrier: "2", Ask: backport.Ask{Together: "1 bbbb 2"}},
		{Pull: 1, Target: to("compared"), Status: exists, Number: 14, Comparison: backport.Comparison{Verdict: "differs", Head: "cccc", Base: "dddd", Due: true}},
	}

	assert.DeepEqual(t, o.publish(opened)[:len(want)], want)
}
