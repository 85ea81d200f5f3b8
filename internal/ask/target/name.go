// Package target turns what people write into branches: names, aliases, globs, request labels, milestones
// and titles, here or in another repository. It only reads.
package target

import (
	"cmp"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/agnivade/levenshtein"
	"github.com/bmatcuk/doublestar/v4"

	"github.com/org/backport-action/internal/fault"
	"github.com/org/backport-action/internal/forge"
	"github.com/org/backport-action/internal/git"
	"github.com/org/backport-action/internal/markdown"
	"github.com/org/backport-action/internal/template"
)

// Naming is how a project names its targets. Its methods are pure.
type Naming struct {
	Repo             git.Repo // where the originals are
	TargetRepos      []git.Repo
	PushRepo         git.Repo // the fork that takes the backports' branches, if one does
	Aliases          Aliases
	Maintained       []string          // branches and globs; empty: all
	TitlePattern     *regexp.Regexp    // nil: titles ask for nothing
	LabelPattern     *regexp.Regexp    // nil: only backport=<target> labels are requests
	MilestoneBranch  template.Template // empty: milestones name no targets
	MilestoneCascade bool
	BranchName       template.Template // of a backport
	DoneLabel        template.Template // empty: there is none
}

// Parse reads "branch", "repo:branch" or ":branch". The branch may be a glob, or empty for
// the repository's default. With an error, the target is still fit to name in a result.
func (n Naming) Parse(text string) (forge.Target, error) {
	name, branch, qualified := strings.Cut(text, ":")
	if !qualified {
		return forge.Target{Branch: git.TrimRefPrefix(text)}, nil
	}
	target := forge.Target{Branch: git.TrimRefPrefix(branch)}
	repo, allowed := n.findRepo(name)
	switch {
	case name == "" || allowed && repo.Is(n.Repo):
	case allowed:
		target.Repo = repo
	default:
		_ = target.UnmarshalText([]byte(text)) // never fails
		return target, fault.New(fault.NoRepo, fmt.Sprintf(
			"the repository %s is not allowed as a target. Add it to `target_repos`, or use one of %s.",
			markdown.Code(name), markdown.Codes(n.repoNames())))
	}
	return target, nil
}

// findRepo looks among the allowed repositories. A name without an owner prefers this repository's owner.
func (n Naming) findRepo(name string) (git.Repo, bool) {
	repos := append([]git.Repo{n.Repo}, n.TargetRepos...)
	for _, matches := range []func(git.Repo) bool{
		func(r git.Repo) bool { return forge.HasName([]string{name, n.Repo.Owner + "/" + name}, r.String()) },
		func(r git.Repo) bool { return strings.EqualFold(r.Name, name) },
	} {
		if i := slices.IndexFunc(repos, matches); i >= 0 {
			return repos[i], true
		}
	}
	return git.Repo{}, false
}

func (n Naming) repoNames() []string {
	names := []string{n.Repo.String()}
	for _, repo := range n.TargetRepos {
		names = append(names, repo.String())
	}
	return forge.DistinctNames(names)
}

// Git allows none of these in a branch's name, so they can only mean a glob.
const globCharacters = "*?["

// IsGlob reports whether a name is a pattern for branches.
func IsGlob(branch string) bool { return strings.ContainsAny(branch, globCharacters) }

// Braces are plain characters to git and to people who name branches, but alternatives to doublestar.
var escapeBraces = strings.NewReplacer("{", `\{`, "}", `\}`).Replace

func matchBranch(pattern, name string) bool {
	if !IsGlob(pattern) {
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
		return cmp.Or(cmp.Compare(distances[a], distances[b]), CompareVersions(b, a))
	})
	return sorted[:min(len(sorted), 3)]
}

// NumberInHead returns the original that a pull request's branch is named for, if branchName gives that
// name to a backport into its base. Else it returns 0.
func NumberInHead(branchName template.Template, pull forge.Pull) int {
	if !strings.HasPrefix(pull.Head.Name, template.Prefix(branchName)) {
		return 0
	}
	expressions := template.Values{template.Number: `(\d+)`, template.Target: regexp.QuoteMeta(pull.Base.Name)}
	m := append(template.Pattern(branchName, expressions).FindStringSubmatch(pull.Head.Name), "", "")
	return forge.ParseID(m[1], pull.Repo).Number // the start of a commit's hash may be all digits
}

// NamedAsBackport reports whether a pull request's branch is where ours are, and has the name of a backport to its base.
func (n Naming) NamedAsBackport(pull forge.Pull) bool {
	return pull.InReach(n.PushRepo) && NumberInHead(n.BranchName, pull) != 0
}
