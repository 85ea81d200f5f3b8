// Package githubx talks to GitHub through go-github, and adds paging, retries, time limits and
// errors with a known cause. It stays on API version 2022-11-28, the last with merge_commit_sha.
package githubx

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"net/url"
	"strings"
	"sync"
	"time"

	"github.com/google/go-github/v62/github"

	"github.com/org/backport-action/internal/fault"
	"github.com/org/backport-action/internal/forge"
	"github.com/org/backport-action/internal/git"
	"github.com/org/backport-action/internal/retry"
)

const defaultTimeout = 25 * time.Second

// Options say where GitHub is and how to reach it.
type Options struct {
	APIURL, GraphQLURL string
	Token              string
	UserAgent          string
	// Timeout limits each attempt at a request. Zero or less means 25 seconds.
	Timeout time.Duration
	// Sleep waits between attempts. If it is nil, they wait on the real clock.
	Sleep func(context.Context, time.Duration) error
}

// A Client implements [backport.GitHub], and what the triggers and the status comment need besides.
type Client struct {
	options Options
	baseURL *url.URL
	http    *http.Client

	// GitHub asks for writes one at a time.
	writing  sync.Mutex
	patience *patience

	mu        sync.Mutex
	remaining int // API calls; negative while unknown
	listings  map[git.Hash]commitListing
	pullsWith map[commitIn][]forge.Pull
}

// New returns a Client. It makes no request.
func New(options Options) (*Client, error) {
	if options.Timeout <= 0 {
		options.Timeout = defaultTimeout
	}
	if options.Sleep == nil {
		options.Sleep = retry.Sleep
	}
	// WithEnterpriseURLs would guess at the path.
	baseURL, err := url.Parse(strings.TrimRight(options.APIURL, "/") + "/")
	if err != nil {
		return nil, fmt.Errorf("the API's URL is not valid: %w", err)
	}
	return &Client{
		options: options,
		baseURL: baseURL,
		http: &http.Client{
			Transport: &http.Transport{
				Proxy: http.ProxyFromEnvironment, ForceAttemptHTTP2: true,
				MaxIdleConnsPerHost: 8, IdleConnTimeout: 30 * time.Second,
				// HTTP/2 keeps a connection when a request times out, so a dead one would swallow every attempt.
				HTTP2: &http.HTTP2Config{SendPingTimeout: options.Timeout / 2, PingTimeout: options.Timeout / 2},
			},
			// A redirect would carry the token to another host, or turn a POST into a GET that seems to succeed.
			CheckRedirect: func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse },
		},
		patience:  newPatience(),
		remaining: -1,
		listings:  map[git.Hash]commitListing{},
		pullsWith: map[commitIn][]forge.Pull{},
	}, nil
}

// Remaining returns how many API calls the token has left, if GitHub has said.
func (c *Client) Remaining() (calls int, known bool) {
	c.mu.Lock()
	defer c.mu.Unlock()
	return c.remaining, c.remaining >= 0
}

// A request is one go-github call.
type request[T any] func(context.Context, *github.Client) (T, *github.Response, error)

// attempt sends a request once. Its error is marked if another attempt may succeed.
func attempt[T any](parent context.Context, c *Client, send request[T]) (T, *github.Response, error) {
	forge.CountCall(parent)
	ctx, cancel := context.WithTimeout(parent, c.options.Timeout)
	defer cancel()
	// A go-github client that has met a rate limit refuses requests by its own clock, so none is used twice.
	httpClient := *c.http
	api := github.NewClient(&httpClient).WithAuthToken(c.options.Token)
	api.BaseURL, api.UserAgent = c.baseURL, c.options.UserAgent

	value, response, err := send(ctx, api)
	if response != nil && response.Header.Get("X-RateLimit-Remaining") != "" &&
		response.Header.Get("X-RateLimit-Resource") != "graphql" {
		c.mu.Lock()
		c.remaining = response.Rate.Remaining
		c.mu.Unlock()
	}
	// go-github would hand it on as an empty list, or a pull request with nothing set.
	if err == nil && response.Request.Method == http.MethodGet && response.ContentLength == 0 {
		err = errors.New("an empty answer")
	}
	if err != nil && parent.Err() != nil {
		return value, response, parent.Err()
	}
	return value, response, c.classify(err, response)
}

func read[T any](ctx context.Context, c *Client, send request[T]) (T, error) {
	value, _, err := readPage(ctx, c, send)
	return value, err
}

func readPage[T any](ctx context.Context, c *Client, send request[T]) (value T, response *github.Response, err error) {
	err = retry.Do(ctx, c.options.Sleep, func() (err error) {
		value, response, err = attempt(ctx, c, send)
		return err
	})
	return value, response, err
}

// write sends a request that changes something. A failed attempt may have taken effect all the same,
// so look is asked before each further one; it is nil where repeating does no harm.
func write[T any](ctx context.Context, c *Client, look func() (T, bool, error), send request[T]) (value T, err error) {
	c.writing.Lock()
	defer c.writing.Unlock()
	first := true
	err = retry.Do(ctx, c.options.Sleep, func() (err error) {
		if !first && look != nil {
			var done bool
			value, done, err = look()
			if done || err != nil {
				return err
			}
		}
		first = false
		value, _, err = attempt(ctx, c, send)
		return err
	})
	if fault.CauseOf(err) == fault.Undecodable && look != nil {
		if found, done, _ := look(); done {
			return found, nil
		}
	}
	return value, err
}

// A listRequest is a go-github call for one page.
type listRequest[T any] func(context.Context, *github.Client, github.ListOptions) ([]T, *github.Response, error)

// list reads every page, and converts each item.
func list[T, U any](ctx context.Context, c *Client, convert func(T) U, send listRequest[T]) ([]U, error) {
	return listWhile(ctx, c, convert, func(U) bool { return true }, send)
}

// listWhile is list, ending before the first item that wanted rejects.
func listWhile[T, U any](
	ctx context.Context, c *Client, convert func(T) U, wanted func(U) bool, send listRequest[T],
) ([]U, error) {
	var all []U
	for page := (github.ListOptions{PerPage: 100}); ; {
		sendPage := func(ctx context.Context, api *github.Client) ([]T, *github.Response, error) {
			return send(ctx, api, page)
		}
		items, response, err := readPage(ctx, c, sendPage)
		if err != nil {
			return nil, err
		}
		for _, item := range items {
			converted := convert(item)
			if !wanted(converted) {
				return all, nil
			}
			all = append(all, converted)
		}
		if response.NextPage <= page.Page {
			return all, nil
		}
		page.Page = response.NextPage
	}
}

// segment escapes a name that go-github puts into a URL as it is. Left alone, "." and ".." would name another endpoint.
func segment(name string) string {
	if name == "." || name == ".." {
		return strings.Repeat("%2E", len(name))
	}
	return url.PathEscape(name)
}

// nothing is the value of a request that returns none.
type nothing struct{}
