package git

import (
	"regexp"
	"strings"
)

// An ignorePattern is a line of a .gitignore file: an expression for each level of a path, and nil for "**".
type ignorePattern []*regexp.Regexp

var (
	anyName = regexp.MustCompile(``)
	// A token is an escaped character, a class, or one character. In a class, the first "]" is a member.
	globToken  = regexp.MustCompile(`(?s)\\.|\[[!^]?\]?(?:\[:\w+:\]|\\.|[^\]\\])*\]|.`)
	classToken = regexp.MustCompile(`(?s)\[:\w+:\]|\\.|.`)
)

func parseIgnorePattern(text string) (ignorePattern, bool) {
	if strings.HasPrefix(text, "./") { // git would match nothing, which nobody means
		text = text[1:]
	}
	text, directoriesOnly := strings.CutSuffix(text, "/")
	var pattern ignorePattern
	if !strings.Contains(text, "/") {
		pattern = append(pattern, nil)
	}
	for level := range strings.SplitSeq(strings.TrimPrefix(text, "/"), "/") {
		if len(level) > 1 && strings.Trim(level, "*") == "" {
			pattern = append(pattern, nil)
		} else if name, ok := compileGlob(level); ok {
			pattern = append(pattern, name)
		} else {
			return nil, false
		}
	}
	if pattern[len(pattern)-1] == nil { // what is inside, and not the directory itself
		pattern = append(pattern, anyName)
	}
	if directoriesOnly {
		pattern = append(pattern, anyName)
	}
	return pattern, true
}

func compileGlob(glob string) (*regexp.Regexp, bool) {
	var expression strings.Builder
	for _, token := range globToken.FindAllString(glob, -1) {
		switch {
		case token == "[" || token == `\`:
			return nil, false
		case token == "*":
			expression.WriteString(".*")
		case token == "?":
			expression.WriteString(".")
		case token[0] == '[':
			expression.WriteString(translateClass(token[1 : len(token)-1]))
		default:
			expression.WriteString(regexp.QuoteMeta(strings.TrimPrefix(token, `\`)))
		}
	}
	name, err := regexp.Compile("(?s)^" + expression.String() + "$")
	return name, err == nil && glob != ""
}

func translateClass(members string) string {
	var class strings.Builder
	for i, token := range classToken.FindAllString(members, -1) {
		switch {
		case i == 0 && (token == "!" || token == "^"):
			token = "^"
		case token == `\-` || strings.HasPrefix(token, "[:"):
		default:
			token = regexp.QuoteMeta(strings.TrimPrefix(token, `\`))
		}
		class.WriteString(token)
	}
	return "[" + class.String() + "]"
}

// matches reports whether the pattern names the path with those levels, or a directory above it.
func (p ignorePattern) matches(levels []string) bool {
	switch {
	case len(p) == 0:
		return true
	case len(levels) == 0:
		return false
	case p[0] == nil:
		return p[1:].matches(levels) || p.matches(levels[1:])
	}
	return p[0].MatchString(levels[0]) && p[1:].matches(levels[1:])
}
