package fakegithub

import (
	"net/http"
	"strconv"
	"time"
)

const (
	defaultRateLimit = 15000
	rateLimitDocs    = "https://docs.github.com/rest/using-the-rest-api/rate-limits-for-the-rest-api"
)

// budget runs on the wall clock, since go-github compares the reset with that.
type budget struct {
	limit, remaining int
	reset            time.Time
}

// SetRateLimit sets the API budget, which all tokens share: after remaining
// more calls the answer is 403, until resetIn has passed on the wall clock and
// limit calls are granted anew. The default is 15,000 an hour.
func (s *Server) SetRateLimit(limit, remaining int, resetIn time.Duration) {
	defer s.lock()()
	s.budget = budget{limit, remaining, time.Now().Add(resetIn)}
}

// spend pays for one call if it can.
func (b *budget) spend() bool {
	// The header has whole seconds, and a client that waits for it must succeed.
	if now := time.Now(); now.Unix() >= b.reset.Unix() {
		b.remaining, b.reset = b.limit, now.Add(time.Hour)
	}
	if b.remaining == 0 {
		return false
	}
	b.remaining--
	return true
}

func (b budget) describe(h http.Header) {
	h.Set("X-RateLimit-Limit", strconv.Itoa(b.limit))
	h.Set("X-RateLimit-Remaining", strconv.Itoa(b.remaining))
	h.Set("X-RateLimit-Used", strconv.Itoa(b.limit-b.remaining))
	h.Set("X-RateLimit-Reset", strconv.FormatInt(b.reset.Unix(), 10))
	h.Set("X-RateLimit-Resource", "core")
}

func budgetSpent(status int) response {
	return reply(status, errorBody{Message: "API rate limit exceeded for installation.", DocumentationURL: rateLimitDocs})
}
