package markdown

import (
	"bytes"
	"regexp"
	"strings"
)

// htmlToken matches an escaped character, the start of a comment, or a tag of code or of a quote.
var htmlToken = regexp.MustCompile(`(?i)\\[\\<]|<!--|</?(pre|code|tt|kbd|samp|blockquote)[\s>]`)

// readHTML erases the comments, and leaves out the lines of code and quotes that are written in HTML.
// The parser cannot say where these end: it does not pair tags, and they may span several blocks.
func (d *document) readHTML() {
	var open element
	for offset := 0; ; {
		match := htmlToken.FindSubmatchIndex(d.searchable[offset:])
		if match == nil {
			break
		}
		start, end := offset+match[0], offset+match[1]
		switch {
		case match[2] >= 0:
			name := strings.ToLower(string(d.searchable[offset+match[2] : offset+match[3]]))
			d.readTag(&open, name, start, end)
		case d.searchable[start] == '<':
			end = d.eraseComment(start)
		}
		offset = end
	}
	if open.depth > 0 {
		d.leaveOut(open.start, len(d.source))
	}
}

// An element is the outermost piece of code or quote that is open.
type element struct {
	name  string
	start int
	depth int // counts the open elements of this name; 0 outside any
}

func (d *document) readTag(open *element, name string, start, end int) {
	closing := d.searchable[start+1] == '/'
	switch {
	case open.depth == 0 && !closing:
		*open = element{name: name, start: start, depth: 1}
	case open.depth == 0 || name != open.name: // a stray end tag, or one within what is left out anyway
	case !closing:
		open.depth++
	default:
		open.depth--
		codeInOneLine := name != "pre" && name != "blockquote" && len(d.linesOf(open.start, end)) == 1
		if open.depth == 0 && !codeInOneLine {
			d.leaveOut(open.start, end)
		}
	}
}

// eraseComment erases the comment that opens at start, and returns the offset at which to read on.
func (d *document) eraseComment(start int) (end int) {
	const opening, closing = "<!--", "-->"
	hyphens := start + len("<!") // "<!-->" is a whole comment
	switch length := bytes.Index(d.source[hyphens:], []byte(closing)); {
	case length >= 0:
		end = hyphens + length + len(closing)
	case d.lineAt(start).kind == htmlLine:
		end = len(d.source)
	default: // in a sentence, it is plain text unless it is closed
		return start + len(opening)
	}
	copy(d.source[start:], strings.Repeat(erased, end-start))
	return end
}
