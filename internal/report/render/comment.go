package render

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/org/backport-action/backport"
	"github.com/org/backport-action/internal/ask/slash"
	"github.com/org/backport-action/internal/markdown"
)

// Comment returns the text of a status comment, in at most limit bytes.
func (s Site) Comment(author backport.User, results []backport.Result, limit int) string {
	table := s.table(results, false, longestReason)
	for reason := longestReason / 2; len(table) > limit/2 && reason >= shortestReason; reason /= 2 {
		table = s.table(results, false, reason)
	}
	const overflow = "The rest does not fit here. Ask for one target alone, and that run's summary explains it."
	return fit(markdown.Paragraphs("### Backports", mention(author, results), table), limit, overflow, func(mostFiles int) []string {
		return s.conflicts(results, false, mostFiles)
	})
}

func mention(author backport.User, results []backport.Result) string {
	if author.Bot {
		author.Login = ""
	}
	var people []string
	for _, r := range results {
		if login := cmp.Or(r.Ask.By, author.Login); r.NeedsPerson() && login != "" && !slices.Contains(people, "@"+login) {
			people = append(people, "@"+login)
		}
	}
	if len(people) == 0 {
		return ""
	}
	return andList(people) + ", this needs you."
}

// Mistakes answers requests that could not be understood.
func Mistakes(asker string, results []backport.Result) string {
	var reasons []string
	for _, r := range results {
		if reason := markdown.Sentence(markdown.Shorten(r.Reason, longestReason/2)); !slices.Contains(reasons, reason) && len(reasons) < 20 {
			reasons = append(reasons, reason)
		}
	}
	return markdown.Paragraphs(addressed(asker, "that could not be done."), markdown.Paragraphs(reasons...), fold("The forms of the command", usage()))
}

// Help answers "/backport help".
func Help(asker string) string {
	return markdown.Paragraphs(addressed(asker, "a command starts a line, and one comment may hold several. "+
		"On an open pull request, the backport follows the merge."), usage())
}

// Refusal answers a command from someone who may not give one.
func Refusal(asker string) string {
	return addressed(asker, "only people with write access to this repository can use `/backport`. Ask a maintainer.")
}

func usage() string { return markdown.Block("text", slash.Usage) }

func addressed(login, sentence string) string {
	if login == "" {
		return strings.ToUpper(sentence[:1]) + sentence[1:]
	}
	return fmt.Sprintf("@%s, %s", login, sentence)
}
