package pull

import (
	"fmt"
	"maps"
	"regexp"
	"strconv"
	"strings"
	"unicode/utf8"

	"github.com/org/backport-action/internal/change/seal"
	"github.com/org/backport-action/internal/forge"
	"github.com/org/backport-action/internal/markdown"
	"github.com/org/backport-action/internal/template"
)

// GitHub's limits, in characters.
const (
	maxTitle = 256
	maxBody  = 65536
)

// text is the templated part of a backport's text.
type text struct {
	title, body string
	// undraftedTitle starts with a warning, for a backport that should be a draft and cannot.
	undraftedTitle string
}

var (
	numberField   = regexp.MustCompile(` ?\(#?\{backport_number\}\)|#?\{backport_number\}`)
	bareOwnNumber = regexp.MustCompile(`(^|[^\w.-])#\{number\}`)
	targetInCode  = regexp.MustCompile("`\\{target\\}`")

	// copiedFields hold the original's own words, in the order in which they are shortened.
	copiedFields = []template.Field{template.Body, template.Title, template.Subject}

	titleWarnings = map[seal.Kind]string{seal.Conflict: "[has conflicts] ", seal.Empty: "[empty, to be filled] "}
)

// text leaves {backport_number} out while number is 0.
func (o Options) text(b Backport, number int) text {
	values := b.Values()
	values[template.BackportNumber] = strconv.Itoa(number)
	for _, field := range []template.Field{template.Title, template.Subject} {
		for _, branch := range []string{b.Original.Base.Name, b.Target} {
			values[field] = withoutOwnWords(o.Title, branch, values[field])
		}
	}
	title, body := o.Title, o.Body
	replace := func(old *regexp.Regexp, replacement string) {
		title, body = template.Replace(title, old, replacement), template.Replace(body, old, replacement)
	}
	if number == 0 {
		replace(numberField, "")
	}
	if b.Original.Lone() {
		replace(bareOwnNumber, "${1}"+b.link())
	}
	if home := b.Original.Repo; !b.Repo.Is(home) {
		replace(bareOwnNumber, "${1}"+home.String()+"#{number}")
		for _, field := range copiedFields {
			values[field] = forge.QualifyRefs(values[field], home)
		}
	}
	if strings.Contains(b.Target, "`") {
		body = template.Replace(body, targetInCode, "`` {target} ``")
	}

	bodyLimit := maxBody
	if b.Kind != seal.Clean || b.Revert != nil {
		bodyLimit -= maxNotes
	}
	if b.Kind == seal.Settled || b.Kind == seal.Conflict {
		bodyLimit -= maxPlaces
	}
	warning := titleWarnings[b.Kind]
	return text{
		title:          fitTitle(title, values, maxTitle, b.link()),
		undraftedTitle: warning + fitTitle(title, values, maxTitle-len(warning), b.link()),
		body:           fitBody(body, values, bodyLimit, b.link()),
	}
}

func fitBody(t template.Template, v template.Values, limit int, link string) string {
	if body, cut := fit(t, v, limit); !cut {
		return body
	}
	ending := fmt.Sprintf("\n\n(Shortened. The whole text is in %s.)", link)
	body, _ := fit(t, v, limit-len(ending))
	return body + ending
}

func fitTitle(t template.Template, v template.Values, limit int, fallback string) string {
	title, _ := fit(t, v, limit)
	title = strings.TrimSpace(strings.NewReplacer("\r\n", " ", "\n", " ", "\r", " ").Replace(title))
	if title == "" {
		return "Backport " + fallback
	}
	return title
}

// fit fills a template within limit. It shortens the free text rather than the end, where the
// template may have a link or a number.
func fit(t template.Template, v template.Values, limit int) (text string, cut bool) {
	v = maps.Clone(v)
	for _, free := range copiedFields {
		excess := utf8.RuneCountInString(template.Fill(t, v)) - limit
		if uses := template.Uses(t, free); excess > 0 && uses > 0 {
			rest, numbers := forge.SplitSubject(v[free])
			v[free], cut = markdown.Shorten(rest, utf8.RuneCountInString(rest)-(excess+uses-1)/uses)+numbers, true
		}
	}
	text = template.Fill(t, v)
	return markdown.Shorten(text, limit), cut || utf8.RuneCountInString(text) > limit
}
