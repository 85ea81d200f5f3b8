package e2e

import (
	"fmt"
	"maps"
	"math/rand/v2"
	"os"
	"os/exec"
	"slices"
	"strings"
	"testing"

	"gotest.tools/v3/assert"

	"github.com/org/backport-action/internal/testing/fakegithub"
)

// A fullClone is the judge of what a pick should give.
type fullClone struct {
	t   *testing.T
	dir string
}

func (w *world) fullClone() fullClone {
	clone := fullClone{w.t, w.t.TempDir()}
	clone.git("clone", "--quiet", "--shared", "--no-checkout", w.repo.Dir, ".")
	return clone
}

func (c fullClone) try(args ...string) (string, error) {
	cmd := exec.Command("git", append([]string{"-c", "user.name=A", "-c", "user.email=a@example.com"}, args...)...)
	cmd.Dir, cmd.Env = c.dir, []string{"PATH=" + os.Getenv("PATH"), "HOME=" + c.dir, "GIT_CONFIG_NOSYSTEM=1"}
	out, err := cmd.CombinedOutput()
	return strings.TrimSpace(string(out)), err
}

func (c fullClone) git(args ...string) string {
	c.t.Helper()
	out, err := c.try(args...)
	assert.NilError(c.t, err, out)
	return out
}

// assertPicksAsGitDoes backports to each target, and returns the statuses.
func (w *world) assertPicksAsGitDoes(pull *fakegithub.Pull, targets ...string) statuses {
	w.t.Helper()
	clone, got := w.fullClone(), statuses{}
	run := w.dispatch(pull, strings.Join(targets, " "), with{"prerequisites": "off"})
	assert.Equal(w.t, len(run.results), len(targets), run.log)
	for _, result := range run.results {
		got[result.Target] = result.Status
		clone.git("checkout", "--quiet", "--force", "--detach", "origin/"+result.Target)
		if out, err := clone.try(append([]string{"cherry-pick", "--keep-redundant-commits"}, pull.Snapshot().Landed...)...); err != nil {
			assert.Assert(w.t, strings.Contains(out, "CONFLICT") && result.Status == "conflict", "%+v, but git says:\n%s", result, out)
			clone.git("cherry-pick", "--abort")
			continue
		}
		branch := result.Branch
		if result.Status != "created" {
			assert.Equal(w.t, result.Status, "present", "%+v", result)
			branch = result.Target
		}
		assert.Equal(w.t, w.repo.Tree(branch), clone.git("rev-parse", "HEAD^{tree}"), result.Target)
	}
	return got
}

func TestTheTreeIsThatOfGitCherryPick(t *testing.T) {
	type files = fakegithub.Files
	text, gone, moved := fakegithub.Text, fakegithub.Deleted(), fakegithub.RenamedFrom
	version := func(name string, replaced changed) fakegithub.File { return text(lines(name, replaced)) }
	pointer := func(digit string) fakegithub.File {
		return text("version https://git-lfs.github.com/spec/v1\noid sha256:" + strings.Repeat(digit, 64) + "\nsize 9\n")
	}
	submodule := func(digit string) fakegithub.File { return fakegithub.Submodule(strings.Repeat(digit, 40)) }
	oddlyNamed := func(replaced changed) files {
		odd := files{}
		for _, name := range []string{"with space", "-dash", ":(glob)*", "new\nline", "tab\t\"quote\\", "ünï/çödé", "latin\xe9", "[a]?", "#hash", "!bang", " edge "} {
			odd[name] = version("odd", replaced)
		}
		return odd
	}

	for name, c := range map[string]struct {
		start, target files
		commits       []files
		want          string
	}{
		"the target renamed and edited the file": {
			target:  files{"a.txt": gone, "lib/renamed.txt": version("a.txt", changed{20: "target"})},
			commits: []files{fix().Files}, want: "created",
		},
		"the change renames a file that the target edited": {
			target:  files{"a.txt": version("a.txt", changed{20: "target"})},
			commits: []files{{"a.txt": gone, "renamed.txt": version("a.txt", changed{3: "fixed"})}}, want: "created",
		},
		"an edit in a renamed directory": {
			target:  files{"lib": moved("src")},
			commits: []files{{"src/c.txt": version("src/c.txt", changed{3: "fixed"})}}, want: "created",
		},
		"a new file in a renamed directory": {
			target: files{"lib": moved("src")}, commits: []files{{"src/new.txt": text("new\n")}}, want: "conflict",
		},
		"modes, links, binary files, submodules and LFS pointers": {
			start: files{
				"link": fakegithub.Symlink("a.txt"), "image": fakegithub.Bytes([]byte{0, 1}), "vendor": submodule("1"), "big.bin": pointer("1"),
				".gitattributes": text("*.bin filter=lfs diff=lfs merge=lfs -text\n"),
			},
			target: files{"a.txt": version("a.txt", changed{20: "target"}), "b.txt": fakegithub.Executable(lines("b.txt", nil))},
			commits: []files{{
				"a.txt": fakegithub.Executable(lines("a.txt", nil)), "b.txt": version("b.txt", changed{3: "fixed"}), "link": fakegithub.Symlink("../out"),
				"image": fakegithub.Bytes([]byte{0, 2}), "vendor": submodule("2"), "added": submodule("3"), "big.bin": pointer("2"), "src": text("a file now\n"),
			}},
			want: "created",
		},
		"both moved a submodule": {
			start: files{"vendor": submodule("1")}, target: files{"vendor": submodule("2")}, commits: []files{{"vendor": submodule("3")}}, want: "conflict",
		},
		"odd names": {
			start: oddlyNamed(nil), target: oddlyNamed(changed{20: "target"}), commits: []files{oddlyNamed(changed{3: "fixed"})}, want: "created",
		},
		"a nested union attribute": {
			target:  files{"src/.gitattributes": text("c.txt merge=union\n"), "src/c.txt": version("src/c.txt", changed{3: "target"})},
			commits: []files{{"src/c.txt": version("src/c.txt", changed{3: "fixed"})}}, want: "created",
		},
		"a macro that forbids merging": {
			start:   files{".gitattributes": text("[attr]generated -merge\n"), "src/.gitattributes": text("* generated\n")},
			target:  files{"src/c.txt": version("src/c.txt", changed{20: "target"})},
			commits: []files{{"src/c.txt": version("src/c.txt", changed{3: "fixed"})}}, want: "conflict",
		},
		"an attribute that an earlier commit adds": {
			target:  files{"a.txt": version("a.txt", changed{3: "target"})},
			commits: []files{{".gitattributes": text("a.txt merge=union\n")}, fix().Files}, want: "created",
		},
		"an attribute that the same commit adds": {
			target:  files{"a.txt": version("a.txt", changed{3: "target"})},
			commits: []files{{".gitattributes": text("a.txt merge=union\n"), "a.txt": version("a.txt", changed{3: "fixed"})}}, want: "conflict",
		},
		"line ends stay as they are stored": {
			start:   files{"dos.txt": text("1\r\n2\r\n3\r\n4\r\n5\r\n")},
			target:  files{".gitattributes": text("* text=auto\n"), "dos.txt": text("1\r\n2\r\n3\r\n4\r\ntarget\r\n")},
			commits: []files{{"dos.txt": text("fixed\r\n2\r\n3\r\n4\r\n5\r\n")}}, want: "created",
		},
	} {
		t.Run(name, func(t *testing.T) {
			w := newWorld(t)
			w.repo.Bulk(func(b *fakegithub.Bulk) {
				b.Commit("main", fakegithub.Change{Files: c.start})
				b.CreateBranch(release, "main")
				b.Commit(release, fakegithub.Change{Files: c.target})
			})
			var changes []fakegithub.Change
			for _, commit := range c.commits {
				changes = append(changes, fakegithub.Change{Files: commit})
			}

			got := w.assertPicksAsGitDoes(mergedBy(fakegithub.Rebase, w.open(changes...)), release)

			assert.DeepEqual(t, got, statuses{release: c.want})
		})
	}
}

// A driftingTree makes random commits. It maps each path to its lines.
type driftingTree map[string][]string

func (d driftingTree) drift(random *rand.Rand, edits int) fakegithub.Change {
	files := fakegithub.Files{}
	for range edits {
		paths := slices.Sorted(maps.Keys(d))
		path, fresh := paths[random.IntN(len(paths))], fmt.Sprintf("dir%d/new%d", random.IntN(4), random.IntN(1000))
		content, file := slices.Clone(d[path]), fakegithub.Text
		switch random.IntN(10) {
		case 0:
			delete(d, path)
			files[path] = fakegithub.Deleted()
			continue
		case 1, 2:
			delete(d, path)
			files[path], path = fakegithub.Deleted(), fresh
		case 3:
			path, content = fresh, strings.Split(lines(fresh, nil), "\n")
		case 4:
			file = fakegithub.Executable
		}
		content[random.IntN(len(content))] = fmt.Sprint("edit ", random.IntN(1000))
		d[path], files[path] = content, file(strings.Join(content, "\n"))
	}
	return fakegithub.Change{Files: files}
}

func TestRandomChangesGiveTheTreeOfGitCherryPick(t *testing.T) {
	for seed := range uint64(2) {
		t.Run(fmt.Sprint("seed ", seed), func(t *testing.T) {
			w, random := newWorld(t), rand.New(rand.NewPCG(seed, 1))
			tree, start := driftingTree{}, fakegithub.Files{"dir0/.gitattributes": fakegithub.Text("* merge=union\n")}
			for i := range 9 {
				path := fmt.Sprintf("dir%d/file%d", i%3, i)
				tree[path], start[path] = strings.Split(lines(path, nil), "\n"), fakegithub.Text(lines(path, nil))
			}
			targets := []string{"t1", "t2", "t3", "t4", "t5"}
			w.repo.Bulk(func(b *fakegithub.Bulk) {
				b.Commit("main", fakegithub.Change{Files: start})
				for _, target := range targets {
					b.CreateBranch(target, "main")
					b.Commit(target, maps.Clone(tree).drift(random, 4))
				}
			})
			pull := mergedBy(fakegithub.Rebase, w.open(tree.drift(random, 2), tree.drift(random, 2)))

			got := w.assertPicksAsGitDoes(pull, targets...)

			assert.Assert(t, slices.Contains(slices.Collect(maps.Values(got)), "created"), "no tree was compared: %v", got)
		})
	}
}

func TestOnlyTheFilesOfTheChangeAreDownloaded(t *testing.T) {
	w := newWorld(t)
	w.repo.Commit(release, edit("a.txt", changed{20: "target"}), edit("b.txt", changed{20: "target"}), adding("only-on-target"))
	pull := w.open(fix(), adding("new"))
	w.repo.Commit("main", adding("only-on-main"))
	mergedBy(fakegithub.MergeCommit, pull)

	w.dispatch(pull, release).ended(0, statuses{release: "created"})

	needed := strings.Fields(w.repo.Git("rev-parse", "main^:a.txt", "main:a.txt", release+":a.txt", "main:new"))
	assert.DeepEqual(t, w.hub.FetchedBlobs(), sorted(needed))
}
