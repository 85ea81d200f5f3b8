package message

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

	"github.com/org/backport-action/internal/git"
)

func rewritten(text string) string {
	m := parse(text)
	m.origin, m.trailers = "(cherry picked from commit 1234567)", append(m.trailers, "Backport-of: #1")
	return m.String()
}

func TestTheOriginComesBetweenTheProseAndOneTrailerBlock(t *testing.T) {
	for _, c := range []struct{ name, text, prose, trailers string }{
		{"a subject that looks like a trailer", "fix: it\n", "fix: it\n\n", ""},
		{"no message", "", "", ""},
		{"comments and rules", "Fix\n\n#1 cause\n---\nmore\n", "Fix\n\n#1 cause\n---\nmore\n\n", ""},
		{"repeats", "Fix\n\nA: b\na:  b\nBackport-of: #1\n", "Fix\n\n", "A: b\n"},
		{"a folded trailer", "Fix\n\nNote: one\n  two\n", "Fix\n\n", "Note: one\n  two\n"},
		{"CRLF", "Fix\r\n\r\nWhy\r\nand how\r\n\r\nA: b\r\nC: d\r\n", "Fix\r\n\r\nWhy\r\nand how\n\n", "A: b\nC: d\n"},
		{"prose with a colon", "Fix\n\nNote: this is\nprose\n", "Fix\n\nNote: this is\nprose\n\n", ""},
		{"a link", "Fix\n\nA: b\nhttps://example.com\n", "Fix\n\nhttps://example.com\n\n", "A: b\n"},
		{"a remark among sign-offs", "Fix\n\n[me: adapted]\nSigned-off-by: me\n", "Fix\n\n[me: adapted]\n\n", "Signed-off-by: me\n"},
		{"conflicts at the end", "Fix\n\nA: b\n\nConflicts:\n\tfile\n", "Fix\n\nConflicts:\n\tfile\n\n", "A: b\n"},
		{"bytes that are not UTF-8", "Caf\xe9\n\nA: \xe9\n", "Caf\xe9\n\n", "A: \xe9\n"},
	} {
		t.Run(c.name, func(t *testing.T) {
			assert.Equal(t, rewritten(c.text), c.prose+"(cherry picked from commit 1234567)\n\n"+c.trailers+"Backport-of: #1\n")
		})
	}
}

// trailersByGit reads all messages with one process. A message of its own marks the end of each.
func trailersByGit(t *testing.T, messages []string) (trailers [][]string) {
	t.Helper()
	dir := t.TempDir()
	args := []string{"interpret-trailers", "--parse", "--no-divider"}
	assert.NilError(t, os.WriteFile(filepath.Join(dir, "end"), []byte("End\n\nEnd-of: message\n"), 0o600))
	for i, text := range messages {
		assert.NilError(t, os.WriteFile(filepath.Join(dir, fmt.Sprint(i)), []byte(text), 0o600))
		args = append(args, fmt.Sprint(i), "end")
	}
	cmd := exec.Command("git", args...)
	cmd.Dir, cmd.Env = dir, []string{"GIT_CONFIG_NOSYSTEM=1"}
	out, err := cmd.Output()
	assert.NilError(t, err)
	for block := range strings.SplitSeq(strings.ReplaceAll(string(out), "\r", ""), "End-of: message\n") {
		trailers = append(trailers, slices.Collect(strings.Lines(block)))
	}
	return trailers
}

func TestAScissorsLineHidesNoTrailer(t *testing.T) {
	const scissors = "# ------------------------ >8 ------------------------"
	var messages []string
	for _, text := range []string{scissors, "Fix\n\n" + scissors + "\ndiff", "Fix\n\nA: b\n" + scissors, "Fix\r\n\r\n" + scissors + "\r\n"} {
		assert.Assert(t, strings.Contains(rewritten(text), scissors))
		messages = append(messages, rewritten(text), "Headline\n\n"+SquashBody([]git.Commit{by("Ann", text+"\n\nBackport-of: #1")}))
	}

	for i, trailers := range trailersByGit(t, messages)[:len(messages)] {
		assert.Check(t, slices.Contains(trailers, "Backport-of: #1\n"), "%q", messages[i])
	}
}

func TestGitReadsTheOwnTrailersThenOursAndNoLineIsLost(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	forms := []string{
		"", "", " \t", "Prose %d", "Two words: %d", "# comment %d", "---", "  folded %d", "\tfile%d", "Conflicts:",
		"Key-%d: value", "Key-%d : value", "Acked-by: %d", "Signed-off-by: %d", "(cherry picked from commit abcdef%d)",
	}
	var before, after []string
	for range 400 {
		lines := []string{"Subject"}
		for i := range random.IntN(9) {
			if form := forms[random.IntN(len(forms))]; form != "Conflicts:" || !slices.Contains(lines, form) {
				lines = append(lines, strings.ReplaceAll(form, "%d", fmt.Sprint(i)))
			}
		}
		ending := "\n"
		if random.IntN(3) == 0 && !slices.Contains(lines, "Conflicts:") { // git never wrote that list with CRLF
			ending = "\r\n"
		}
		text := strings.Join(lines, ending) + ending
		before, after = append(before, text), append(after, rewritten(text))
		for _, line := range lines {
			assert.Assert(t, strings.Contains(rewritten(text), strings.TrimSpace(line)), "%q is lost from %q", line, text)
		}
	}

	own, all := trailersByGit(t, before), trailersByGit(t, after)

	for i := range before {
		assert.Check(t, slices.Equal(all[i], append(own[i], "Backport-of: #1\n")), "%q has %q, and became %q", before[i], own[i], after[i])
	}
}
