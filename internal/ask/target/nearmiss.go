package target

import (
	"fmt"
	"regexp"
	"strings"

	"github.com/org/backport-action/internal/forge"
	"github.com/org/backport-action/internal/markdown"
	"github.com/org/backport-action/internal/typed"
)

// After a hyphen or a slash, or before more words, only a name with a number counts: backport-done and
// backport not needed are other things.
var almostRequest = regexp.MustCompile(
	`(?i)^back-?port(?:(?: ?[:=] ?| )(?:to:? )?(?:(\S+)|(\S*\d[^ ,]*),? .+)|[-/_](?:to[-/_ ])?(\S*\d\S*))$`)

// nearMiss returns the target that a label seems to ask for, although it is no request.
func (n Naming) nearMiss(label string) (string, bool) {
	if _, request := n.LabelTarget(label); request || n.IsStateLabel(label) {
		return "", false
	}
	plain := strings.Join(strings.Fields(typed.PlainSpaces(label)), " ")
	if name, request := n.LabelTarget(plain); request {
		return name, true
	}
	m := almostRequest.FindStringSubmatch(plain)
	if m == nil {
		return "", false
	}
	return m[1] + m[2] + m[3], true
}

// NoteNearMisses names the labels of a pull request that look like requests and are none.
func (f *Finder) NoteNearMisses(pull forge.Pull) {
	for _, label := range pull.Labels {
		name, near := f.naming.nearMiss(label)
		if !near {
			continue
		}
		why := "it does not match `label_pattern`"
		if strings.Join(strings.Fields(typed.PlainSpaces(label)), " ") != label {
			why = "it has an odd or invisible space"
		}
		f.note(fmt.Sprintf("The label %s on #%d is a near miss, and asks for no backport: %s. A label such as %s would.",
			markdown.Code(label), pull.Number, why, markdown.Code(requestLabelPrefix+name)))
	}
}
