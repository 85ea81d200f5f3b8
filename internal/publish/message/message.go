// Package message writes the messages of a backport's commits, and of its squash. Its functions are pure.
package message

import (
	"fmt"
	"regexp"

	"github.com/org/backport-action/internal/change/pick"
	"github.com/org/backport-action/internal/change/seal"
	"github.com/org/backport-action/internal/forge"
	"github.com/org/backport-action/internal/git"
)

// A Destination says where a commit goes, for its trailers.
type Destination struct {
	Repo   git.Repo
	Branch string
	// BaseVersion is the version of the original's base, or "".
	BaseVersion string
	// SignOff is "Name <address>" for a Signed-off-by trailer, or "".
	SignOff string
}

const fromKey = "Backported-from: "

var bareNumber = regexp.MustCompile(`^\d{1,6}$`) // a longer one may be a hash

var inheritedOriginal = regexp.MustCompile(`(?i)^Backport-of[ \t]*:[ \t]*`)

// For returns the whole message of a picked commit: its own, the cherry-pick line, and one block of trailers.
func For(picked pick.Picked, to Destination) string {
	original, text := picked.From.Pull, seal.WithoutTrailer(picked.Source.Message)
	if picked.Squashed {
		text = original.Title + "\n\n" + SquashBody(picked.From.Steps.Commits())
		if !to.Repo.Is(original.Repo) {
			text = forge.QualifyRefs(text, original.Repo)
		}
	}
	m := parse(text)
	if picked.Source.Hash != "" {
		m.origin = fmt.Sprintf("(cherry picked from commit %s)", picked.Source.Hash)
	}
	for i, trailer := range m.trailers {
		// An inherited "#1" would tell another repository that it has its own #1.
		if key := inheritedOriginal.FindString(trailer); key != "" && !to.Repo.Is(original.Repo) {
			value := trailer[len(key):]
			if bareNumber.MatchString(value) {
				value = "#" + value
			}
			m.trailers[i] = key + forge.QualifyRefs(value, original.Repo)
		}
	}
	from := original.Base.Name
	if to.BaseVersion != "" {
		from += " (" + to.BaseVersion + ")"
	}
	of := forge.NameOf(original, to.Repo)
	if original.Lone() {
		of = forge.IDOf(original)
	}
	m.trailers = append(m.trailers,
		fromKey+from,
		"Backported-to: "+to.Branch,
		"Backport-of: "+of)
	if to.SignOff != "" {
		m.trailers = append(m.trailers, "Signed-off-by: "+to.SignOff)
	}
	return m.String()
}
