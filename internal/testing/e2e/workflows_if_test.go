package e2e

import (
	"cmp"
	"encoding/json"
	"go/ast"
	"go/parser"
	"go/token"
	"go/types"
	"strings"
	"testing"

	"gotest.tools/v3/assert"

	"github.com/org/backport-action/internal/testing/fakegithub"
	"github.com/org/backport-action/internal/testing/fakerunner"
)

// startsRunner evaluates the job's condition. The few forms that it uses are also Go's, but for the quotes.
func (o offeredWorkflow) startsRunner(event fakerunner.Event) bool {
	o.t.Helper()
	condition := strings.NewReplacer("${{", "", "}}", "", "'", `"`, ".*.", ".each.").Replace(o.Jobs.Backport.If)
	expression, err := parser.ParseExpr(condition)
	assert.NilError(o.t, err)
	return evaluateCondition(o.t, expression, event.Payload) != ""
}

// evaluateCondition gives "" for every value that GitHub takes as false.
func evaluateCondition(t *testing.T, expression ast.Expr, payload []byte) string {
	t.Helper()
	value := func(e ast.Expr) string { return evaluateCondition(t, e, payload) }
	truth := map[bool]string{true: "true"}
	switch e := expression.(type) {
	case *ast.ParenExpr:
		return value(e.X)
	case *ast.BasicLit:
		return strings.Trim(e.Value, `"`)
	case *ast.SelectorExpr:
		return payloadField(payload, strings.Split(strings.TrimPrefix(types.ExprString(e), "github.event."), "."))
	case *ast.UnaryExpr:
		return truth[value(e.X) == ""]
	case *ast.BinaryExpr:
		if e.Op == token.LOR {
			return cmp.Or(value(e.X), value(e.Y))
		}
		assert.Equal(t, e.Op, token.LAND)
		return truth[value(e.X) != "" && value(e.Y) != ""]
	case *ast.CallExpr:
		switch types.ExprString(e.Fun) {
		case "join":
			return value(e.Args[0])
		case "contains":
			return truth[strings.Contains(strings.ToLower(value(e.Args[0])), strings.ToLower(value(e.Args[1])))]
		}
	}
	t.Fatalf("cannot evaluate %s", types.ExprString(expression))
	return ""
}

func payloadField(data json.RawMessage, path []string) string {
	var object map[string]json.RawMessage
	var items []json.RawMessage
	switch {
	case len(path) == 0 && string(data) != "null" && string(data) != "false":
		return strings.Trim(string(data), `"`)
	case len(path) > 0 && json.Unmarshal(data, &object) == nil:
		return payloadField(object[path[0]], path[1:])
	case len(path) > 0 && json.Unmarshal(data, &items) == nil:
		var values []string
		for _, item := range items {
			values = append(values, payloadField(item, path[1:]))
		}
		return strings.Join(values, ",")
	}
	return ""
}

func TestOrdinaryCommentsAndLabelsStartNoRunner(t *testing.T) {
	w := newWorld(t)
	asking, plain, issue := w.mergedAsking(fix()), w.open(fakegithub.Write("x", "x\n")), w.repo.OpenIssue("A bug")
	comment := func(on *fakegithub.Issue, text string) fakerunner.Event {
		return fakerunner.IssueComment(on, on.By("rev1").Comment(text))
	}
	activity := func(pull *fakegithub.Pull, action, label string) fakerunner.Event {
		return fakerunner.PullRequest(pull, fakerunner.Activity{Action: action, Label: label})
	}
	recommended, byMilestone := readOfferedWorkflow(t, recommendedWorkflow), readOfferedWorkflow(t, "docs/examples/by-milestone.yml")

	for _, workflow := range []offeredWorkflow{recommended, byMilestone, readOfferedWorkflow(t, "docs/examples/by-comment.yml")} {
		assert.Check(t, workflow.startsRunner(fakerunner.Schedule(w.repo)))
		assert.Check(t, workflow.startsRunner(fakerunner.Push(w.repo, fakerunner.PushSpec{Before: "main^"})))
		assert.Check(t, workflow.startsRunner(comment(plain.Issue, "Thanks!\n/Backport")))
		assert.Check(t, !workflow.startsRunner(comment(asking.Issue, "Worth a backport?")))
		assert.Check(t, !workflow.startsRunner(comment(issue, "/backport")))
	}
	assert.Check(t, recommended.startsRunner(fakerunner.WorkflowDispatch(w.repo, "main")))
	assert.Check(t, recommended.startsRunner(activity(plain, "labeled", "Backport="+release)))
	assert.Check(t, recommended.startsRunner(activity(asking, "closed", "")))
	assert.Check(t, !recommended.startsRunner(activity(asking, "labeled", "bug")))
	assert.Check(t, !recommended.startsRunner(activity(plain, "synchronize", "")))
	assert.Check(t, byMilestone.startsRunner(activity(asking, "milestoned", "")))
	assert.Check(t, !byMilestone.startsRunner(activity(plain, "milestoned", "")))
}
