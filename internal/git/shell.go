package git

import (
	"regexp"
	"strings"
)

var plainWord = regexp.MustCompile(`^-*\w[\w./:@+-]*$`)

// ShellWords joins words for a shell to read back: git allows $, ; and quotes in a branch's name.
func ShellWords(words ...string) string {
	quoted := make([]string, len(words))
	for i, word := range words {
		quoted[i] = word
		if !plainWord.MatchString(word) {
			quoted[i] = "'" + strings.ReplaceAll(word, "'", `'\''`) + "'"
		}
	}
	return strings.Join(quoted, " ")
}
