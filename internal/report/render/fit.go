package render

import (
	"strings"

	"github.com/org/backport-action/internal/markdown"
)

// A reason quotes other people's text, which has no bound. These are in characters.
const (
	longestReason  = 1000
	shortestReason = 100
)

// fit returns text and its sections in at most limit bytes. The lists of files are shortened first,
// since the next step for every target matters more than every file of one. Then whole sections go,
// and last, whole lines of text.
func fit(text string, limit int, overflow string, sections func(mostFiles int) []string) string {
	var kept []string
	for _, mostFiles := range []int{listedFiles, 20, unfoldedFiles, 1} {
		kept = sections(mostFiles)
		if whole := markdown.Paragraphs(text, markdown.Paragraphs(kept...)); len(whole) <= limit {
			return whole
		}
	}
	room := max(0, limit-len("\n\n"+overflow))
	if len(text) > room {
		return markdown.Paragraphs(strings.TrimSpace(text[:strings.LastIndexByte(text[:room], '\n')+1]), overflow)
	}
	for _, section := range kept {
		if len(text)+len("\n\n"+section) <= room {
			text = markdown.Paragraphs(text, section)
		}
	}
	return markdown.Paragraphs(text, overflow)
}
