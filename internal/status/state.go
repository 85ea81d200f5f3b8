package status

import (
	"bytes"
	"compress/zlib"
	"encoding/base64"
	"encoding/json"
	"fmt"
	"io"
	"regexp"
	"slices"
	"strings"

	"github.com/org/backport-action/backport"
)

// A status comment starts with "<!-- backport-action:status v1 DATA -->", where DATA is the state as
// JSON, compressed with zlib, in base64. Every later release must go on reading that.
const (
	markerPrefix = "<!-- backport-action:"
	stateVersion = "v1"

	maxComment = 65536
	// maxMarker leaves the rest of a comment for people.
	maxMarker    = 24000
	maxStateJSON = 16 << 20
	storedFiles  = 100
)

var statusMarker = regexp.MustCompile(`^\s*` + markerPrefix + `status (v\d+) (\S*) -->`)

// Marked reports whether a comment carries the action's marker, so that it holds no commands.
func Marked(body string) bool { return strings.Contains(body, markerPrefix) }

type state struct {
	Rows []row `json:"rows"`
}

type row struct {
	backport.Result
	// At orders the rows that racing runs wrote for one target, in Unix milliseconds.
	At int64 `json:"at"`
}

func (s state) index(target backport.Target) int {
	return slices.IndexFunc(s.Rows, func(r row) bool { return r.Target.Is(target) })
}

func (s state) find(target backport.Target) row {
	if i := s.index(target); i >= 0 {
		return s.Rows[i]
	}
	return row{}
}

// with returns s with the rows added, where they are not older than the ones that it has.
func (s state) with(rows []row) state {
	s.Rows = slices.Clone(s.Rows)
	for _, r := range rows {
		if i := s.index(r.Target); i < 0 {
			s.Rows = append(s.Rows, r)
		} else if r.At >= s.Rows[i].At {
			s.Rows[i] = r
		}
	}
	return s
}

func (s state) record(pull int) backport.Record {
	record := make(backport.Record, len(s.Rows))
	for i, r := range s.Rows {
		record[i], record[i].Pull = r.Result, pull
	}
	return record
}

func (s state) json() []byte {
	data, _ := json.Marshal(s) // nothing in it can fail
	return data
}

func (s state) equal(other state) bool { return bytes.Equal(s.json(), other.json()) }

func (s state) marker() string {
	var packed bytes.Buffer
	w := zlib.NewWriter(&packed)
	_, _ = w.Write(s.json()) // a buffer takes everything
	_ = w.Close()
	return fmt.Sprintf("%sstatus %s %s -->", markerPrefix, stateVersion, base64.StdEncoding.EncodeToString(packed.Bytes()))
}

func decodeState(data string) (s state, err error) {
	unpacked, err := zlib.NewReader(base64.NewDecoder(base64.StdEncoding, strings.NewReader(data)))
	if err != nil {
		return state{}, err
	}
	err = json.NewDecoder(io.LimitReader(unpacked, maxStateJSON)).Decode(&s)
	return s, err
}

// fitted shortens lists until the state fits in a comment. What a later run acts on is always kept.
func (s state) fitted() state {
	s.Rows = slices.Clone(s.Rows)
	for files := storedFiles / 2; files > 0 && len(s.marker()) > maxMarker; files /= 2 {
		for i := range s.Rows {
			s.Rows[i].Result = withFewerFiles(s.Rows[i].Result, files)
		}
	}
	for i := len(s.Rows) - 1; i >= 0 && len(s.marker()) > maxMarker; i-- {
		if c := s.Rows[i].Conflict; c != nil {
			s.Rows[i].Conflict = &backport.Conflict{Files: c.Files, Omitted: c.Omitted, Drafted: c.Drafted}
		}
	}
	return s
}

func withFewerFiles(r backport.Result, most int) backport.Result {
	if r.Conflict != nil && len(r.Conflict.Files) > most {
		c := *r.Conflict
		c.Files, c.Omitted = c.Files[:most], c.Omitted+len(c.Files)-most
		r.Conflict = &c
	}
	return r
}
