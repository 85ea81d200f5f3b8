package inputs

import (
	"fmt"
	"regexp"
	"strings"

	"github.com/org/backport-action/internal/markdown"
)

type commitList []string

var commitPattern = regexp.MustCompile(`^(?:\S+/commits?/)?([0-9a-f]{7,64})/?(?:[?#]\S*)?$`)

func (l *commitList) EnvDecode(text string) error {
	words := items(text)
	if len(words) > maxPulls {
		return fmt.Errorf("it has over %d commits. Ask for fewer at a time", maxPulls)
	}
	for _, word := range words {
		m := commitPattern.FindStringSubmatch(strings.ToLower(word))
		if m == nil {
			return fmt.Errorf("%s is no commit's hash or URL. Give each commit by at least 7 digits of its hash", markdown.Code(word))
		}
		*l = append(*l, m[1])
	}
	return nil
}
