package gitexec

import (
	"bufio"
	"context"
	"io"
	"net"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"gotest.tools/v3/assert"

	"github.com/org/backport-action/backport"
	"github.com/org/backport-action/internal/testing/fakegithub"
)

func TestTheClockRunsOnlyWhileGitWaitsForTheServer(t *testing.T) {
	t.Parallel()
	const (
		connect   = "== Info:   Trying 127.0.0.1:443...\n"
		ask       = "=> Send header: POST /a/b.git/git-upload-pack HTTP/1.1\n"
		keepAlive = "<= Recv data: 0005.\n"
		answered  = "== Info: Connection #0 to host 127.0.0.1 left intact\n"
	)
	for name, c := range map[string]struct {
		trace  []string // a line every 20 seconds
		silent bool
	}{
		"connecting":            {[]string{connect, "", ""}, true},
		"no answer":             {[]string{connect, ask, "", ""}, true},
		"keep-alives":           {[]string{connect, ask, keepAlive, keepAlive, keepAlive, answered}, false},
		"keep-alives that stop": {[]string{connect, ask, keepAlive, "", ""}, true},
		"git's own words":       {[]string{ask, "warning: a\n", "warning: b\n"}, true},
		"work before a request": {[]string{"", "", "", connect}, false},
		"work after a request":  {[]string{ask, answered, "=> Send SSL data: .....\n", "", ""}, false},
		"a closed connection":   {[]string{ask, "== Info: Closing connection 0\n", "", ""}, false},
		"a second request":      {[]string{ask, answered, ask, "", ""}, true},
	} {
		t.Run(name, func(t *testing.T) {
			synctest.Test(t, func(t *testing.T) {
				ctx, stop := context.WithCancelCause(t.Context())
				defer stop(nil)
				filter := traceFilter{clock: newSilence(defaultStallTimeout, stop)}

				for _, line := range c.trace {
					_, _ = io.WriteString(&filter, line)
					<-time.After(20 * time.Second) // on the test's own clock
				}

				assert.Equal(t, ctx.Err() != nil, c.silent)
			})
		})
	}
}

func TestTheTraceIsKeptOutOfGitsWords(t *testing.T) {
	t.Parallel()
	filter := traceFilter{clock: newSilence(time.Hour, func(error) {})}

	for _, piece := range []string{"== Info: SSL certificate verify ok.\nfatal: ea", "rly EOF\n<= Re", "cv data: 0000"} {
		_, _ = io.WriteString(&filter, piece)
	}

	assert.Equal(t, filter.String(), "fatal: early EOF\n")
}

func assertGaveUp(t *testing.T, w *world, err error) {
	t.Helper()
	assert.Equal(t, backport.CauseOf(err), backport.CauseUnavailable)
	assert.ErrorContains(t, err, "git heard nothing from the server")
	assert.Equal(t, len(w.pauses), 4)
}

func TestGitGivesUpOnAServerThatNeverCompletesTheConnection(t *testing.T) {
	t.Parallel()
	mute, err := new(net.ListenConfig).Listen(t.Context(), "tcp", "127.0.0.1:0")
	assert.NilError(t, err)
	defer mute.Close()
	w := newWorld(t)
	options := w.options()
	options.ServerURL, options.StallTimeout = "https://"+mute.Addr().String(), 10*time.Millisecond
	w.connect(options)

	assertGaveUp(t, w, w.git.Fetch(t.Context(), widget, 1, backport.Hash(madeUp("1"))))
}

func TestGitGivesUpOnAPushThatGetsNoAnswer(t *testing.T) {
	t.Parallel()
	w, _, child := newPushWorld(t)
	w.git.options.StallTimeout = 10 * time.Millisecond
	w.hub.SetFaultHook(func(fakegithub.Request) fakegithub.Fault { return fakegithub.Hang })

	assertGaveUp(t, w, w.push(backport.Update{Branch: "new", To: child}))
}

// The clock depends on curl's words, so this asks the real one for them.
func TestGitsTraceTellsWhenARequestStartsAndEnds(t *testing.T) {
	t.Parallel()
	w, _, _ := newPushWorld(t)
	env := w.git.environment(call{args: []string{"push"}, workTree: w.git.emptyWorkTree()})

	trace, err := command(t.Context(), w.git.program, w.git.dir, env, "ls-remote", w.git.url(widget)).CombinedOutput()

	assert.NilError(t, err)
	filter, waited := traceFilter{clock: newSilence(time.Hour, func(error) {})}, false
	for line := range strings.Lines(string(trace)) {
		_, _ = io.WriteString(&filter, line)
		waited = waited || filter.waiting
	}
	assert.Assert(t, waited && !filter.waiting, "%s", trace)
	assert.Equal(t, filter.String(), w.remote.SHA("main")+"\tHEAD\n"+w.remote.SHA("main")+"\trefs/heads/main\n")
	assert.Assert(t, !strings.Contains(string(trace), basicCredentials(fakegithub.Token)))
}

func TestAFetchOutlastsAServerThatPacksForMinutes(t *testing.T) {
	t.Parallel()
	for pause, want := range map[time.Duration]error{
		5 * time.Second: nil,
		time.Minute:     silentError(30 * time.Second),
	} {
		synctest.Test(t, func(t *testing.T) {
			ctx, stop := context.WithCancelCause(t.Context())
			defer stop(nil)
			answer, server := io.Pipe()
			go func() {
				_, _ = io.WriteString(server, "000dpackfile\n")
				for range 60 {
					<-time.After(pause) // on the test's own clock
					_, _ = io.WriteString(server, "0005\x01")
				}
				_, _ = io.WriteString(server, "0009\x01PACK00000002")
			}()
			var pack strings.Builder

			_, err := readPack(bufio.NewReader(timedReader{answer, newSilence(defaultStallTimeout, stop)}), &pack)

			assert.NilError(t, err)
			assert.Equal(t, pack.String(), "PACK")
			assert.Equal(t, context.Cause(ctx), want)
		})
	}
}
