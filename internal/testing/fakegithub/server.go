package fakegithub

import (
	"io"
	"maps"
	"net/http"
	"net/http/httptest"
	"os"
	"strconv"
	"sync"
	"time"
)

// Server is one fake GitHub.
type Server struct {
	URL        string // as in GITHUB_SERVER_URL
	APIURL     string // as in GITHUB_API_URL, without a trailing slash
	GraphQLURL string // as in GITHUB_GRAPHQL_URL

	dir     string
	http    *httptest.Server
	closing chan struct{}
	close   sync.Once
	traffic traffic

	// mu guards the fields below and all repositories. Unexported methods
	// expect it to be held, unless they say otherwise or only run git.
	mu     sync.Mutex
	now    time.Time
	lastID int64
	tokens map[string]Identity
	repos  []*Repo
	budget budget
}

// New starts a server without repositories. The caller must Close it.
func New() *Server {
	dir, err := os.MkdirTemp("", "fakegithub-")
	must(err)
	s := &Server{
		dir:     dir,
		closing: make(chan struct{}),
		now:     time.Now().Add(-clockLag).UTC().Truncate(time.Second),
		lastID:  1000, // so that an ID mistaken for a number finds nothing
		tokens:  map[string]Identity{Token: {Login: ActionsBot}},
		budget:  budget{limit: defaultRateLimit},
	}
	s.installRefusingHook()
	s.installSignatureHook()
	s.http = httptest.NewServer(http.HandlerFunc(s.serve))
	s.URL = s.http.URL
	s.APIURL = s.URL + restPrefix
	s.GraphQLURL = s.URL + graphQLPath
	return s
}

// Close stops the server and removes its repositories. It releases hanging
// requests, but waits for a fault hook that is still blocked.
func (s *Server) Close() {
	s.close.Do(func() {
		close(s.closing)
		s.http.CloseClientConnections()
		s.http.Close()
		_ = os.RemoveAll(s.dir) // a leftover temporary folder harms nobody
	})
}

// lock takes the state lock and returns its release: defer s.lock()().
func (s *Server) lock() (unlock func()) {
	s.mu.Lock()
	return s.mu.Unlock
}

func (s *Server) nextID() int64 {
	s.lastID++
	return s.lastID
}

func (s *Server) serve(w http.ResponseWriter, req *http.Request) {
	// net/http notices that a client has gone only once the body is read.
	body, err := io.ReadAll(req.Body)
	if err != nil {
		panic(http.ErrAbortHandler)
	}
	res := s.answer(req, body)
	if res.status == 0 {
		panic(http.ErrAbortHandler) // closes the connection without a word
	}
	maps.Copy(w.Header(), res.header)
	w.Header().Set("Content-Length", strconv.Itoa(len(res.body)))
	w.WriteHeader(res.status)
	_, _ = w.Write(res.body) // clients are killed on purpose
}

// answer works out the whole response before any of it is sent, so that the
// state and the record are up to date by the time the client can act on it.
func (s *Server) answer(req *http.Request, body []byte) (res response) {
	record := describe(req, body)
	hook, latency := s.traffic.begin(record)
	defer func() { s.traffic.end(record, res) }()

	var fault Fault
	if hook != nil {
		fault = hook(*record)
	}
	time.Sleep(latency)

	switch {
	case fault.hang:
		select {
		case <-req.Context().Done():
		case <-s.closing:
		}
	case fault.answer != nil && !fault.takesEffect:
	case record.Git:
		res = s.serveGit(req, body)
	default:
		res = s.serveAPI(req, body)
	}
	if fault.answer != nil {
		return fault.answer()
	}
	return res
}

func must(err error) {
	if err != nil {
		panic("fakegithub: " + err.Error())
	}
}
