package gitexec

import (
	"bufio"
	"bytes"
	"cmp"
	"context"
	"errors"
	"io"
	"os/exec"

	"github.com/org/backport-action/internal/git"
)

// A connection is git's HTTP helper for one remote, kept running between fetches. Each git fetch would
// start it anew, connect, and ask what the server offers. The helper alone speaks HTTP, so the proxy,
// the certificates and the token work as they do for git. See stateless-connect in gitremote-helpers(7).
type connection struct {
	helper   *exec.Cmd
	stop     context.CancelCauseFunc
	stopped  context.Context
	clock    silence
	requests io.Writer
	answers  *bufio.Reader
	stderr   bytes.Buffer
	offers   *offers // nil until the server has been asked
}

// errOldProtocol means that the server, or a proxy before it, does not speak version 2 of git's protocol.
var errOldProtocol = errors.New("the server does not speak version 2 of git's protocol")

// request asks a remote for a pack. After a failure, the next request gets a new connection.
func (r *Repository) request(parent context.Context, repo git.Repo, request packRequest, pack io.Writer) (shallowUpdate, error) {
	ctx, cancel := withTimeLimit(parent, "fetch")
	defer cancel()
	c, err := r.connectionTo(ctx, repo)
	if err != nil {
		return shallowUpdate{}, err
	}
	detach := context.AfterFunc(ctx, func() { c.stop(context.Cause(ctx)) })
	update, err := c.fetch(request, pack)
	if attached := detach(); attached && err == nil {
		return update, nil
	}
	delete(r.connections, repo)
	cause := context.Cause(c.stopped)
	c.close()
	refusal, refused := errors.AsType[remoteError](err)
	switch {
	case parent.Err() != nil:
		err = parent.Err()
	case cause != nil:
		err = cause
	case refused:
		err = &exitError{"fetch", 128, r.redact(refusal.Error())}
	case errors.Is(err, errDisconnected): // the helper knows why
		err = &exitError{"fetch", 128, r.redact(cmp.Or(c.stderr.String(), err.Error()))}
	}
	return update, err
}

func (r *Repository) connectionTo(ctx context.Context, repo git.Repo) (*connection, error) {
	if err := ctx.Err(); err != nil {
		return nil, err
	}
	if c, open := r.connections[repo]; open {
		return c, nil
	}
	c := &connection{}
	c.stopped, c.stop = context.WithCancelCause(context.WithoutCancel(ctx))
	c.clock = newSilence(r.options.StallTimeout, c.stop)
	env := r.environment(call{args: []string{"remote-http"}, workTree: r.emptyWorkTree()})
	c.helper = command(c.stopped, r.program, r.emptyWorkTree(), env, "remote-http", r.url(repo), r.url(repo))
	c.helper.Stderr = &c.stderr
	stdin, inErr := c.helper.StdinPipe()
	stdout, outErr := c.helper.StdoutPipe()
	if err := errors.Join(inErr, outErr); err != nil {
		return nil, err
	}
	if err := c.helper.Start(); err != nil {
		return nil, err
	}
	c.requests, c.answers = stdin, bufio.NewReaderSize(timedReader{stdout, c.clock}, 64<<10)
	r.connections[repo] = c
	return c, nil
}

func (c *connection) fetch(request packRequest, pack io.Writer) (shallowUpdate, error) {
	if c.offers == nil {
		if err := c.greet(); err != nil {
			return shallowUpdate{}, err
		}
	}
	if err := c.send(request.encode(*c.offers)); err != nil {
		return shallowUpdate{}, err
	}
	return readPack(c.answers, pack)
}

func (c *connection) greet() error {
	if err := c.send("stateless-connect git-upload-pack\n"); err != nil {
		return err
	}
	switch line, _ := c.answers.ReadString('\n'); line {
	case "\n":
	case "fallback\n":
		return errOldProtocol
	default:
		return errDisconnected
	}
	offered, err := readOffers(c.answers)
	c.offers = &offered
	return err
}

func (c *connection) send(text string) error {
	c.clock.restart()
	defer c.clock.pause()
	if _, err := io.WriteString(c.requests, text); err != nil {
		return errDisconnected
	}
	return nil
}

func (c *connection) close() {
	c.stop(nil)
	_ = c.helper.Wait() // it was told to end, so its status says nothing
}
