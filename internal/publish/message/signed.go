package message

import (
	"slices"
	"strings"
)

// WithTrailer adds a trailer to a message that [For] wrote, just before those of the backport.
func WithTrailer(text, trailer string) string {
	m := parse(text)
	at := len(m.trailers)
	for i, existing := range m.trailers {
		if strings.HasPrefix(existing, fromKey) {
			at = i
		}
	}
	m.trailers = slices.Insert(m.trailers, at, trailer)
	return m.String()
}

// CoAuthor returns the trailer that credits "Name <address>".
func CoAuthor(who string) string { return "Co-authored-by: " + who }
