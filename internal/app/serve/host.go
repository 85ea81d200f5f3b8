package serve

import (
	"io"
	"time"

	"github.com/org/backport-action/internal/environ"
	"github.com/org/backport-action/internal/retry"
)

// A Host is all that a run takes from its process.
type Host struct {
	Args           []string // without the program's name
	Env            []string // as from os.Environ
	Dir            string   // empty for the working directory
	Stdout, Stderr io.Writer
	Version        string

	// Tests replace these; each has a default.
	Now     func() time.Time
	Sleep   retry.Sleeper
	Timeout time.Duration // for a request to the API, and for a stalled git transfer
}

// Getenv returns a variable of the environment, or "".
func (h Host) Getenv(name string) string { return environ.Get(h.Env, name) }

// WithDefaults fills in what only tests set.
func (h Host) WithDefaults() Host {
	if h.Now == nil {
		h.Now = time.Now
	}
	if h.Sleep == nil {
		h.Sleep = retry.Sleep
	}
	return h
}
