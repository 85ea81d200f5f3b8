package trigger

import (
	"encoding/json"
	"fmt"
	"os"
	"strings"

	"github.com/org/backport-action/internal/fault"
	"github.com/org/backport-action/internal/forge"
	"github.com/org/backport-action/internal/git"
	"github.com/org/backport-action/internal/markdown"
)

// Dispatch is the name of the event behind "Run workflow". The command line counts as one.
const Dispatch = "workflow_dispatch"

// An Event is what started a run.
type Event struct {
	Name    string
	Ref     string // GITHUB_REF
	Actor   string // GITHUB_ACTOR
	payload payload
}

// payload has the few fields that we read, of all the events that we take.
type payload struct {
	Action     string  `json:"action"`
	Sender     account `json:"sender"`
	Repository struct {
		DefaultBranch string `json:"default_branch"`
	} `json:"repository"`

	Inputs map[string]json.RawMessage `json:"inputs"`

	Issue struct {
		Number      int       `json:"number"`
		PullRequest *struct{} `json:"pull_request"`
	} `json:"issue"`
	Comment struct {
		ID   int64   `json:"id"`
		Body string  `json:"body"`
		User account `json:"user"`
	} `json:"comment"`

	PullRequest struct {
		Number int  `json:"number"`
		Merged bool `json:"merged"`
		Head   struct {
			Repo struct {
				FullName string `json:"full_name"`
			} `json:"repo"`
		} `json:"head"`
	} `json:"pull_request"`
	Label struct {
		Name string `json:"name"`
	} `json:"label"`

	Ref     string   `json:"ref"`
	Before  git.Hash `json:"before"`
	After   git.Hash `json:"after"`
	Deleted bool     `json:"deleted"`
	Forced  bool     `json:"forced"`
	Commits []struct {
		ID        git.Hash `json:"id"`
		Message   string   `json:"message"`
		Committer struct {
			Name string `json:"name"`
		} `json:"committer"`
	} `json:"commits"`
}

type account struct {
	Login string `json:"login"`
	Type  string `json:"type"`
}

func (a account) user() forge.User {
	return forge.User{Login: a.Login, Bot: a.Type == "Bot" || strings.HasSuffix(a.Login, "[bot]")}
}

// ReadPayload reads the file named by GITHUB_EVENT_PATH.
func (e *Event) ReadPayload(path string) error {
	data, err := os.ReadFile(path)
	if err == nil {
		err = json.Unmarshal(data, &e.payload)
	}
	if err != nil {
		return fault.Mistake(fmt.Sprintf("cannot read the event file (%s). "+
			"GITHUB_EVENT_PATH must name the JSON file that the runner writes; "+
			"outside a workflow, use the flags that `--help` lists", markdown.Code(err.Error())))
	}
	return nil
}

// DefaultBranch returns the repository's default branch, or "" if the event does not say.
func (e Event) DefaultBranch() string { return e.payload.Repository.DefaultBranch }

// CommentID returns that of the comment that started the run, or 0.
func (e Event) CommentID() int64 { return e.payload.Comment.ID }

// FormField returns a field of the "Run workflow" form, which may come as a string, a number or a boolean.
func (e Event) FormField(name string) string {
	raw := e.payload.Inputs[name]
	var text string
	if json.Unmarshal(raw, &text) != nil {
		return string(raw)
	}
	return text
}

// Sweeps reports whether the event is the schedule.
func (e Event) Sweeps() bool { return e.Name == "schedule" }

// OnBase reports whether the run's outcome is shown on a commit of the base, which a conflict is no fault of.
func (e Event) OnBase() bool { return e.Name == "push" || e.Sweeps() }

func (e Event) sender() forge.User {
	if e.payload.Sender.Login == "" {
		return account{Login: e.Actor}.user()
	}
	return e.payload.Sender.user()
}
