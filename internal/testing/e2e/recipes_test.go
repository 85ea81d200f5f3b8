package e2e

import (
	"fmt"
	"os"
	"regexp"
	"strings"
	"testing"

	"go.yaml.in/yaml/v3"
	"gotest.tools/v3/assert"

	"github.com/org/backport-action/internal/testing/fakegithub"
)

var (
	recipeInputs = regexp.MustCompile("(?s)```yaml\n(.*?)```\n\n\\| Asked by .*?\n\\|[-|]+\n(.*?)\n(?:\n|$)")
	recipeRow    = regexp.MustCompile("^\\| (label|comment) `(.+?)` \\| (?:`(.+?)` \\| `(.+)`|nowhere.*\\|) \\|$")
)

func TestEveryRecipeInTheManualDoesWhatItSays(t *testing.T) {
	t.Parallel()
	page, err := os.ReadFile("../../../docs/migrating.md")
	assert.NilError(t, err)
	recipes := strings.Split(string(page), "\n## ")[1:]
	assert.Assert(t, len(recipes) > 0)
	for _, recipe := range recipes {
		heading, _, _ := strings.Cut(recipe, "\n")
		t.Run(heading, func(t *testing.T) {
			parts := recipeInputs.FindStringSubmatch(recipe)
			assert.Assert(t, parts != nil, "a recipe has its inputs, and then a table of requests")
			var inputs with
			assert.NilError(t, yaml.Unmarshal([]byte(parts[1]), &inputs))
			rows := strings.Split(parts[2], "\n")
			w := newWorld(t)
			var originals []*fakegithub.Pull
			for i, row := range rows {
				cells := recipeRow.FindStringSubmatch(row)
				assert.Assert(t, cells != nil, row)
				if cells[3] != "" {
					w.repo.CreateBranch(cells[3], release)
				}
				spec := fakegithub.PullSpec{Title: "Fix it", Changes: []fakegithub.Change{fakegithub.Write(fmt.Sprint("file", i), "text\n")}}
				originals = append(originals, w.repo.Open(spec).Merge(fakegithub.MergeOptions{Method: fakegithub.Squash}))
			}
			for i, row := range rows {
				w.followRecipe(originals[i], inputs, recipeRow.FindStringSubmatch(row))
			}
		})
	}
}

func (w *world) followRecipe(original *fakegithub.Pull, inputs with, cells []string) {
	w.t.Helper()
	ask, text, branch, title := w.label, cells[2], cells[3], cells[4]
	if cells[1] == "comment" {
		ask = w.say
	}
	o := ask(original, text, inputs)
	if branch == "" {
		o.ended(0, statuses{})
		return
	}
	assert.Equal(w.t, w.repo.Pull(o.ended(0, statuses{branch: "created"}).result().Number).Snapshot().Title, title)
}
