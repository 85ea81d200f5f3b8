package source

import (
	"context"
	"testing"

	"gotest.tools/v3/assert"

	"github.com/org/backport-action/internal/fault"
	"github.com/org/backport-action/internal/forge"
	"github.com/org/backport-action/internal/git"
)

// stacked is a history whose one stack has members that end at a, c and d.
type stacked struct{ *history }

var memberHeads = []git.Hash{"a", "c", "d"}

func (s stacked) StackMembers(context.Context, git.Repo, int) ([]forge.Pull, error) {
	var members []forge.Pull
	for i, head := range memberHeads {
		members = append(members, forge.Pull{Number: i + 1, Head: forge.Branch{Tip: head}})
	}
	return members, s.outage
}

func TestOneMergeCommitLandsEachMemberOfAStackApart(t *testing.T) {
	for name, c := range map[string]struct {
		position, commits int
		parent            string
		outage            error
		want              string
	}{
		"the lowest, though the subject names it": {position: 1, commits: 1, parent: "main", want: "a +a"},
		"the middle":                 {position: 2, commits: 2, parent: "low", want: "b +b; c +c"},
		"the top":                    {position: 3, commits: 1, parent: "middle", want: "d +d"},
		"the top, moved to the base": {position: 3, commits: 4, parent: "main", want: "d +d"},
		"the same, in an outage":     {position: 3, commits: 4, parent: "main", outage: &fault.Fault{Cause: fault.Unavailable}},
	} {
		t.Run(name, func(t *testing.T) {
			h := newHistory("a root +a; b a +b; c b +c; d c +d; before root +other; m before d")
			h.amend("m", func(m *git.Commit) { m.Message = "Merge pull request #1" })
			h.outage = c.outage
			pull := mergedPull(c.position, "m")
			pull.Commits, pull.Head.Tip = c.commits, memberHeads[c.position-1]
			pull.Stack = forge.Stack{Number: 1, Position: c.position, Parent: c.parent}

			landing, err := (&Finder{GitHub: stacked{h}, Git: h}).Find(t.Context(), pull)

			assert.Equal(t, fault.CauseOf(err), fault.CauseOf(c.outage))
			assert.Equal(t, sketchOf(landing.Steps), c.want)
		})
	}
}
