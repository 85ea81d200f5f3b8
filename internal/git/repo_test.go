package git

import (
	"testing"

	"gotest.tools/v3/assert"
)

func TestARepositoryIsAnOwnerAndAName(t *testing.T) {
	for _, text := range []string{"acme/widget", "a-1_b/Widget.js", "acme/.github"} {
		repo, ok := ParseRepo(text)

		assert.Check(t, ok && repo.String() == text, text)
	}
	for _, text := range []string{
		"", "widget", "acme/", "/widget", "a/b/c", "acme/.", "acme/..", "../widget", "-acme/widget", "acme/widget\n",
	} {
		_, ok := ParseRepo(text)

		assert.Check(t, !ok, "%q is taken", text)
	}
}

func TestAReferenceNamesItsRepositoryOnlyInAnother(t *testing.T) {
	widget := Repo{"acme", "widget"}

	assert.Equal(t, widget.Reference(1, Repo{"ACME", "Widget"}), "#1")
	assert.Equal(t, widget.Reference(1, Repo{"acme", "gadget"}), "acme/widget#1")
}
