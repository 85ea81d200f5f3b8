// Package branch makes a backport's sealed commits, and gets them onto its branch without overwriting
// a commit that the action did not make. Only [Pusher] writes to GitHub.
package branch

import (
	"cmp"
	"fmt"
	"maps"
	"regexp"
	"strings"

	"github.com/org/backport-action/internal/change/seal"
	"github.com/org/backport-action/internal/fault"
	"github.com/org/backport-action/internal/forge"
	"github.com/org/backport-action/internal/git"
	"github.com/org/backport-action/internal/markdown"
	"github.com/org/backport-action/internal/template"
)

// A Branch is the head of one backport.
type Branch struct {
	Original forge.Pull
	Repo     git.Repo // the target's
	Fork     git.Repo // that it is pushed to; zero if that is Repo
	Name     string
	Target   string // the branch that it is to be merged into
}

var notInSlug = regexp.MustCompile(`[^\pL\pN_]+`)

// Name fills the template of a backport's branch. Free text, such as the title, becomes a short slug.
func Name(t template.Template, values template.Values) (string, error) {
	values = maps.Clone(values)
	for _, free := range []template.Field{template.Title, template.Body, template.Subject, template.Author, template.URL} {
		slug := notInSlug.ReplaceAllString(markdown.Shorten(values[free], 50), "-")
		values[free] = cmp.Or(strings.Trim(slug, "-"), "none")
	}
	name := template.Fill(t, values)
	if !git.ValidBranch(name) {
		return "", fault.New(fault.Refused,
			fmt.Sprintf("`branch_name` gives %s, which git does not allow. Change the template", markdown.Code(name)))
	}
	return name, nil
}

func (b Branch) kindOf(tip git.Commit) seal.Kind { return seal.Read(tip, b.Original, b.Name) }

func (b Branch) cannotLook(err error) error {
	return fmt.Errorf("cannot look at the branch %s: %w", markdown.Code(b.Name), err)
}
