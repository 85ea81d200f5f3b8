package typed

import (
	"regexp"
	"strings"

	"go.yaml.in/yaml/v3"
)

// An entry is one item of a list.
type entry struct {
	text   string
	quoted bool // so a comma in it is no separator
}

// Names reads a list whose items have no spaces, such as branches, people or pull requests.
func Names(list string) []string {
	var names []string
	for _, e := range entries(list) {
		names = append(names, Words(e.text)...)
	}
	return names
}

// remark is a comment in a list of branches. A name may start with "#", so a space or a bullet must follow.
var remark = regexp.MustCompile(`(?m)(^|\s)#+([ -].*)?$`)

// Branches is Names without the comments, in which people keep the branches that they have taken out.
func Branches(list string) []string { return Names(remark.ReplaceAllString(tidy(list), "")) }

// Labels reads a list whose items may have spaces and brackets: "[x]" and "[Type] Bug" are one label each.
func Labels(list string) []string {
	list = tidy(list)
	found := entries(list)
	if inner, ok := inBrackets(list); ok && inner != "" && !strings.ContainsAny(inner, ",\n") && Unquote(inner) == inner {
		found = []entry{{text: list}}
	}
	var labels []string
	for _, e := range found {
		parts := []string{e.text}
		if !e.quoted {
			parts = strings.Split(e.text, ",")
		}
		for _, part := range parts {
			if part = Unquote(strings.TrimSpace(part)); part != "" {
				labels = append(labels, part)
			}
		}
	}
	return labels
}

// Lines reads a list of "key: value", and returns one such line for each item. A comment gives an empty one.
func Lines(list string) []string {
	var lines []string
	for _, e := range entries(list) {
		if e.quoted {
			lines = append(lines, e.text)
			continue
		}
		text := Unquote(strings.TrimSuffix(notContent.ReplaceAllString(e.text, "$1"), ","))
		// A comma starts a new item only between two pairs: a key or a value may have commas of its own.
		for i, part := range strings.Split(text, ",") {
			if last := len(lines) - 1; i > 0 && (!strings.Contains(lines[last], ": ") || !strings.Contains(part, ": ")) {
				lines[last] += "," + part
			} else {
				lines = append(lines, strings.TrimSpace(part))
			}
		}
	}
	return lines
}

var (
	// notContent is YAML's start of a document, a line of comment, or a comment after a value.
	notContent = regexp.MustCompile(`^---$|^#.*|(:.*?\S)\s+#.*`)
	lineEnds   = strings.NewReplacer("\r\n", "\n", "\r", "\n")
	bullet     = regexp.MustCompile(`(?m)^[ \t]*[-–—•][ \t]+`)
	// A star is a glob too, so it is a bullet only in front of every line of several.
	starList = regexp.MustCompile(`^\* +[^\s:].*(\n\s*\* +[^\s:].*)+$`)
	star     = regexp.MustCompile(`(?m)^\s*\* +`)
)

func tidy(list string) string { return strings.TrimSpace(PlainSpaces(lineEnds.Replace(list))) }

// entries reads a YAML or JSON collection, and else takes each line. Much that people write in that style is
// not YAML: it takes "#12" for a comment, "*.lock" for a reference and "{author}" for a mapping.
func entries(list string) []entry {
	list = tidy(list)
	if starList.MatchString(list) {
		list = star.ReplaceAllString(list, "- ")
	}
	if strings.HasPrefix(list, "[") || strings.HasPrefix(list, `{"`) || strings.HasPrefix(list, "{\n") || bullet.MatchString(list) {
		if found, ok := yamlEntries(list); ok {
			return found
		}
	}
	if inner, ok := inBrackets(list); ok {
		list = inner
	}
	var found []entry
	for line := range strings.SplitSeq(bullet.ReplaceAllString(list, ""), "\n") {
		found = append(found, entry{text: strings.TrimSpace(line)})
	}
	return found
}

// inBrackets returns what is inside, if the bracket that opens the text closes at its end.
func inBrackets(text string) (string, bool) {
	text = strings.TrimSpace(text)
	depth := 0
	for i, r := range text {
		depth += map[rune]int{'[': 1, ']': -1}[r]
		if depth == 0 {
			if i == 0 || i < len(text)-1 {
				return "", false
			}
			return strings.TrimSpace(text[1:i]), true
		}
	}
	return "", false
}

// numberAsComment is where YAML would drop a pull request's number, or the end of a label.
var numberAsComment = regexp.MustCompile(`(^|\s)#\S`)

func yamlEntries(list string) ([]entry, bool) {
	var document yaml.Node
	_, bracketed := inBrackets(list)
	// The parser stops at the end of the first collection, and would drop the "Bug" of "[Type] Bug".
	whole := list[0] != '[' || bracketed || strings.HasSuffix(list, `"]`)
	if !whole || yaml.Unmarshal([]byte(list), &document) != nil || len(document.Content) != 1 {
		return nil, false
	}
	if root := document.Content[0]; root.Kind != yaml.ScalarNode && (!numberAsComment.MatchString(list) || !commented(&document)) {
		return flatten(root)
	}
	return nil, false
}

func commented(node *yaml.Node) bool {
	found := node.HeadComment+node.LineComment+node.FootComment != ""
	for _, child := range node.Content {
		found = found || commented(child)
	}
	return found
}

// flatten gives a mapping's pairs as "key: value". It reports false for anything but plain text in collections.
func flatten(node *yaml.Node) ([]entry, bool) {
	if node.Anchor != "" || node.Style&yaml.TaggedStyle != 0 || node.Kind == yaml.AliasNode {
		return nil, false
	}
	if node.Kind == yaml.ScalarNode {
		return []entry{{node.Value, node.Style != 0}}, node.Value != "" || node.Style != 0
	}
	var found []entry
	for i, child := range node.Content {
		inner, ok := flatten(child)
		isKey := node.Kind == yaml.MappingNode && i%2 == 0
		nested := child.Kind == yaml.SequenceNode && node.Kind == yaml.SequenceNode // "- [x]" is a label
		if !ok || nested || isKey && child.Kind != yaml.ScalarNode {
			return nil, false
		}
		if isKey || node.Kind == yaml.SequenceNode {
			found = append(found, inner...)
			continue
		}
		pair := &found[len(found)-1]
		pair.text += ":"
		for _, value := range inner {
			pair.text += " " + value.text
		}
	}
	return found, true
}
