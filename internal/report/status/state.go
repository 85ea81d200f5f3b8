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
	"github.com/org/backport-action/internal/forge"
)

// A status comment starts with "<!-- backport-action:status v1 DATA -->", where DATA is the state as
// JSON, compressed with zlib, in base64. Every later release must go on reading that.
const (
	stateVersion = "v1"

	maxStateJSON = 16 << 20
)

// statusMarker asks nothing of what follows the version, which may be damaged or in a later form.
var statusMarker = regexp.MustCompile(`^\s*` + forge.MarkerPrefix + `status (v\d+) *(\S*)`)

type state struct {
	Rows []row `json:"rows"`
}

func (s state) index(target forge.Target) int {
	return slices.IndexFunc(s.Rows, func(r row) bool { return r.Target.Is(target) })
}

func (s state) find(target forge.Target) row {
	if i := s.index(target); i >= 0 {
		return s.Rows[i]
	}
	return row{}
}

// with returns s with the rows added, where they are newer than the ones that it has. In a tie its
// own stay, or racing runs would overwrite each other for ever.
func (s state) with(rows []row) state {
	s.Rows = slices.Clone(s.Rows)
	for _, r := range rows {
		if i := s.index(r.Target); i < 0 {
			s.Rows = append(s.Rows, r)
		} else if r.outranks(s.Rows[i]) {
			s.Rows[i] = r
		}
	}
	return s
}

func (s state) record(pull int) backport.Record {
	record := make(backport.Record, len(s.Rows))
	for i, r := range s.Rows {
		record[i], record[i].Pull = r.result(), pull
	}
	return record
}

func (s state) json() []byte {
	data, _ := json.Marshal(s) // nothing in it can fail
	return data
}

func (s state) equal(other state) bool { return bytes.Equal(s.stored().json(), other.stored().json()) }

// stored returns s as a later run will read it. Bytes that are not UTF-8, as in a path, do not survive.
func (s state) stored() (read state) {
	_ = json.Unmarshal(s.json(), &read) // we wrote it
	if len(read.Rows) == 0 {
		return state{}
	}
	return read
}

func (s state) marker() string {
	var packed bytes.Buffer
	w := zlib.NewWriter(&packed)
	_, _ = w.Write(s.json()) // a buffer takes everything
	_ = w.Close()
	data := base64.StdEncoding.EncodeToString(packed.Bytes())
	return fmt.Sprintf("%sstatus %s %s -->", forge.MarkerPrefix, stateVersion, data)
}

func decodeState(data string) (s state, err error) {
	unpacked, err := zlib.NewReader(base64.NewDecoder(base64.StdEncoding, strings.NewReader(data)))
	if err != nil {
		return state{}, err
	}
	// Only reading to the end verifies the checksum.
	text, err := io.ReadAll(io.LimitReader(unpacked, maxStateJSON))
	if err != nil {
		return state{}, err
	}
	err = json.Unmarshal(text, &s)
	return s, err
}
