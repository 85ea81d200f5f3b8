package settle

import (
	"bytes"
	"path"
	"regexp"
	"slices"
	"strings"
	"unicode"
)

var (
	word = regexp.MustCompile(`[A-Za-z_]\w*`)
	// codeWord is a camelCase or snake_case word, which names code even in prose.
	codeWord   = regexp.MustCompile(`[a-z][A-Z]|[A-Za-z0-9]_[A-Za-z0-9]`)
	comment    = regexp.MustCompile(`^\s*(//|/\*|\*(\s|/)|#(\s|#)|--\s|;|<!--)`)
	endComment = regexp.MustCompile(`\s(//|/\*|;?#)\s.*`)
	prose      = regexp.MustCompile(`(?i)\.(md|markdown|rst|txt|adoc|rdoc|textile)$|^(change|news|history|readme|[\d-]*release.?notes)[^.]*$`)
	lockFile   = regexp.MustCompile(`^(go\.mod|go\.sum|modules\.txt|.*\.lock|.*lock\.(json|yaml))$`)
)

// keywords belong to the common languages, so a file that has not used one yet does not lack it.
var keywords = setOf(strings.Fields(`and as assert async await begin bool break case catch char class const continue def
	default defer do double elif else elsif end ensure enum except false False finally float for from func function goto
	if import in inline int is lambda len let long map new nil None not null NULL or pass private protected public raise
	range rescue return self short sizeof static string struct super switch then this throw true True try typedef unless
	unsigned until var void when while with yield`))

// isLockFile reports whether a tool makes the file, so that no merge of its lines can be trusted.
func isLockFile(name string) bool { return lockFile.MatchString(path.Base(name)) }

// usesUnknownName reports whether the commit adds a line with a word that the base's file has and the
// target's lacks. It then most likely needs a change that the target has not got.
func usesUnknownName(f File) bool {
	if len(f.Base) == 0 || len(f.Target) == 0 || !f.isText() {
		return false
	}
	inBase, inTarget := setOf(word.FindAllString(string(f.Base), -1)), setOf(word.FindAllString(string(f.Target), -1))
	inProse := prose.MatchString(path.Base(f.Path))
	unknown := func(w string) bool {
		return inBase[w] && !inTarget[w] && !keywords[w] && (!inProse || codeWord.MatchString(w))
	}
	return slices.ContainsFunc(region(editsOf(f.Base, f.Source, true)).added(), func(line string) bool {
		return !comment.MatchString(line) && slices.ContainsFunc(word.FindAllString(endComment.ReplaceAllString(line, ""), -1), unknown)
	})
}

// gainedLines returns the lines with a word that the target has and the base has not.
func gainedLines(f File) map[string]bool {
	gained := setOf(wordLines(split(f.Target)))
	for _, line := range split(f.Base) {
		delete(gained, strings.TrimSpace(line))
	}
	return gained
}

// repeatsAny reports whether a script adds one of the lines, so that its change may be there already.
func repeatsAny(s script, lines map[string]bool) bool {
	return slices.ContainsFunc(s, func(step step) bool { return step.sign == added && lines[strings.TrimSpace(step.line)] })
}

// repeats reports whether the commit inserts lines that the target's edit brings to that very place. The base
// may have them elsewhere too, and then they are not among the gained lines.
func repeats(source, target edit) bool {
	spare := len(target.lines) - len(source.lines)
	if !source.inserts() || spare < 0 || len(wordLines(source.lines)) == 0 {
		return false
	}
	return source.from == target.to && slices.Equal(target.lines[spare:], source.lines) ||
		source.from == target.from && slices.Equal(target.lines[:len(source.lines)], source.lines)
}

// standApart reports whether two blocks that are inserted at one point can follow each other.
func standApart(a, b []string) bool {
	inA := setOf(wordLines(a))
	return balanced(a) && balanced(b) && (!captures(a, b) || !captures(b, a)) &&
		!slices.ContainsFunc(wordLines(b), func(line string) bool { return inA[line] })
}

// captures reports whether the second block, by its indentation, would read as a part of what the first begins.
func captures(first, second []string) bool {
	above, below := indents(first), indents(second)
	return len(above) > 0 && len(below) > 0 && below[0] > slices.Min(above)
}

// indents returns the indentation of each line that is not blank.
func indents(lines []string) []int {
	var all []int
	for _, line := range lines {
		if strings.TrimSpace(line) != "" {
			all = append(all, len(line)-len(strings.TrimLeft(line, " \t")))
		}
	}
	return all
}

// mixesLineEnds reports whether the target's file was converted to other line ends, which the commit's lines lack.
func mixesLineEnds(f File) bool {
	crlf := func(text []byte) bool { return 2*bytes.Count(text, []byte("\r\n")) > bytes.Count(text, []byte("\n")) }
	return bytes.Contains(f.Base, []byte("\n")) && bytes.Contains(f.Target, []byte("\n")) && crlf(f.Base) != crlf(f.Target)
}

// balanced reports whether the lines close every bracket that they open, and no other.
func balanced(lines []string) bool {
	depth := 0
	for _, r := range strings.Join(lines, "") {
		switch r {
		case '(', '[', '{':
			depth++
		case ')', ']', '}':
			if depth--; depth < 0 {
				return false
			}
		}
	}
	return depth == 0
}

// wordLines returns, trimmed, the lines that have a letter or a digit.
func wordLines(lines []string) []string {
	var found []string
	for _, line := range lines {
		if strings.ContainsFunc(line, func(r rune) bool { return unicode.IsLetter(r) || unicode.IsDigit(r) }) {
			found = append(found, strings.TrimSpace(line))
		}
	}
	return found
}

func setOf(items []string) map[string]bool {
	set := make(map[string]bool)
	for _, item := range items {
		set[item] = true
	}
	return set
}
