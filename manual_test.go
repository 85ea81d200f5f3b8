package main

import (
	"maps"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"go.yaml.in/yaml/v3"
	"gotest.tools/v3/assert"
	"gotest.tools/v3/assert/cmp"
)

type actionFile struct {
	Outputs map[string]struct {
		Description string
	}
}

func readText(t *testing.T, path string) string {
	t.Helper()
	data, err := os.ReadFile(path)
	assert.NilError(t, err)
	return string(data)
}

func readActionFile(t *testing.T) (action actionFile) {
	t.Helper()
	assert.NilError(t, yaml.Unmarshal([]byte(readText(t, "action.yml")), &action))
	return action
}

// documented returns the first two columns of the manual's table with that first heading.
func documented(t *testing.T, heading string) map[string]string {
	t.Helper()
	_, table, found := strings.Cut(readText(t, "docs/inputs.md"), "\n| "+heading+" |")
	assert.Assert(t, found)
	table, _, _ = strings.Cut(table, "\n\n")
	rows := map[string]string{}
	for _, line := range strings.Split(table, "\n")[2:] {
		cells := strings.Split(line, "|")
		rows[strings.Trim(cells[1], " `")] = strings.ReplaceAll(strings.Trim(cells[2], " `"), `\n`, "\n")
	}
	return rows
}

func TestActionFileAndManualAgreeOnOutputs(t *testing.T) {
	assert.DeepEqual(t, slices.Sorted(maps.Keys(readActionFile(t).Outputs)), slices.Sorted(maps.Keys(documented(t, "Output"))))
}

func TestReadmeShowsTheRecommendedWorkflow(t *testing.T) {
	assert.Check(t, cmp.Contains(readText(t, "README.md"), "```yaml\n"+readText(t, ".github/workflows/backport.yml")+"```\n"))
}

var (
	relativeLink = regexp.MustCompile(`\]\(([\w./-]*)(?:#([\w-]+))?\)`)
	heading      = regexp.MustCompile(`(?m)^#+ (.*)$`)
	notInAnchor  = regexp.MustCompile(`[^\w -]`)
)

func TestEveryLinkInTheManualLeadsSomewhere(t *testing.T) {
	pages, err := filepath.Glob("docs/*.md")
	assert.NilError(t, err)
	for _, page := range pages {
		assert.Check(t, cmp.Contains(readText(t, "README.md"), "]("+page+")"))
	}
	for _, page := range append(pages, "README.md") {
		for _, link := range relativeLink.FindAllStringSubmatch(readText(t, page), -1) {
			target := page
			if link[1] != "" {
				target = filepath.Join(filepath.Dir(page), link[1])
			}
			anchors := []string{""}
			for _, h := range heading.FindAllStringSubmatch(readText(t, target), -1) {
				anchors = append(anchors, strings.ReplaceAll(notInAnchor.ReplaceAllString(strings.ToLower(h[1]), ""), " ", "-"))
			}
			assert.Check(t, cmp.Contains(anchors, link[2]), "in %s", page)
		}
	}
}
