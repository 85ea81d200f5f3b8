package git

import (
	"fmt"
	"math/rand/v2"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"gotest.tools/v3/assert"
)

func TestRuleGlobsMatchWhatGitIgnores(t *testing.T) {
	random := rand.New(rand.NewPCG(4, 7))
	pick := func(from ...string) string { return from[random.IntN(len(from))] }
	join := func(most int, separator string, part func() string) string {
		parts := make([]string, 1+random.IntN(most))
		for i := range parts {
			parts[i] = part()
		}
		return strings.Join(parts, separator)
	}
	atom := func() string {
		return pick("a", "a", "b", "b", ".x", "*", "*", "?", "[ab]", "[!a]", "[^b]", "[a-c]", "[]a]", "[a-]", `[\]b]`, "[[:alpha:]]", "[![:digit:]]", "{a,b}", `\{`, `\*`, "A")
	}
	level := func() string {
		if random.IntN(6) == 0 {
			return "**"
		}
		return join(2, "", atom)
	}
	name := func() string {
		return pick("a", "a", "b", "b", "c", "ab", "a.x", ".x", "{a,b}", "{", "*", "]", "-", "1", "A")
	}

	// Each pattern gets a folder of its own, so that one process judges them all.
	dir := t.TempDir()
	var patterns, paths []string
	for i := range 600 {
		pattern := pick("", "", "/") + join(3, "/", level) + pick("", "", "/")
		folder := filepath.Join(dir, fmt.Sprint(i))
		assert.NilError(t, os.Mkdir(folder, 0o700))
		assert.NilError(t, os.WriteFile(filepath.Join(folder, ".gitignore"), []byte(pattern+"\n"), 0o600))
		patterns = append(patterns, pattern)
		for range 40 {
			paths = append(paths, fmt.Sprint(i, "/", join(4, "/", name)))
		}
	}
	git := func(stdin string, args ...string) string {
		cmd := exec.Command("git", args...)
		cmd.Dir, cmd.Stdin, cmd.Env = dir, strings.NewReader(stdin), []string{"GIT_CONFIG_NOSYSTEM=1", "GIT_CONFIG_GLOBAL=" + os.DevNull}
		out, err := cmd.Output()
		assert.NilError(t, err)
		return string(out)
	}
	git("", "init", "--quiet", "--template=")
	ignored := strings.Split(git(strings.Join(paths, "\x00"), "-c", "core.ignoreCase=false", "check-ignore", "--no-index", "--stdin", "-z"), "\x00")
	slices.Sort(ignored)

	for i, pattern := range patterns {
		rules, err := ParseRules(pattern + ": union")
		assert.NilError(t, err)
		for _, whole := range paths[i*40:][:40] {
			_, path, _ := strings.Cut(whole, "/")
			_, want := slices.BinarySearch(ignored, whole)
			assert.Equal(t, rules.For(path) == KeepBoth, want, "%q on %q", pattern, path)
		}
	}
}

func TestTheLastMatchingRuleCounts(t *testing.T) {
	rules, err := ParseRules("# locks\r\n\r\n '*.lock' : Target \r\n./web/yarn.lock:source\nnotes: 1.0.md: union\ncaf?: union")
	assert.NilError(t, err)
	for path, want := range map[string]Keep{
		"deep/Cargo.lock": KeepTarget, "web/yarn.lock": KeepSource, "old/web/yarn.lock": KeepTarget,
		"notes: 1.0.md": KeepBoth, "café": KeepBoth, "line\nbreak/a.lock": KeepTarget, "main.go": "",
	} {
		assert.Equal(t, rules.For(path), want, path)
	}
}

func TestABadRuleIsRefusedByItsLineNumber(t *testing.T) {
	for _, line := range []string{"a.txt", "a.txt:", "a.txt: theirs", ": union", "/: union", "!a.txt: union", "[a: union", "[]: union", "[c-a]: union", "a//b: union", `a\: union`, "[[:nope:]]: union", "\xff: union"} {
		_, err := ParseRules("# fine\n\nb.txt: union\n" + line)
		assert.ErrorContains(t, err, fmt.Sprintf("line 4, %q", line))
	}
}
