package backport

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/agnivade/levenshtein"
	"github.com/bmatcuk/doublestar/v4"

	"github.com/org/backport-action/internal/markdown"
)

// parseTarget reads "branch", "repo:branch" or ":branch". The branch may be a glob, or empty for
// the repository's default. With an error, the target is still fit to name in a result.
func (s Settings) parseTarget(text string) (Target, error) {
	name, branch, qualified := strings.Cut(text, ":")
	if !qualified {
		return Target{Branch: trimRefPrefix(text)}, nil
	}
	target := Target{Branch: trimRefPrefix(branch)}
	repo, allowed := s.findRepo(name)
	switch {
	case name == "" || allowed && repo.Is(s.Repo):
	case allowed:
		target.Repo = repo
	default:
		_ = target.UnmarshalText([]byte(text)) // never fails
		return target, refuse(causeNoRepo, fmt.Sprintf("the repository %s is not allowed as a target. Add it to `target_repos`, or use one of %s.",
			markdown.Code(name), markdown.Codes(s.repoNames())))
	}
	return target, nil
}

// findRepo looks among the allowed repositories. A name without an owner prefers this repository's owner.
func (s Settings) findRepo(name string) (Repo, bool) {
	repos := append([]Repo{s.Repo}, s.TargetRepos...)
	for _, matches := range []func(Repo) bool{
		func(r Repo) bool { return strings.EqualFold(r.String(), name) || r.Is(Repo{s.Repo.Owner, name}) },
		func(r Repo) bool { return strings.EqualFold(r.Name, name) },
	} {
		if i := slices.IndexFunc(repos, matches); i >= 0 {
			return repos[i], true
		}
	}
	return Repo{}, false
}

func (s Settings) repoNames() []string {
	names := []string{s.Repo.String()}
	for _, repo := range s.TargetRepos {
		names = append(names, repo.String())
	}
	return distinct(names)
}

func trimRefPrefix(branch string) string {
	for _, prefix := range []string{"refs/heads/", "refs/remotes/origin/", "origin/"} {
		if rest, ok := strings.CutPrefix(branch, prefix); ok && rest != "" {
			return rest
		}
	}
	return branch
}

// Git allows none of these in a branch's name, so they can only mean a glob.
const globCharacters = "*?["

func isGlob(branch string) bool { return strings.ContainsAny(branch, globCharacters) }

// Braces are plain characters to git and to people who name branches, but alternatives to doublestar.
var escapeBraces = strings.NewReplacer("{", `\{`, "}", `\}`).Replace

func matchBranch(pattern, name string) bool {
	if !isGlob(pattern) {
		return pattern == name
	}
	matched, _ := doublestar.Match(escapeBraces(pattern), name) // a broken glob matches nothing
	return matched
}

// literalPrefix is what every branch that pattern matches starts with.
func literalPrefix(pattern string) string {
	if i := strings.IndexAny(pattern, globCharacters); i >= 0 {
		return pattern[:i]
	}
	return pattern
}

// nearest returns the few names that are most like word.
func nearest(word string, names []string) []string {
	word = strings.ToLower(markdown.Shorten(word, 255))
	distances := make(map[string]int, len(names))
	for _, name := range names {
		lower := strings.ToLower(name)
		distances[name] = levenshtein.ComputeDistance(word, lower)
		if strings.HasSuffix(lower, "/"+word) { // "1.0" for "release/1.0"
			distances[name] = 0
		}
	}
	sorted := slices.SortedFunc(slices.Values(names), func(a, b string) int {
		return cmp.Or(cmp.Compare(distances[a], distances[b]), compareVersions(b, a))
	})
	return sorted[:min(len(sorted), 3)]
}
