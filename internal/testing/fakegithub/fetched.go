package fakegithub

import (
	"crypto/sha1"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
)

// fetch is an answer of upload-pack. It is taken apart only on demand, since
// few callers ask.
type fetch struct {
	repo   *Repo
	answer []byte
}

func (t *traffic) keepFetch(f fetch) {
	defer t.lock()()
	t.fetches = append(t.fetches, f)
}

// FetchedBlobs returns the hashes of the blobs that fetches have transferred
// since the last ResetRequests, sorted and once each. A file's hash is
// repo.Git("rev-parse", "main:path").
func (s *Server) FetchedBlobs() []string {
	s.traffic.mu.Lock()
	fetches := slices.Clone(s.traffic.fetches)
	s.traffic.mu.Unlock()

	var blobs []string
	for _, f := range fetches {
		if pack := packOf(f.answer); len(pack) > 0 {
			blobs = append(blobs, f.repo.blobsIn(pack)...)
		}
	}
	slices.Sort(blobs)
	return slices.Compact(blobs)
}

// packOf joins the packets of side band 1, which carries the pack.
func packOf(answer []byte) (pack []byte) {
	const lengthSize, packBand = 4, 1
	for len(answer) >= lengthSize {
		length, err := strconv.ParseUint(string(answer[:lengthSize]), 16, 16)
		must(err)
		size := max(int(length), lengthSize) // lengths 0 to 2 are separators
		if data := answer[lengthSize:size]; len(data) > 0 && data[0] == packBand {
			pack = append(pack, data[1:]...)
		}
		answer = answer[size:]
	}
	return pack
}

func (r *Repo) blobsIn(pack []byte) (blobs []string) {
	dir, err := os.MkdirTemp(r.server.dir, "pack-")
	must(err)
	defer os.RemoveAll(dir)
	_, err = r.runGit(pack, nil, "index-pack", "--stdin", "--fix-thin", filepath.Join(dir, "fetched.pack"))
	must(err)

	for line := range strings.Lines(r.mustGit("verify-pack", "--verbose", filepath.Join(dir, "fetched.idx"))) {
		// An object's line is: hash, type, size, size in the pack, offset.
		fields := strings.Fields(line)
		if len(fields) < 5 || fields[1] != "blob" {
			continue
		}
		offset, err := strconv.Atoi(fields[4])
		must(err)
		// --fix-thin appends delta bases that the client had and was not sent.
		if offset < len(pack)-sha1.Size {
			blobs = append(blobs, fields[0])
		}
	}
	return blobs
}
