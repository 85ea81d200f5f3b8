package main

import (
	"fmt"
	"path/filepath"
	"strings"
	"testing"

	"gotest.tools/v3/assert"
	"gotest.tools/v3/golden"

	"github.com/org/backport-action/internal/ask/inputs"
	"github.com/org/backport-action/internal/markdown"
)

// assertBetween holds the part of a file between two marks to want. With -update, it writes it there.
func assertBetween(t *testing.T, path, start, end, want string) {
	t.Helper()
	before, rest, _ := strings.Cut(readText(t, path), start)
	_, after, found := strings.Cut(rest, end)
	assert.Assert(t, found, "%s lacks %q or %q", path, start, end)
	path, err := filepath.Abs(path)
	assert.NilError(t, err)
	golden.Assert(t, before+start+want+end+after, path)
}

func shownDefault(input inputs.Definition) string {
	if input.Name == inputs.TokenName {
		return "${{ github.token }}" // only the runner can fill it in
	}
	return input.Default
}

func TestTheActionFileHasTheDefinedInputs(t *testing.T) {
	var text strings.Builder
	for _, group := range inputs.Groups {
		fmt.Fprintf(&text, "  # %s\n", group.Title)
		for _, input := range group.Inputs {
			fmt.Fprintf(&text, "  %s:\n    description: %q\n", input.Name, input.Help)
			if standard := shownDefault(input); standard != "" {
				fmt.Fprintf(&text, "    default: %q\n", standard)
			}
		}
	}
	assertBetween(t, "action.yml", "\ninputs:\n", "\noutputs:\n", text.String())
}

func TestTheManualHasTheDefinedInputs(t *testing.T) {
	var text strings.Builder
	for _, group := range inputs.Groups {
		fmt.Fprintf(&text, "\n### %s\n\n| Input | Default | Meaning |\n|---|---|---|\n", group.Title)
		for _, input := range group.Inputs {
			name, standard := markdown.Code(input.Name), ""
			if input.Page != "" {
				name = fmt.Sprintf("[%s](%s)", name, input.Page)
			}
			if shownDefault(input) != "" {
				standard = markdown.Code(shownDefault(input))
			}
			fmt.Fprintf(&text, "| %s | %s | %s |\n", name, markdown.Cell(standard), markdown.Cell(input.Help))
		}
	}
	assertBetween(t, "docs/inputs.md", "and what is allowed.\n", "\n### Writing values\n", text.String())
}
