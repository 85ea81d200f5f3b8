package released

import (
	"os"
	"strings"
	"testing"

	"go.yaml.in/yaml/v3"
	"gotest.tools/v3/assert"
	"gotest.tools/v3/assert/cmp"

	"github.com/org/backport-action/internal/app"
	"github.com/org/backport-action/internal/testing/fakerunner"
)

// defaults has every released input.
var defaults = map[string]string{
	"github_token":      "${{ github.token }}",
	"pr":                "",
	"target":            "",
	"default_target":    "",
	"cherry_pick":       "true",
	"dry_run":           "false",
	"label_pattern":     "^backport ([^ ]+)$",
	"milestone_branch":  "",
	"milestone_cascade": "true",
	"target_repos":      "",
	"soak":              "0",
	"on_conflict":       "comment",
	"conflict_rules":    "",
	"prerequisites":     "report",
	"branch_name":       "backport-{number}-to-{target}",
	"pull_title":        "[{target}] {title}",
	"pull_body":         "Backport of #{number} to `{target}`.\n\n---\n\n{body}",
	"draft":             "false",
	"labels":            "backport",
	"copy_labels":       "",
	"copy_reviewers":    "true",
	"reviewers":         "",
	"assignees":         "{author}",
	"auto_merge":        "",
	"version_file":      "",
	"sign_off":          "false",
	"committer":         "github-actions[bot] <41898282+github-actions[bot]@users.noreply.github.com>",
}

func TestTheActionKeepsItsInputsDefaultsAndOutputs(t *testing.T) {
	path, err := fakerunner.FindActionFile()
	assert.NilError(t, err)
	data, err := os.ReadFile(path)
	assert.NilError(t, err)
	var action struct {
		Inputs, Outputs map[string]struct{ Default string }
	}
	assert.NilError(t, yaml.Unmarshal(data, &action))

	for name, value := range defaults {
		assert.Check(t, cmp.Contains(action.Inputs, name))
		assert.Check(t, cmp.Equal(action.Inputs[name].Default, value), name)
	}
	for _, name := range []string{"results", "created", "ok"} {
		assert.Check(t, cmp.Contains(action.Outputs, name))
	}
}

// commandLine runs without a token or a PATH, so that no run gets as far as a request.
func commandLine(t *testing.T, args ...string) (code int, stdout, stderr string) {
	t.Helper()
	var out, log strings.Builder
	env := []string{"GITHUB_SERVER_URL=http://127.0.0.1:1"}
	code = app.Run(t.Context(), app.Host{Args: args, Env: env, Stdout: &out, Stderr: &log, Version: "v1.2.3"})
	return code, out.String(), log.String()
}

func TestEachInputButTheTokenIsAFlagInEverySpelling(t *testing.T) {
	for name := range defaults {
		for _, flag := range []string{name, strings.ReplaceAll(name, "_", "-"), strings.ToUpper(name)} {
			code, _, log := commandLine(t, "--"+flag+"=", "--repo", "acme/widget", "--pr", "1")

			assert.Equal(t, code, 1)
			assert.Equal(t, strings.Contains(log, "no token"), name != "github_token", "--%s: %s", flag, log)
		}
	}
}

func TestReleasedInvocationsEndAsTheyDid(t *testing.T) {
	const valid = "--repo acme/widget --pr 1 "
	for _, c := range []struct {
		args           string
		code           int
		stdout, stderr string
	}{
		{"--version", 0, "backport-action v1.2.3\n", ""},
		{"--pr 1 --version", 0, "backport-action v1.2.3\n", ""},
		{"--help", 0, "--cherry-pick", ""},
		{"-h", 0, "--cherry-pick", ""},
		{"--version --help", 0, "--cherry-pick", ""},
		{"", 1, "", "`--pr` is missing"},
		{"--json", 1, "[]\n", "`--pr` is missing"},
		{"--nope --json", 1, "[]\n", "--nope"},
		{valid + "--cherry-pick false", 1, "", "`false` belongs to no flag"},
		{valid + "--dry-run --draft --sign-off --cherry-pick=no", 1, "", "no token"},
		{valid + "--pr 2 --target a --target b,c", 1, "", "no token"},
		{valid + "--target help --labels completion", 1, "", "no token"},
		{valid + "--soak soon", 1, "", "`soak`"},
	} {
		t.Run(c.args, func(t *testing.T) {
			code, stdout, stderr := commandLine(t, strings.Fields(c.args)...)

			assert.Equal(t, code, c.code)
			assert.Assert(t, cmp.Contains(stdout, c.stdout))
			assert.Assert(t, cmp.Contains(stderr, c.stderr))
			assert.Equal(t, stdout == "", c.stdout == "")
		})
	}
}
