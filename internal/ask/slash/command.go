// Package slash finds the /backport commands in a comment.
package slash

import (
	"cmp"
	"regexp"
	"slices"
	"strings"

	"github.com/org/backport-action/internal/markdown"
	"github.com/org/backport-action/internal/typed"
)

// A Command is one /backport line.
type Command struct {
	Help, Disable          bool
	Now, WithPrerequisites bool
	Force, Resolve         bool
	// Words are the targets. Only the branches that exist can tell whether the first is a repository.
	Words []string
	// Below are words under the command that may be meant as targets. If one is a branch, the command is [Unclear].
	Below []string
	// Mistake says what is wrong with the line, if anything is.
	Mistake string
}

// Parse returns the commands in a comment, in order.
func (n Names) Parse(comment string) []Command {
	if n.off {
		return nil
	}
	start := n.start()
	var commands []Command
	lines := markdown.Lines(comment)
	for i, line := range lines {
		if !line.Prose || !start.MatchString(plain(line.Text)) {
			continue
		}
		m := start.FindStringSubmatch(markdown.WithoutEmphasis(plain(line.Text)))
		if m == nil {
			continue
		}
		below := lines[i+1:]
		if end := slices.IndexFunc(below, func(l markdown.Line) bool { return start.MatchString(plain(l.Text)) }); end >= 0 {
			below = below[:end]
		}
		if c, ok := n.parseRest(m[1], below); ok {
			commands = append(commands, c)
		}
	}
	return commands
}

// start matches a line that begins with a name, perhaps in bold. Its group is the rest of the line.
func (n Names) start() *regexp.Regexp {
	// The longest first, so that "/bot" does not take "backport" for a branch where "/bot backport" is a name too.
	names := slices.SortedFunc(slices.Values(n.all()), func(a, b string) int { return cmp.Compare(len(b), len(a)) })
	for i, name := range names {
		names[i] = strings.ReplaceAll(regexp.QuoteMeta(strings.ToValidUTF8(name, "")), " ", `[:,]? +`)
	}
	return regexp.MustCompile(`(?i)^[*_]*(?:` + strings.Join(names, "|") + `)($|[ *_.,，:;=?!].*)`)
}

// A joiner between a name and its branch stands where a space was meant.
var oddSpaces = strings.NewReplacer("&nbsp;", " ", "\u2060", "\u200b")

func plain(line string) string {
	return strings.TrimSpace(typed.PlainSpaces(oddSpaces.Replace(line)))
}

// parseRest reads what follows the name. It reports false if the name turns out to be part of a longer word.
func (n Names) parseRest(rest string, below []markdown.Line) (Command, bool) {
	switch {
	case strings.HasPrefix(rest+" ", ": ") || strings.HasPrefix(rest+" ", ". "): // as in a sentence
		rest = rest[1:]
	case rest == "" || strings.HasPrefix(rest, " ") || strings.HasPrefix(rest, ",") || strings.HasPrefix(rest, "，"):
	case rest[0] == '_' || rest[0] == '.':
		return Command{}, false
	default:
		return Command{Mistake: "a space must follow " + n.Code()}, true
	}
	rest = strings.TrimSpace(rest)
	if inner := enclosed.FindStringSubmatch(rest); inner != nil {
		rest = inner[1] + inner[2]
	}
	words := typed.Words(rest)
	c := n.parseArguments(words)
	if c.Help || c.Mistake != "" {
		return c, true
	}
	more, below := continuation(below, len(c.Words) > 0)
	c = n.parseArguments(append(words, more...))
	switch next := firstWord(below); {
	case c.Mistake != "":
		return c, true
	case len(c.Words) > 0:
	case looksLikeRelease(next):
		return Unclear(next), true
	case slices.ContainsFunc(words, isFiller) || strings.ContainsAny(rest, "?？"):
		return Command{Mistake: "no branch follows. Name one on the command's own line, as in " + n.Code("release/1.0")}, true
	}
	c.Below = suspects(below, c.Words)
	return c, true
}

var enclosed = regexp.MustCompile(`^(?:\[([^][]*)\]|\(([^()]*)\))$`)

// Unclear answers a command that has another branch in the text below it.
func Unclear(branch string) Command {
	return Command{Mistake: "it is not clear whether " + markdown.Code(branch) + " below the command is a target. " +
		"Put every target on the command's own line, and post it in a comment of its own"}
}

func isFiller(word string) bool { return strings.EqualFold(strings.TrimSuffix(word, ":"), "to") }

func (n Names) parseArguments(words []string) Command {
	var c Command
	for i, word := range words {
		// Phones and editors turn two hyphens into a dash.
		bare := strings.TrimLeft(word, "-–—")
		option, isOption := strings.TrimRight(strings.ToLower(bare), "?"), bare != word
		keyword := !isOption && len(c.Words) == 0 && !c.Disable
		switch {
		case isOption && option == "now":
			c.Now = true
		case isOption && option == "with-prerequisites":
			c.WithPrerequisites = true
		case isOption && option == "resolve":
			c.Resolve = true
		case isOption && option == "force":
			c.Force = true
		case option == "help" && (isOption || keyword), isOption && option == "h":
			return Command{Help: true}
		case isOption:
			return Command{Mistake: markdown.Code(word) + " is not an option of " + n.Code() +
				"; there are `--now`, `--with-prerequisites`, `--resolve` and `--force`"}
		case keyword && option == "disable":
			c.Disable = true
		case len(c.Words) == 0 && isFiller(word), option == "and" && len(c.Words) > 0 && i < len(words)-1:
		default:
			branch, mistake := readBranch(word, len(words) == 1)
			if mistake != "" {
				return Command{Mistake: markdown.Code(word) + mistake}
			}
			if branch != "" {
				c.Words = append(c.Words, branch)
			}
		}
	}
	if c.Disable && (c.Now || c.WithPrerequisites || c.Force || c.Resolve) {
		return Command{Mistake: n.Code("disable") + " takes no options"}
	}
	return c
}

// brokenEmphasis is a pair of stars at an end of a word, where it is not a glob's "any folders".
var brokenEmphasis = regexp.MustCompile(`^\*\*[^/]|[^/:]\*\*$|^\*+$`)

// readBranch takes a question mark for punctuation. As a wildcard, it would make release/1.1? mean release/1.10.
func readBranch(word string, alone bool) (branch, mistake string) {
	unasked := strings.TrimRight(word, "?？")
	branch = strings.TrimRight(typed.Unquote(unasked), "?？")
	cutShort := branch != word && branch != "" && strings.ContainsAny(branch[len(branch)-1:], "./-_:")
	switch {
	case brokenEmphasis.MatchString(branch) && (!alone || strings.Trim(branch, "*") != ""):
		return "", " has stars that may be meant as bold or as a glob. Write the branch without them, or a glob with one `*`"
	case cutShort, strings.ContainsAny(branch, "?[") && !strings.Contains(branch, "*"):
		return "", " is not a branch, and a glob in a comment needs a `*`"
	}
	return branch, ""
}
