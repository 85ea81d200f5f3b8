package inputs

import (
	"fmt"
	"slices"
	"strings"

	"github.com/org/backport-action/internal/ask/target"
	"github.com/org/backport-action/internal/markdown"
	"github.com/org/backport-action/internal/typed"
)

type aliasList target.Aliases

func (l *aliasList) EnvDecode(text string) error {
	if isNone(text) {
		return nil
	}
	var aliases target.Aliases
	for _, line := range typed.Lines(text) {
		if line == "" {
			continue
		}
		key, value, _ := strings.Cut(line, ":")
		meant, err := branches(value)
		if err != nil {
			return err
		}
		name := typed.Words(key)
		secondPair := slices.ContainsFunc(meant[:max(len(meant)-1, 0)], func(b string) bool { return strings.HasSuffix(b, ":") })
		if len(name) != 1 || len(meant) == 0 || secondPair {
			return fmt.Errorf("%s must be one name, a colon, and branches or none, on a line of its own", markdown.Code(line))
		}
		if aliases, err = target.AddAlias(aliases, name[0], slices.DeleteFunc(meant, isNone)); err != nil {
			return err
		}
	}
	*l = aliasList(aliases)
	return nil
}
