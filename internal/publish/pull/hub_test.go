package pull

import (
	"context"
	"slices"
	"strings"
	"testing"

	"gotest.tools/v3/assert"

	"github.com/org/backport-action/internal/change/seal"
	"github.com/org/backport-action/internal/fault"
	"github.com/org/backport-action/internal/forge"
	"github.com/org/backport-action/internal/git"
	"github.com/org/backport-action/internal/template"
)

var (
	widget   = git.Repo{Owner: "acme", Name: "widget"}
	longTerm = git.Repo{Owner: "other", Name: "lts"}

	errRefused = &fault.Fault{Cause: fault.Refused, Detail: "no"}
	errOutage  = &fault.Fault{Cause: fault.Unavailable}
)

// A hub stands in for GitHub, and holds the backport, #2. A test changes its options and facts, and then runs it.
type hub struct {
	t        *testing.T
	options  Options
	backport Backport
	extras   Extras

	pull     forge.Pull
	merge    forge.AutoMerge
	reviewed []forge.User // the backport's reviewers who have answered
	noDrafts bool
	// failing has the error for each call that names a label or login, or sets "text" or "auto-merge".
	failing map[string]error
}

func newHub(t *testing.T) *hub {
	t.Helper()
	h := &hub{t: t, failing: map[string]error{}}
	h.options = Options{
		Title: h.template("[{target}] {title}"), Body: h.template("Backport of #{number} to `{target}`.\n\n{body}"),
		CopiesLabel: func(label string) bool { return strings.HasPrefix(label, "kind/") },
	}
	h.backport = Backport{
		Original: forge.Pull{
			Repo: widget, Number: 1, URL: "https://example.com/1", Title: "Fix it", Body: "Why.",
			Author: forge.User{Login: "author"}, Base: forge.Branch{Name: "main"},
		},
		Subject: "Fix it (#1)", Repo: widget, Target: "stable", Head: "backport-1", Kind: seal.Clean,
	}
	h.extras = Extras{
		Commits:   []git.Commit{{Author: git.Signature{Who: "Ann"}, Message: "Fix it\n\nBackport-of: #1"}},
		Reviewed:  func() ([]forge.User, error) { return nil, nil },
		Milestone: func() (forge.Milestone, error) { return forge.Milestone{}, nil },
		MayMerge:  func() error { return nil },
	}
	return h
}

func (h *hub) template(text string) template.Template {
	h.t.Helper()
	parsed, err := template.ParseText(text)
	assert.NilError(h.t, err)
	return parsed
}

func (h *hub) open(notes string) (warnings []string) {
	h.t.Helper()
	_, warnings, err := Publisher{GitHub: h, Options: h.options}.Open(h.t.Context(), h.backport, notes)
	assert.NilError(h.t, err)
	return warnings
}

// complete opens the backport if it is not open yet, and sets its extras.
func (h *hub) complete() (pending []string, warnings string) {
	h.t.Helper()
	if h.pull.Number == 0 {
		h.open("")
	}
	h.extras.Backport, h.extras.Pull = h.backport, h.pull
	pending, all := Publisher{GitHub: h, Options: h.options}.Complete(h.t.Context(), h.extras)
	return pending, strings.Join(all, "\n")
}

// found makes the backport one that an earlier run opened, with these events since.
func (h *hub) found(events ...forge.Event) {
	h.t.Helper()
	h.open("")
	h.extras.Commits, h.extras.Events = nil, events
}

func users(logins ...string) (all []forge.User) {
	for _, login := range logins {
		all = append(all, forge.User{Login: login, Bot: strings.HasSuffix(login, "[bot]")})
	}
	return all
}

func (h *hub) failure(names ...string) error {
	for _, name := range names {
		if err := h.failing[name]; err != nil {
			return err
		}
	}
	return nil
}

// unlessFailing makes a change, which one failing name stops as a whole.
func (h *hub) unlessFailing(change func(), names ...string) error {
	err := h.failure(names...)
	if err == nil {
		change()
	}
	return err
}

func (h *hub) PullCommits(context.Context, forge.Pull) ([]git.Commit, error) {
	return []git.Commit{{Author: git.Signature{Who: "Listed"}, Message: "Fix it"}}, h.failure("commits")
}

func (h *hub) Reviewers(context.Context, forge.Pull) ([]forge.User, error) {
	return h.reviewed, h.failure("reviews")
}

func (h *hub) CreatePull(_ context.Context, repo git.Repo, wanted forge.NewPull) (forge.Pull, error) {
	if wanted.Draft && h.noDrafts {
		return forge.Pull{}, &fault.Fault{Cause: fault.NoDrafts}
	}
	h.pull = forge.Pull{
		Repo: repo, Number: 2, Title: wanted.Title, Body: strings.TrimSpace(wanted.Body), Draft: wanted.Draft,
		Head: forge.Branch{Name: wanted.Head}, Base: forge.Branch{Name: wanted.Base},
		Author: forge.User{Login: "opener"},
	}
	return h.pull, nil
}

func (h *hub) EditPull(_ context.Context, _ forge.Pull, title, body string) error {
	return h.unlessFailing(func() { h.pull.Title, h.pull.Body = title, body }, "text")
}

func (h *hub) AddLabels(_ context.Context, _ forge.Pull, labels []string) error {
	return h.unlessFailing(func() { h.pull.Labels = append(h.pull.Labels, labels...) }, labels...)
}

// Assign passes over "outsider" in silence, as GitHub does with people who have no access.
func (h *hub) Assign(_ context.Context, _ forge.Pull, logins []string) ([]string, error) {
	allowed := slices.DeleteFunc(slices.Clone(logins), func(login string) bool { return login == "outsider" })
	err := h.unlessFailing(func() { h.pull.Assignees = append(h.pull.Assignees, allowed...) }, logins...)
	return h.pull.Assignees, err
}

func (h *hub) SetMilestone(_ context.Context, _ forge.Pull, milestone forge.Milestone) error {
	h.pull.Milestone = milestone.Title
	return nil
}

func (h *hub) RequestReviews(_ context.Context, _ forge.Pull, logins []string) error {
	return h.unlessFailing(func() { h.pull.Requested = append(h.pull.Requested, users(logins...)...) }, logins...)
}

func (h *hub) EnableAutoMerge(_ context.Context, _ forge.Pull, merge forge.AutoMerge) error {
	return h.unlessFailing(func() { h.merge = merge }, "auto-merge")
}
