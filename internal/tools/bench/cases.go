//go:build unix

package main

import (
	"fmt"
	"math/rand/v2"
	"strings"

	"github.com/org/backport-action/internal/testing/fakegithub"
)

type benchCase struct {
	name     string
	files    int // in the repository
	targets  int
	commits  int // of the pull request; several are merged by rebase
	changed  int // files in each commit
	baseline bool
}

var cases = []benchCase{
	{name: "50,000 files, 1 target", files: 50000, targets: 1, commits: 1, changed: 3, baseline: true},
	{name: "50,000 files, 5 targets", files: 50000, targets: 5, commits: 1, changed: 3, baseline: true},
	{name: "5,000 files, 1 target", files: 5000, targets: 1, commits: 1, changed: 3, baseline: true},
	{name: "50 commits", files: 5000, targets: 1, commits: 50, changed: 1},
	{name: "500 commits", files: 5000, targets: 1, commits: 500, changed: 1},
	{name: "200 changed files", files: 5000, targets: 1, commits: 1, changed: 200},
	{name: "2,000 changed files", files: 5000, targets: 1, commits: 1, changed: 2000},
	{name: "5 targets", files: 5000, targets: 5, commits: 1, changed: 3},
	{name: "50 targets", files: 5000, targets: 50, commits: 1, changed: 3},
}

func (c benchCase) targetNames() []string {
	names := make([]string, c.targets)
	for i := range names {
		names[i] = fmt.Sprintf("release/1.%d", i)
	}
	return names
}

// newRepo makes files of about 4 KB, in folders of 20. Each target has one commit of its own, and
// main has since changed every 19th file.
func (c benchCase) newRepo(hub *fakegithub.Server) *fakegithub.Repo {
	random := rand.New(rand.NewPCG(1, 1))
	words := make([]string, 4000)
	for i := range words {
		for range 2 + random.IntN(11) {
			words[i] += string(rune('a' + random.IntN(26)))
		}
	}
	separators := []string{"\n", " ", " ", " ", " ", " "}
	filler := func(step int) fakegithub.Change {
		files := fakegithub.Files{}
		for i := 0; i < c.files; i += step {
			var text strings.Builder
			for n := 1; text.Len() < 4000; n++ {
				text.WriteString(words[random.IntN(len(words))] + separators[n%len(separators)])
			}
			files[fmt.Sprintf("pkg%d/sub%d/file%d.txt", i%50, i/50%(c.files/1000), i)] = fakegithub.Text(text.String())
		}
		return fakegithub.Change{Files: files}
	}
	repo := hub.NewRepo("acme/widget", "main")
	repo.Bulk(func(b *fakegithub.Bulk) {
		b.Commit("main", filler(1))
		b.Commit("main", c.edit(0, c.commits*c.changed, -1))
		for _, target := range c.targetNames() {
			b.CreateBranch(target, "main")
			b.Commit(target, fakegithub.Write("VERSION", target))
		}
		b.Commit("main", filler(19))
	})
	repo.Git("config", "pack.window", "0") // a real server reuses its deltas, and searches for none
	repo.Git("repack", "-adq")
	return repo
}

// edit writes count files from first on, as they are after a round. Each round changes another
// line, so from the second on, a pick is a real merge.
func (benchCase) edit(first, count, round int) fakegithub.Change {
	fixed := map[int]string{}
	for r := range round + 1 {
		fixed[5+10*r] = "fixed"
	}
	files := fakegithub.Files{}
	for i := first; i < first+count; i++ {
		path := fmt.Sprintf("pkg%d/sub0/changed%d.txt", i%50, i)
		files[path] = fakegithub.Text(fakegithub.Lines(path, 30, fixed))
	}
	return fakegithub.Change{Files: files, Message: fmt.Sprintf("Fix %d in round %d", first, round)}
}

func (c benchCase) newPull(repo *fakegithub.Repo, round int) *fakegithub.Pull {
	spec := fakegithub.PullSpec{Reviews: []fakegithub.Review{{Login: "reviewer"}}}
	for i := range c.commits {
		spec.Changes = append(spec.Changes, c.edit(i*c.changed, c.changed, round))
	}
	method := fakegithub.Squash
	if c.commits > 1 {
		method = fakegithub.Rebase
	}
	return repo.Open(spec).Merge(fakegithub.MergeOptions{Method: method})
}
