package slash

import (
	"fmt"
	"slices"
	"strings"

	"github.com/org/backport-action/internal/markdown"
)

// Names are those by which the command is called. The zero value is /backport alone.
type Names struct {
	names []string
	off   bool
}

// Off reads no comment as a command.
var Off = Names{off: true}

// NewNames returns the names. One may have several words, as "@bot backport" does.
func NewNames(names []string) (Names, error) {
	var n Names
	for _, name := range names {
		name = strings.Join(strings.Fields(name), " ")
		// Without that, a list with spaces for commas would be one long name that nobody types.
		if strings.Contains(name, " /") {
			return Names{}, fmt.Errorf("%s seems to be several names. Put commas between them", markdown.Code(name))
		}
		if strings.ContainsAny(name, "`*<>") {
			return Names{}, fmt.Errorf("%s has Markdown's marks in it. Give names such as /backport or @bot backport", markdown.Code(name))
		}
		n.names = append(n.names, name)
	}
	return n, nil
}

// IsOff reports whether no command works, so that advice must give another way.
func (n Names) IsOff() bool { return n.off }

func (n Names) all() []string {
	if len(n.names) == 0 {
		return []string{"/backport"}
	}
	return n.names
}

// Code returns the command with these words as a code span. Like all advice, it has the first name.
func (n Names) Code(words ...string) string {
	return markdown.Code(strings.Join(slices.Concat(n.all()[:1], words), " "))
}

var forms = [][2]string{
	{"release/1.0 release/1.1", "to these branches"},
	{"", "to the targets of its labels and milestone, else the default"},
	{"other-repo master", "to another repository; also other-repo:master"},
	{"--now release/1.0", "without waiting for the soak"},
	{"--with-prerequisites release/1.0", "with the earlier pull requests that it needs"},
	{"--resolve release/1.0", "settle a conflict in which the changes only touch"},
	{"--force release/1.0", "although a message says that the branch has it"},
	{"disable release/1.0", "take a request back; without a branch, all of them"},
	{"help", ""},
}

// Usage shows every form of the command.
func (n Names) Usage() string {
	lines := make([]string, len(forms))
	for i, form := range forms {
		lines[i] = strings.TrimSpace(fmt.Sprintf("%s %-32s  %s", n.all()[0], form[0], form[1]))
	}
	return strings.Join(lines, "\n")
}
