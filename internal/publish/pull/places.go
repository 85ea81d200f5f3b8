package pull

import (
	"fmt"
	"regexp"
	"strings"

	"github.com/org/backport-action/internal/change/resolve"
	"github.com/org/backport-action/internal/markdown"
)

const (
	settledNote = "**The action settled conflicts in which the changes only touch.**"
	placesEnd   = "<!-- end of the settled places -->"

	// maxPlaces is the room that a body keeps for the settled places, in characters.
	maxPlaces     = 24000
	maxPlaceLines = 120
	maxLineLength = 300
)

// No line of a diff can be taken for the end, since each starts with its sign.
var placeList = regexp.MustCompile(`(?s)^.*?\n` + placesEnd + `\s*`)

// placesNote shows each settled place as a diff, as far as there is room.
func placesNote(b Backport, work resolve.Result) string {
	note := settledNote + " Only the lines of " + b.link() + " were removed and added, but they may need something " +
		"that this branch lacks, so check each place."
	if proven := work.Finding.Proven; len(proven) > 0 {
		note += " It would apply cleanly after " + ListPrerequisites(proven, b.Original.Repo, b.Repo) +
			", which this does not include."
	}
	parts, room := []string{note}, maxPlaces-1000
	for i, place := range work.Places {
		shown := markdown.Paragraphs(markdown.Code(markdown.Shorten(place.Path, maxLineLength)), diffBlock(place.Diff))
		if room -= len(shown) + 2; room < 0 {
			parts = append(parts, fmt.Sprintf("There is no room for the other %d. Check all of the changed files.", len(work.Places)-i))
			break
		}
		parts = append(parts, shown)
	}
	return markdown.Paragraphs(append(parts, placesEnd)...)
}

func diffBlock(diff string) string {
	lines := strings.Split(strings.TrimSuffix(diff, "\n"), "\n")
	if more := len(lines) - maxPlaceLines; more > 0 {
		lines = append(lines[:maxPlaceLines], fmt.Sprintf("@@ and %d more lines @@", more))
	}
	for i, line := range lines {
		lines[i] = markdown.Shorten(markdown.Printable(strings.ReplaceAll(line, "\t", "    ")), maxLineLength)
	}
	return markdown.Block("diff", strings.Join(lines, "\n"))
}
