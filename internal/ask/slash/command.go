// Package slash finds the /backport commands in a comment.
package slash

import (
	"regexp"
	"slices"
	"strings"
	"unicode"

	"github.com/org/backport-action/internal/markdown"
)

// Usage shows every form of the command.
const Usage = `/backport release/1.0 release/1.1           to these branches
/backport                                   to the targets of its labels and milestone, else the default
/backport other-repo master                 to another repository; also other-repo:master
/backport --now release/1.0                 without waiting for the soak
/backport --with-prerequisites release/1.0  with the earlier pull requests that it needs
/backport --resolve release/1.0             settle a conflict in which the changes only touch
/backport --force release/1.0               although a message says that the branch has it
/backport disable release/1.0               take a request back; without a branch, all of them
/backport help`

const name = "/backport"

// A Command is one /backport line.
type Command struct {
	Help, Disable          bool
	Now, WithPrerequisites bool
	Force, Resolve         bool
	// Words are the targets. Only the branches that exist can tell whether the first is a repository.
	Words []string
	// Mistake says what is wrong with the line, if anything is.
	Mistake string
}

// Parse returns the commands in a comment, in order.
func Parse(comment string) []Command {
	var commands []Command
	for _, line := range markdown.ProseLines(comment) {
		if len(line) < len(name) || !strings.EqualFold(line[:len(name)], name) {
			continue
		}
		rest := line[len(name):]
		if strings.HasPrefix(rest+" ", ": ") || rest == "." { // as in a sentence
			rest = rest[1:]
		}
		switch {
		case rest == "" || strings.TrimLeftFunc(rest, unicode.IsSpace) != rest:
			commands = append(commands, parseArguments(Words(rest)))
		case rest[0] == ':' || rest[0] == '=': // the form of a label
			commands = append(commands, Command{Mistake: "a space must follow `/backport`"})
		}
	}
	return commands
}

func parseArguments(words []string) Command {
	var c Command
	for _, word := range words {
		// Phones and editors turn two hyphens into a dash.
		bare := strings.TrimLeft(word, "-–—")
		option, isOption := strings.ToLower(bare), bare != word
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
			return Command{Mistake: markdown.Code(word) +
				" is not an option of `/backport`; there are `--now`, `--with-prerequisites`, `--resolve` and `--force`"}
		case keyword && option == "disable":
			c.Disable = true
		default:
			c.Words = append(c.Words, word)
		}
	}
	if c.Disable && (c.Now || c.WithPrerequisites || c.Force || c.Resolve) {
		return Command{Mistake: "`/backport disable` takes no options"}
	}
	return c
}

var wordsInSpan = regexp.MustCompile("(^|\\s)`([^`\\s][^`]*\\s[^`]*[^`\\s])`($|[\\s.,])")

// Words splits a list on commas and white space, and removes the quotes, backticks and full stop
// that people put round a name. No branch can end with a full stop.
func Words(list string) []string {
	list = wordsInSpan.ReplaceAllString(list, "$1$2$3")
	separates := func(r rune) bool { return r == ',' || r == '\u200b' || r == '\ufeff' || unicode.IsSpace(r) }
	words := strings.FieldsFunc(list, separates)
	for i, word := range words {
		words[i] = unquote(strings.TrimSuffix(word, "."))
	}
	return slices.DeleteFunc(words, func(word string) bool { return word == "" })
}

func unquote(word string) string {
	for _, quotes := range [][2]string{{"`", "`"}, {`"`, `"`}, {"'", "'"}, {"“", "”"}, {"‘", "’"}} {
		if inner, opened := strings.CutPrefix(word, quotes[0]); opened {
			if inner, closed := strings.CutSuffix(inner, quotes[1]); closed {
				return unquote(inner)
			}
		}
	}
	return word
}
