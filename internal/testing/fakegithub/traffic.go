package fakegithub

import (
	"net/http"
	"strings"
	"sync"
	"time"
)

// Request is the record of one HTTP request.
type Request struct {
	Ordinal  int  // from 1, API and git counted together
	Depth    int  // the longest chain of requests that ends in it, each sent after the one before was answered
	Git      bool // else it went to the API
	Method   string
	Path     string // as sent, but "/repos/…" and "/graphql" without their prefix
	Query    string
	Write    bool // an API call other than GET, or the POST of a push
	BytesIn  int  // of the request's body
	BytesOut int  // of the response's body
	Status   int  // 0 while unanswered, and for a dropped connection
}

// traffic has its own lock, so that watching never waits for a handler.
type traffic struct {
	mu         sync.Mutex
	requests   []*Request
	fetches    []fetch
	writing    int
	peakWrites int
	answered   int // the greatest Depth of those answered
	latency    time.Duration
	hook       func(Request) Fault
}

// Requests returns the requests since the last reset, in order of arrival.
func (s *Server) Requests() []Request {
	defer s.traffic.lock()()
	return mapSlice(s.traffic.requests, func(r *Request) Request { return *r })
}

// PeakWrites returns the most API writes that were in flight at once since the
// last reset. Set a latency to give them the chance to overlap.
func (s *Server) PeakWrites() int {
	defer s.traffic.lock()()
	return s.traffic.peakWrites
}

// ResetRequests clears Requests, PeakWrites and FetchedBlobs. Ordinals start
// again at 1.
func (s *Server) ResetRequests() {
	defer s.traffic.lock()()
	s.traffic.requests, s.traffic.fetches, s.traffic.peakWrites, s.traffic.answered = nil, nil, 0, 0
}

// SetLatency delays every request, API or git. Requests wait side by side.
func (s *Server) SetLatency(d time.Duration) {
	defer s.traffic.lock()()
	s.traffic.latency = d
}

func describe(req *http.Request, body []byte) *Request {
	r := &Request{Method: req.Method, Path: req.URL.EscapedPath(), Query: req.URL.RawQuery, BytesIn: len(body)}
	if gitPath.MatchString(r.Path) {
		r.Git, r.Write = true, strings.HasSuffix(r.Path, receivePack)
		return r
	}
	r.Path = strings.TrimPrefix(strings.TrimPrefix(r.Path, restPrefix), "/api")
	r.Write = req.Method != http.MethodGet
	return r
}

func (t *traffic) lock() (unlock func()) {
	t.mu.Lock()
	return t.mu.Unlock
}

func (t *traffic) begin(r *Request) (hook func(Request) Fault, latency time.Duration) {
	defer t.lock()()
	t.requests = append(t.requests, r)
	r.Ordinal, r.Depth = len(t.requests), t.answered+1
	if r.Write && !r.Git {
		t.writing++
		t.peakWrites = max(t.peakWrites, t.writing)
	}
	return t.hook, t.latency
}

func (t *traffic) end(r *Request, res response) {
	defer t.lock()()
	r.Status, r.BytesOut = res.status, len(res.body)
	t.answered = max(t.answered, r.Depth)
	if r.Write && !r.Git {
		t.writing--
	}
}
