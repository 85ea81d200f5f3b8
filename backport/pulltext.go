package backport

import (
	"context"
	"fmt"
	"maps"
	"regexp"
	"strconv"
	"strings"
	"unicode/utf8"

	"github.com/org/backport-action/internal/markdown"
)

// GitHub's limits, in characters.
const (
	maxTitle = 256
	maxBody  = 65536
)

// values are what a template's fields stand for.
type values map[field]string

func (v values) get(name field) string { return v[name] }

// values has {subject} only once the merged commit is fetched.
func (r *run) values(target Target) values {
	merged, _ := r.Git.Commit(r.pull.MergeCommit)
	return values{
		fieldNumber:  strconv.Itoa(r.pull.Number),
		fieldTitle:   strings.TrimPrefix(r.pull.Title, "["+r.pull.Base.Name+"] "),
		fieldBody:    r.pull.Body,
		fieldAuthor:  r.pull.Author.Login,
		fieldURL:     r.pull.URL,
		fieldSubject: strings.ToValidUTF8(merged.Subject(), "\uFFFD"),
		fieldBase:    r.pull.Base.Name,
		fieldTarget:  target.Branch,
	}
}

var notInSlug = regexp.MustCompile(`[^\pL\pN_]+`)

func (r *run) branchName(ctx context.Context, target Target) (string, error) {
	if r.Settings.BranchName.has(fieldSubject) {
		if err := r.Git.Fetch(ctx, r.pull.Repo, 1, r.pull.MergeCommit); err != nil {
			return "", fmt.Errorf("cannot fetch the commits: %w", err)
		}
	}
	v := r.values(target)
	for _, free := range []field{fieldTitle, fieldBody, fieldSubject, fieldAuthor, fieldURL} {
		if v[free] = strings.Trim(notInSlug.ReplaceAllString(markdown.Shorten(v[free], 50), "-"), "-"); v[free] == "" {
			v[free] = "none"
		}
	}
	name := r.Settings.BranchName.fill(v.get)
	if !validBranch(name) {
		return "", refuse(CauseRefused, fmt.Sprintf("`branch_name` gives %s, which git does not allow. Change the template", markdown.Code(name)))
	}
	return name, nil
}

// pullText is the templated part of a backport's text.
type pullText struct {
	title, body string
	// undraftedTitle warns where a draft cannot.
	undraftedTitle string
}

var numberPlaceholder = regexp.MustCompile(` ?\(#?\{backport_number\}\)|#?\{backport_number\}`)

// pullText leaves {backport_number} out while number is 0.
func (r *run) pullText(j *job, m makeup, number int) pullText {
	v := r.values(j.Target)
	v[fieldBackportNumber] = strconv.Itoa(number)
	title, body := r.Settings.PullTitle, r.Settings.PullBody
	if number == 0 {
		title.text, body.text = numberPlaceholder.ReplaceAllString(title.text, ""), numberPlaceholder.ReplaceAllString(body.text, "")
	}
	link := r.pull.Repo.Reference(r.pull.Number, j.repo)
	if !j.repo.Is(r.pull.Repo) {
		qualified := r.pull.Repo.String() + "#" + string(fieldNumber)
		for _, t := range []*Template{&title, &body} {
			t.text = bareOwnNumber.ReplaceAllString(t.text, "${1}"+qualified)
		}
		v[fieldBody] = qualifyReferences(v[fieldBody], r.pull.Repo)
	}
	if strings.Contains(j.Target.Branch, "`") {
		body.text = strings.ReplaceAll(body.text, "`{target}`", "`` {target} ``")
	}

	warning := map[makeup]string{makeupConflict: "[has conflicts] ", makeupEmpty: "[empty, to be filled] "}[m]
	bodyLimit := maxBody
	if m != makeupClean {
		bodyLimit -= maxNotes
	}
	text := pullText{title: fitTitle(title, v, maxTitle, link), undraftedTitle: warning + fitTitle(title, v, maxTitle-len(warning), link)}
	var cut bool
	if text.body, cut = fit(body, v, bodyLimit); cut {
		ending := fmt.Sprintf("\n\n(Shortened. The whole text is in %s.)", link)
		text.body, _ = fit(body, v, bodyLimit-len(ending))
		text.body += ending
	}
	return text
}

func fitTitle(t Template, v values, limit int, fallback string) string {
	title, _ := fit(t, v, limit)
	if title = strings.TrimSpace(strings.NewReplacer("\r\n", " ", "\n", " ", "\r", " ").Replace(title)); title == "" {
		return "Backport " + fallback
	}
	return title
}

// fit fills a template within limit. It shortens the free text rather than the end, where the
// template may have a link or a number.
func fit(t Template, v values, limit int) (text string, cut bool) {
	v = maps.Clone(v)
	for _, free := range []field{fieldBody, fieldTitle, fieldSubject} {
		excess := utf8.RuneCountInString(t.fill(v.get)) - limit
		if uses := strings.Count(t.text, string(free)); excess > 0 && uses > 0 {
			numbers := subjectNumbers.FindString(v[free])
			rest := strings.TrimSuffix(v[free], numbers)
			v[free], cut = markdown.Shorten(rest, utf8.RuneCountInString(rest)-(excess+uses-1)/uses)+numbers, true
		}
	}
	text = t.fill(v.get)
	return markdown.Shorten(text, limit), cut || utf8.RuneCountInString(text) > limit
}

var (
	bareOwnNumber   = regexp.MustCompile(`(^|[^\w.-])#\{number\}`)
	codeOrReference = regexp.MustCompile("(?s)```.*?```|`[^`\n]*`|(?:^|[\\s(\\[,])#\\d+\\b")
)

// qualifyReferences keeps "Fixes #12" from linking, or closing, another repository's #12.
func qualifyReferences(text string, repo Repo) string {
	return codeOrReference.ReplaceAllStringFunc(text, func(match string) string {
		if match[0] == '`' {
			return match
		}
		return strings.Replace(match, "#", repo.String()+"#", 1)
	})
}
