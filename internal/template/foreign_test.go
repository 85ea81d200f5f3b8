package template

import (
	"fmt"
	"math/rand/v2"
	"strings"
	"testing"

	"gotest.tools/v3/assert"
)

func TestOtherToolsBracketsGiveTheSameTemplate(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	styles := []string{"{%s}", "${%s}", "{{%s}}", "{{ %s }}", "{{{%s}}}"}
	literals := []string{"", " ", "[", "] ", "$5 ", "#", "\n", "{} "}
	for range 500 {
		var ours, theirs string
		for range 1 + random.IntN(4) {
			literal, field := literals[random.IntN(len(literals))], string(pullFields[random.IntN(len(pullFields))])
			ours += literal + field
			theirs += literal + fmt.Sprintf(styles[random.IntN(len(styles))], strings.Trim(field, "{}"))
		}

		parsed, err := ParseText(theirs)

		assert.NilError(t, err)
		assert.Equal(t, parsed, Template{ours}, theirs)
		assert.Equal(t, len(Foreign(parsed)), 0, theirs)
	}
}

func TestAPlaceholderThatIsNotFilledComesWithOurs(t *testing.T) {
	for text, want := range map[string]string{"<%= title %>": "{title}", "<%- base %>": "{target}", "{{commit.message}}": "{subject}", "<% x %>": "{number} {title}"} {
		parsed, err := ParseText(text)
		assert.NilError(t, err)
		assert.Check(t, strings.Contains(strings.Join(Foreign(parsed), ""), want), text)
	}
	_, err := ParseText("${pull_number}")
	assert.ErrorContains(t, err, "Write {number}")
}
