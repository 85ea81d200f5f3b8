package fakegithub

import (
	"net/http"
	"strconv"
	"time"
)

// Fault is what goes wrong with one request. The zero value is no fault.
type Fault struct {
	answer      func() response // replaces the real answer
	takesEffect bool
	hang        bool
}

// The faults without parameters. "After" means that the request takes effect
// and only its answer is lost. Go's HTTP client repeats by itself a GET that is
// dropped on a reused connection.
var (
	NoFault         = Fault{}
	BadGateway      = Fault{answer: badGateway}
	BadGatewayAfter = Fault{answer: badGateway, takesEffect: true}
	Drop            = Fault{answer: noAnswer}
	DropAfter       = Fault{answer: noAnswer, takesEffect: true}
	Hang            = Fault{answer: noAnswer, hang: true} // until the client gives up
)

func badGateway() response { return refuse(http.StatusBadGateway, "Server Error") }
func noAnswer() response   { return response{} }

// SetFaultHook has hook decide the fate of every request, API or git; nil
// removes it. It is called concurrently and with no lock held, so it may block
// or change the server's state. Unless it returns a fault, the request takes
// effect even if the client has died in the meantime.
func (s *Server) SetFaultHook(hook func(Request) Fault) {
	defer s.traffic.lock()()
	s.traffic.hook = hook
}

// PrimaryLimit answers that the hourly budget is spent, with status 403 or 429.
// A zero retryAfter sends no Retry-After. The budget resets after retryAfter,
// but no sooner than in a second, by the wall clock.
func PrimaryLimit(status int, retryAfter time.Duration) Fault {
	return Fault{answer: func() response {
		res := budgetSpent(status)
		budget{limit: defaultRateLimit, reset: time.Now().Add(max(retryAfter, time.Second))}.describe(res.header)
		return withRetryAfter(res, retryAfter)
	}}
}

// SecondaryLimit answers that requests come too fast, with status 403 or 429.
// A zero retryAfter sends no Retry-After.
func SecondaryLimit(status int, retryAfter time.Duration) Fault {
	return Fault{answer: func() response {
		res := reply(status, errorBody{
			Message:          "You have exceeded a secondary rate limit. Please wait a few minutes before you try again.",
			DocumentationURL: rateLimitDocs + "#about-secondary-rate-limits",
		})
		// The hourly budget is reported too, and its distant reset is a trap.
		budget{limit: defaultRateLimit, remaining: defaultRateLimit, reset: time.Now().Add(time.Hour)}.describe(res.header)
		return withRetryAfter(res, retryAfter)
	}}
}

// Respond gives this answer instead of handling the request.
func Respond(status int, header http.Header, body string) Fault {
	return Fault{answer: func() response { return response{status, header.Clone(), []byte(body)} }}
}

func withRetryAfter(res response, wait time.Duration) response {
	if wait > 0 {
		seconds := (wait + time.Second - 1) / time.Second
		res.header.Set("Retry-After", strconv.Itoa(int(seconds)))
	}
	return res
}
