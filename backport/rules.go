package backport

import (
	"fmt"
	"slices"
	"strings"
)

// A Resolution is how a rule settles the conflicting hunks of a file.
type Resolution string

// The resolutions.
const (
	KeepBoth   Resolution = "union"
	KeepTarget Resolution = "target"
	KeepSource Resolution = "source"
)

// Rules settle conflicts by path. The zero value settles none.
type Rules struct {
	rules []rule
}

type rule struct {
	pattern    ignorePattern
	resolution Resolution
}

// A SettledFile is a conflict that a rule settled.
type SettledFile struct {
	Path       string
	Resolution Resolution
}

// ParseRules reads lines of "path-glob: resolution". Blank lines and # comments are passed over.
func ParseRules(text string) (Rules, error) {
	var parsed Rules
	for i, line := range strings.Split(text, "\n") {
		line = strings.TrimSpace(line)
		if line == "" || line[0] == '#' {
			continue
		}
		r, ok := parseRule(line)
		if !ok {
			return Rules{}, fmt.Errorf("line %d, %q, must be a gitignore-style glob without \"!\", a colon, and union, target or source", i+1, line)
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
	r := rule{parsed, Resolution(strings.ToLower(strings.TrimSpace(line[colon+1:])))}
	return r, ok && pattern[0] != '!' && slices.Contains([]Resolution{KeepBoth, KeepTarget, KeepSource}, r.resolution)
}

// For returns the resolution of the last rule that matches path, or "".
func (r Rules) For(path string) Resolution {
	for _, rule := range slices.Backward(r.rules) {
		if rule.pattern.matches(strings.Split(path, "/")) {
			return rule.resolution
		}
	}
	return ""
}
