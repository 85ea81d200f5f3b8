package prereq

import (
	"context"
	"fmt"
	"strings"
	"testing"
	"time"

	"gotest.tools/v3/assert"

	"github.com/org/backport-action/internal/change/pick"
	"github.com/org/backport-action/internal/change/presence"
	"github.com/org/backport-action/internal/change/source"
	"github.com/org/backport-action/internal/fault"
	"github.com/org/backport-action/internal/forge"
	"github.com/org/backport-action/internal/git"
)

// A project stands in for GitHub and git. It has one file, and a tree's hash is that file, with one
// character for each line.
type project struct {
	Git
	source.GitHub
	commits           map[git.Hash]git.Commit
	pulls             map[int]forge.Pull
	original          forge.Pull
	baseTip, ownTip   git.Hash
	lookUps, failFrom int // the API fails from that look-up on
	callsEach         int // what a look-up costs
}

// newProject takes the states of the file on the base and on the target, which both start from dots.
// The nth state of the base is pull request n, and the last is the original. A state may be followed
// by a space and its commit's message; on the base, that makes it a commit without a pull request.
func newProject(base, target []string) *project {
	root := git.Commit{Hash: "root", Tree: git.Hash(strings.Repeat(".", len(base[len(base)-1])))}
	p := &project{commits: map[git.Hash]git.Commit{"root": root}, pulls: map[int]forge.Pull{}}
	p.baseTip, p.ownTip = "root", "root"
	add := func(tip *git.Hash, hash, state, message string) {
		p.commits[git.Hash(hash)] = git.Commit{
			Hash: git.Hash(hash), Tree: git.Hash(state), Parents: []git.Hash{*tip}, Message: message,
		}
		*tip = git.Hash(hash)
	}
	for i, entry := range base {
		number, hash := i+1, fmt.Sprintf("ba5e%04d", i+1)
		state, message, pushed := strings.Cut(entry, " ")
		if !pushed {
			message = fmt.Sprintf("Step %d (#%d)", number, number)
			p.original = forge.Pull{Repo: repo, Number: number, Commits: 1, MergeCommit: git.Hash(hash)}
			p.original.MergedAt = time.Unix(int64(number), 0)
			p.pulls[number] = p.original
		}
		add(&p.baseTip, hash, state, message)
	}
	for i, entry := range target {
		state, message, _ := strings.Cut(entry, " ")
		add(&p.ownTip, fmt.Sprintf("fade%04d", i+1), state, message)
	}
	return p
}

var repo = git.Repo{Owner: "acme", Name: "widget"}

func (p *project) finder() *Finder {
	return &Finder{
		GitHub: p, Git: p, Source: &source.Finder{GitHub: p, Git: p},
		Presence: &presence.Checker{Git: p}, Picker: pick.Picker{Git: p},
	}
}

func (p *project) find(ctx context.Context, f *Finder) (Finding, error) {
	l := source.LandingOf(p, p.original, []git.Commit{p.commits[p.baseTip]})
	target := presence.Branch{Query: presence.Query{Repo: repo, Target: forge.Branch{Tip: p.ownTip}}}
	return f.Find(ctx, l, target, git.Tree{Repo: repo, Hash: p.commits[p.ownTip].Tree})
}

func (p *project) Pull(ctx context.Context, _ git.Repo, number int) (forge.Pull, error) {
	for range p.callsEach {
		forge.CountCall(ctx)
	}
	p.lookUps++
	return p.pulls[number], p.outage()
}

func (p *project) PullsWith(context.Context, git.Repo, git.Hash) ([]forge.Pull, error) {
	return nil, p.outage()
}

func (p *project) outage() error {
	if p.failFrom > 0 && p.lookUps >= p.failFrom {
		return &fault.Fault{Cause: fault.Unavailable}
	}
	return nil
}

func (p *project) Commit(hash git.Hash) (git.Commit, bool) {
	commit, ok := p.commits[hash]
	return commit, ok
}

func (p *project) Fetch(context.Context, git.Repo, int, ...git.Hash) error   { return nil }
func (p *project) Prefetch(context.Context, []git.Change, ...git.Tree) error { return nil }

func (p *project) Edits(_ context.Context, changes ...git.Change) (edits [][]git.Edit, err error) {
	for _, c := range changes {
		edits = append(edits, []git.Edit{{Change: c, Old: git.Entry{Hash: c.Old}, New: git.Entry{Hash: c.New}}})
	}
	return edits, nil
}

func changedLines(c git.Change) (lines []int) {
	for i := range len(c.Old) {
		if c.Old[i] != c.New[i] {
			lines = append(lines, i)
		}
	}
	return lines
}

func (p *project) Hunks(_ context.Context, edits []git.Edit) ([][]git.Hunk, error) {
	hunks := make([][]git.Hunk, len(edits))
	for i, edit := range edits {
		for _, line := range changedLines(edit.Change) {
			hunks[i] = append(hunks[i], hunk(line, line+1, line, line+1))
		}
	}
	return hunks, nil
}

func (p *project) PatchIDs(_ context.Context, changes ...git.Change) ([]string, error) {
	ids := make([]string, len(changes))
	for i, c := range changes {
		for _, line := range changedLines(c) {
			ids[i] += fmt.Sprintf("%d%c%c ", line, c.Old[line], c.New[line])
		}
	}
	return ids, nil
}

func (p *project) Pick(_ context.Context, c git.Change, onto git.Tree, _ git.Rules) (git.Pick, error) {
	file := []byte(onto.Hash)
	for _, line := range changedLines(c) {
		if file[line] != c.Old[line] && file[line] != c.New[line] {
			return git.Pick{Conflicts: []git.ConflictedFile{{Origins: []string{""}}}}, nil
		}
		file[line] = c.New[line]
	}
	return git.Pick{Tree: git.Tree{Repo: onto.Repo, Hash: git.Hash(file)}}, nil
}

func namesOf(changes []Prerequisite) string {
	var names []string
	for _, change := range changes {
		if change.Number == 0 {
			names = append(names, change.Title)
		} else {
			names = append(names, fmt.Sprint("#", change.Number))
		}
	}
	return strings.Join(names, " ")
}

func TestTheFewestPrerequisitesAreProvenOldestFirst(t *testing.T) {
	for name, c := range map[string]struct {
		base, target []string
		want         string
		result       git.Hash
	}{
		"one, past a change elsewhere": {base: []string{"a..", "a.x", "b.x"}, want: "#1", result: "b.."},
		"one that needs another": {
			base: []string{"..a..", "..a.x", "b.b.x", "c.b.x"}, want: "#1 #3", result: "c.b..",
		},
		"five": {base: []string{"a", "b", "c", "d", "e", "f"}, want: "#1 #2 #3 #4 #5", result: "f"},
		"an older one, where the newest can never apply": {
			base: []string{"a..", "b..", "a.x", "c.x"}, target: []string{"..t"}, want: "#1", result: "c.t",
		},
		"not one that the target has": {
			base: []string{"a", "b", "c"}, target: []string{"a"}, want: "#2", result: "c",
		},
		"one that the target has reverted": {
			base:   []string{"a", "b"},
			target: []string{"a Step 1 (#1)", ". Undo\n\nThis reverts commit fade0001."}, want: "#1", result: "b",
		},
		"one that the target undid without saying so": {
			base: []string{"a", "b"}, target: []string{"a", "."}, want: "#1", result: "b",
		},
	} {
		t.Run(name, func(t *testing.T) {
			p := newProject(c.base, c.target)

			found, err := p.find(t.Context(), p.finder())

			assert.NilError(t, err)
			assert.Equal(t, namesOf(found.Proven), c.want)
			assert.Equal(t, found.Series.Tree.Hash, c.result)
			assert.Check(t, found.Suspects == nil && !found.NothingMissing)
		})
	}
}

func TestWithoutProofOnlyMissingChangesToTheSameLinesAreSuspects(t *testing.T) {
	for name, c := range map[string]struct {
		base, target []string
		want         string
	}{
		"six are needed":                  {base: []string{"a", "b", "c", "d", "e", "f", "g"}, want: "#6 #5 #4 #3 #2"},
		"a commit without a pull request": {base: []string{"a Pushed (#404)", "b"}, target: []string{"t"}, want: "Pushed (#404)"},
		"one that conflicts itself":       {base: []string{"a", "b"}, target: []string{"t"}, want: "#1"},
		"a change elsewhere":              {base: []string{"..x", "a.x"}, target: []string{"t.."}},
		"one that the target has":         {base: []string{"a", "b"}, target: []string{"t Adapted\n\nBackport-of: #1"}},
	} {
		t.Run(name, func(t *testing.T) {
			p := newProject(c.base, c.target)

			found, err := p.find(t.Context(), p.finder())

			assert.NilError(t, err)
			assert.Equal(t, namesOf(found.Proven), "")
			assert.Equal(t, namesOf(found.Suspects), c.want)
			assert.Equal(t, found.NothingMissing, c.want == "")
		})
	}
}

func TestAFailedSearchKeepsItsSuspectsAndNeverSaysThatNothingIsMissing(t *testing.T) {
	for failFrom, want := range map[int]string{1: "", 2: "#2"} {
		p := newProject([]string{"a", "b", "c"}, nil)
		p.failFrom = failFrom

		found, err := p.find(t.Context(), p.finder())

		assert.Equal(t, fault.CauseOf(err), fault.Unavailable)
		assert.Equal(t, namesOf(found.Suspects), want)
		assert.Check(t, found.Proven == nil && !found.NothingMissing)
	}
}

func TestAHopelessSearchEndsWithinItsLookUps(t *testing.T) {
	var base []string
	for i := range 80 {
		base = append(base, string(rune('0'+i)))
	}
	p := newProject(base, []string{"!"})

	found, err := p.find(t.Context(), p.finder())

	assert.NilError(t, err)
	assert.Equal(t, namesOf(found.Suspects), "#79 #78 #77 #76 #75")
	assert.Check(t, p.lookUps <= searchBudget.lookups, "%d look-ups", p.lookUps)
}

func TestASearchWhoseLookUpsAreDearMakesFewerThanFortyCalls(t *testing.T) {
	var base []string
	for i := range 80 {
		base = append(base, string(rune('0'+i)))
	}
	p := newProject(base, []string{"!"})
	p.callsEach = 5

	found, err := p.find(t.Context(), p.finder())

	assert.NilError(t, err)
	assert.Equal(t, namesOf(found.Suspects), "#79 #78 #77 #76 #75")
	assert.Equal(t, p.lookUps*p.callsEach, 35)
}

func TestASecondSearchLooksNothingUpAgain(t *testing.T) {
	p := newProject([]string{"a", "b"}, nil)
	finder := p.finder()

	for range 2 {
		found, err := p.find(t.Context(), finder)

		assert.NilError(t, err)
		assert.Equal(t, namesOf(found.Proven), "#1")
	}
	assert.Equal(t, p.lookUps, 1)
}
