package render

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/org/backport-action/backport"
	"github.com/org/backport-action/internal/command"
	"github.com/org/backport-action/internal/markdown"
)

// Comment returns the text of a status comment, in at most limit bytes.
func (s Site) Comment(author backport.User, results []backport.Result, limit int) string {
	text := paragraphs("### Backports", s.table(results, false), mention(author, results))
	if len(text) > limit {
		return strings.ToValidUTF8(text[:limit], "")
	}
	return s.withConflicts(text, results, limit, "More targets conflict than fit here. Ask for one of them alone, and that run's summary explains it.")
}

// withConflicts adds as many explanations to text as fit.
func (s Site) withConflicts(text string, results []backport.Result, limit int, overflow string) string {
	for _, r := range results {
		if r.Conflict == nil {
			continue
		}
		section := s.conflict(r)
		if len(text)+len(section)+len(overflow)+4 > limit {
			return paragraphs(text, overflow)
		}
		text = paragraphs(text, section)
	}
	return text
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
		if reason := markdown.Sentence(r.Reason); !slices.Contains(reasons, reason) && len(reasons) < 20 {
			reasons = append(reasons, reason)
		}
	}
	return paragraphs(addressed(asker, "that could not be done."), paragraphs(reasons...), fold("The forms of the command", usage()))
}

// Help answers "/backport help".
func Help(asker string) string {
	return paragraphs(addressed(asker, "a command starts a line, and one comment may hold several. "+
		"On an open pull request, the backport follows the merge."), usage())
}

// Refusal answers a command from someone who may not give one.
func Refusal(asker string) string {
	return addressed(asker, "only people with write access to this repository can use `/backport`. Ask a maintainer.")
}

func usage() string { return markdown.Block("text", command.Usage) }

func addressed(login, sentence string) string {
	if login == "" {
		return strings.ToUpper(sentence[:1]) + sentence[1:]
	}
	return fmt.Sprintf("@%s, %s", login, sentence)
}
