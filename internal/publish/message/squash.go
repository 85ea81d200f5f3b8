package message

import (
	"fmt"
	"strings"

	"github.com/org/backport-action/internal/change/seal"
	"github.com/org/backport-action/internal/git"
	"github.com/org/backport-action/internal/markdown"
)

// combine makes one message of several commits, as a squash does, without losing a trailer.
func combine(commits []git.Commit) message {
	var combined message
	for _, commit := range commits {
		m := parse(seal.WithoutTrailer(commit.Message))
		if len(commits) > 1 {
			m.prose = "* " + m.prose
		}
		combined.prose = markdown.Paragraphs(combined.prose, m.prose)
		combined.trailers = append(combined.trailers, m.trailers...)
	}
	return combined
}

// SquashBody is the message below the headline for a squash of a backport's commits. GitHub makes
// whoever opened the backport the author, so the real authors become co-authors.
func SquashBody(commits []git.Commit) string {
	m := combine(commits)
	if len(commits) == 1 {
		_, m.prose, _ = strings.Cut(m.prose, "\n")
		m.prose = strings.TrimLeft(m.prose, "\r\n")
	}
	var authors []string
	for _, commit := range commits {
		if seal.WithoutTrailer(commit.Message) == commit.Message { // else GitHub made it, and its message has the author
			authors = append(authors, CoAuthor(commit.Author.Who))
		}
	}
	m.trailers = append(authors, m.trailers...)
	return strings.Trim(m.String(), "\n")
}

// SquashHeadline ends the title with the backport's number, once.
func SquashHeadline(title string, number int) string {
	suffix := fmt.Sprintf("(#%d)", number)
	return strings.Join(append(strings.Fields(strings.ReplaceAll(title, suffix, "")), suffix), " ")
}
