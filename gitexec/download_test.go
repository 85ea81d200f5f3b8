package gitexec

import (
	"net/http"
	"net/http/httptest"
	"net/http/httputil"
	"net/url"
	"testing"

	"gotest.tools/v3/assert"

	"github.com/org/backport-action/backport"
	"github.com/org/backport-action/internal/testing/fakegithub"
)

func TestTheServerIsAskedOnlyOnceWhatItOffers(t *testing.T) {
	t.Parallel()
	w := newWorld(t)
	first, second := w.commit(files{"a": text("a", nil)}), w.commit(files{"b": text("b", nil)})

	w.fetch(1, second)
	w.fetch(2, second)
	read := w.read(backport.Tree{Repo: widget, Hash: w.fetched(first).Tree}, "a")

	assert.Equal(t, read, content("a", nil))
	assert.Equal(t, len(w.hub.Requests()), 1+3)
}

func TestAFetchAfterARefusalGetsANewConnection(t *testing.T) {
	t.Parallel()
	w := newWorld(t)
	tip := w.commit(nil)
	err := w.git.Fetch(t.Context(), widget, 1, backport.Hash(madeUp("1")))
	assert.Equal(t, backport.CauseOf(err), backport.CauseNotFound)

	w.fetch(1, tip)

	assert.Equal(t, w.fetched(tip).Hash, tip)
}

func TestABrokenAnswerIsAskedForAgain(t *testing.T) {
	t.Parallel()
	for name, answer := range map[string]string{
		"empty":           "",
		"no pack":         "0000",
		"cut short":       "000dpackfile\n0009\x01PA",
		"a damaged pack":  "000dpackfile\n0009\x01PACK0000",
		"a server's stop": "000dpackfile\n000d\x03aborting",
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			w := newWorld(t)
			tip := w.commit(nil)
			w.hub.SetFaultHook(func(request fakegithub.Request) fakegithub.Fault {
				if request.Ordinal == 2 {
					return fakegithub.Respond(http.StatusOK, nil, answer)
				}
				return fakegithub.NoFault
			})

			w.fetch(1, tip)

			assert.Equal(t, w.fetched(tip).Hash, tip)
			assert.Equal(t, len(w.pauses), 1)
		})
	}
}

func TestFetchingWorksBehindAProxyThatHidesTheNewProtocol(t *testing.T) {
	t.Parallel()
	w := newWorld(t)
	tip := w.commit(files{"a": text("a", nil)})
	w.remote.Git("config", "uploadpack.allowAnySHA1InWant", "true")
	hub, err := url.Parse(w.hub.URL)
	assert.NilError(t, err)
	proxy := httptest.NewServer(&httputil.ReverseProxy{Rewrite: func(r *httputil.ProxyRequest) {
		r.SetURL(hub)
		r.Out.Header.Del("Git-Protocol")
	}})
	defer proxy.Close()
	options := w.options()
	options.ServerURL = proxy.URL
	w.connect(options)

	w.fetch(1, tip)

	assert.Equal(t, w.read(backport.Tree{Repo: widget, Hash: w.fetched(tip).Tree}, "a"), content("a", nil))
}
