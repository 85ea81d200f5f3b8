package githubx

import (
	"cmp"
	"crypto/tls"
	"encoding/json"
	"errors"
	"fmt"
	"net/http"
	"strconv"
	"strings"
	"time"

	"github.com/google/go-github/v62/github"

	"github.com/org/backport-action/internal/fault"
	"github.com/org/backport-action/internal/markdown"
	"github.com/org/backport-action/internal/retry"
)

// classify goes by the response itself: go-github gives a 429 no type, and a 403 one only for some URLs.
func (c *Client) classify(err error, response *github.Response) error {
	if err == nil {
		return nil
	}
	detail := describe(err, response)
	failure := func(cause fault.Cause) error { return &fault.Fault{Cause: cause, Detail: c.redact(detail)} }
	says := func(words string) bool { return strings.Contains(strings.ToLower(detail), words) }

	if _, untrusted := errors.AsType[*tls.CertificateVerificationError](err); untrusted {
		return fmt.Errorf("GitHub's certificate is not trusted; name your CA in SSL_CERT_FILE (%s)",
			markdown.Code(c.redact(detail)))
	}
	status, header := 0, http.Header{}
	if response != nil {
		status, header = response.StatusCode, response.Header
	}
	_, graphQL := errors.AsType[graphQLErrors](err)
	switch limited := status == http.StatusForbidden || graphQL; {
	case status == http.StatusTooManyRequests,
		limited && (says("rate limit") || says("abuse")),
		limited && (header.Get("Retry-After") != "" || !graphQL && exhausted(header)):
		return retry.After(rateLimitWait(header), failure(fault.RateLimit))
	case status == http.StatusForbidden && (says("issue is locked") || says("conversation is locked")):
		return failure(fault.Locked)
	case lagIn(detail) != noLag:
		return &laggingError{lagIn(detail), c.redact(detail)}
	case says("not permitted to create"):
		return failure(fault.PullsForbidden)
	case status == http.StatusForbidden, says("not accessible by"), says("do not have permission"):
		if needed := header.Get("X-Accepted-GitHub-Permissions"); needed != "" {
			detail += "; it needs " + needed
		}
		return failure(fault.Permission)
	case graphQL && !says("something went wrong"):
		return failure(fault.Refused)
	case status < 300 && undecodable(err):
		return failure(fault.Undecodable)
	// Below 300, the answer was lost or cut short.
	case status < 300, status == http.StatusRequestTimeout, status >= 500:
		return retry.After(0, failure(fault.Unavailable))
	case status < 400:
		detail = "it is now at " + header.Get("Location")
		return failure(fault.Moved)
	case status == http.StatusUnauthorized:
		return failure(fault.BadToken)
	case status == http.StatusNotFound, status == http.StatusGone:
		return failure(fault.NotFound)
	case says("pull request already exists"):
		return failure(fault.PullExists)
	case says("draft pull requests are not supported"):
		return failure(fault.NoDrafts)
	case says("submitted too quickly"):
		return retry.After(time.Minute, failure(fault.RateLimit))
	}
	return failure(fault.Refused)
}

// undecodable holds for an answer that would be the same again, and not for one that was cut short.
func undecodable(err error) bool {
	_, notJSON := errors.AsType[*json.SyntaxError](err)
	_, wrongType := errors.AsType[*json.UnmarshalTypeError](err)
	_, badTime := errors.AsType[*time.ParseError](err)
	return notJSON || wrongType || badTime
}

// redact is for a server or proxy that repeats the request in its answer.
func (c *Client) redact(text string) string {
	if c.options.Token == "" {
		return text
	}
	return strings.ReplaceAll(text, c.options.Token, "***")
}

// describe returns GitHub's own words, which a 422 spreads over its message and its errors.
func describe(err error, response *github.Response) string {
	if limit, ok := errors.AsType[*github.RateLimitError](err); ok {
		return fmt.Sprintf("%s; it resets at %s", limit.Message, limit.Rate.Reset.UTC().Format("15:04 UTC"))
	}
	if limit, ok := errors.AsType[*github.AbuseRateLimitError](err); ok {
		return "secondary rate limit: " + limit.Message
	}
	refusal, ok := errors.AsType[*github.ErrorResponse](err)
	if !ok {
		return err.Error()
	}
	words := []string{cmp.Or(refusal.Message, response.Status)}
	for _, e := range refusal.Errors {
		words = append(words, cmp.Or(e.Message, e.Field+" is "+e.Code))
	}
	return strings.Join(words, ": ")
}

func exhausted(header http.Header) bool { return header.Get("X-RateLimit-Remaining") == "0" }

func rateLimitWait(header http.Header) time.Duration {
	if seconds, err := strconv.ParseUint(header.Get("Retry-After"), 10, 32); err == nil {
		return time.Duration(seconds) * time.Second
	}
	reset, err := strconv.ParseInt(header.Get("X-RateLimit-Reset"), 10, 64)
	if err != nil || !exhausted(header) {
		return time.Minute
	}
	// By GitHub's clock, since ours may differ.
	now, err := http.ParseTime(header.Get("Date"))
	if err != nil {
		now = time.Now()
	}
	return time.Unix(reset, 0).Sub(now) + time.Second
}

// ignoreNotFound is for removing what may be gone already.
func ignoreNotFound(err error) error {
	if fault.CauseOf(err) == fault.NotFound {
		return nil
	}
	return err
}
