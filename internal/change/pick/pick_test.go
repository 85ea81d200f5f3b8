package pick

import (
	"context"
	"strings"
	"testing"

	"gotest.tools/v3/assert"

	"github.com/org/backport-action/internal/change/source"
	"github.com/org/backport-action/internal/fault"
	"github.com/org/backport-action/internal/git"
)

// A merger adds the name of a change to the tree's hash. Some names conflict, or change nothing.
type merger struct{ Git }

func (merger) Pick(_ context.Context, change git.Change, onto git.Tree, rules git.Rules) (git.Pick, error) {
	changed := git.Tree{Hash: onto.Hash + " " + change.New}
	switch change.New {
	case "empty":
		return git.Pick{Tree: onto}, nil
	case "binary":
		return git.Pick{Tree: onto, Conflicts: []git.ConflictedFile{{Path: "image"}}}, nil
	case "broken":
		return git.Pick{}, &fault.Fault{Cause: fault.Unavailable}
	case "clash":
		keep := rules.For("text")
		if keep == "" {
			return git.Pick{Tree: changed, Conflicts: []git.ConflictedFile{{Path: "text"}}}, nil
		}
		if keep == git.KeepTarget {
			changed = onto
		}
		return git.Pick{Tree: changed, Settled: []git.SettledFile{{Path: "text", Keep: keep}}}, nil
	}
	return git.Pick{Tree: changed}, nil
}

var (
	picker = Picker{Git: merger{}}
	target = Series{Tree: git.Tree{Hash: "target"}}
)

func landing(names ...git.Hash) (l source.Landing) {
	for _, name := range names {
		l.Steps = append(l.Steps, source.Step{Commit: git.Commit{Hash: name}, Change: git.Change{New: name}})
	}
	return l
}

func commitsOf(s Series) string {
	var names []string
	for _, picked := range s.Picks {
		names = append(names, string(picked.Source.Hash))
	}
	return strings.Join(names, " ")
}

func TestEachCommitIsPickedOntoTheLastAndEmptyOnesAreDropped(t *testing.T) {
	l := landing("one", "empty", "two")

	s, err := picker.Apply(t.Context(), target, l)

	assert.NilError(t, err)
	assert.Check(t, s.Clean())
	assert.DeepEqual(t, s, Series{
		Tree: git.Tree{Hash: "target one two"},
		Picks: []Picked{
			{Source: l.Steps[0].Commit, From: l, Tree: "target one"},
			{Source: l.Steps[2].Commit, From: l, Tree: "target one two"},
		},
		Dropped: []git.Hash{"empty"},
	})
}

func TestAPickStopsBeforeTheFirstConflict(t *testing.T) {
	s, err := picker.Apply(t.Context(), target, landing("one", "clash", "binary", "two"))

	assert.NilError(t, err)
	assert.Check(t, !s.Clean())
	assert.Equal(t, commitsOf(s), "one")
	assert.Equal(t, s.Tree.Hash, git.Hash("target one"))
	assert.DeepEqual(t, s.Conflicts, []git.ConflictedFile{{Path: "text"}})
}

func TestWithMarkersEveryConflictGetsItsCommitAndEachFileIsListedOnce(t *testing.T) {
	s, err := picker.ApplyWithMarkers(t.Context(), target, landing("clash", "binary", "clash", "two"))

	assert.NilError(t, err)
	assert.Equal(t, commitsOf(s), "clash binary clash two")
	assert.DeepEqual(t, s.Conflicts, []git.ConflictedFile{{Path: "text"}, {Path: "image"}})
}

func TestOnlyAUnionSettlesAConflictWithoutLosingLines(t *testing.T) {
	for keep, commits := range map[git.Keep]string{
		git.KeepBoth: "clash clash", git.KeepSource: "clash clash", git.KeepTarget: "",
	} {
		t.Run(string(keep), func(t *testing.T) {
			rules, err := git.ParseRules("text: " + string(keep))
			assert.NilError(t, err)

			s, err := Picker{Git: merger{}, Rules: rules}.Apply(t.Context(), target, landing("clash", "clash"))

			assert.NilError(t, err)
			assert.Check(t, s.Clean())
			assert.Equal(t, commitsOf(s), commits)
			assert.Equal(t, s.LostLines(), keep != git.KeepBoth)
			assert.DeepEqual(t, s.Settled, []git.SettledFile{{Path: "text", Keep: keep}})
			assert.Equal(t, len(s.Dropped), 0, "what a rule emptied was not empty on the target")
		})
	}
}

func TestTwoPicksOntoOneSeriesDoNotDisturbEachOther(t *testing.T) {
	shared, err := picker.Apply(t.Context(), target, landing("a", "b", "c")) // the slice has room for a fourth
	assert.NilError(t, err)

	left, err := picker.Apply(t.Context(), shared, landing("left"))
	assert.NilError(t, err)
	right, err := picker.Apply(t.Context(), shared, landing("right"))
	assert.NilError(t, err)

	assert.Equal(t, commitsOf(shared), "a b c")
	assert.Equal(t, commitsOf(left), "a b c left")
	assert.Equal(t, commitsOf(right), "a b c right")
}

func TestAFailedPickNamesItsCommitAndKeepsItsCause(t *testing.T) {
	_, err := picker.Apply(t.Context(), target, landing("one", "broken"))

	assert.ErrorContains(t, err, "cannot pick broken")
	assert.Equal(t, fault.CauseOf(err), fault.Unavailable)
}
