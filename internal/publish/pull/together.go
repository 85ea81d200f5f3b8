package pull

import (
	"fmt"
	"strings"

	"github.com/org/backport-action/internal/change/presence"
	"github.com/org/backport-action/internal/forge"
	"github.com/org/backport-action/internal/git"
)

// Reverted is a carried original, and the commit that reverted it on its base.
type Reverted struct {
	Original forge.Pull
	By       git.Commit
}

// carriedRevertsNote is "" if none was reverted.
func carriedRevertsNote(b Backport) string {
	if len(b.CarriedReverts) == 0 {
		return ""
	}
	const most = 10
	var reverts []string
	for _, r := range b.CarriedReverts[:min(len(b.CarriedReverts), most)] {
		reverts = append(reverts, forge.NameOf(r.Original, b.Repo)+" by "+forge.DescribeCommit(r.By, r.Original.Repo, b.Repo))
	}
	if more := len(b.CarriedReverts) - most; more > 0 {
		reverts = append(reverts, fmt.Sprintf("and %d more", more))
	}
	return carriedRevertNote + strings.Join(reverts, ", ") + ".** Check that it is still wanted here."
}

// carriesReverted reports whether a backport's notes say that a carried original was reverted.
func carriesReverted(backport forge.Pull) bool {
	return withoutNotes(backport.Body, carriedRevertNote) != backport.Body
}

func togetherNote(b Backport) string {
	names := make([]string, len(b.Carried))
	for i, original := range b.Carried {
		names[i] = forge.NameOf(original, b.Repo)
	}
	return presence.IncludesNote + strings.Join(names, ", ") + presence.TogetherEnd
}

// Carried returns the IDs of the older originals that a backport's notes say it was asked for together with.
func Carried(backport forge.Pull) []string {
	notes := strings.TrimSuffix(backport.Body, withoutNotes(backport.Body, allNotes...))
	var ids []string
	for line := range strings.Lines(notes) {
		list, found := strings.CutSuffix(strings.TrimSpace(line), presence.TogetherEnd)
		if !found || !strings.HasPrefix(line, presence.IncludesNote) {
			continue
		}
		for name := range strings.SplitSeq(strings.TrimPrefix(list, presence.IncludesNote), ", ") {
			ids = append(ids, name[strings.LastIndexAny(name, "#@")+1:])
		}
	}
	return ids
}
