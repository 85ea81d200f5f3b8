package gitexec

import (
	"bytes"
	"fmt"
	"io"
	"regexp"
	"time"
)

// Git's own limit is a speed, which keep-alives do not reach and which does not cover connecting.
// So a clock of ours runs while git waits for the server, and any byte sets it back.

// A silence ends git when the server has said nothing for too long.
type silence struct {
	limit time.Duration
	timer *time.Timer
}

// newSilence returns a clock that does not run yet. When it runs out, it calls stop with a [silentError].
func newSilence(limit time.Duration, stop func(error)) silence {
	s := silence{limit, time.AfterFunc(limit, func() { stop(silentError(limit)) })}
	s.pause()
	return s
}

func (s silence) restart() { s.timer.Reset(s.limit) }
func (s silence) pause()   { s.timer.Stop() }

// A silentError is how long the server said nothing.
type silentError time.Duration

func (e silentError) Error() string {
	return fmt.Sprintf("git heard nothing from the server for %s", time.Duration(e))
}

// A timedReader runs a clock while it waits for the server's next bytes.
type timedReader struct {
	server io.Reader
	clock  silence
}

func (r timedReader) Read(data []byte) (int, error) {
	r.clock.restart()
	defer r.clock.pause()
	return r.server.Read(data)
}

// traceVariables make git report its HTTP traffic on standard error, without the credentials.
var traceVariables = []string{"GIT_TRACE_CURL=1", "GIT_TRACE_BARE=1"}

var (
	traceLine     = regexp.MustCompile(`^(== Info:|=> Send |<= Recv )`)
	requestStarts = regexp.MustCompile(`^(== Info: +Trying |=> Send header)`)
	requestEnds   = regexp.MustCompile(`(?i)^== Info: (connection .* left intact|(closing|shutting down) connection)`)
)

// A traceFilter is git's standard error. It tells a clock of the traffic in the trace, and keeps only
// the other lines. Between requests git may work for as long as it needs.
type traceFilter struct {
	clock      silence
	waiting    bool
	kept, rest []byte
}

func (f *traceFilter) Write(data []byte) (int, error) {
	f.rest = append(f.rest, data...)
	heard := false
	for {
		end := bytes.IndexByte(f.rest, '\n') + 1
		if end == 0 {
			break
		}
		line := f.rest[:end]
		f.rest = f.rest[end:]
		if !traceLine.Match(line) {
			f.kept = append(f.kept, line...)
			continue
		}
		heard, f.waiting = true, requestStarts.Match(line) || f.waiting && !requestEnds.Match(line)
	}
	if !f.waiting {
		f.clock.pause()
	} else if heard {
		f.clock.restart()
	}
	return len(data), nil
}

// String returns what git said besides the trace.
func (f *traceFilter) String() string {
	if traceLine.Match(f.rest) {
		return string(f.kept)
	}
	return string(f.kept) + string(f.rest)
}
