package app

import (
	"context"
	"errors"
	"fmt"
	"strconv"
	"strings"

	"github.com/org/backport-action/backport"
	"github.com/org/backport-action/gitexec"
	"github.com/org/backport-action/internal/app/runner"
	"github.com/org/backport-action/internal/ask/inputs"
	"github.com/org/backport-action/internal/ask/trigger"
	"github.com/org/backport-action/internal/markdown"
	"github.com/org/backport-action/internal/report/render"
)

// runAction is a run as a step of a workflow. It sets the outputs on every path.
func runAction(ctx context.Context, host Host) bool {
	step := runner.Runner{Log: host.Stdout, OutputPath: host.getenv("GITHUB_OUTPUT"), SummaryPath: host.getenv("GITHUB_STEP_SUMMARY")}
	v := &invocation{host: host, log: step}
	if err := v.configureAction(ctx, step); err != nil {
		v.fail(err)
	} else {
		v.run(ctx)
	}

	if err := step.AddSummary(v.site().Summary(v.report)); err != nil {
		step.Warning("Cannot write the job summary: " + err.Error())
	}
	err := errors.Join(
		step.SetOutput("results", render.JSON(v.report.Results)),
		step.SetOutput("created", render.Created(v.report.Results)),
		step.SetOutput("ok", strconv.FormatBool(!v.failed)))
	if err != nil {
		step.Error("Cannot set the outputs; check GITHUB_OUTPUT: " + err.Error())
	}
	return !v.failed && err == nil
}

func (v *invocation) configureAction(ctx context.Context, step runner.Runner) (err error) {
	input := func(name string) string { return strings.TrimSpace(v.host.getenv("INPUT_" + strings.ToUpper(name))) }
	token := input(inputs.TokenName)
	if token == "" {
		return backport.Mistake("the input `github_token` is empty. Leave it out to use the workflow's own token, or check the secret that you pass")
	}
	for _, secret := range gitexec.Secrets(token) {
		step.Mask(secret)
	}
	if v.server, err = findServer(v.host); err != nil {
		return err
	}
	name := v.host.getenv("GITHUB_REPOSITORY")
	repo, ok := backport.ParseRepo(name)
	if !ok {
		return backport.Mistake(fmt.Sprintf("GITHUB_REPOSITORY must be owner/name, as the runner sets it, and is %s", markdown.Code(name)))
	}
	v.event = trigger.Event{Name: v.host.getenv("GITHUB_EVENT_NAME"), Ref: v.host.getenv("GITHUB_REF"), Actor: v.host.getenv("GITHUB_ACTOR")}
	if err := v.event.ReadPayload(v.host.getenv("GITHUB_EVENT_PATH")); err != nil {
		return err
	}
	v.key = fmt.Sprintf("%s/%d", v.host.getenv("GITHUB_RUN_ID"), v.event.CommentID())
	v.inputs, err = inputs.Parse(ctx, withForm(input, v.event), v.server.web, repo)
	return err
}

// withForm serves a workflow that has a "Run workflow" form and does not pass it on. The form then
// fills each of its usual inputs that the step left at the default.
func withForm(input func(string) string, event trigger.Event) func(string) string {
	if event.Name != trigger.Dispatch || input("pr") != "" {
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
