package render

import (
	"slices"

	"github.com/org/backport-action/backport"
	"github.com/org/backport-action/internal/ask/target"
	"github.com/org/backport-action/internal/fault"
	"github.com/org/backport-action/internal/git"
)

// A group is one conflict on one or more targets, the highest version first. A person resolves it
// there, and the action tries that resolution on the others.
type group []backport.Result

func groupsOf(results []backport.Result) []group {
	var groups []group
	for _, r := range results {
		if r.Conflict == nil || r.Carrier != "" { // its carrier's is explained
			continue
		}
		if at := slices.IndexFunc(groups, func(g group) bool { return sameConflict(g[0], r) }); at >= 0 {
			groups[at] = append(groups[at], r)
		} else {
			groups = append(groups, group{r})
		}
	}
	for _, g := range groups {
		slices.SortStableFunc(g, func(a, b backport.Result) int { return target.CompareVersions(b.Target.Branch, a.Target.Branch) })
	}
	return groups
}

func sameConflict(a, b backport.Result) bool {
	sameFile := func(a, b git.ConflictedFile) bool { return a.Path == b.Path && a.Kind == b.Kind }
	sameForm := a.Preview() == b.Preview() && a.Conflict.Drafted == b.Conflict.Drafted && (a.Number == 0) == (b.Number == 0)
	sameForm = sameForm && a.Ask.Together+b.Ask.Together == "" && a.Conflict.Resolvable == b.Conflict.Resolvable
	return nameOf(a) == nameOf(b) && a.Target.Repo == b.Target.Repo && sameForm && len(a.Conflict.Files) > 0 &&
		slices.EqualFunc(a.Conflict.Files, b.Conflict.Files, sameFile) && a.Conflict.Omitted == b.Conflict.Omitted &&
		slices.Equal(a.Conflict.Picks, b.Conflict.Picks) && slices.Equal(a.Prerequisites, b.Prerequisites)
}

func (g group) targets() []string {
	names := make([]string, len(g))
	for i, r := range g {
		names[i] = r.Target.String()
	}
	return names
}

// resolvedElsewhere returns the row of a newer branch where a person's backport of the same original is open.
func resolvedElsewhere(r backport.Result, results []backport.Result) (backport.Result, bool) {
	at := slices.IndexFunc(results, func(other backport.Result) bool {
		return nameOf(other) == nameOf(r) && other.Status == backport.StatusExists && other.Cause == fault.ByHand &&
			other.Conflict == nil && target.CompareVersions(other.Target.Branch, r.Target.Branch) > 0
	})
	if at < 0 || r.Conflict == nil || r.Preview() || r.Ask.Together != "" {
		return backport.Result{}, false
	}
	return results[at], true
}

// reuses returns the row whose resolution the action will try for r's conflict, if there is one.
func reuses(r backport.Result, results []backport.Result) (backport.Result, bool) {
	if r.Ask.Together != "" {
		return backport.Result{}, false
	}
	if other, ok := resolvedElsewhere(r, results); ok || r.Conflict == nil || r.Preview() || len(r.Prerequisites) > 0 || r.Conflict.Resolvable {
		return other, ok
	}
	newest := r
	for _, other := range results {
		if other.Conflict != nil && sameConflict(r, other) && target.CompareVersions(other.Target.Branch, newest.Target.Branch) > 0 {
			newest = other
		}
	}
	return newest, !newest.Target.Is(r.Target)
}

// Calls reports whether r, one of an original's results, calls a person now.
func Calls(r backport.Result, results []backport.Result) bool {
	_, later := reuses(r, results)
	return r.NeedsPerson() && !later && r.Carrier == ""
}
