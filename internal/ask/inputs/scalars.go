package inputs

import (
	"errors"
	"fmt"
	"io/fs"
	"path"
	"regexp"
	"slices"
	"strings"

	"github.com/org/backport-action/internal/markdown"
)

func oneOf(text string, words ...string) bool { return slices.Contains(words, strings.ToLower(text)) }

func isNone(text string) bool { return oneOf(text, "none") }

func isOff(text string) bool { return oneOf(text, "none", "off", "false", "no", "0") }

type boolean bool

func (b *boolean) EnvDecode(text string) error {
	*b = boolean(oneOf(text, "true", "yes", "on", "1"))
	if !bool(*b) && !oneOf(text, "false", "no", "off", "0") {
		return errors.New("it takes true or false (or yes/no, on/off, 1/0)")
	}
	return nil
}

type mode string

func (m *mode) EnvDecode(text string) error {
	*m = mode(strings.ToLower(text))
	if !oneOf(text, "backport", "status") {
		return errors.New("it takes backport or status")
	}
	return nil
}

type onConflict string

func (c *onConflict) EnvDecode(text string) error {
	*c = onConflict(strings.ToLower(text))
	if !oneOf(text, "comment", "draft") {
		return errors.New("it takes comment or draft")
	}
	return nil
}

// prerequisites is empty when off.
type prerequisites string

func (p *prerequisites) EnvDecode(text string) error {
	if oneOf(text, "report", "include") {
		*p = prerequisites(strings.ToLower(text))
	} else if !isOff(text) {
		return errors.New("it takes report, include or off")
	}
	return nil
}

// autoResolve is empty when off.
type autoResolve string

func (r *autoResolve) EnvDecode(text string) error {
	if oneOf(text, "report", "apply") {
		*r = autoResolve(strings.ToLower(text))
	} else if !isOff(text) {
		return errors.New("it takes report, apply or off")
	}
	return nil
}

// mergeMethod is empty when off.
type mergeMethod string

func (m *mergeMethod) EnvDecode(text string) error {
	if oneOf(text, "squash", "merge", "rebase") {
		*m = mergeMethod(strings.ToLower(text))
	} else if !isOff(text) {
		return errors.New("it takes squash, merge, rebase or off")
	}
	return nil
}

// reviewerChoice is a boolean with a third value.
type reviewerChoice struct {
	copies, onlyApprovers bool
}

func (c *reviewerChoice) EnvDecode(text string) error {
	if oneOf(text, "approved") {
		*c = reviewerChoice{copies: true, onlyApprovers: true}
	} else if (*boolean)(&c.copies).EnvDecode(text) != nil {
		return errors.New("it takes true or false (or yes/no, on/off, 1/0), or approved")
	}
	return nil
}

type pattern struct {
	compiled *regexp.Regexp
}

func (p *pattern) EnvDecode(text string) (err error) {
	if isNone(text) {
		return nil
	}
	if p.compiled, err = regexp.Compile(text); err != nil {
		return fmt.Errorf("it takes none, or a regular expression in Go's syntax, which has no lookahead or lookbehind (%s)", markdown.Code(err.Error()))
	}
	return nil
}

type labelPattern pattern

func (p *labelPattern) EnvDecode(text string) (err error) {
	if err := (*pattern)(p).EnvDecode(text); err != nil || p.compiled == nil {
		return err
	}
	if p.compiled.NumSubexp() != 1 {
		return errors.New("it needs exactly one capture group, for the target; write other groups as (?:…)")
	}
	p.compiled, err = regexp.Compile("(?i)" + text)
	return err
}

type filePath string

func (p *filePath) EnvDecode(text string) error {
	if isNone(text) {
		return nil
	}
	clean := path.Clean(strings.TrimLeft(text, "/"))
	if !fs.ValidPath(clean) || clean == "." || strings.ContainsAny(clean, "\x00\n") {
		return errors.New("it takes the path of a file, from the repository's root")
	}
	*p = filePath(clean)
	return nil
}

type identity string

var identityPattern = regexp.MustCompile(`^([^<>\x00-\x1f]*[^<>\x00-\x20]) *<([^<>\x00-\x20]+)>$`)

func (i *identity) EnvDecode(text string) error {
	m := identityPattern.FindStringSubmatch(text)
	if m == nil {
		return errors.New("it takes `Name <address>`")
	}
	*i = identity(m[1] + " <" + m[2] + ">")
	return nil
}
