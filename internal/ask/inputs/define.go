package inputs

import (
	"context"
	"errors"
	"fmt"

	"github.com/sethvargo/go-envconfig"

	"github.com/org/backport-action/internal/markdown"
)

// A Kind says how an input is written on the command line.
type Kind int

// The kinds of input.
const (
	Text    Kind = iota
	Boolean      // the flag alone means true
	List         // the flag may be repeated
)

// A Group is the inputs that serve one job.
type Group struct {
	Title  string
	Inputs []Definition
}

// A Definition describes one input.
type Definition struct {
	Name    string
	Kind    Kind
	Default string
	Help    string   // sentences, in Markdown
	Page    string   // of the manual, which says more; may be empty
	Choices []string // the values, if they are few

	read func(ctx context.Context, text string, into *parsed) error
}

// Definitions lists the inputs of all Groups.
var Definitions = all()

func all() []Definition {
	var definitions []Definition
	for _, group := range Groups {
		definitions = append(definitions, group.Inputs...)
	}
	return definitions
}

// A doubtful value is taken as it is written, and may have been meant otherwise.
type doubtful interface {
	doubts() []string
}

// define makes an input whose text decodes into a T, which checks itself. Without a text, store is not called.
func define[T any](name string, kind Kind, standard, help string, store func(*parsed, T)) Definition {
	read := func(ctx context.Context, text string, into *parsed) error {
		var decoded struct {
			Value T `env:"value"`
		}
		config := &envconfig.Config{Target: &decoded, Lookuper: envconfig.MapLookuper(map[string]string{"value": text})}
		if err := envconfig.ProcessWith(ctx, config); err != nil {
			for errors.Unwrap(err) != nil { // go-envconfig adds the name of the Go field
				err = errors.Unwrap(err)
			}
			return err
		}
		if value, ok := any(decoded.Value).(doubtful); ok {
			for _, doubt := range value.doubts() {
				into.Warnings = append(into.Warnings, fmt.Sprintf("In the input `%s`, %s.", name, markdown.Printable(doubt)))
			}
		}
		store(into, decoded.Value)
		return nil
	}
	return Definition{Name: name, Kind: kind, Default: standard, Help: help, read: read}
}

func (d Definition) oneOf(choices ...string) Definition {
	d.Choices = choices
	return d
}

func (d Definition) see(page string) Definition {
	d.Page = page
	return d
}

// Secret reports whether the input is no flag, since argument lists are public, and is never shown.
func (d Definition) Secret() bool { return d.Name == TokenName || d.Name == KeyName }
