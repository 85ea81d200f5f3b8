package app

import (
	"cmp"
	"context"
	"crypto/rand"
	"fmt"
	"io"
	"regexp"
	"strings"

	"github.com/org/backport-action/backport"
	"github.com/org/backport-action/gitexec"
	"github.com/org/backport-action/internal/app/runner"
	"github.com/org/backport-action/internal/ask/inputs"
	"github.com/org/backport-action/internal/ask/trigger"
	"github.com/org/backport-action/internal/markdown"
	"github.com/org/backport-action/internal/report/render"
)

// runCommandLine is a run from a terminal. Standard error has the log, and standard output what a person or a script takes away.
func runCommandLine(ctx context.Context, host Host) bool {
	progress := terminal{runner.Runner{Log: host.Stderr}}
	v := &invocation{host: host, log: progress, event: trigger.Event{Name: trigger.Dispatch}, key: rand.Text()}
	f, err := parseFlags(host.Args)
	switch {
	case err == nil && f.help:
		_, err = io.WriteString(host.Stdout, f.usage())
		return err == nil
	case err == nil && f.version:
		_, err = fmt.Fprintln(host.Stdout, "backport-action", host.Version)
		return err == nil
	case err == nil:
		err = v.configureCommandLine(ctx, f)
	}
	if err != nil {
		v.fail(err)
	} else {
		v.run(ctx)
	}

	text := v.site().Terminal(v.report.Results)
	if f.json {
		text = render.JSON(v.report.Results) + "\n"
	}
	_, err = io.WriteString(host.Stdout, text)
	return !v.failed && err == nil
}

func (v *invocation) configureCommandLine(ctx context.Context, f flags) (err error) {
	if strings.TrimSpace(f.input("pr")) == "" {
		return backport.Mistake("`--pr` is missing. Try `backport-action --pr 123 --target release/1.0`, or `--help`")
	}
	if v.server, err = findServer(v.host); err != nil {
		return err
	}
	repo, err := v.findRepo(ctx, strings.TrimSpace(f.repo))
	if err != nil {
		return err
	}
	if v.inputs, err = inputs.Parse(ctx, f.input, v.server.web, repo); err != nil {
		return err
	}
	token := cmp.Or(strings.TrimSpace(v.host.getenv("GH_TOKEN")), strings.TrimSpace(v.host.getenv("GITHUB_TOKEN")))
	if token == "" {
		token, err = gitexec.GHToken(ctx, v.host.Env, v.server.host())
	}
	if v.inputs.Token = token; token == "" || err != nil {
		return backport.Mistake("there is no token. Set GH_TOKEN or GITHUB_TOKEN, or log in with `gh auth login`")
	}
	return nil
}

// remoteURL takes the host and "owner/name" from any form of a clone's URL.
var remoteURL = regexp.MustCompile(`^(?:[\w+]+://)?(?:[^/]*@)?([^/:]*)(?:.*?[/:])?([^/:]+/[^/]+?)(?:\.git)?/?$`)

func (v *invocation) findRepo(ctx context.Context, name string) (backport.Repo, error) {
	if repo, ok := backport.ParseRepo(name); ok {
		return repo, nil
	} else if name != "" {
		return backport.Repo{}, backport.Mistake(fmt.Sprintf("`--repo` cannot be %s: it takes owner/name", markdown.Code(name)))
	}
	origin, err := gitexec.OriginURL(ctx, v.host.Dir, v.host.Env)
	if backport.CauseOf(err) == backport.CauseNoGit {
		return backport.Repo{}, err
	}
	// The URL is never shown: it may hold a token.
	m := append(remoteURL.FindStringSubmatch(origin), "", "", "")
	repo, ok := backport.ParseRepo(m[2])
	switch {
	case !ok:
		return backport.Repo{}, backport.Mistake("this folder is not a clone with an origin on GitHub. Name the repository with `--repo owner/name`")
	case v.server.web == publicServer && !strings.HasSuffix("."+strings.ToLower(m[1]), ".github.com"):
		return backport.Repo{}, backport.Mistake(fmt.Sprintf("this clone's origin is on %s, not on github.com. Set GITHUB_SERVER_URL, or pass `--repo owner/name`", markdown.Code(m[1])))
	}
	return repo, nil
}

// terminal logs plain lines. They are escaped as for the runner, since a workflow may call the command line.
type terminal struct {
	lines runner.Runner
}

func (t terminal) Info(message string)    { t.lines.Info(markdown.Printable(message)) }
func (t terminal) Notice(message string)  { t.Info(message) }
func (t terminal) Warning(message string) { t.Info("warning: " + message) }
func (t terminal) Error(message string)   { t.Info("error: " + message) }
func (terminal) Group(string) func()      { return func() {} }
