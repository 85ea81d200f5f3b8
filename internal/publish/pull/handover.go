package pull

import (
	"context"
	"strings"

	"github.com/org/backport-action/internal/forge"
	"github.com/org/backport-action/internal/markdown"
)

// handOverMarker ends the description of a person's backport whose extras are left to the action. It is stored.
const handOverMarker = forge.MarkerPrefix + "adopt -->"

// HandedOver reports whether the person who opened a backport has left its extras to the action.
func HandedOver(pull forge.Pull) bool {
	return strings.HasSuffix(strings.TrimSpace(pull.Body), handOverMarker)
}

// HandOver leaves the extras that the token could not set to the action.
func (p Publisher) HandOver(ctx context.Context, pull forge.Pull) error {
	if HandedOver(pull) {
		return nil
	}
	return p.GitHub.EditPull(ctx, pull, pull.Title, withHandOver(pull.Body))
}

func withHandOver(body string) string {
	const ending = "\n\n" + handOverMarker
	return markdown.Shorten(body, maxBody-len(ending)) + ending
}
