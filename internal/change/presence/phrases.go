package presence

import (
	"regexp"
	"slices"
	"strings"

	"github.com/org/backport-action/internal/forge"
	"github.com/org/backport-action/internal/git"
)

const (
	hashPattern = `[0-9a-f]{7,64}\b`
	// An item may be a Markdown link, or a commit's URL.
	itemPattern = `\[?(?:` + forge.LinkPattern + `\b|(?:https?://\S+/commit/)?` + hashPattern + `)(?:\]\([^)\s]*\))?`
	listPattern = itemPattern + `(?:(?:,? and |, ?| & | )` + itemPattern + `)*`
)

// Each of these must match at the start of a line, and captures the hashes or references that it names.
var (
	// These two are what the action writes itself.
	pickedLine  = phrase(`\(?cherry[ -]picked from commit (` + hashPattern + `)`)
	trailerLine = phrase(`Backport-of:[ \t]*(` + listPattern + `|\d+$)`)

	otherPhrases = []*regexp.Regexp{
		phrase(`(?:(?:this is an? )?(?:automated|automatic) )?(?:back-?port|cherry[ -]?pick)(?:[ -]of:?)? ` +
			`(?:pull request |PR |commit )?(` + listPattern + `)`),
		phrase(`\(?backported from commit (` + hashPattern + `)`),
		phrase(`commit (` + hashPattern + `) upstream\b`),
		phrase(`\[ ?upstream commit (` + hashPattern + `) ?\]`),
	}
)

func phrase(pattern string) *regexp.Regexp { return regexp.MustCompile(`(?i)^` + pattern) }

var (
	linePrefix  = regexp.MustCompile(`^\[[^\]]*\]:? *`)
	decoration  = regexp.MustCompile(`^(?:#+ +)?(?:\*\*|__)?`) // of a heading, or bold
	parentheses = regexp.MustCompile(`\(([^()]*)\)`)
	namedHash   = regexp.MustCompile(`(?i)(?:^|[ ,\[]|/commit/)(` + hashPattern + `)`)
	digitsOnly  = regexp.MustCompile(`^\d+$`)

	// yetToCome follows the words in a sentence about a backport that has not been made.
	yetToCome = regexp.MustCompile(`(?i)^(?: to \S+)? (?:will (?:follow|come|be done)|(?:is|are) (?:still|not|needed|required|pending|next)|` +
		`(?:comes?|follows?) (?:later|next|separately)|to follow|later|first|(?:has|have) to|must|failed)\b`)
	// runsOn ends a line whose sentence goes on in the next, which then only seems to start with the words.
	runsOn = regexp.MustCompile(`(?i)(?:\b(?:the|for|before|after|to|needs?|requires?|future|later|upcoming|not)|` +
		`\b(?:for|before|after|to|needs?|requires?|not|in|by|with|without) an?)$`)
)

// claims are what a text says that it is a copy of.
type claims struct {
	hashes []string // in lower case, perhaps abbreviated
	pulls  []forge.Ref
}

// add takes a line, or the words in a pair of parentheses, of a text written in repo.
func (c *claims) add(line string, repo git.Repo, phrases ...*regexp.Regexp) {
	line = decoration.ReplaceAllString(strings.TrimSpace(line), "")
	for {
		for _, p := range phrases {
			if m := p.FindStringSubmatch(line); m != nil {
				if !yetToCome.MatchString(line[len(m[0]):]) {
					c.addItems(m[1], repo)
				}
				return
			}
		}
		prefix := linePrefix.FindString(line)
		if prefix == "" {
			return
		}
		line = line[len(prefix):]
	}
}

func (c *claims) addItems(list string, repo git.Repo) {
	for _, m := range namedHash.FindAllStringSubmatch(list, -1) {
		// Our backport of a commit names it twice, and is the copy of one.
		if hash := strings.ToLower(m[1]); !slices.Contains(c.hashes, hash) {
			c.hashes = append(c.hashes, hash)
		}
	}
	if digitsOnly.MatchString(list) {
		list = "#" + list
	}
	c.pulls = append(c.pulls, forge.Refs(list, repo)...)
}

// claimsIn reads the words that start a line, or stand in parentheses in the headline.
func claimsIn(headline string, lines []string, repo git.Repo) claims {
	phrases := append([]*regexp.Regexp{pickedLine, trailerLine}, otherPhrases...)
	var c claims
	// A revert quotes the subject that it undoes, with whatever that claimed.
	headline = ownWords(headline)
	c.add(headline, repo, phrases...)
	for _, m := range parentheses.FindAllStringSubmatch(headline, -1) {
		c.add(m[1], repo, phrases...)
	}
	for i, line := range lines {
		if i == 0 || !continues(lines[i-1], line) {
			c.add(line, repo, phrases...)
		}
	}
	return c
}

// continues reports whether a line is the rest of a sentence that was wrapped.
func continues(previous, line string) bool {
	line = strings.TrimSpace(line)
	return line != "" && 'a' <= line[0] && line[0] <= 'z' && runsOn.MatchString(strings.TrimSpace(previous))
}

// ownClaimsIn reads only the lines that the action writes.
func ownClaimsIn(lines []string, repo git.Repo) claims {
	var c claims
	for _, line := range lines {
		c.add(line, repo, pickedLine, trailerLine)
	}
	return c
}

// namesHash reports whether one of the hashes, which may be abbreviated, is that of the commit.
func namesHash(hashes []string, commit git.Hash) bool {
	return commit != "" && slices.ContainsFunc(hashes, func(h string) bool { return strings.HasPrefix(string(commit), h) })
}

func shareRef(a, b []forge.Ref) bool {
	return slices.ContainsFunc(a, func(ref forge.Ref) bool { return slices.Contains(b, ref) })
}

// plainSubject returns a subject without its [prefixes] and closing numbers.
func plainSubject(subject string) string {
	words, _ := forge.SplitSubject(strings.TrimSpace(subject))
	for linePrefix.MatchString(words) {
		words = linePrefix.ReplaceAllString(words, "")
	}
	return words
}
