package git

import (
	"regexp"
	"strings"
)

var notInBranchName = regexp.MustCompile(`[\x00-\x20\x7f~^:?*\[\\]|\.\.|@\{|//|(^|/)\.|\.lock(/|$)|^[/-]|[/.]$|^@?$`)

// ValidBranch reports whether git check-ref-format --branch accepts name.
func ValidBranch(name string) bool { return !notInBranchName.MatchString(name) }

// TrimRefPrefix removes the "refs/heads/" or "origin/" that people put before a branch's name.
func TrimRefPrefix(branch string) string {
	for _, prefix := range []string{"refs/heads/", "refs/remotes/origin/", "origin/"} {
		if rest, ok := strings.CutPrefix(branch, prefix); ok && rest != "" {
			return rest
		}
	}
	return branch
}
