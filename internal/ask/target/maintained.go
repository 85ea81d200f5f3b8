package target

import (
	"context"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/org/backport-action/internal/fault"
	"github.com/org/backport-action/internal/forge"
	"github.com/org/backport-action/internal/markdown"
)

// Maintains reports whether a branch still gets fixes.
func (n Naming) Maintains(target forge.Target) bool {
	return len(n.Maintained) == 0 || slices.ContainsFunc(n.Maintained, func(name string) bool {
		kept, _ := n.Parse(name) // one in a repository that is not allowed matches no target
		return kept.Repo.Is(target.Repo) && matchBranch(kept.Branch, target.Branch)
	})
}

// keepMaintained narrows what a glob has matched. If nothing is left, the error says so.
func (n Naming) keepMaintained(glob forge.Target, branches []forge.Branch) ([]forge.Branch, error) {
	branches = slices.DeleteFunc(branches, func(b forge.Branch) bool {
		return !n.Maintains(forge.Target{Repo: glob.Repo, Branch: b.Name})
	})
	if len(branches) == 0 {
		return nil, fault.New(fault.Unmaintained, fmt.Sprintf(
			"every branch that %s matches is out of maintenance: `maintained` has only %s",
			markdown.Code(glob.String()), markdown.Codes(n.Maintained)))
	}
	return branches, nil
}

// plainVersion is what a glob's wildcard stands for in a release's own branch: 2.0, v2 or 2.x, but not 2.1-rc.
var plainVersion = regexp.MustCompile(`(?i)^[./_-]?v?(\d+|x)([._-](\d+|x))*$`)

// Default returns the one branch that the default target stands for: the highest plain version, else the highest.
func (f *Finder) Default(ctx context.Context, name string) []Match {
	matches := f.Resolve(ctx, name, ByHand)
	slices.SortStableFunc(matches, func(a, b Match) int { return CompareVersions(a.Target.Branch, b.Target.Branch) })
	for _, m := range slices.Backward(matches) {
		ending := m.Pattern[strings.LastIndexAny(m.Pattern, "*?]")+1:]
		if plainVersion.MatchString(strings.TrimSuffix(strings.TrimPrefix(m.Target.Branch, literalPrefix(m.Pattern)), ending)) {
			return []Match{m}
		}
	}
	return matches[max(len(matches)-1, 0):]
}
