package e2e

import (
	"fmt"
	"maps"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"gotest.tools/v3/assert"

	"github.com/org/backport-action/internal/testing/fakegithub"
)

// A randomHistory is a line of pull requests to a few short files, so that they get in each other's way.
type randomHistory struct {
	*world
	random *rand.Rand
	files  map[string][]string
	former map[string][][]string // each file's earlier versions
	edits  int
	pulls  []*fakegithub.Pull // the last is the one to backport
	clone  *handClone
}

func newRandomHistory(w *world, seed uint64, pulls int) *randomHistory {
	h := &randomHistory{world: w, random: rand.New(rand.NewPCG(seed, 7)), files: map[string][]string{}, former: map[string][][]string{}}
	start := fakegithub.Files{}
	for _, name := range []string{"x", "y"} {
		text := fakegithub.Lines(name, 8, nil)
		h.files[name], start[name] = slices.Collect(strings.Lines(text)), fakegithub.Text(text)
	}
	w.repo.CreateBranch(release, w.repo.Commit("main", fakegithub.Change{Files: start}))
	if h.random.IntN(4) == 0 {
		w.repo.Commit(release, fakegithub.Write("x", fakegithub.Lines("x", 8, changed{1 + h.random.IntN(8): "its own"})))
	}
	for range pulls {
		changes := []fakegithub.Change{h.change()}
		if h.random.IntN(3) == 0 {
			changes = append(changes, h.change())
		}
		h.pulls = append(h.pulls, w.open(changes...).Merge(fakegithub.MergeOptions{Method: landingMethods[h.random.IntN(3)]}))
	}

	// The target has some of them already.
	h.clone = cloneByHand(w.t, w.repo)
	tip := "origin/" + release
	for _, pull := range h.pulls[:pulls-1] {
		if h.random.IntN(5) == 0 && h.clone.picksCleanly(tip, pull) {
			tip = h.clone.git("rev-parse", "HEAD")
		}
	}
	h.clone.git("update-ref", "refs/remotes/origin/"+release, tip)
	w.repo.Git("fetch", "--quiet", h.clone.dir, "refs/remotes/origin/"+release+":refs/heads/"+release)
	return h
}

func (h *randomHistory) change() fakegithub.Change {
	h.edits++
	names := slices.Sorted(maps.Keys(h.files))
	name := names[h.random.IntN(len(names))]
	text, line := slices.Clone(h.files[name]), fmt.Sprintf("edit %d\n", h.edits)
	files := fakegithub.Files{}
	switch at := h.random.IntN(len(text)); h.random.IntN(12) {
	case 0:
		delete(h.files, name)
		files[name], name = fakegithub.Deleted(), fmt.Sprint(name, h.edits)
		text[at] = line
	case 1:
		text = slices.Delete(text, at, at+1)
	case 2, 3:
		text = slices.Insert(text, at, line)
	case 4:
		text[at], text[h.random.IntN(len(text))] = line, "also "+line
	case 5, 6: // back to an earlier version, so that some changes can be passed over
		if versions := h.former[name]; len(versions) > 1 {
			text = slices.Clone(versions[h.random.IntN(len(versions))])
		}
		text[h.random.IntN(len(text))] = line
	default:
		text[at] = line
	}
	h.former[name] = append(h.former[name], text)
	h.files[name], files[name] = text, fakegithub.Text(strings.Join(text, ""))
	return fakegithub.Change{Files: files, Message: fmt.Sprint("Edit ", h.edits)}
}

// cures asks git cherry-pick whether the last pull request applies after those.
func (h *randomHistory) cures(numbers []int) bool {
	var pulls []*fakegithub.Pull
	for _, number := range numbers {
		pulls = append(pulls, h.repo.Pull(number))
	}
	return h.clone.picksCleanly("origin/"+release, append(pulls, h.pulls[len(h.pulls)-1])...)
}

func TestEveryListOfPrerequisitesCuresAndHasNoSpareMember(t *testing.T) {
	t.Parallel()
	longest := 0
	for seed := range uint64(8) {
		t.Run(fmt.Sprint("seed ", seed), func(t *testing.T) {
			h := newRandomHistory(newSerialWorld(t), seed, 6)

			result := h.dispatch(h.pulls[5], release, with{"dry_run": "true"}).result()

			list := result.Prerequisites
			assert.Equal(t, result.Status != "conflict", h.cures(nil), result.Status)
			assert.Assert(t, len(list) <= 5 && slices.IsSorted(list), "%v", list)
			assert.Assert(t, list == nil || h.cures(list), "%v is no cure", list)
			for i := range list {
				assert.Assert(t, !h.cures(slices.Delete(slices.Clone(list), i, i+1)), "#%d of %v is spare", list[i], list)
			}
			longest = max(longest, len(list))
		})
	}
	assert.Assert(t, longest > 1, "the histories were too easy")
}
