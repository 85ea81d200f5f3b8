package main

import (
	"os/exec"
	"slices"
	"strings"
	"testing"

	"gotest.tools/v3/assert"
)

const modulePath = "github.com/org/backport-action"

func goList(t *testing.T, args ...string) []string {
	t.Helper()
	out, err := exec.Command("go", append([]string{"list"}, args...)...).Output()
	assert.NilError(t, err)
	return strings.Fields(string(out))
}

func TestTheBinaryLinksNoTestDoubles(t *testing.T) {
	linked := goList(t, "-deps", ".")

	assert.Assert(t, slices.Contains(linked, modulePath+"/backport"))
	for _, name := range linked {
		assert.Check(t, !strings.HasPrefix(name, modulePath+"/internal/testing") && name != "testing" && name != "net/http/httptest", name)
	}
}

func TestTheDecisionsReachNeitherNetworkNorProcessesNorEnvironment(t *testing.T) {
	all, direct := goList(t, "-deps", "./backport"), goList(t, "-f", `{{join .Imports " "}}`, "./backport")

	assert.Check(t, !slices.Contains(all, "net/http"))
	assert.Check(t, !slices.Contains(all, "os/exec"))
	assert.Check(t, !slices.Contains(direct, "os"))
}

func TestOnlyGitexecStartsProcesses(t *testing.T) {
	starters := goList(t, "-deps", "-f", `{{if not .Standard}}{{range .Imports}}{{if eq . "os/exec"}}{{$.ImportPath}}{{end}}{{end}}{{end}}`, ".")

	assert.DeepEqual(t, starters, []string{modulePath + "/gitexec"})
}
