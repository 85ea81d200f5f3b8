// Package action is the program as a step of a workflow: it reads the runner's variables, and sets the outputs.
package action

import (
	"context"
	"errors"
	"fmt"
	"strconv"
	"strings"

	"github.com/org/backport-action/gitexec"
	"github.com/org/backport-action/internal/app/runner"
	"github.com/org/backport-action/internal/app/serve"
	"github.com/org/backport-action/internal/ask/inputs"
	"github.com/org/backport-action/internal/ask/trigger"
	"github.com/org/backport-action/internal/fault"
	"github.com/org/backport-action/internal/git"
	"github.com/org/backport-action/internal/markdown"
	"github.com/org/backport-action/internal/report/render"
	"github.com/org/backport-action/internal/sshkey"
)

// InWorkflow reports whether the process is a step of a workflow.
func InWorkflow(host serve.Host) bool {
	return host.Getenv("GITHUB_ACTIONS") == "true" || host.Getenv("GITHUB_EVENT_NAME") != ""
}

// Run reports whether the step succeeded. It sets the outputs on every path.
func Run(ctx context.Context, host serve.Host) bool {
	step := runner.Runner{
		Log: host.Stdout, OutputPath: host.Getenv("GITHUB_OUTPUT"), SummaryPath: host.Getenv("GITHUB_STEP_SUMMARY"),
	}
	// A panic in another goroutine cannot be caught. Of an output that is set twice, the runner keeps the last.
	_ = setOutputs(step, serve.Outcome{Failed: true}, noRows) // its error comes again at the end

	var outcome serve.Outcome
	rows := noRows
	config, err := configure(ctx, host, step)
	switch {
	case err != nil:
		outcome = serve.Failure(step, err)
	case config.Inputs.Status:
		outcome, rows = report(ctx, host, config, step)
	default:
		outcome = serve.Run(ctx, host, config, step)
	}

	if err := step.AddSummary(config.Links().Summary(outcome.Report)); err != nil {
		step.Warning("Cannot write the job summary: " + err.Error())
	}
	err = setOutputs(step, outcome, rows)
	if err != nil {
		step.Error("Cannot set the outputs; check GITHUB_OUTPUT: " + err.Error())
	}
	return !outcome.Failed && err == nil
}

func setOutputs(step runner.Runner, outcome serve.Outcome, rows string) error {
	return errors.Join(
		step.SetOutput("report", rows),
		step.SetOutput("results", render.JSON(outcome.Report.Results)),
		step.SetOutput("created", render.Created(outcome.Report.Results)),
		step.SetOutput("ok", strconv.FormatBool(!outcome.Failed)))
}

func configure(ctx context.Context, host serve.Host, step runner.Runner) (serve.Config, error) {
	input := func(name string) string { return strings.TrimSpace(host.Getenv("INPUT_" + strings.ToUpper(name))) }
	for _, line := range sshkey.Lines(input(inputs.KeyName)) { // the runner looks for a secret in one line at a time
		step.Mask(line)
	}
	token := input(inputs.TokenName)
	if token == "" {
		return serve.Config{}, fault.Mistake("the input `github_token` is empty. " +
			"Leave it out to use the workflow's own token, or check the secret that you pass")
	}
	for _, secret := range gitexec.Secrets(token) {
		step.Mask(secret)
	}
	server, err := serve.ReadServer(host)
	if err != nil {
		return serve.Config{}, err
	}
	if server.Web == "" || server.API == "" || server.GraphQL == "" {
		return serve.Config{}, fault.Mistake("GITHUB_SERVER_URL, GITHUB_API_URL and GITHUB_GRAPHQL_URL must all be set, " +
			"as the runner sets them. Outside a workflow, use the flags that `--help` lists")
	}
	name := host.Getenv("GITHUB_REPOSITORY")
	repo, ok := git.ParseRepo(name)
	if !ok {
		return serve.Config{}, fault.Mistake(
			"GITHUB_REPOSITORY must be owner/name, as the runner sets it, and is " + markdown.Code(name))
	}
	event := trigger.Event{
		Name: host.Getenv("GITHUB_EVENT_NAME"), Ref: host.Getenv("GITHUB_REF"), Actor: host.Getenv("GITHUB_ACTOR"),
	}
	if err := event.ReadPayload(host.Getenv("GITHUB_EVENT_PATH")); err != nil {
		return serve.Config{}, err
	}
	parsed, err := inputs.Parse(ctx, withForm(input, event), server.Web, repo)
	key := fmt.Sprintf("%s/%d", host.Getenv("GITHUB_RUN_ID"), event.CommentID())
	return serve.Config{Server: server, Event: event, Inputs: parsed, Key: key}, err
}

// withForm serves a workflow that has a "Run workflow" form and does not pass it on. The form then
// fills each of its usual inputs that the step left at the default.
func withForm(input func(string) string, event trigger.Event) func(string) string {
	if event.Name != trigger.Dispatch || input("pr")+input("commit") != "" {
		return input
	}
	defaults := map[string]string{"pr": "", "target": "", "cherry_pick": "true", "dry_run": "false"}
	return func(name string) string {
		if standard, usual := defaults[name]; usual && (input(name) == standard || input(name) == "") {
			return event.FormField(name)
		}
		return input(name)
	}
}
