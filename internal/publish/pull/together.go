package pull

import (
	"strings"

	"github.com/org/backport-action/internal/change/presence"
	"github.com/org/backport-action/internal/forge"
)

const togetherEnd = "**, as they were asked for together."

func togetherNote(b Backport) string {
	names := make([]string, len(b.Carried))
	for i, original := range b.Carried {
		names[i] = forge.NameOf(original, b.Repo)
	}
	return presence.IncludesNote + strings.Join(names, ", ") + togetherEnd
}

// Carried returns the IDs of the older originals that a backport's notes say it was asked for together with.
func Carried(backport forge.Pull) []string {
	notes := strings.TrimSuffix(backport.Body, withoutNotes(backport.Body, allNotes...))
	var ids []string
	for line := range strings.Lines(notes) {
		list, found := strings.CutSuffix(strings.TrimSpace(line), togetherEnd)
		if !found || !strings.HasPrefix(line, presence.IncludesNote) {
			continue
		}
		for name := range strings.SplitSeq(strings.TrimPrefix(list, presence.IncludesNote), ", ") {
			ids = append(ids, name[strings.LastIndexAny(name, "#@")+1:])
		}
	}
	return ids
}
