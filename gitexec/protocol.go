package gitexec

import (
	"bufio"
	"bytes"
	"errors"
	"fmt"
	"io"
	"slices"
	"strconv"
	"strings"

	"github.com/org/backport-action/internal/git"
)

// This is the fetch command of gitprotocol-v2(5), with no negotiation: one request gets one pack.

// A packet starts with its length. Those too small to be one are marks.
const (
	lengthSize    = 4
	flushMark     = 0
	delimiterMark = 1
	endMark       = 2 // the helper adds it after each answer
)

// The first byte of each packet of a pack says what it holds.
const (
	packBand  = 1
	errorBand = 3
)

var errDisconnected = errors.New("fatal: unexpected disconnect from the server")

// A remoteError is the server's refusal, in its own words.
type remoteError string

func (e remoteError) Error() string { return "fatal: remote error: " + string(e) }

// offers are the abilities that a server may lack.
type offers struct {
	filter bool
}

// A packRequest asks for commits with their trees, or for files.
type packRequest struct {
	wants  []git.Hash
	filter string     // what to leave out
	depth  int        // 0 for files
	haves  []git.Hash // commits that are here, with their history down to the cuts
	cuts   []git.Hash // commits that git takes to have no parents
	whole  bool       // no delta may be based on what the haves stand for
}

// A shallowUpdate is how a pack moves the cuts in history.
type shallowUpdate struct {
	added, removed []git.Hash
}

func (p packRequest) encode(server offers) string {
	var text strings.Builder
	line := func(words string) { fmt.Fprintf(&text, "%04x%s\n", lengthSize+len(words)+1, words) }
	each := func(word string, hashes []git.Hash) {
		for _, hash := range hashes {
			line(word + " " + string(hash))
		}
	}
	line("command=fetch")
	fmt.Fprintf(&text, "%04x", delimiterMark)
	if !p.whole {
		line("thin-pack")
	}
	line("no-progress")
	line("ofs-delta")
	each("shallow", p.cuts)
	if p.depth > 0 {
		line(fmt.Sprint("deepen ", p.depth))
	}
	if server.filter {
		line("filter " + p.filter)
	}
	each("want", p.wants)
	each("have", p.haves)
	line("done")
	fmt.Fprintf(&text, "%04x", flushMark)
	return text.String()
}

// readPacket returns the length, which may be a mark, and the data.
func readPacket(in *bufio.Reader) (int, []byte, error) {
	var header [lengthSize]byte
	_, err := io.ReadFull(in, header[:])
	length, badLength := strconv.ParseUint(string(header[:]), 16, 16)
	if err != nil || badLength != nil {
		return 0, nil, errDisconnected
	}
	data := make([]byte, max(int(length)-lengthSize, 0))
	if _, err := io.ReadFull(in, data); err != nil {
		return 0, nil, errDisconnected
	}
	if words, refused := bytes.CutPrefix(data, []byte("ERR ")); refused {
		return 0, nil, remoteError(words)
	}
	return int(length), data, nil
}

func readOffers(in *bufio.Reader) (offers, error) {
	var offered offers
	for {
		length, data, err := readPacket(in)
		if err != nil || length == flushMark {
			return offered, err
		}
		if features, ok := strings.CutPrefix(string(data), "fetch="); ok {
			offered.filter = slices.Contains(strings.Fields(features), "filter")
		}
	}
}

// readPack reads a whole answer, and copies its pack.
func readPack(in *bufio.Reader, pack io.Writer) (shallowUpdate, error) {
	var update shallowUpdate
	for {
		length, data, err := readPacket(in)
		if err != nil {
			return update, err
		}
		switch word, hash, _ := strings.Cut(strings.TrimSpace(string(data)), " "); {
		case length == endMark:
			return update, errDisconnected
		case word == "packfile":
			return update, copyPack(in, pack)
		case word == "shallow" && hashPattern.MatchString(hash):
			update.added = append(update.added, git.Hash(hash))
		case word == "unshallow":
			update.removed = append(update.removed, git.Hash(hash))
		}
	}
}

func copyPack(in *bufio.Reader, pack io.Writer) error {
	for whole := false; ; {
		length, data, err := readPacket(in)
		switch {
		case err != nil:
			return err
		case length == endMark && whole:
			return nil
		case length == endMark:
			return errDisconnected
		case len(data) == 0:
			whole = length == flushMark
		case data[0] == errorBand:
			// The server broke off while it packed, which may pass.
			return remoteError(fmt.Sprintf("%s (early EOF)", bytes.TrimSpace(data[1:])))
		case data[0] == packBand:
			if _, err := pack.Write(data[1:]); err != nil {
				return err
			}
		}
	}
}
