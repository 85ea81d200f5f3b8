package presence

import (
	"maps"
	"regexp"
	"slices"
	"strings"

	"github.com/agnivade/levenshtein"

	"github.com/org/backport-action/internal/forge"
	"github.com/org/backport-action/internal/git"
	"github.com/org/backport-action/internal/markdown"
)

const (
	copyWord = `(?:cherry[ -]?pick|pick|back-?port)(?:ed|s)?\b`
	// A sentence may be wrapped, but does not go on after an empty line.
	wordGap = `(?:[ \t-]+|[ \t]*\r?\n[ \t]*)`
)

var (
	beforeCopyWord = regexp.MustCompile(`(?i)\b(p[a-z]{3,9})(?:,? \(?(?:manual|clean|adapted)(?:ly)?\)?)?` + wordGap + copyWord)
	fraction       = regexp.MustCompile(`/\d\)`)
	partialAfter   = regexp.MustCompile(`(?i)[(\[]partial(?:ly)?(?:[)\]]| #\d| of\b)|` +
		copyWord + `(?:,|:| is| was)?\s+(?:only )?partial(?:ly)?\b|` +
		copyWord + `(?:[ -]of:?| from commit)? ` + itemPattern + `\)?[,:;]? (?:- )?\(?(?:only )?` +
		`(?:partial(?m:[ \t\r]*$|[.,;])|partially\b|partly\b|in part\b|part \d|\d/\d\))`)
)

// countPartials counts the places where a text speaks of a partial pick or backport. It allows for a
// slip such as "parital", since to miss the word would lose the rest of the fix.
func countPartials(text string) int {
	// The expressions are slow, so they get only text that has a word which they need.
	count, lower := 0, strings.ToLower(text)
	if strings.Contains(lower, "partial") || hasCopyWord(lower) && (strings.Contains(lower, "part") || fraction.MatchString(lower)) {
		count = len(partialAfter.FindAllString(text, -1))
	}
	for paragraph := range strings.SplitSeq(lower, "\n\n") {
		if !hasCopyWord(paragraph) {
			continue
		}
		for _, m := range beforeCopyWord.FindAllStringSubmatch(paragraph, -1) {
			word := strings.TrimSuffix(m[1], "ly")
			if levenshtein.ComputeDistance(word, "partial") <= 2 || word == "part" {
				count++
			}
		}
	}
	return count
}

func hasCopyWord(lower string) bool {
	return strings.Contains(lower, "pick") || strings.Contains(lower, "backport") || strings.Contains(lower, "back-port")
}

// calledPartialBy reports whether a pull request says that it is a partial backport, and not of another change.
func (c change) calledPartialBy(pull forge.Pull) bool {
	if textOf(pull).partials <= c.partials {
		return false
	}
	return slices.ContainsFunc(append(markdown.ProseLines(pull.Body), pull.Title), func(line string) bool {
		named := forge.Refs(line, pull.Repo)
		return countPartials(line) > 0 && (len(named) == 0 || shareRef(named, c.refs))
	})
}

// followWhole is follow without the commits that came with such a pull request, which need not say it again.
// The descriptions are read only if a copy is found.
func (t *trace) followWhole(commits []statement, known map[git.Hash]bool, pulls []forge.Pull) *trace {
	fresh := *t
	fresh.copied, fresh.carriers, fresh.carrierRefs = maps.Clone(t.copied), slices.Clone(t.carriers), slices.Clone(t.carrierRefs)
	if len(t.follow(commits, known).pieces) == 0 {
		return t
	}
	if whole := t.withoutPartial(commits, pulls); len(whole) < len(commits) {
		return fresh.follow(whole, known)
	}
	return t
}

func (t *trace) withoutPartial(commits []statement, pulls []forge.Pull) []statement {
	dropped := map[git.Hash]bool{}
	for _, pull := range pulls {
		merge, onBranch := t.ancestry.commits[pull.MergeCommit]
		if onBranch && pull.Merged() && t.change.calledPartialBy(pull) {
			dropped[merge.Hash] = true
			maps.Copy(dropped, t.ancestry.broughtBy(merge.Commit))
		}
	}
	return slices.DeleteFunc(slices.Clone(commits), func(s statement) bool { return dropped[s.Hash] && s.targets == 0 && !s.reverts.any() })
}
