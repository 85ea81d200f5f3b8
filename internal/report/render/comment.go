package render

import (
	"cmp"
	"slices"

	"github.com/org/backport-action/backport"
	"github.com/org/backport-action/internal/forge"
	"github.com/org/backport-action/internal/markdown"
)

// Comment returns the text of a status comment, in at most limit bytes.
func (l Links) Comment(author forge.User, results []backport.Result, limit int) string {
	table := l.table(results, false, longestReason)
	for reason := longestReason / 2; len(table) > limit/2 && reason >= shortestReason; reason /= 2 {
		table = l.table(results, false, reason)
	}
	const overflow = "The rest does not fit here. Ask for one target alone, and that run's summary explains it."
	return fit(markdown.Paragraphs("### Backports", mention(author, results), table), limit, overflow, func(mostFiles int) []string {
		return l.conflicts(results, false, mostFiles)
	})
}

func mention(author forge.User, results []backport.Result) string {
	if author.Bot {
		author.Login = ""
	}
	var people []string
	for _, r := range results {
		if login := cmp.Or(r.Ask.By, author.Login); Calls(r, results) && login != "" && !slices.Contains(people, "@"+login) {
			people = append(people, "@"+login)
		}
	}
	if len(people) == 0 {
		return ""
	}
	return andList(people) + ", this needs you."
}
