package git

import (
	"fmt"
	"slices"
	"strings"
)

// Keep says which side of a conflicting hunk a rule keeps.
type Keep string

// What a rule can keep.
const (
	KeepBoth   Keep = "union"
	KeepTarget Keep = "target"
	KeepSource Keep = "source"
)

// Rules settle conflicts by path. The zero value settles none.
type Rules struct {
	rules []rule
}

type rule struct {
	line    string
	pattern ignorePattern
	keep    Keep
}

// A SettledFile is a conflict that a rule settled.
type SettledFile struct {
	Path string
	Keep Keep
}

// ParseRules reads lines of "path-glob: union", "target" or "source". Blank lines and # comments are passed over.
func ParseRules(text string) (Rules, error) {
	var parsed Rules
	for i, line := range strings.Split(text, "\n") {
		line = strings.TrimSpace(line)
		if line == "" || line[0] == '#' {
			continue
		}
		r, ok := parseRule(line)
		if !ok {
			return Rules{}, fmt.Errorf("line %d, %q, must be a gitignore-style glob without \"!\", "+
				"a colon, and union, target or source", i+1, line)
		}
		parsed.rules = append(parsed.rules, r)
	}
	return parsed, nil
}

func parseRule(line string) (rule, bool) {
	colon := strings.LastIndexByte(line, ':')
	if colon < 0 {
		return rule{}, false
	}
	pattern := strings.TrimSpace(line[:colon])
	// People quote a leading "*" because YAML would want that.
	if len(pattern) > 1 && strings.ContainsAny(pattern[:1], "\"'`") && pattern[0] == pattern[len(pattern)-1] {
		pattern = pattern[1 : len(pattern)-1]
	}
	parsed, ok := parseIgnorePattern(pattern)
	r := rule{line, parsed, Keep(strings.ToLower(strings.TrimSpace(line[colon+1:])))}
	return r, ok && pattern[0] != '!' && slices.Contains([]Keep{KeepBoth, KeepTarget, KeepSource}, r.keep)
}

// RuleLines returns the rules as they were written.
func RuleLines(r Rules) []string {
	var lines []string
	for _, rule := range r.rules {
		lines = append(lines, rule.line)
	}
	return lines
}

// For returns what the last rule that matches path keeps, or "".
func (r Rules) For(path string) Keep {
	for _, rule := range slices.Backward(r.rules) {
		if rule.pattern.matches(strings.Split(path, "/")) {
			return rule.keep
		}
	}
	return ""
}
