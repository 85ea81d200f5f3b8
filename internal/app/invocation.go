package app

import (
	"context"
	"fmt"
	"slices"
	"strings"
	"unicode"

	"github.com/org/backport-action/backport"
	"github.com/org/backport-action/gitexec"
	"github.com/org/backport-action/githubx"
	"github.com/org/backport-action/internal/ask/inputs"
	"github.com/org/backport-action/internal/ask/trigger"
	"github.com/org/backport-action/internal/report/render"
	"github.com/org/backport-action/internal/report/status"
)

type log interface {
	trigger.Log
	Error(message string)
	Group(title string) (end func())
}

// An invocation is one run, from its configuration to its report.
type invocation struct {
	host   Host
	log    log
	server server
	event  trigger.Event
	inputs inputs.Inputs
	key    string // see status.Board

	report render.Report
	failed bool
}

func (v *invocation) site() render.Site {
	return render.Site{ServerURL: v.server.web, Repo: v.inputs.Settings.Repo}
}

func (v *invocation) run(ctx context.Context) {
	settings, token := v.inputs.Settings, v.inputs.Token
	v.report.DryRun = settings.DryRun
	if strings.ContainsFunc(token, func(r rune) bool { return unicode.IsSpace(r) || unicode.IsControl(r) }) {
		v.fail(backport.Mistake("the token has white space in it. Pass the token alone"))
		return
	}
	github, err := githubx.New(githubx.Options{
		APIURL: v.server.api, GraphQLURL: v.server.graphQL, Token: token,
		UserAgent: "backport-action/" + v.host.Version, Timeout: v.host.Timeout, Sleep: v.host.Sleep,
	})
	if err != nil {
		v.fail(err)
		return
	}
	git := gitexec.New(gitexec.Options{ServerURL: v.server.web, Token: token, Env: v.host.Env, StallTimeout: v.host.Timeout, Sleep: v.host.Sleep})
	defer func() {
		if err := git.Close(); err != nil {
			v.log.Warning("Cannot remove the temporary repository: " + err.Error())
		}
	}()
	finder := backport.NewTargetFinder(github, settings, v.event.DefaultBranch())
	board := &status.Board{
		GitHub: github, Site: v.site(), DryRun: settings.DryRun, Started: v.host.Now(), Key: v.key, Sleep: v.host.Sleep, Warn: v.log.Warning,
	}
	triggers := &trigger.Triggers{
		Event: v.event, Inputs: v.inputs, GitHub: github, Finder: finder, Board: board, Log: v.log, Now: v.host.Now, Sleep: v.host.Sleep,
	}
	pipeline := &backport.Pipeline{Settings: settings, GitHub: github, Git: git, Finder: finder, Now: v.host.Now, Progress: v.log.Info}

	plan, err := triggers.Plan(ctx)
	if err != nil {
		if v.limitsSweep(backport.CauseOf(err)) {
			v.pause()
		} else {
			v.fail(err)
		}
		return
	}
	v.report.Open = plan.Open
	for batch := range plan.Batches {
		if !v.serve(ctx, batch, pipeline, board) {
			break
		}
	}
	if ctx.Err() != nil {
		v.fail(ctx.Err())
	} else if len(v.report.Results) == 0 && len(v.report.Notes) == 0 {
		v.log.Info("Nothing to backport.")
	}
}

// serve takes one batch to its results, and reports whether the run can go on.
func (v *invocation) serve(ctx context.Context, batch backport.Batch, pipeline *backport.Pipeline, board *status.Board) bool {
	// Without the record we might undo a "disable", so nothing is done, and nothing is recorded.
	var record backport.Record
	readable := batch.Pull.URL != "" && !slices.ContainsFunc(batch.Requests, func(r backport.Request) bool { return v.limitsSweep(backport.CauseOf(r.Err)) })
	if readable {
		var err error
		if record, err = board.Load(ctx, batch.Pull); err != nil {
			batch, readable = batch.Failing(err), false
		}
	}
	endGroup := v.log.Group(fmt.Sprintf("Backporting #%d", batch.Pull.Number))
	results := pipeline.Run(ctx, batch, record)
	endGroup()

	// What the rate limit cut short is not a problem to report: the next sweep finds it as this one did.
	all := len(results)
	results = slices.DeleteFunc(results, func(r backport.Result) bool { return v.limitsSweep(r.Cause) })
	paused := len(results) < all

	var recorded bool
	var err error
	if readable && !paused && ctx.Err() == nil {
		recorded, err = board.Publish(ctx, batch, results)
	}
	paused = paused || v.limitsSweep(backport.CauseOf(err))
	for _, result := range results {
		v.judge(result, recorded || paused)
	}
	v.report.Results = append(v.report.Results, results...)
	switch {
	case paused:
		v.pause()
	case err != nil && slices.ContainsFunc(results, func(r backport.Result) bool { return r.Pending() || r.Disabled() && !recorded }):
		v.fail(err) // nothing else would keep that request
	case err != nil:
		v.log.Warning(backport.Explain(err))
	}
	return !paused && ctx.Err() == nil
}

// judge logs a result, and decides what it means for the exit code.
func (v *invocation) judge(result backport.Result, recorded bool) {
	for _, warning := range result.Warnings {
		v.log.Warning(render.Subject(result) + ": " + warning)
	}
	switch line := render.Line(result); {
	case result.Known || !result.NeedsPerson():
		v.log.Info(line)
	case !result.Stuck(), result.Status == backport.StatusConflict && v.event.OnBase() && recorded:
		v.log.Warning(line)
	default:
		v.log.Error(line)
		v.failed = true
	}
}

func (v *invocation) limitsSweep(cause backport.Cause) bool {
	return cause == backport.CauseRateLimit && v.event.Name == "schedule" && len(v.inputs.Pulls) == 0
}

func (v *invocation) pause() {
	const note = "The sweep stopped early, near GitHub's rate limit. The next one goes on from here."
	v.log.Notice(note)
	v.report.Notes = append(v.report.Notes, note)
}

func (v *invocation) fail(err error) {
	message := backport.Explain(err)
	v.log.Error(message)
	v.report.Notes, v.failed = append(v.report.Notes, message), true
}
